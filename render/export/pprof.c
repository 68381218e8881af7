#include "export/pprof.h"

#include "base/number.h"
#include "base/varint.h"
#include "decode/protobuf.h"
#include "emit/gzip.h"
#include "formats/annotations.h"
#include "formats/profile/pprof/schema.h"

/* One value of each sample: a metric's weights, or its counts. */
typedef struct {
    const Metric *metric;
    bool holds_counts;
    size_t next; /* the metric's first sample that is not written yet */
} Series;

typedef struct {
    const Stacks *stacks;
    const Profile *profile;
    Gzip gzip;
    Names strings;
    VEC(Series) columns;
    Buf field, message, part, text;
} Writer;

static uint32_t string(Writer *writer, Str text)
{
    return names_intern(&writer->strings, text);
}

static uint32_t name_string(Writer *writer, uint32_t name)
{
    return string(writer, stacks_text(writer->stacks, name));
}

/* Interns `text`, and empties it. */
static uint32_t text_string(Writer *writer)
{
    uint32_t id = string(writer, buf_str(&writer->text));
    writer->text.len = 0;
    return id;
}

/* Moves `part` into `message`, as its field `number`. */
static void end_part(Writer *writer, unsigned number)
{
    proto_add_bytes(&writer->message, number, buf_str(&writer->part));
    writer->part.len = 0;
}

static void flush_field(Writer *writer)
{
    gzip_write(&writer->gzip, buf_str(&writer->field));
    writer->field.len = 0;
}

/* Writes `message` as the profile's field `number`. */
static void end_message(Writer *writer, unsigned number)
{
    proto_add_bytes(&writer->field, number, buf_str(&writer->message));
    writer->message.len = 0;
    flush_field(writer);
}

static void write_number(Writer *writer, unsigned number, uint64_t value)
{
    proto_add_number(&writer->field, number, value);
    flush_field(writer);
}

static void write_type(Writer *writer, unsigned number, uint32_t name, uint32_t unit)
{
    proto_add_number(&writer->message, PPROF_TYPE_NAME, name);
    proto_add_number(&writer->message, PPROF_TYPE_UNIT, unit);
    end_message(writer, number);
}

static bool is_plain_count(const MetricInfo *info)
{
    return info->unit.len == 0 || str_is(info->unit, UNIT_SAMPLES) ||
           str_is(info->unit, UNIT_COUNT);
}

/* pprof's values are whole, so decimal weights are written in thousandths or the like. */
static void write_metric_type(Writer *writer, unsigned number, const MetricInfo *info)
{
    if (info->places > 0)
        buf_printf(&writer->text, "/%lld ", (long long)power_of_ten(info->places));
    buf_add(&writer->text, is_plain_count(info) ? STR(UNIT_COUNT) : info->unit);
    uint32_t unit = text_string(writer);
    write_type(writer, number, string(writer, info->name), unit);
}

/* Whether the weights of `other` are the counts of `metric`, sample for sample. */
static bool holds_counts_of(const Metric *other, const Metric *metric)
{
    if (!other || other->info.places > 0 || other->samples.len != metric->samples.len)
        return false;
    for (size_t i = 0; i < metric->samples.len; i++)
        if (sample_order(&other->samples.at[i], &metric->samples.at[i]) != 0 ||
            other->samples.at[i].weight != metric->samples.at[i].count)
            return false;
    return true;
}

/* Adds a column for a metric's counts, unless one holds them where a reader looks: see
 * PPROF_COUNTS_SUFFIX. False when another metric has taken the name. */
static bool add_counts(Writer *writer, const Metric *metric)
{
    const Profile *profile = writer->profile;
    buf_add(&writer->text, metric->info.name);
    buf_add(&writer->text, STR(PPROF_COUNTS_SUFFIX));
    const Metric *own = profile_metric(profile, buf_str(&writer->text));
    const Metric *plain = profile_metric(profile, STR(PPROF_COUNTS));
    bool is_clear = !profile_metric(profile, STR(PPROF_COUNTS_SINGULAR));
    if (own || (is_clear && holds_counts_of(plain, metric) && is_plain_count(&plain->info))) {
        writer->text.len = 0;
        return !own || holds_counts_of(own, metric);
    }
    if (is_clear && !plain && profile->metrics.len == 1) {
        writer->text.len = 0;
        buf_add(&writer->text, STR(PPROF_COUNTS));
    }
    uint32_t name = text_string(writer);
    write_type(writer, PPROF_SAMPLE_TYPE, name, string(writer, STR(UNIT_COUNT)));
    vec_push(&writer->columns, (Series){.metric = metric, .holds_counts = true});
    return true;
}

