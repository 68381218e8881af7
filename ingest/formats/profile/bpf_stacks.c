/* Stacks as bcc's tools and bpftrace print them: a frame a line, leaf first, and then a value.
 *
 *     bcc                              bpftrace
 *         schedule                     @[
 *         --                               schedule+50
 *         read                         ,
 *         -          bash (42)             read+17
 *             7                        , bash]: 7
 */
#include "base/limits.h"
#include "base/number.h"
#include "base/words.h"
#include "decode/prompt.h"
#include "formats/reader.h"

/* The kernel cuts a thread's name to this length. */
#define LONGEST_COMM 15

/* No real count of samples in one stack comes near this, so such a map holds sums. */
#define LEAST_SUM 10000000

/* An entry of a bpftrace map with no frames. It is a sample only if the map holds stacks. */
typedef struct {
    uint32_t map, labels;
    int64_t value;
} Stackless;

typedef struct {
    Reading *reading;
    MetricInfo metric; /* bcc's; no name until a banner or a stack is met */
    int64_t scale;
    bool is_unindented; /* pasting has removed the spaces before bcc's lines */
    Names texts;        /* lines and map names */
    VEC(Stackless) stackless;

    /* The entry that is being read. */
    Ids lines;
    size_t first_part; /* how many of the lines come before a second stack; 0 without one */
    uint32_t labels;
    uint32_t map; /* NO_ID outside bpftrace's brackets */
    Ids frames;
    IdMap known_frames;
} Printout;

static void reset_entry(Printout *printout)
{
    printout->lines.len = printout->first_part = 0;
    printout->labels = NO_LABELS;
    printout->map = NO_ID;
}

/* "read+17", "ffffb401 do_mmap+1 (/bin/sh)", "read+0x11 [libc.so.6]", "#1 0x7f001010 read+0x11". */
static FrameInfo split_frame(Str text)
{
    FrameInfo frame = {0};
    Str numbered = text;
    if (str_eat(&numbered, "#") && str_all(str_take_word(&numbered), is_digit))
        text = str_trim_left(numbered);
    Str rest = text;
    Str address = str_take_word(&rest);
    str_eat(&address, "0x");
    if (address.len >= 6 && str_all(address, is_hex) && rest.len > 0)
        text = str_trim_left(rest);
    size_t open = str_find_last(text, str_ends(text, "]") ? STR(" [") : STR(" ("));
    Str module = str_from(text, open);
    if (str_eat(&module, " [") ? str_eat_end(&module, "]")
                               : str_eat(&module, " (") && str_eat_end(&module, ")") &&
                                     (str_starts(module, "/") || str_has(module, "+0x"))) {
        frame.file = str_head(module, str_find(module, STR("+0x")));
        frame.flags = FUNCTION_MODULE | (str_is(module, "kernel") ? FUNCTION_KERNEL : 0);
        text = str_head(text, open);
    }
    frame.name = text;
    frame_split_bpf_name(&frame);
    return frame;
}

static void add_frames(Printout *printout, size_t from, size_t to, bool is_kernel)
{
    for (size_t i = from; i < to; i++) {
        uint64_t key = (uint64_t)printout->lines.at[i] << 1 | is_kernel;
        uint32_t id = id_map_get(&printout->known_frames, key);
        if (id == NO_ID) {
            FrameInfo frame = split_frame(names_text(&printout->texts, printout->lines.at[i]));
            frame.flags |= is_kernel ? FUNCTION_KERNEL : 0;
            id = builder_frame(printout->reading->builder, frame);
            id_map_put(&printout->known_frames, key, id);
        }
        vec_push(&printout->frames, id);
    }
}

/* Whether the line before `end` is where the kernel is entered. */
static bool ends_in_kernel_entry(const Printout *printout, size_t end)
{
    Str name = split_frame(names_text(&printout->texts, printout->lines.at[end - 1])).name;
    return words_start(
        "entry_SYS|asm_|ret_from_fork|el0t_|el0_|secondary_startup|common_startup_64", name);
}

