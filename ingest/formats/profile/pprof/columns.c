/* From pprof's sample types to metrics. */
#include "formats/profile/pprof/columns.h"

#include "base/limits.h"
#include "base/number.h"
#include "base/time_unit.h"
#include "base/varint.h"
#include "formats/annotations.h"

typedef struct {
    Str name, unit;
    Str annotations; /* `ptr` is NULL unless a comment of ours describes it */
} SampleType;

typedef VEC(SampleType) SampleTypes;

static SampleType read_type(Pprof *file, Str message)
{
    uint64_t fields[PPROF_TYPE_FIELDS];
    pprof_scalars(file, message, fields, COUNT_OF(fields));
    return (SampleType){.name = pprof_string(file, message, fields[PPROF_TYPE_NAME]),
                        .unit = pprof_string(file, message, fields[PPROF_TYPE_UNIT])};
}

/* The type called `stem` and then `suffix`, or NO_ID. */
static uint32_t find_type(const SampleTypes *types, Str stem, const char *suffix)
{
    for (uint32_t i = 0; i < types->len; i++) {
        Str name = types->at[i].name;
        if (str_eat_end(&name, suffix) && str_equal(name, stem))
            return i;
    }
    return NO_ID;
}

static void read_comments(Pprof *file, SampleTypes *types)
{
    Proto fields = {file->from[PPROF_COMMENT]};
    size_t room = types->len;
    for (ProtoField field; pprof_next(file, &fields, PPROF_COMMENT, &field);) {
        for (uint64_t index; room > 0 && varint_take(&field.bytes, &index);) {
            Str comment = pprof_string(file, field.bytes, index);
            if (!str_eat(&comment, PPROF_ANNOTATIONS_MARK))
                continue;
            room--;
            Str annotations = str_take(&comment, ':');
            uint32_t type = find_type(types, str_from(comment, 1), "");
            if (type != NO_ID) {
                types->at[type].annotations = annotations;
                file->is_ours = file->reading->artifact->converted = true;
            }
        }
    }
}

static bool is_sample_count(const SampleType *type)
{
    return (str_is(type->name, PPROF_COUNTS) || str_is(type->name, PPROF_COUNTS_SINGULAR)) &&
           (str_is(type->unit, UNIT_COUNT) || str_is(type->unit, UNIT_SAMPLES));
}

/* Other counts, such as contentions and allocated objects, are scaled up from the samples. */
static uint32_t find_counts(const SampleTypes *types, uint32_t column)
{
    const SampleType *type = &types->at[column];
    if (type->annotations.ptr && !annotations_have(type->annotations, "counted"))
        return NO_ID;
    if (type->annotations.ptr ? annotations_have(type->annotations, PPROF_ANNOTATION_SELF_COUNTED)
                              : is_sample_count(type))
        return column;
    uint32_t own = find_type(types, type->name, PPROF_COUNTS_SUFFIX);
    if (own != NO_ID)
        return own;
    if (!type->annotations.ptr && time_unit_places(type->unit) < 0 && types->len > 2)
        return NO_ID;
    for (uint32_t i = 0; i < types->len; i++)
        if (is_sample_count(&types->at[i]))
            return i;
    return NO_ID;
}

static Clock clock_named(Str name)
{
    if (str_starts(name, "cpu"))
        return CLOCK_CPU;
    return str_starts(name, "wall") ? CLOCK_WALL : CLOCK_UNKNOWN;
}

/* "objects" and "space" are the live heap in Google's and Datadog's profilers for Node. */
static bool is_snapshot(Str name)
{
    return str_starts(name, "inuse_") || str_starts(name, "goroutine") ||
           str_starts(name, "heap-live") || str_is(name, "threadcreate") ||
           str_is(name, "objects") || str_is(name, "space");
}