static void add_metric(Writer *writer, const Metric *metric)
{
    MetricInfo info = metric->info;
    bool counts_itself = info.counted && holds_counts_of(metric, metric);
    info.counted = counts_itself || (info.counted && add_counts(writer, metric));
    write_metric_type(writer, PPROF_SAMPLE_TYPE, &info);
    vec_push(&writer->columns, (Series){.metric = metric});

    Buf *comment = &writer->text;
    buf_add(comment, STR(PPROF_ANNOTATIONS_MARK));
    annotations_of_metric(&info, comment);
    annotations_add(comment, counts_itself, PPROF_ANNOTATION_SELF_COUNTED);
    annotations_add(comment, str_is(info.unit, UNIT_SAMPLES), PPROF_ANNOTATION_SAMPLES);
    annotations_add(comment, info.unit.len == 0, PPROF_ANNOTATION_UNITLESS);
    buf_add(comment, STR(": "));
    buf_add(comment, info.name);
    write_number(writer, PPROF_COMMENT, text_string(writer));
}

/* Go's heap profiles give the size of each object as a number, which -tagfocus can take ranges of.
 */
static void add_label(Writer *writer, Label label)
{
    Str value = stacks_text(writer->stacks, label.value);
    uint64_t number;
    proto_add_number(&writer->part, PPROF_LABEL_KEY, name_string(writer, label.key));
    if (str_is(stacks_text(writer->stacks, label.key), UNIT_BYTES) && !str_starts(value, "0") &&
        parse_u64(value, &number) && number <= INT64_MAX)
        proto_add_number(&writer->part, PPROF_LABEL_NUMBER, number);
    else
        proto_add_number(&writer->part, PPROF_LABEL_TEXT, string(writer, value));
    end_part(writer, PPROF_SAMPLE_LABEL);
}

static const Sample *next_of(const Series *column)
{
    const Metric *metric = column->metric;
    return column->next < metric->samples.len ? &metric->samples.at[column->next] : NULL;
}

/* The first stack and labels that any column has left, or NULL. */
static const Sample *next_sample(const Writer *writer)
{
    const Sample *first = NULL;
    vec_each (column, &writer->columns) {
        const Sample *sample = next_of(column);
        if (sample && (!first || sample_order(sample, first) < 0))
            first = sample;
    }
    return first;
}

/* A location's id is its frame's number plus one. */
static void write_sample(Writer *writer, const Sample *key)
{
    const Stacks *stacks = writer->stacks;
    for (uint32_t at = key->stack; at != TRIE_ROOT; at = stacks->tree.nodes.at[at].parent)
        varint_add(&writer->part, stacks->tree.nodes.at[at].value + 1);
    end_part(writer, PPROF_SAMPLE_LOCATIONS);
    vec_each (column, &writer->columns) {
        const Sample *sample = next_of(column);
        int64_t value = 0;
        if (sample && sample_order(sample, key) == 0) {
            value = column->holds_counts ? sample->count : sample->weight;
            column->next++;
        }
        varint_add(&writer->part, (uint64_t)value);
    }
    end_part(writer, PPROF_SAMPLE_VALUES);
    const TrieNode *sets = stacks->label_sets.nodes.at;
    for (uint32_t at = key->labels; at != NO_LABELS; at = sets[at].parent)
        add_label(writer, stacks->labels.at[sets[at].value]);
    end_message(writer, PPROF_SAMPLE);
}

/* A function that has a mapping is named by that, and its file field holds the frame's source. */
static bool needs_mapping(const Function *function, Frame frame)
{
    return function->flags & FUNCTION_MODULE || frame.source != NO_NAME;
}

