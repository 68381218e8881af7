/* Folded stacks, "root;child;leaf WEIGHT", and their two-column form, "stack BEFORE AFTER". */
#include "base/limits.h"
#include "base/number.h"
#include "decode/prompt.h"
#include "formats/parallel_blocks.h"

#define MOST_COLUMNS 2

/* A frame of the last stack that was taken apart. */
typedef struct {
    size_t end; /* of its name, in the stack's text */
    Fingerprint key;
    uint32_t stack;
} Step;

typedef struct {
    Memo stack_of_text, frame_of_name;
    Buf text; /* of that stack */
    VEC(Step) steps;
    int64_t lines; /* so far; they stand for time in a flame chart */
} FoldedState;

static bool take_weight(Str *line, Decimal *weight)
{
    Str rest = *line;
    if (!parse_decimal(str_take_last_word(&rest), BUDGET_WEIGHT_PLACES, weight))
        return false;
    *line = str_trim_right(rest);
    return true;
}

/* Leaves the stack in `line`. A sample with no frames folds to a space and its weight. */
static bool take_weights(Str *line, Decimal *weights, size_t columns)
{
    bool is_indented = line->len > 0 && is_space(line->ptr[0]);
    while (columns > 0)
        if (!take_weight(line, &weights[--columns]))
            return false;
    *line = str_trim_left(*line);
    return line->len > 0 || is_indented;
}

static uint32_t frame_of(BlockReader *reader, Str name, Fingerprint key)
{
    FoldedState *state = reader->state;
    uint32_t frame = memo_get(&state->frame_of_name, key);
    if (frame == NO_ID) {
        frame = builder_frame(reader->builder, (FrameInfo){.name = name});
        memo_cache(&state->frame_of_name, key, frame);
    }
    return frame;
}

static size_t keep_common_steps(FoldedState *state, Str text, size_t common)
{
    while (state->steps.len > 0 && vec_last(&state->steps)->end >= common)
        state->steps.len--;
    state->text.len = common;
    buf_add(&state->text, str_from(text, common));
    return state->steps.len;
}

/* The first `common` bytes of `text` are as in the last stack that was taken apart. */
static uint32_t take_apart(BlockReader *reader, Str text, size_t common)
{
    FoldedState *state = reader->state;
    size_t kept = keep_common_steps(state, text, common);
    size_t start = kept ? state->steps.at[kept - 1].end + 1 : 0;
    uint32_t stack = kept ? state->steps.at[kept - 1].stack : TRIE_ROOT;
    for (Str rest = str_from(text, start); rest.len > 0;) {
        if (!builder_allows_depth(reader->builder, state->steps.len + 1))
            break;
        Str name = str_take(&rest, ';');
        Step step = {.end = (size_t)(name.ptr + name.len - text.ptr),
                     .key = fingerprint_of(name.ptr, name.len)};
        memo_prefetch(&state->frame_of_name, step.key);
        vec_push(&state->steps, step);
    }
    for (size_t i = kept; i < state->steps.len; i++) {
        Step *step = &state->steps.at[i];
        uint32_t frame = frame_of(reader, str_from(str_head(text, step->end), start), step->key);
        stack = step->stack = builder_child(reader->builder, stack, frame);
        start = step->end + 1;
    }
    return stack;
}

/* Folded files are usually sorted. Then a stack is much like the last, and will not come again. */
static uint32_t stack_of(BlockReader *reader, Str text)
{
    FoldedState *state = reader->state;
    size_t common = str_common_prefix(buf_str(&state->text), text);
    if (common > text.len / 2)
        return take_apart(reader, text, common);
    Fingerprint key = fingerprint_of(text.ptr, text.len);
    uint32_t stack = memo_get(&state->stack_of_text, key);
    if (stack == NO_ID) {
        stack = take_apart(reader, text, common);
        memo_cache(&state->stack_of_text, key, stack);
    }
    return stack;
}