/* The kernel's stack is the leaf end, but a script may write @[ustack, kstack]. */
static uint32_t take_stack(Printout *printout)
{
    size_t count = printout->lines.len;
    size_t first = printout->first_part > 0 ? printout->first_part : count;
    bool is_bcc = printout->map == NO_ID;
    printout->frames.len = 0;
    bool is_swapped = !is_bcc && first < count && ends_in_kernel_entry(printout, count);
    if (is_swapped)
        add_frames(printout, first, count, true);
    if (first > 0)
        add_frames(printout, 0, first,
                   !is_swapped &&
                       ((is_bcc && first < count) || ends_in_kernel_entry(printout, first)));
    if (!is_swapped)
        add_frames(printout, first, count, false);
    return builder_stack(printout->reading->builder, printout->frames.at, printout->frames.len);
}

static void add_label(Printout *printout, const char *key, Str value)
{
    Builder *builder = printout->reading->builder;
    printout->labels = builder_label(builder, printout->labels, str_of(key), value);
    if (strcmp(key, LABEL_THREAD) == 0 &&
        (str_is(value, "swapper") || str_starts(value, "swapper/")))
        printout->labels = builder_label(builder, printout->labels, STR(LABEL_IDLE), STR("true"));
}

static MetricInfo bare_metric(Str name)
{
    return (MetricInfo){.name = name, .unit = STR(UNIT_SAMPLES), .counted = true, .guessed = true};
}

static bool add_sample(Printout *printout, MetricInfo info, uint32_t stack, int64_t weight)
{
    Builder *builder = printout->reading->builder;
    uint32_t metric = builder_metric(builder, info);
    Sample sample = {stack, printout->labels, NO_TIME, weight, info.counted ? MAX(weight, 0) : 0};
    if (info.guessed && (weight < 0 || weight >= LEAST_SUM) && !builder->failed) {
        MetricInfo *known = &builder->profile.metrics.at[metric].info;
        *known = (MetricInfo){.name = known->name, .unit = STR("")};
    }
    reset_entry(printout);
    return builder_add(builder, metric, sample);
}

static void add_frame_line(Printout *printout, Str text)
{
    if (printout->lines.len <= LIMIT_STACK_DEPTH)
        vec_push(&printout->lines, names_intern(&printout->texts, text));
}

/* Keys beside the stacks. The map does not say what they are, but a short word is nearly always
 * comm. */
static void read_keys(Printout *printout, Str keys)
{
    while (keys.len > 0) {
        Str key = str_trim(str_take(&keys, ','));
        if (key.len > 0)
            add_label(printout,
                      str_all(key, is_digit) || key.len > LONGEST_COMM ? "key" : LABEL_THREAD, key);
    }
}

static bool end_map_entry(Printout *printout, Str value)
{
    Reading *reading = printout->reading;
    int64_t weight;
    bool is_number = parse_i64(str_trim(value), &weight);
    if (is_number && printout->lines.len > 0)
        return add_sample(printout, bare_metric(names_text(&printout->texts, printout->map)),
                          take_stack(printout), weight);
    if (printout->lines.len > 0)
        skip_record(reading, "stacks whose value is not one number, as with hist() and stats()");
    else if (is_number)
        vec_push(&printout->stackless, (Stackless){printout->map, printout->labels, weight});
    reset_entry(printout);
    return printout->stackless.len < LIMIT_SAMPLE_ROWS ||
           fail_line(reading, "more entries than the limit of %s",
                     spell_count(LIMIT_SAMPLE_ROWS).text);
}

/* Takes "@name[" and gives "@name". */
static bool take_map_name(Str *line, Str *name)
{
    Str rest = *line;
    if (!str_eat(&rest, "@"))
        return false;
    *name = str_head(*line, 1 + str_take_while(&rest, is_identifier_byte).len);
    if (!str_eat(&rest, "["))
        return false;
    *line = rest;
    return true;
}

