#include "formats/profile/perf/stacks.h"

#include "formats/profile/perf/lines.h"

/* How far to look for the function that a frame was inlined into. */
#define DEEPEST_INLINING 100

typedef struct {
    Str line, source_line;
} Entry;

static Entry take_entry(Str *lines)
{
    Entry entry = {.line = str_take(lines, '\n')};
    Str after = *lines;
    if (after.len == 0 || str_starts(after, "\t"))
        return entry;
    Str next = str_take(&after, '\n');
    /* A frame starts with a tab and a source line with two spaces, until pasting changes that. */
    bool has_source_indent = str_starts(next, "  ") && !str_starts(next, "   ");
    if (!perf_is_frame(next) || (has_source_indent && str_starts(entry.line, "\t"))) {
        entry.source_line = next;
        *lines = after;
    }
    return entry;
}

/* An inlined frame has no module, but the frame that holds it follows at the same address. */
static Str module_of_inlined(Str address, Str callers)
{
    for (int i = 0; i < DEEPEST_INLINING && callers.len > 0; i++) {
        Entry entry = take_entry(&callers);
        PerfFrame outer = perf_parse_frame(entry.line, entry.source_line);
        if (!str_equal(outer.address, address))
            break;
        if (!outer.inlined)
            return outer.module;
    }
    return STR("");
}

static uint32_t intern_frame(PerfStacks *known, Builder *builder, PerfFrame frame, Str callers)
{
    if (frame.inlined && frame.module.len == 0)
        frame.module = module_of_inlined(frame.address, callers);
    Fingerprint key = fingerprint_of(frame.symbol.ptr, frame.symbol.len);
    key.low += hash_str(frame.module);
    key.high += hash_number((frame.line ? hash_str(frame.source) : 0) +
                            ((uint64_t)frame.line << 1 | perf_is_high_address(frame.address)));
    uint32_t id = memo_get(&known->frame_of_symbol, key);
    if (id == NO_ID) {
        id = builder_frame(builder, perf_frame_info(&frame));
        memo_cache(&known->frame_of_symbol, key, id);
    }
    return id;
}

/* `lines` starts with the caller's own. */
static uint32_t frame_of_caller(PerfStacks *known, Builder *builder, Str lines, Fingerprint key)
{
    uint32_t id = memo_get(&known->frame_of_line, key);
    if (id != NO_ID)
        return id;
    Entry entry = take_entry(&lines);
    PerfFrame frame = perf_parse_frame(entry.line, entry.source_line);
    id = intern_frame(known, builder, frame, lines);
    if (!frame.inlined)
        memo_cache(&known->frame_of_line, key, id);
    return id;
}

/* Leaves in the trail the callers that `lines` ends with too, and returns their length. Only a line
 * that starts with a tab is a frame whatever precedes it. */
static size_t keep_common_callers(PerfTrail *trail, Str lines)
{
    size_t common = str_common_suffix(buf_str(&trail->lines), lines);
    trail->lines.len = 0;
    buf_add(&trail->lines, lines);
    for (; trail->callers.len > 0; trail->callers.len--) {
        size_t tail = vec_last(&trail->callers)->tail;
        if (tail < common && lines.ptr[lines.len - tail] == '\t')
            return tail;
    }
    return 0;
}

static uint32_t take_apart(PerfStacks *known, Builder *builder, Str lines, PerfTrail *trail)
{
    size_t kept = keep_common_callers(trail, lines);
    known->fresh.len = 0;
    for (Str rest = lines; rest.len > kept;) {
        if (!builder_allows_depth(builder, trail->callers.len + known->fresh.len + 1))
            return TRIE_ROOT;
        Str from_here = rest;
        take_entry(&rest);
        Fingerprint key = fingerprint_of(from_here.ptr, from_here.len - rest.len);
        memo_prefetch(&known->frame_of_line, key);
        vec_push(&known->fresh, (PerfCaller){from_here.len, key, TRIE_ROOT});
    }
    uint32_t stack = kept ? vec_last(&trail->callers)->stack : TRIE_ROOT;
    while (known->fresh.len > 0) {
        PerfCaller caller = known->fresh.at[--known->fresh.len];
        uint32_t frame =
            frame_of_caller(known, builder, str_from(lines, lines.len - caller.tail), caller.key);
        stack = caller.stack = builder_child(builder, stack, frame);
        vec_push(&trail->callers, caller);
    }
    return stack;
}

uint32_t perf_stack(PerfStacks *known, Builder *builder, Str lines, uint32_t thread)
{
    if (lines.len == 0)
        return TRIE_ROOT;
    Entry entry = take_entry(&lines);
    Fingerprint key = fingerprint_of(lines.ptr, lines.len);
    memo_prefetch(&known->stack_of_callers, key);
    uint32_t leaf =
        intern_frame(known, builder, perf_parse_frame(entry.line, entry.source_line), lines);
    uint32_t callers = memo_get(&known->stack_of_callers, key);
    if (callers == NO_ID) {
        PerfTrail *trail = &known->trails[thread % COUNT_OF(known->trails)];
        callers = take_apart(known, builder, lines, trail);
        memo_cache(&known->stack_of_callers, key, callers);
    }
    return builder_child(builder, callers, leaf);
}

void perf_stacks_free(PerfStacks *known)
{
    memo_free(&known->stack_of_callers);
    memo_free(&known->frame_of_line);
    memo_free(&known->frame_of_symbol);
    for (size_t i = 0; i < COUNT_OF(known->trails); i++) {
        vec_free(&known->trails[i].lines);
        vec_free(&known->trails[i].callers);
    }
    vec_free(&known->fresh);
}
