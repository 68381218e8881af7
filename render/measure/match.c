#include "measure/match.h"

#include "base/number.h"
#include "base/sort.h"
#include "measure/match_files.h"
#include "model/samples.h"

enum { ON_BEFORE = 1 << BEFORE, ON_AFTER = 1 << AFTER, ON_BOTH = ON_BEFORE | ON_AFTER };

typedef struct {
    const Stacks *stacks;
    Matching result;
    FileMatcher files;
    uint8_t *sides;       /* by function: where it, or any counted as it, was sampled */
    uint8_t *file_sides;  /* likewise, by matched file */
    bool *file_is_listed; /* all clear between profiles */
    double *self; /* by function: its share of self cost, to name a group after its largest */
} Matcher;

/* A run of functions in a sorted list. */
typedef struct {
    const uint32_t *at;
    size_t len;
} Span;

static const Function *function_at(const Matcher *matcher, uint32_t id)
{
    return &matcher->stacks->functions.at[id];
}

static uint32_t file_of(const Matcher *matcher, uint32_t id)
{
    return matcher->files.first[function_at(matcher, id)->file];
}

static bool is_positional(const Matcher *matcher, uint32_t id)
{
    const Function *function = function_at(matcher, id);
    return function->flags & FUNCTION_ANONYMOUS && function->file != NO_NAME;
}

/* Notes the functions and files of one profile. `seen` has a flag for each stack, all clear. */
static void add_run(Matcher *matcher, const Metric *metric, Side side, bool *seen)
{
    const Stacks *stacks = matcher->stacks;
    const TrieNode *nodes = stacks->tree.nodes.at;
    Ids files = {0};
    each_sample (sample, metric) {
        if (sample->stack != TRIE_ROOT && metric->magnitude > 0)
            matcher->self[stack_frame(stacks, sample->stack)->function] +=
                (double)sample->weight / (double)metric->magnitude;
        for (uint32_t at = sample->stack; at != TRIE_ROOT && !seen[at]; at = nodes[at].parent) {
            seen[at] = true;
            uint32_t function = stack_frame(stacks, at)->function;
            uint32_t file = function_at(matcher, function)->file;
            matcher->sides[function] |= (uint8_t)(1 << side);
            if (file != NO_NAME && !matcher->file_is_listed[file]) {
                matcher->file_is_listed[file] = true;
                vec_push(&files, file);
            }
        }
    }
    each_sample (sample, metric)
        for (uint32_t at = sample->stack; seen[at]; at = nodes[at].parent)
            seen[at] = false;
    file_matcher_add(&matcher->files, &files);
    vec_each (file, &files) {
        matcher->file_sides[matcher->files.first[*file]] |= (uint8_t)(1 << side);
        matcher->file_is_listed[*file] = false;
    }
    vec_free(&files);
}

/* Whether `a` names a merged function better than `b`: it has a file, is current, or is larger. */
static bool names_better(const Matcher *matcher, uint32_t a, uint32_t b)
{
    int order = ORDER(file_of(matcher, a) != NO_NAME, file_of(matcher, b) != NO_NAME);
    if (order == 0)
        order = ORDER(matcher->sides[a] & ON_AFTER, matcher->sides[b] & ON_AFTER);
    if (order == 0)
        order = ORDER(round(matcher->self[a] * 1e6), round(matcher->self[b] * 1e6));
    return order ? order > 0 : function_compare(matcher->stacks, a, b) < 0;
}

/* Counts all of `span` as one of them, and returns that one. */
static uint32_t merge(Matcher *matcher, Span span)
{
    uint32_t chosen = span.at[0];
    for (size_t i = 1; i < span.len; i++)
        if (names_better(matcher, span.at[i], chosen))
            chosen = span.at[i];
    for (size_t i = 0; i < span.len; i++) {
        matcher->result.map[span.at[i]] = chosen;
        matcher->sides[chosen] |= matcher->sides[span.at[i]];
    }
    matcher->result.merges |= span.len > 1;
    return chosen;
}

static int by_name(const void *context, uint32_t a, uint32_t b)
{
    return ORDER(function_at(context, a)->name, function_at(context, b)->name);
}

static int by_file(const void *context, uint32_t a, uint32_t b)
{
    return ORDER(file_of(context, a), file_of(context, b));
}

static int by_position(const void *context, uint32_t a, uint32_t b)
{
    const Function *one = function_at(context, a);
    const Function *other = function_at(context, b);
    int order = ORDER(one->line, other->line);
    return order ? order : ORDER(one->column, other->column);
}

static int by_identity(const void *context, uint32_t a, uint32_t b)
{
    int order = by_file(context, a, b);
    if (order == 0)
        order = by_name(context, a, b);
    if (order == 0 &&
        (function_at(context, a)->flags | function_at(context, b)->flags) & FUNCTION_ANONYMOUS)
        order = by_position(context, a, b);
    return order;
}

static int by_side_and_position(const void *context, uint32_t a, uint32_t b)
{
    const Matcher *matcher = context;
    int order = ORDER(matcher->sides[a], matcher->sides[b]);
    return order ? order : by_position(context, a, b);
}

static bool is_sampled(const Matcher *matcher, uint32_t id)
{
    return matcher->sides[id] != 0 && matcher->result.map[id] == id;
}

static bool is_lone_anonymous(const Matcher *matcher, uint32_t id)
{
    return is_sampled(matcher, id) && matcher->sides[id] != ON_BOTH && is_positional(matcher, id);
}

/* One step of the matching: `resolve` is given each set of `wanted` functions with an equal `key`,
 * in the order of `within`, which may be NULL. */
