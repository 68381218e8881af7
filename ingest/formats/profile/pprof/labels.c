#include "formats/profile/pprof/labels.h"

#include "base/limits.h"

/* The key by which --thread knows a label, if it has another name here. */
static const char *common_key(Str key)
{
    if (str_is(key, "thread_name") || str_is(key, "thread name"))
        return LABEL_THREAD;
    return str_is(key, "thread_id") || str_is(key, "thread id") ? LABEL_TID : NULL;
}

static uint32_t add_label(Pprof *file, Str place, uint32_t set, const uint64_t *fields, Buf *value)
{
    Builder *builder = file->reading->builder;
    Str key = pprof_string(file, place, fields[PPROF_LABEL_KEY]);
    Str unit = pprof_string(file, place, fields[PPROF_LABEL_UNIT]);
    /* A key may come several times on one sample, but has one value in the model. */
    value->len = 0;
    buf_add(value, stacks_label_value(&builder->stacks, set, key));
    if (value->len > 0)
        buf_add_char(value, ',');
    if (fields[PPROF_LABEL_TEXT] != 0)
        buf_add(value, pprof_string(file, place, fields[PPROF_LABEL_TEXT]));
    else if (fields[PPROF_LABEL_NUMBER] != 0 || unit.len > 0)
        buf_printf(value, "%lld", (long long)fields[PPROF_LABEL_NUMBER]);
    else if (!file->is_ours)
        return set;
    if (unit.len > 0 && !str_equal(unit, key) && !common_key(key))
        buf_printf(value, " %.*s", STR_ARG(unit));
    return builder_label(builder, set, key, buf_str(value));
}

static uint32_t with_common_keys(Builder *builder, uint32_t set)
{
    const Stacks *stacks = &builder->stacks;
    for (uint32_t at = set; at != NO_LABELS; at = stacks->label_sets.nodes.at[at].parent) {
        Label label = stacks->labels.at[stacks->label_sets.nodes.at[at].value];
        const char *key = common_key(stacks_text(stacks, label.key));
        if (key && !stacks_label_value(stacks, set, str_of(key)).ptr)
            set = builder_label(builder, set, str_of(key), stacks_text(stacks, label.value));
    }
    return set;
}

static uint32_t set_of(Pprof *file, Str place, Str list, Buf *scratch)
{
    uint32_t set = NO_LABELS;
    Proto labels = {list};
    size_t count = 0;
    for (ProtoField label; pprof_next(file, &labels, PPROF_SAMPLE_LABEL, &label);) {
        uint64_t fields[PPROF_LABEL_FIELDS];
        if (++count > LIMIT_LABEL_KEYS)
            pprof_fail(file, place, "a sample has more labels than the limit of %d",
                       LIMIT_LABEL_KEYS);
        else if (proto_scalars(label.bytes, fields, COUNT_OF(fields)))
            set = add_label(file, place, set, fields, scratch);
        else
            pprof_fail(file, place, "a label of the pprof profile is damaged");
    }
    return with_common_keys(file->reading->builder, set);
}

bool pprof_read_labels(Pprof *file, PprofRecords *records)
{
    uint32_t *sets = ids_unset(records->label_lists.texts.len);
    Buf scratch = {0};
    vec_each (record, &records->rows) {
        uint32_t list = record->labels;
        if (list != NO_ID && sets[list] == NO_ID)
            sets[list] = set_of(file, str_from(file->bytes, record->byte),
                                names_text(&records->label_lists, list), &scratch);
        record->labels = list == NO_ID ? NO_LABELS : sets[list];
    }
    vec_free(&scratch);
    free(sets);
    return !file->failed;
}
