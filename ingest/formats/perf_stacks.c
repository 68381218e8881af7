#include "formats/perf_stacks.h"

#include "base/limits.h"
#include "formats/perf_lines.h"

/* How far to look for the function that a frame was inlined into. */
#define DEEPEST_INLINING 100

typedef struct {
    Str line, source_line;
} Entry;

static Entry take_entry(Str *lines)
{
    Entry entry = {.line = str_take(lines, '\n')};
    Str after = *lines;
    if (str_starts(after, " ")) {
        Str next = str_take(&after, '\n');
        if (!str_starts(next, "   ") || !perf_is_frame(next)) {
            entry.source_line = next;
            *lines = after;
        }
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
    FrameInfo info = perf_frame_info(&frame);
    Fingerprint key = fingerprint_of(info.name.ptr, info.name.len);
    key.low += hash_str(info.file);
    key.high += hash_number(hash_str(info.source) + ((uint64_t)info.line << 32 | info.flags));
    uint32_t id = memo_get(&known->frame_of_symbol, key);
    if (id == NO_ID) {
        id = builder_frame(builder, info);
        memo_cache(&known->frame_of_symbol, key, id);
    }
    return id;
}

static uint32_t frame_of_caller(PerfStacks *known, Builder *builder, PerfCaller caller)
{
    uint32_t id = memo_get(&known->frame_of_line, caller.key);
    if (id != NO_ID)
        return id;
    Entry entry = take_entry(&caller.lines);
    PerfFrame frame = perf_parse_frame(entry.line, entry.source_line);
    id = intern_frame(known, builder, frame, caller.lines);
    if (!frame.inlined)
        memo_cache(&known->frame_of_line, caller.key, id);
    return id;
}

static void split_callers(PerfStacks *known, Str lines)
{
    known->callers.len = 0;
    while (lines.len > 0 && known->callers.len <= LIMIT_STACK_DEPTH) {
        Str from_here = lines;
        take_entry(&lines);
        Fingerprint key = fingerprint_of(from_here.ptr, from_here.len - lines.len);
        memo_prefetch(&known->frame_of_line, key);
        vec_push(&known->callers, (PerfCaller){from_here, key});
    }
}

static uint32_t stack_of_callers(PerfStacks *known, Builder *builder, Str lines, Fingerprint key)
{
    uint32_t stack = memo_get(&known->stack_of_callers, key);
    if (stack != NO_ID)
        return stack;
    split_callers(known, lines);
    known->frames.len = 0;
    vec_each (caller, &known->callers)
        vec_push(&known->frames, frame_of_caller(known, builder, *caller));
    stack = builder_stack(builder, known->frames.at, known->frames.len, LEAF_FIRST);
    memo_cache(&known->stack_of_callers, key, stack);
    return stack;
}

uint32_t perf_stack(PerfStacks *known, Builder *builder, Str lines)
{
    if (lines.len == 0)
        return TRIE_ROOT;
    Entry entry = take_entry(&lines);
    Fingerprint callers = fingerprint_of(lines.ptr, lines.len);
    memo_prefetch(&known->stack_of_callers, callers);
    uint32_t leaf =
        intern_frame(known, builder, perf_parse_frame(entry.line, entry.source_line), lines);
    return builder_child(builder, stack_of_callers(known, builder, lines, callers), leaf);
}

void perf_stacks_free(PerfStacks *known)
{
    memo_free(&known->stack_of_callers);
    memo_free(&known->frame_of_line);
    memo_free(&known->frame_of_symbol);
    vec_free(&known->callers);
    vec_free(&known->frames);
}