static void add_weight(BlockReader *reader, uint32_t metric, Sample sample, Decimal weight)
{
    Builder *builder = reader->builder;
    const MetricInfo *info = &builder->profile.metrics.at[metric].info;
    if (weight.places > info->places)
        builder_rescale(builder, metric, weight.places);
    if (builder->failed)
        return;
    sample.weight = weight.digits;
    /* The builder refuses this weight as an overflow. */
    if (!checked_multiply(&sample.weight, power_of_ten(info->places - weight.places)))
        sample.weight = INT64_MIN;
    builder_add(builder, metric, sample);
}

static void declare_metrics(Builder *builder, size_t columns)
{
    if (columns == 2)
        builder_metric(builder, (MetricInfo){.name = STR("before")});
    builder_metric(builder, (MetricInfo){.name = columns == 2 ? STR("after") : STR("samples")});
}

static void skip_line(BlockReader *reader, Str line)
{
    Str weight = str_take_last_word(&line);
    if (reader->is_last && weight.len < 20)
        reader->cut_off = true;
    else if (str_all(weight, is_digit) && weight.len > 18)
        builder_add(reader->builder, 0, (Sample){.weight = INT64_MIN});
    else
        block_reader_skip(reader, "lines that do not end in a weight", false);
}

static void parse_lines(BlockReader *reader, Str text, size_t columns)
{
    FoldedState *state = reader->state;
    declare_metrics(reader->builder, columns);
    while (text.len > 0 && !reader->builder->failed) {
        Str line = str_take(&text, '\n'), stack = line;
        reader->line++;
        Decimal weights[MOST_COLUMNS];
        if (str_trim(line).len == 0)
            continue;
        if (str_starts(line, "# ") && !str_has(line, ";")) {
            block_reader_skip(reader, "comments", true);
        } else if (is_runner_line(line)) {
            block_reader_skip(reader, "a runner's messages", true);
        } else if (take_weights(&stack, weights, columns)) {
            Sample sample = {.stack = stack_of(reader, stack), .time = NO_TIME};
            if (reader->builder->options.times == TIMES_IN_ORDER)
                sample.time = state->lines++;
            for (uint32_t column = 0; column < columns; column++)
                add_weight(reader, column, sample, weights[column]);
        } else if (is_prompt(line)) {
            block_reader_skip(reader, "shell prompts", true);
        } else {
            skip_line(reader, line);
        }
    }
}

static void parse_one_column(BlockReader *reader, Str text)
{
    parse_lines(reader, text, 1);
}

static void parse_two_columns(BlockReader *reader, Str text)
{
    parse_lines(reader, text, 2);
}

static size_t cut(Str text)
{
    size_t end = str_find_last_char(text, '\n');
    return end == STR_NOWHERE ? 0 : end + 1;
}

static void free_state(void *state)
{
    FoldedState *folded = state;
    memo_free(&folded->stack_of_text);
    memo_free(&folded->frame_of_name);
    vec_free(&folded->text);
    vec_free(&folded->steps);
}

static bool looks_like_counts(const Metric *metric)
{
    return metric->info.places == 0 && metric->weight == metric->magnitude &&
           metric->weight / (int64_t)MAX(metric->samples.len, 1) < PERIOD_SIZE;
}

static void take_weights_as_counts(Profile *profile)
{
    vec_each (metric, &profile->metrics)
        if (!looks_like_counts(metric))
            return;
    vec_each (metric, &profile->metrics) {
        metric->info.unit = STR(UNIT_SAMPLES);
        metric->info.counted = metric->info.guessed = true;
        metric->count = metric->weight;
        vec_each (sample, &metric->samples)
            sample->count = sample->weight;
    }
}

static bool read_columns(Reading *reading, void (*parse)(BlockReader *, Str))
{
    Profile *profile = &reading->builder->profile;
    if (!read_in_blocks(reading, &(BlockFormat){sizeof(FoldedState), cut, parse, free_state}))
        return false;
    vec_each (skipped, &reading->artifact->skipped)
        if (!skipped->harmless && reading->builder->stacks.frames.len == 0)
            return fail(reading->err, where_line(reading->in->path, skipped->first_line),
                        "expected a stack, a space and a weight");
    take_weights_as_counts(profile);
    profile->default_metric = profile->metrics.len - 1;
    return true;
}

static bool read_folded(Reading *reading)
{
    return read_columns(reading, parse_one_column);
}