/* Mappings claim to have their functions, or pprof would look for the binaries to find them. */
static uint32_t mapping_id(Writer *writer, IdMap *mappings, uint32_t file)
{
    uint32_t id = id_map_get(mappings, file);
    if (id != NO_ID)
        return id;
    id = (uint32_t)mappings->entries.len + 1;
    id_map_put(mappings, file, id);
    proto_add_number(&writer->message, PPROF_ID, id);
    proto_add_number(&writer->message, PPROF_MAPPING_FILE, name_string(writer, file));
    proto_add_number(&writer->message, PPROF_MAPPING_HAS_FUNCTIONS, true);
    end_message(writer, PPROF_MAPPING);
    return id;
}

static uint32_t function_id(Writer *writer, IdMap *functions, Frame frame)
{
    uint64_t key = (uint64_t)frame.function << 32 | frame.source;
    uint32_t id = id_map_get(functions, key);
    if (id != NO_ID)
        return id;
    id = (uint32_t)functions->entries.len + 1;
    id_map_put(functions, key, id);
    const Function *function = &writer->stacks->functions.at[frame.function];
    Buf *message = &writer->message;
    proto_add_number(message, PPROF_ID, id);
    proto_add_number(message, PPROF_FUNCTION_NAME, name_string(writer, function->name));
    annotations_of_function(function, &writer->part);
    annotations_add(&writer->part, frame.source != NO_NAME, PPROF_ANNOTATION_SOURCE);
    if (writer->part.len > 0) {
        buf_add(&writer->text, stacks_text(writer->stacks, function->name));
        buf_printf(&writer->text, " [%.*s]", STR_ARG(buf_str(&writer->part)));
        writer->part.len = 0;
    }
    proto_add_number(message, PPROF_FUNCTION_SYSTEM_NAME, text_string(writer));
    uint32_t file = needs_mapping(function, frame) ? frame.source : function->file;
    proto_add_number(message, PPROF_FUNCTION_FILE, name_string(writer, file));
    proto_add_number(message, PPROF_FUNCTION_START_LINE, function->line);
    end_message(writer, PPROF_FUNCTION);
    return id;
}

static void write_locations(Writer *writer)
{
    IdMap mappings = {0}, functions = {0};
    /* pprof takes the first mapping for the program, and no module is known to be that. */
    mapping_id(writer, &mappings, NO_NAME);
    for (uint32_t i = 0; i < writer->stacks->frames.len; i++) {
        Frame frame = writer->stacks->frames.at[i];
        const Function *function = &writer->stacks->functions.at[frame.function];
        uint32_t mapping = mapping_id(writer, &mappings,
                                      needs_mapping(function, frame) ? function->file : NO_NAME);
        uint32_t callee = function_id(writer, &functions, frame);
        proto_add_number(&writer->message, PPROF_ID, i + 1);
        proto_add_number(&writer->message, PPROF_LOCATION_MAPPING, mapping);
        proto_add_number(&writer->part, PPROF_LINE_FUNCTION, callee);
        proto_add_number(&writer->part, PPROF_LINE_NUMBER, frame.line);
        end_part(writer, PPROF_LOCATION_LINE);
        end_message(writer, PPROF_LOCATION);
    }
    id_map_free(&mappings);
    id_map_free(&functions);
}

void pprof_write(Out *out, const Merged *merged)
{
    const Profile *profile = merged->profile;
    Writer writer = {.stacks = merged->stacks, .profile = profile};
    gzip_start(&writer.gzip, out);
    string(&writer, STR(""));
    vec_each (metric, &profile->metrics)
        add_metric(&writer, metric);
    const MetricInfo *shown = &profile->metrics.at[profile->default_metric].info;
    write_number(&writer, PPROF_DEFAULT_TYPE, string(&writer, shown->name));
    write_metric_type(&writer, PPROF_PERIOD_TYPE, shown);
    write_number(&writer, PPROF_DURATION, (uint64_t)profile->duration_ns);
    for (const Sample *sample; (sample = next_sample(&writer));)
        write_sample(&writer, sample);
    write_locations(&writer);
    vec_each (text, &writer.strings.texts) {
        buf_add(&writer.message, *text);
        end_message(&writer, PPROF_STRING);
    }
    gzip_finish(&writer.gzip);
    names_free(&writer.strings);
    vec_free(&writer.columns);
    vec_free(&writer.field);
    vec_free(&writer.message);
    vec_free(&writer.part);
    vec_free(&writer.text);
}
