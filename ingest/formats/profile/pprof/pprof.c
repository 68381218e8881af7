/* pprof's protocol buffer, from Go's runtime and the many profilers that write it. */
#include "base/limits.h"
#include "base/number.h"
#include "base/parallel.h"
#include "formats/profile/pprof/columns.h"
#include "formats/profile/pprof/file.h"
#include "formats/profile/pprof/labels.h"
#include "formats/profile/pprof/locations.h"
#include "formats/profile/pprof/samples.h"
#include "formats/profile/pprof/settle.h"

/* So many fields of the right types, one of them an empty string, do not occur by chance. */
#define CONVINCING_FIELDS 16

/* About how many bytes of a file go to a sample. */
#define SAMPLE_BYTES 64

static bool has_its_type(const ProtoField *field)
{
    if (field->number <= PPROF_STRING || field->number == PPROF_PERIOD_TYPE)
        return field->type == WIRE_BYTES;
    return field->type == WIRE_VARINT || field->number == PPROF_COMMENT ||
           field->number >= PPROF_FIELDS;
}

static bool is_sample_type(Str message)
{
    Proto fields = {message};
    for (ProtoField field; proto_next(&fields, &field);)
        if (field.number >= PPROF_TYPE_FIELDS || field.type != WIRE_VARINT)
            return false;
    return message.len > 0 && fields.rest.len == 0;
}

/* The format has no magic number, and producers write its fields in any order. */
static Match sniff(Str head)
{
    Proto fields = {head};
    size_t count = 0;
    bool holds_control_bytes = false;
    for (ProtoField field; proto_next(&fields, &field) && has_its_type(&field);) {
        if (field.number > PPROF_FIELDS)
            break;
        if (field.number == PPROF_SAMPLE_TYPE || field.number == PPROF_PERIOD_TYPE)
            return is_sample_type(field.bytes) ? MATCH_YES : MATCH_NO;
        holds_control_bytes |=
            field.number == PPROF_STRING ? field.bytes.len == 0 : field.number == PPROF_SAMPLE;
        if (++count >= CONVINCING_FIELDS && holds_control_bytes)
            return MATCH_YES;
    }
    return MATCH_NO;
}

static bool index_fields(Pprof *file)
{
    Proto fields = {file->bytes};
    Str before = fields.rest;
    for (ProtoField field; proto_next(&fields, &field); before = fields.rest) {
        if (!has_its_type(&field))
            return pprof_fail(file, before, "field %llu has the wrong type for a pprof profile",
                              (unsigned long long)field.number);
        if (field.number >= PPROF_FIELDS)
            continue;
        Str *from = &file->from[field.number];
        const char *first = from->ptr ? from->ptr : before.ptr;
        *from = (Str){first, (size_t)(fields.rest.ptr - first)};
        file->numbers[field.number] = field.value;
        if (field.number != PPROF_STRING)
            continue;
        if (file->strings.len == LIMIT_STACK_NODES || field.bytes.len > LIMIT_NAME)
            return pprof_fail(file, before,
                              "the string table passes the limit of %s strings of %zu MiB each",
                              spell_count(LIMIT_STACK_NODES).text, LIMIT_NAME >> 20);
        vec_push(&file->strings, field.bytes);
    }
    if (fields.rest.len > 0)
        return pprof_fail(file, fields.rest, "the pprof profile is damaged or cut off");
    if (file->strings.len == 0 || file->strings.at[0].len > 0)
        return pprof_fail(file, file->strings.len ? file->from[PPROF_STRING] : fields.rest,
                          "the string table is missing or does not start with an empty string, so "
                          "the pprof profile is damaged or cut off");
    return true;
}

typedef struct {
    Pprof *file;
    Pprof unchanging; /* a copy, since memory near what another thread writes is slow to read */
    PprofRecords *records;
} Halves;

static void read_half(void *context, size_t half)
{
    const Halves *halves = context;
    if (half == 0) {
        pprof_read_locations(halves->file);
        return;
    }
    PprofRecords records = {0};
    pprof_records_read(&records, &halves->unchanging);
    *halves->records = records;
}

static bool read_tables(Pprof *file, PprofRecords *records)
{
    size_t rows = file->reading->options->jobs > 1 ? file->bytes.len / SAMPLE_BYTES : 0;
    parallel_tasks(2, rows, read_half, &(Halves){file, *file, records});
    if (!file->failed && records->failed) {
        *file->reading->err = records->error;
        file->failed = true;
    }
    return !file->failed && pprof_read_labels(file, records);
}

static bool read_profile(Reading *reading)
{
    Pprof file = {.reading = reading};
    PprofRecords records = {0};
    bool ok = input_rest(reading->in, LIMIT_HELD, "a pprof profile", &file.bytes, reading->err) &&
              index_fields(&file) && pprof_read_columns(&file) && read_tables(&file, &records);
    input_release(reading->in);
    ok = ok && pprof_add_samples(&file, &records);
    pprof_records_free(&records);
    reading->builder->profile.duration_ns = MAX((int64_t)file.numbers[PPROF_DURATION], 0);
    reading->builder->profile.start_ms = MAX((int64_t)file.numbers[PPROF_TIME], 0) / 1000000;
    if (ok && !reading->builder->failed) {
        pprof_settle_default(&reading->builder->profile, file.numbers[PPROF_DEFAULT_TYPE] != 0);
        pprof_name_waits(reading->builder);
        if (!file.is_from_trace)
            pprof_note_cumulative(&reading->builder->profile, reading->artifact);
    }

    vec_free(&file.strings);
    vec_free(&file.columns);
    vec_free(&file.locations);
    vec_free(&file.frames);
    id_table_free(&file.location_rows);
    return ok;
}

const Reader pprof_reader = {
    .name = "pprof",
    .summary = "pprof protocol buffers: Go, rbspy and many others",
    .binary = true,
    .sniff = sniff,
    .read = read_profile,
};