static bool read_map_line(Printout *printout, Str line, bool is_first)
{
    if (!is_first && !str_starts(line, ",") && !str_starts(line, "]:")) {
        if (str_trim(line).len > 0)
            add_frame_line(printout, str_trim(line));
        return true;
    }
    size_t close = str_find_last(line, STR("]:"));
    read_keys(printout, str_head(line, close));
    if (close != STR_NOWHERE)
        return end_map_entry(printout, str_from(line, close + 2));
    if (printout->first_part == 0)
        printout->first_part = printout->lines.len;
    return true;
}

static bool is_banner(Str line)
{
    return (str_starts(line, "Sampling at ") && str_has(line, " stack")) ||
           (str_starts(line, "Sampling every ") && str_has(line, " stack")) ||
           str_starts(line, "Tracing off-CPU time (us)") ||
           (str_starts(line, "Tracing ") && str_has(line, " functions for \""));
}

static void read_banner(Printout *printout, Str line)
{
    printout->scale = 1;
    if (str_starts(line, "Sampling ")) {
        printout->metric = (MetricInfo){
            .name = STR("samples"), .unit = STR(UNIT_SAMPLES), .clock = CLOCK_CPU, .counted = true};
    } else if (str_starts(line, "Tracing off-CPU")) {
        printout->scale = 1000;
        printout->metric = (MetricInfo){.name = STR("off-cpu"),
                                        .unit = STR(UNIT_NANOSECONDS),
                                        .clock = CLOCK_WALL,
                                        .traced = true};
    } else {
        printout->metric = (MetricInfo){
            .name = STR("calls"), .unit = STR(UNIT_COUNT), .counted = true, .traced = true};
    }
    artifact_set(printout->reading->artifact, STR("tool"), STR("bcc"), ORIGIN_INFERRED);
}

/* "-    bash (42)" from profile and offcputime, "bash [42]" from stackcount. */
static bool split_process(Str text, Str *comm, Str *pid)
{
    bool has_dash = str_eat(&text, "- ");
    if (!str_eat_end(&text, has_dash ? ")" : "]"))
        return false;
    *pid = str_take_end_while(&text, is_digit);
    if (pid->len == 0 || !str_eat_end(&text, has_dash ? " (" : " ["))
        return false;
    *comm = str_trim(text);
    return true;
}

/* Whether the line is a frame, a process or a value, and not a message around them. */
static bool is_in_stack(const Printout *printout, Str line)
{
    if (str_trim(line).len == 0 || !printout->is_unindented)
        return str_trim(line).len > 0 && is_space(line.ptr[0]);
    return !is_banner(line) && !is_prompt(line) && !is_runner_line(line) &&
           !words_start("^C|WARNING|Detaching", line);
}

/* Whether a process and its value stand at the start of their lines. */
static bool has_unindented_stack(Str head)
{
    head = str_head(head, KIB(8));
    Str rest = str_from(head, str_find(head, STR("\n- "))), comm, pid;
    return str_eat(&rest, "\n") && split_process(str_trim(str_take(&rest, '\n')), &comm, &pid) &&
           str_all(str_trim_right(str_take(&rest, '\n')), is_digit);
}

static bool read_bcc_line(Printout *printout, Str line)
{
    Reading *reading = printout->reading;
    Str text = str_trim(line);
    bool is_open = printout->lines.len > 0 || printout->labels != NO_LABELS;
    Str comm, pid;
    int64_t value;
    if (!is_in_stack(printout, line)) {
        if (is_open)
            skip_record(reading, "stacks with no value");
        reset_entry(printout);
        if (is_banner(text))
            read_banner(printout, text);
        else if (text.len > 0)
            skip_harmless(reading, "lines outside any stack");
    } else if (parse_i64(text, &value)) {
        if (value < 0 || !checked_multiply(&value, printout->scale))
            return fail_line(reading, "the value \"%.*s\" is out of range", STR_BRIEF(text));
        return add_sample(printout, printout->metric, take_stack(printout), value);
    } else if (split_process(text, &comm, &pid)) {
        add_label(printout, LABEL_THREAD, comm);
        add_label(printout, LABEL_PID, pid);
    } else if (str_is(text, "--")) {
        printout->first_part = printout->lines.len;
    } else {
        add_frame_line(printout, text);
    }
    return true;
}

