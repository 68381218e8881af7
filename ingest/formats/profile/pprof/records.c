#include "formats/profile/pprof/records.h"

#include "base/limits.h"
#include "base/number.h"
#include "base/varint.h"

#define DAMAGED "a sample of the pprof profile is damaged"

typedef struct {
    PprofRecords *records;
    const Pprof *file;
    Memo node_of_callers;
    uint32_t byte; /* of the record being read; the rest are scratch memory for it */
    Buf location_ids, labels;
    Ids ids;
} Scan;

#define refuse(scan, ...)                                                                     \
    ((scan)->records->failed = true,                                                          \
     fail(&(scan)->records->error, where_byte((scan)->file->reading->in->path, (scan)->byte), \
          __VA_ARGS__))

static uint32_t narrow_id(PprofRecords *records, uint64_t id)
{
    if (id < PPROF_LARGE_IDS)
        return (uint32_t)id;
    uint32_t place = id_map_get(&records->large_ids, id);
    if (place == NO_ID) {
        place = (uint32_t)records->large_ids.entries.len;
        id_map_put(&records->large_ids, id, place);
    }
    return PPROF_LARGE_IDS + place;
}

static bool add_callers(Scan *scan, Str packed, uint32_t *node)
{
    Trie *callers = &scan->records->callers;
    Ids *ids = &scan->ids;
    ids->len = 0;
    for (uint64_t id; ids->len < LIMIT_STACK_DEPTH && varint_take(&packed, &id);)
        vec_push(ids, narrow_id(scan->records, id));
    if (ids->len == LIMIT_STACK_DEPTH)
        return refuse(scan, "a stack is deeper than the limit of %s frames",
                      spell_count(LIMIT_STACK_DEPTH).text);
    if (packed.len > 0)
        return refuse(scan, DAMAGED);
    for (*node = TRIE_ROOT; ids->len > 0;)
        *node = trie_child(callers, *node, ids->at[--ids->len]);
    return callers->nodes.len <= LIMIT_STACK_NODES ||
           refuse(scan, "more distinct stacks than the limit of %s tree nodes",
                  spell_count(LIMIT_STACK_NODES).text);
}

static bool read_stack(Scan *scan, PprofRecord *record)
{
    Str ids = buf_str(&scan->location_ids);
    uint64_t leaf;
    if (!varint_take(&ids, &leaf))
        return ids.len == 0 || refuse(scan, DAMAGED);
    record->leaf = narrow_id(scan->records, leaf);
    Fingerprint key = fingerprint_of(ids.ptr, ids.len);
    record->callers = memo_get(&scan->node_of_callers, key);
    if (record->callers != NO_ID)
        return true;
    if (!add_callers(scan, ids, &record->callers))
        return false;
    memo_cache(&scan->node_of_callers, key, record->callers);
    return true;
}

static bool add_values(Scan *scan, Str packed, size_t *count)
{
    buf_add(&scan->records->values, packed);
    for (uint64_t value; *count <= LIMIT_METRICS && varint_take(&packed, &value);)
        ++*count;
    return packed.len == 0;
}

static bool read_fields(Scan *scan, Str message)
{
    size_t values = 0, columns = scan->file->columns.len;
    scan->location_ids.len = scan->labels.len = 0;
    Proto fields = {message};
    bool ok = true;
    for (ProtoField field; ok && proto_next(&fields, &field);) {
        if (field.number == PPROF_SAMPLE_LOCATIONS)
            buf_add(&scan->location_ids, field.bytes);
        else if (field.number == PPROF_SAMPLE_VALUES)
            ok = add_values(scan, field.bytes, &values);
        else if (field.number == PPROF_SAMPLE_LABEL)
            proto_add_bytes(&scan->labels, PPROF_SAMPLE_LABEL, field.bytes);
    }
    if (!ok || fields.rest.len > 0)
        return refuse(scan, DAMAGED);
    return values == columns ||
           refuse(scan, "a sample has %zu value%s for %zu sample type%s", values,
                  plural((double)values), columns, plural((double)columns));
}

static void read_record(Scan *scan, Str message)
{
    PprofRecords *records = scan->records;
    scan->byte = pprof_byte(scan->file, message);
    PprofRecord record = {TRIE_ROOT, NO_ID, NO_ID, scan->byte};
    if (!read_fields(scan, message) || !read_stack(scan, &record))
        return;
    if (scan->labels.len > 0)
        record.labels = names_intern(&records->label_lists, buf_str(&scan->labels));
    vec_push(&records->rows, record);
    if (records->rows.len > LIMIT_SAMPLE_ROWS)
        (void)refuse(scan, "more samples than the limit of %s",
                     spell_count(LIMIT_SAMPLE_ROWS).text);
}

void pprof_records_read(PprofRecords *records, const Pprof *file)
{
    Scan scan = {.records = records, .file = file};
    trie_init(&records->callers);
    Proto fields = {file->from[PPROF_SAMPLE]};
    for (ProtoField field; !records->failed && proto_next(&fields, &field);)
        if (field.number == PPROF_SAMPLE)
            read_record(&scan, field.bytes);
    index_free(&records->callers.branches);
    memo_free(&scan.node_of_callers);
    vec_free(&scan.location_ids);
    vec_free(&scan.labels);
    vec_free(&scan.ids);
}

void pprof_records_free(PprofRecords *records)
{
    vec_free(&records->rows);
    vec_free(&records->values);
    trie_free(&records->callers);
    names_free(&records->label_lists);
    id_map_free(&records->large_ids);
}