static MetricInfo describe(const SampleType *type, Clock sampled_by)
{
    MetricInfo info = {.name = type->name, .unit = type->unit};
    if (!type->annotations.ptr) {
        info.clock = is_sample_count(type) ? sampled_by : clock_named(type->name);
        info.snapshot = is_snapshot(type->name);
        return info;
    }
    annotations_to_metric(type->annotations, &info);
    if (info.places > 0) /* "/1000 bytes" */
        str_take(&info.unit, ' ');
    if (annotations_have(type->annotations, PPROF_ANNOTATION_SAMPLES))
        info.unit = STR(UNIT_SAMPLES);
    else if (annotations_have(type->annotations, PPROF_ANNOTATION_UNITLESS))
        info.unit = STR("");
    return info;
}

static Clock sampling_clock(Pprof *file, const SampleTypes *types)
{
    Proto fields = {file->from[PPROF_PERIOD_TYPE]};
    ProtoField field;
    Str name = pprof_next(file, &fields, PPROF_PERIOD_TYPE, &field)
                   ? read_type(file, field.bytes).name
                   : vec_last(types)->name;
    file->is_from_trace = str_is(name, "trace");
    return clock_named(name);
}

static PprofColumn add_metric(Pprof *file, MetricInfo info, uint32_t counts)
{
    Builder *builder = file->reading->builder;
    int places = time_unit_places(info.unit);
    if (places >= 0)
        info.unit = STR(UNIT_NANOSECONDS);
    info.counted = counts != NO_ID;
    /* Nothing forbids two types of one name, or one of none; they must not be added together. */
    Buf name = {0};
    if (info.name.len == 0 || profile_metric(&builder->profile, info.name)) {
        buf_printf(&name, "%.*s#%zu", STR_BRIEF(info.name), file->columns.len);
        while (profile_metric(&builder->profile, buf_str(&name)))
            buf_add_char(&name, '\'');
        info.name = buf_str(&name);
    }
    PprofColumn column = {builder_metric(builder, info), counts, power_of_ten(MAX(places, 0))};
    vec_free(&name);
    return column;
}

static bool only_holds_counts(const Pprof *file, const SampleType *type)
{
    return file->is_ours && !type->annotations.ptr && str_ends(type->name, PPROF_COUNTS);
}

static void add_columns(Pprof *file, const SampleTypes *types)
{
    Clock clock = sampling_clock(file, types);
    Str wanted =
        pprof_string(file, file->from[PPROF_DEFAULT_TYPE], file->numbers[PPROF_DEFAULT_TYPE]);
    uint32_t chosen = wanted.len > 0 ? find_type(types, wanted, "") : NO_ID;
    for (uint32_t i = 0; i < types->len; i++) {
        PprofColumn column = {.metric = NO_ID};
        if (!only_holds_counts(file, &types->at[i]))
            column = add_metric(file, describe(&types->at[i], clock), find_counts(types, i));
        vec_push(&file->columns, column);
        if (column.metric != NO_ID && (chosen == NO_ID || chosen == i))
            file->reading->builder->profile.default_metric = column.metric;
    }
}

bool pprof_read_columns(Pprof *file)
{
    SampleTypes types = {0};
    Proto fields = {file->from[PPROF_SAMPLE_TYPE]};
    for (ProtoField field; pprof_next(file, &fields, PPROF_SAMPLE_TYPE, &field);) {
        vec_push(&types, read_type(file, field.bytes));
        if (types.len > LIMIT_METRICS)
            pprof_fail(file, field.bytes, "more sample types than the limit of %d", LIMIT_METRICS);
        if (vec_last(&types)->name.len > LIMIT_METRIC_NAME ||
            vec_last(&types)->unit.len > LIMIT_METRIC_NAME)
            pprof_fail(file, field.bytes, "a sample type is longer than the limit of %zu KiB",
                       LIMIT_METRIC_NAME >> 10);
    }
    if (types.len == 0) {
        pprof_fail(file, file->bytes, "the pprof profile names no sample type");
    } else if (!file->failed) {
        read_comments(file, &types);
        add_columns(file, &types);
    }
    vec_free(&types);
    return !file->failed;
}
