#include "model/stacks.h"

#include "base/number.h"

void stacks_init(Stacks *stacks)
{
    *stacks = (Stacks){0};
    names_intern(&stacks->names, STR(""));
    trie_init(&stacks->tree);
    trie_init(&stacks->label_sets);
}

void stacks_free(Stacks *stacks)
{
    names_free(&stacks->names);
    vec_free(&stacks->functions);
    vec_free(&stacks->frames);
    vec_free(&stacks->labels);
    trie_free(&stacks->tree);
    trie_free(&stacks->label_sets);
    index_free(&stacks->function_index);
    index_free(&stacks->frame_index);
    index_free(&stacks->label_index);
}

static uint64_t pair(uint32_t high, uint32_t low)
{
    return (uint64_t)high << 32 | low;
}

static uint64_t position(const Function *function)
{
    return pair(function->line, function->column);
}

static uint64_t identifying_position(const Function *function)
{
    return function->flags & (FUNCTION_ANONYMOUS | FUNCTION_BY_POSITION) ? position(function) : 0;
}

uint32_t stacks_function(Stacks *stacks, Function function)
{
    uint64_t hash = hash_number(hash_number(pair(function.name, function.file)) +
                                identifying_position(&function));
    Probe probe = index_probe(&stacks->function_index, hash);
    for (uint32_t id; probe_next(&probe, &id);) {
        Function *known = &stacks->functions.at[id];
        if (known->name != function.name || known->file != function.file ||
            identifying_position(known) != identifying_position(&function))
            continue;
        known->flags |= function.flags & ~(uint32_t)FUNCTION_ANONYMOUS;
        if (function.line && (!known->line || position(&function) < position(known))) {
            known->line = function.line;
            known->column = function.column;
        }
        return id;
    }
    index_add(&stacks->function_index, hash, (uint32_t)stacks->functions.len);
    vec_push(&stacks->functions, function);
    return (uint32_t)stacks->functions.len - 1;
}

static uint64_t hash_frame(Frame frame)
{
    return hash_number(hash_number(pair(frame.function, frame.line)) + frame.source);
}

void stacks_prefetch_frame(const Stacks *stacks, Frame frame)
{
    index_prefetch(&stacks->frame_index, hash_frame(frame));
}

uint32_t stacks_frame(Stacks *stacks, Frame frame)
{
    uint64_t hash = hash_frame(frame);
    Probe probe = index_probe(&stacks->frame_index, hash);
    for (uint32_t id; probe_next(&probe, &id);)
        if (memcmp(&stacks->frames.at[id], &frame, sizeof frame) == 0)
            return id;
    index_add(&stacks->frame_index, hash, (uint32_t)stacks->frames.len);
    vec_push(&stacks->frames, frame);
    return (uint32_t)stacks->frames.len - 1;
}

uint32_t stacks_label(Stacks *stacks, Label label)
{
    uint64_t hash = hash_number(pair(label.key, label.value));
    Probe probe = index_probe(&stacks->label_index, hash);
    for (uint32_t id; probe_next(&probe, &id);)
        if (memcmp(&stacks->labels.at[id], &label, sizeof label) == 0)
            return id;
    index_add(&stacks->label_index, hash, (uint32_t)stacks->labels.len);
    vec_push(&stacks->labels, label);
    return (uint32_t)stacks->labels.len - 1;
}

uint32_t stacks_with_label(Stacks *stacks, uint32_t labels, Label label)
{
    Ids later = {0};
    Str key = stacks_text(stacks, label.key);
    while (labels != NO_LABELS) {
        TrieNode last = stacks->label_sets.nodes.at[labels];
        int order = str_compare(stacks_text(stacks, stacks->labels.at[last.value].key), key);
        if (order < 0)
            break;
        if (order > 0)
            vec_push(&later, last.value);
        labels = last.parent;
    }
    labels = trie_child(&stacks->label_sets, labels, stacks_label(stacks, label));
    while (later.len > 0)
        labels = trie_child(&stacks->label_sets, labels, later.at[--later.len]);
    vec_free(&later);
    return labels;
}

Str stacks_label_value(const Stacks *stacks, uint32_t labels, Str key)
{
    for (; labels != NO_LABELS; labels = stacks->label_sets.nodes.at[labels].parent) {
        Label label = stacks->labels.at[stacks->label_sets.nodes.at[labels].value];
        if (str_equal(stacks_text(stacks, label.key), key))
            return stacks_text(stacks, label.value);
    }
    return (Str){0};
}

int function_compare(const Stacks *stacks, uint32_t a, uint32_t b)
{
    int order = str_compare(function_name(stacks, a), function_name(stacks, b));
    if (order == 0)
        order = str_compare(function_file(stacks, a), function_file(stacks, b));
    if (order == 0)
        order = ORDER(position(&stacks->functions.at[a]), position(&stacks->functions.at[b]));
    return order;
}

static uint32_t *merge_frames(Stacks *into, const Stacks *from, const uint32_t *names)
{
    uint32_t *functions = ids_unset(from->functions.len), *frames = ids_unset(from->frames.len);
    for (size_t i = 0; i < from->functions.len; i++) {
        Function function = from->functions.at[i];
        function.name = names[function.name];
        function.file = names[function.file];
        functions[i] = stacks_function(into, function);
    }
    for (size_t i = 0; i < from->frames.len; i++) {
        Frame frame = from->frames.at[i];
        frames[i] =
            stacks_frame(into, (Frame){functions[frame.function], names[frame.source], frame.line});
    }
    free(functions);
    return frames;
}

static uint32_t *merge_trie(Trie *into, const Trie *from, const uint32_t *values)
{
    uint32_t *nodes = mem_new(uint32_t, from->nodes.len);
    for (size_t i = 1; i < from->nodes.len; i++)
        nodes[i] =
            trie_child(into, nodes[from->nodes.at[i].parent], values[from->nodes.at[i].value]);
    return nodes;
}

StacksMap stacks_merge(Stacks *into, const Stacks *from)
{
    uint32_t *names = ids_unset(from->names.texts.len), *labels = ids_unset(from->labels.len);
    for (uint32_t i = 0; i < from->names.texts.len; i++)
        names[i] = names_intern(&into->names, stacks_text(from, i));
    for (size_t i = 0; i < from->labels.len; i++) {
        Label label = from->labels.at[i];
        labels[i] = stacks_label(into, (Label){names[label.key], names[label.value]});
    }
    uint32_t *frames = merge_frames(into, from, names);
    StacksMap map = {merge_trie(&into->tree, &from->tree, frames),
                     merge_trie(&into->label_sets, &from->label_sets, labels)};
    free(frames);
    free(labels);
    free(names);
    return map;
}

void stacks_map_free(StacksMap *map)
{
    free(map->stacks);
    free(map->label_sets);
    *map = (StacksMap){0};
}