static bool read_line(Printout *printout, Str line)
{
    Reading *reading = printout->reading;
    Str name;
    if (printout->texts.bytes > LIMIT_NAME_BYTES)
        return fail_line(reading, "the names pass the limit of %zu MiB", LIMIT_NAME_BYTES >> 20);
    if (take_map_name(&line, &name)) {
        if (printout->map != NO_ID)
            skip_record(reading, "stacks with no value");
        reset_entry(printout);
        printout->map = names_intern(&printout->texts, name);
        if (reading->artifact->provenance.len == 0)
            artifact_set(reading->artifact, STR("tool"), STR("bpftrace"), ORIGIN_INFERRED);
        return read_map_line(printout, line, true);
    }
    return printout->map != NO_ID ? read_map_line(printout, line, false)
                                  : read_bcc_line(printout, line);
}

static bool finish(Printout *printout)
{
    Reading *reading = printout->reading;
    const Profile *profile = &reading->builder->profile;
    reading->cut_off = printout->lines.len > 0 || printout->map != NO_ID;
    vec_each (entry, &printout->stackless) {
        Str map = names_text(&printout->texts, entry->map);
        printout->labels = entry->labels;
        if (!profile_metric(profile, map))
            artifact_skip(reading->artifact,
                          (Skipped){STR("entries of maps that hold no stacks"), 1, 0, true});
        else if (!add_sample(printout, bare_metric(map), TRIE_ROOT, entry->value))
            return false;
    }
    return profile->metrics.len > 0 ||
           fail_file(reading, "holds no stack with a value; trace for longer, and in bpftrace "
                              "use count() or sum()");
}

static bool read_bpf_stacks(Reading *reading)
{
    Printout printout = {
        .reading = reading, .metric = bare_metric(STR("samples")), .scale = 1, .map = NO_ID};
    printout.is_unindented = has_unindented_stack(input_peek(reading->in, KIB(8)));
    bool ok = true;
    for (Str line; ok && input_line(reading->in, &line);)
        ok = read_line(&printout, line);
    ok = ok && finish(&printout);
    names_free(&printout.texts);
    vec_free(&printout.stackless);
    vec_free(&printout.lines);
    vec_free(&printout.frames);
    id_map_free(&printout.known_frames);
    return ok;
}

/* Indented frames, the process and a value. */
static bool starts_bcc_stack(Str head)
{
    Str comm, pid;
    for (Str line; str_starts(line = str_take(&head, '\n'), " ");)
        if (split_process(str_trim(line), &comm, &pid))
            return str_all(str_trim(str_take(&head, '\n')), is_digit);
    return false;
}

static Match sniff_bpf_stacks(Str head)
{
    Str rest = head;
    Str line = str_take(&rest, '\n');
    bool is_bpftrace = (str_starts(line, "@") || str_starts(line, "Attach")) &&
                       (str_has(head, "\n]:") || (str_has(head, "\n, ") && str_has(head, "]: ")));
    if (is_bpftrace || is_banner(line) || starts_bcc_stack(head))
        return MATCH_YES;
    return has_unindented_stack(head) ? MATCH_MAYBE : MATCH_NO;
}

const Reader bpf_stacks_reader = {.name = "bpf-stacks",
                                  .summary = "stacks from bcc's tools and bpftrace",
                                  .sniff = sniff_bpf_stacks,
                                  .read = read_bpf_stacks};