typedef struct {
    bool (*wanted)(const Matcher *matcher, uint32_t id);
    CompareIds key, within;
    void (*resolve)(Matcher *matcher, Span span);
} Step;

static void take_step(Matcher *matcher, Step step)
{
    Ids ids = {0};
    for (uint32_t id = 0; id < matcher->stacks->functions.len; id++)
        if (step.wanted(matcher, id))
            vec_push(&ids, id);
    if (step.within)
        sort_ids(ids.at, ids.len, step.within, matcher);
    sort_ids(ids.at, ids.len, step.key, matcher);
    for (size_t start = 0, end = 0; start < ids.len; start = end) {
        while (end < ids.len && step.key(matcher, ids.at[start], ids.at[end]) == 0)
            end++;
        if (end - start > 1)
            step.resolve(matcher, (Span){ids.at + start, end - start});
    }
    vec_free(&ids);
}

static void resolve_identical(Matcher *matcher, Span span)
{
    merge(matcher, span);
}

/* "main" of "dist/main.3f9a1c.js" and of "main-Bx81.js". */
static Str file_stem(const Matcher *matcher, uint32_t id)
{
    Str base = str_basename(function_file(matcher->stacks, id));
    return str_head(base, MIN(str_find_char(base, '.'), str_find_char(base, '-')));
}

/* Whether two namesakes differ only in that their binary or bundle goes by another name. */
static bool file_was_renamed(const Matcher *matcher, uint32_t a, uint32_t b)
{
    if (matcher->file_sides[file_of(matcher, a)] == ON_BOTH ||
        matcher->file_sides[file_of(matcher, b)] == ON_BOTH)
        return false;
    if ((function_at(matcher, a)->flags | function_at(matcher, b)->flags) & FUNCTION_MODULE)
        return true;
    return str_equal(file_stem(matcher, a), file_stem(matcher, b));
}

static void resolve_namesakes(Matcher *matcher, Span span)
{
    Ids lone = {0};
    unsigned with_file = 0;
    unsigned without_file = 0;
    for (size_t i = 0; i < span.len; i++) {
        uint32_t id = span.at[i];
        *(file_of(matcher, id) == NO_NAME ? &without_file : &with_file) |= matcher->sides[id];
        if (matcher->sides[id] != ON_BOTH)
            vec_push(&lone, id);
    }
    /* A side that gives the name no file cannot tell the other side's namesakes apart. */
    if (with_file && without_file & ~with_file)
        merge(matcher, span);
    else if (lone.len == 2 && matcher->sides[lone.at[0]] != matcher->sides[lone.at[1]] &&
             !without_file && file_was_renamed(matcher, lone.at[0], lone.at[1]))
        merge(matcher, (Span){lone.at, 2});
    vec_free(&lone);
}

/* The anonymous functions of one file that no position matched, those of the before side first. */
static void resolve_moved(Matcher *matcher, Span span)
{
    size_t old = 0;
    while (old < span.len && matcher->sides[span.at[old]] == ON_BEFORE)
        old++;
    if (old * 2 == span.len)
        for (size_t i = 0; i < old; i++)
            merge(matcher, (Span){(uint32_t[]){span.at[i], span.at[old + i]}, 2});
    else if (old > 0 && old < span.len)
        matcher->result.grouped[merge(matcher, span)] = true;
}

static bool any_has_file(const Stacks *stacks)
{
    vec_each (function, &stacks->functions)
        if (function->file != NO_NAME)
            return true;
    return false;
}

Matching matching_none(const Stacks *stacks)
{
    size_t count = stacks->functions.len;
    Matching matching = {
        .map = mem_new(uint32_t, count), .grouped = mem_new(bool, count), .was = ids_unset(count)};
    for (uint32_t id = 0; id < count; id++)
        matching.map[id] = id;
    return matching;
}

Matching matching_build(const Stacks *stacks, const MatchSide sides[SIDE_COUNT])
{
    if (!any_has_file(stacks))
        return matching_none(stacks);
    Matcher matcher = {
        .stacks = stacks,
        .result = matching_none(stacks),
        .files = file_matcher_new(&stacks->names),
        .sides = mem_new(uint8_t, stacks->functions.len),
        .file_sides = mem_new(uint8_t, stacks->names.texts.len),
        .file_is_listed = mem_new(bool, stacks->names.texts.len),
        .self = mem_new(double, stacks->functions.len),
    };
    matcher.files.first[NO_NAME] = NO_NAME;
    bool *seen = mem_new(bool, stacks->tree.nodes.len);
    each_side (side) {
        vec_each (artifact, sides[side].artifacts) {
            const Metric *metric = profile_metric(&(*artifact)->profile, sides[side].metric);
            if (metric)
                add_run(&matcher, metric, side, seen);
        }
    }
    take_step(&matcher, (Step){is_sampled, by_identity, NULL, resolve_identical});
    take_step(&matcher, (Step){is_sampled, by_name, NULL, resolve_namesakes});
    take_step(&matcher, (Step){is_lone_anonymous, by_file, by_side_and_position, resolve_moved});

    uint32_t *map = matcher.result.map;
    for (size_t id = 0; id < stacks->functions.len; id++)
        while (map[map[id]] != map[id])
            map[id] = map[map[id]];
    free(seen);
    free(matcher.self);
    free(matcher.file_is_listed);
    free(matcher.file_sides);
    free(matcher.sides);
    file_matcher_free(&matcher.files);
    return matcher.result;
}

void matching_free(Matching *matching)
{
    free(matching->map);
    free(matching->grouped);
    free(matching->was);
    *matching = (Matching){0};
}