static bool read_folded_diff(Reading *reading)
{
    return read_columns(reading, parse_two_columns);
}

/* How many lines at the start of a file are stacks with one weight, and with two. */
typedef struct {
    size_t lines, one, two;
    bool has_semicolon, has_prose;
    bool has_weight, has_two_names; /* a weight other than zero; lines that differ in their stack */
} Census;

/* A function's name may hold spaces too, but then it has brackets, a scope or a location. */
static bool is_prose(Str text)
{
    return str_ends(text, ":") ||
           (str_has(text, " ") && !str_ends(text, ")") && !str_ends(text, "]") &&
            !str_has(text, "::") && !str_has(text, ".rb:") && !str_starts(text, "operator ") &&
            !str_starts(text, "(anonymous) "));
}

static Census take_census(Str head)
{
    Census census = {0};
    Str first = {0};
    if (head.len + 4096 > SNIFF_BYTES)
        head = str_head(head, cut(head));
    while (head.len > 0 && census.lines < 2000) {
        bool is_open = str_find_char(head, '\n') == STR_NOWHERE;
        Str line = str_take(&head, '\n');
        Decimal weight;
        if (str_trim(line).len == 0 || (str_starts(line, "# ") && !str_has(line, ";")))
            continue;
        bool one = take_weights(&line, &weight, 1);
        census.lines += one || !is_open;
        if (!one)
            continue;
        census.one++;
        census.has_weight |= weight.digits != 0;
        census.two += take_weights(&line, &weight, 1);
        census.has_weight |= weight.digits != 0;
        first = census.one == 1 ? line : first;
        census.has_two_names |= !str_equal(first, line);
        census.has_semicolon |= str_has(line, ";") && !str_has(str_head(line, 80), "; ");
        census.has_prose |= is_prose(line);
    }
    return census;
}

/* "Users logged in: 1" has the form of a stack of one frame. Such lines are a banner's when they
 * read as a label, or when other text comes between them and the first stack of several frames. */
static bool may_be_banner(Str head)
{
    Str first = str_take(&(Str){head.ptr, head.len}, '\n');
    if (str_has(first, ";") || str_has(first, ": "))
        return !str_has(first, ";");
    Decimal weight;
    for (Str line; head.len > 0 && !str_has(line = str_take(&head, '\n'), ";");)
        if (str_trim(line).len > 0 && !take_weights(&line, &weight, 1))
            return true;
    return false;
}

/* Logs and notes end lines in numbers too, so this asks for a semicolon or for bare names. One name
 * on every line, as in "started 1" and "started 2", is a log's, and so is "exit 0". */
static Match sniff_folded(Str head)
{
    Str first = str_take(&(Str){head.ptr, head.len}, '\n');
    bool is_stack = str_has(first, ";") && !str_has(first, "; ");
    Decimal weight;
    if (is_prompt(first) || (!is_stack && !take_weights(&first, &weight, 1)))
        return MATCH_NO;
    if (is_stack && first.len + 4096 > SNIFF_BYTES)
        return MATCH_MAYBE;
    Census census = take_census(head);
    if (census.has_semicolon && census.one * 2 < census.lines)
        return MATCH_NO;
    if (census.has_semicolon)
        return may_be_banner(head) ? MATCH_FAINT : MATCH_MAYBE;
    bool is_log =
        census.has_prose || !census.has_weight || (census.one > 1 && !census.has_two_names);
    return census.one == census.lines && !is_log ? MATCH_FAINT : MATCH_NO;
}

/* A name can end in a number, so every line must have two. */
static Match sniff_folded_diff(Str head)
{
    Match match = sniff_folded(head);
    Census census = match == MATCH_NO ? (Census){0} : take_census(head);
    return census.two > 0 && census.two == census.one ? match : MATCH_NO;
}

const Reader folded_reader = {
    .name = "folded", .summary = "folded stacks", .sniff = sniff_folded, .read = read_folded};

const Reader folded_diff_reader = {.name = "folded-diff",
                                   .summary = "folded stacks with two weights, before and after",
                                   .sniff = sniff_folded_diff,
                                   .read = read_folded_diff};
