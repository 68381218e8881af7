/* async-profiler's flamegraph page. Its data is a script with one call a line, each frame before
 * its callees; the script is parsed, never run. */
#include "base/limits.h"
#include "base/number.h"
#include "base/words.h"
#include "formats/profile/pictures/totals_to_samples.h"

enum { KIND_INTERPRETED, KIND_JIT, KIND_INLINED, KIND_KERNEL = 5, KIND_C1, KIND_BITS = 3 };

typedef struct {
    Reading *reading;
    Buf title, unit, name;
    Names pool;       /* from 3.0, calls give a name by its place here */
    IdMap frames;     /* by key */
    bool has_kinds;   /* before 2.8, kinds are numbered in another way */
    bool is_reversed; /* before 4.0, the page says that leaves are next to the root */
    bool is_inverted; /* from 4.0, it says only that it is drawn downwards */
    bool is_differential, has_ended;
    Boxes boxes;
    Ids path;               /* the last box at each level */
    int64_t width;          /* of the last box */
    int64_t entries_near;   /* the weight of thread entry points that are next to the root, */
    int64_t entries_far;    /* and of those that are not */
    double entries_at_tips; /* and of those that call nothing */
    VEC(bool) path_is_entry;
} Page;

/* Appends a string in single quotes. */
static bool add_quoted(Buf *out, Str text)
{
    if (!str_eat(&text, "'"))
        return false;
    for (size_t i = 0; i < text.len; i++) {
        if (text.ptr[i] == '\'')
            return true;
        i += text.ptr[i] == '\\' && i + 1 < text.len;
        buf_add_char(out, text.ptr[i]);
    }
    return false;
}

/* Each name but the first starts with a character that says how much of the last name it shares. */
static bool read_pool(Page *page)
{
    Reading *reading = page->reading;
    Buf packed = {0};
    bool ok = true;
    for (Str line; ok && input_line(reading->in, &line) && !str_starts(line, "]");) {
        packed.len = 0;
        ok = add_quoted(&packed, line) && packed.len > 0;
        Str text = buf_str(&packed);
        if (ok && page->pool.texts.len > 0) {
            size_t shared = (size_t)MAX((unsigned char)text.ptr[0] - ' ', 0);
            page->name.len = MIN(page->name.len, shared);
            text = str_from(text, 1);
        }
        buf_add(&page->name, text);
        names_append(&page->pool, buf_str(&page->name));
        ok &= page->pool.texts.len < LIMIT_STACK_NODES && page->pool.bytes < LIMIT_NAME_BYTES;
    }
    vec_free(&packed);
    return ok ||
           fail_line(reading, "expected a frame's name in quotes, within the limits on names");
}

static bool is_entry_point(Str name)
{
    return words_match("Thread.run$|.main$|^clone$|clone3$|^__clone$|^thread_start$", name);
}

static uint32_t frame_of(Page *page, Str name, int64_t kind)
{
    FrameInfo frame = {.name = name};
    if (kind <= KIND_JIT || (page->has_kinds && (kind == KIND_INLINED || kind == KIND_C1)))
        frame.flags = FUNCTION_JIT;
    /* An allocation profile gives the kernel's colour to classes allocated outside a TLAB. */
    if (page->has_kinds && kind == KIND_KERNEL && !str_starts(buf_str(&page->title), "Alloc"))
        frame.flags = FUNCTION_KERNEL;
    return builder_frame(page->reading->builder, frame);
}

/* -t puts "[main tid=7]" next to the root, whichever way the stacks run. */
static uint32_t thread_of(Page *page, Str name)
{
    Builder *builder = page->reading->builder;
    if (!str_eat(&name, "[") || !str_eat_end(&name, "]"))
        return NO_LABELS;
    Str tid = str_take_end_while(&name, is_digit);
    if (!str_eat_end(&name, "tid="))
        return NO_LABELS;
    name = str_trim(name);
    return builder_label(builder, builder_label(builder, NO_LABELS, STR(LABEL_TID), tid),
                         STR(LABEL_THREAD), name.len > 0 ? name : tid);
}

static bool add_box(Page *page, int64_t level, Str name, uint32_t frame)
{
    Reading *reading = page->reading;
    if (level < 0 || (size_t)level > page->path.len || (level == 0 && page->boxes.len > 0))
        return fail_line(reading, "the frame \"%.*s\" rests on no other", STR_BRIEF(name));
    page->path.len = (size_t)level;
    Box box = {level > 0 ? *vec_last(&page->path) : 0, NO_ID, NO_LABELS, page->width};
    if (level == 1)
        box.labels = thread_of(page, name);
    if (level > 0 && box.labels == NO_LABELS)
        box.frame = frame;
    bool is_entry = level > 0 && is_entry_point(name);
    if (is_entry)
        checked_add(page->boxes.at[box.parent].frame == NO_ID ? &page->entries_near
                                                              : &page->entries_far,
                    box.total);
    page->path_is_entry.len = (size_t)level;
    if (level > 0 && *vec_last(&page->path_is_entry))
        page->entries_at_tips -= (double)box.total;
    vec_push(&page->path_is_entry, is_entry);
    if (is_entry)
        page->entries_at_tips += (double)box.total;
    vec_push(&page->path, (uint32_t)page->boxes.len);
    return boxes_add(reading, &page->boxes, box);
}

/* Takes up to `most` whole numbers, and gives how many. */
static size_t take_numbers(Str *rest, int64_t *numbers, size_t most)
{
    size_t count = 0;
    while (count < most && parse_i64(str_take_while(rest, is_digit), &numbers[count])) {
        count++;
        str_eat(rest, ",");
    }
    return count;
}

/* 2.x: f(level,left,width,kind,'name'). */
static bool read_named_call(Page *page, Str arguments)
{
    int64_t numbers[4];
    page->name.len = 0;
    if (take_numbers(&arguments, numbers, 4) < 4 || !add_quoted(&page->name, arguments))
        return fail_line(page->reading, "expected f(level,left,width,kind,'name')");
    Str name = buf_str(&page->name);
    page->width = numbers[2];
    return add_box(page, numbers[0], name, frame_of(page, name, numbers[3]));
}

/* From 3.0: f(key,level,left,width), u(key,width) for a callee and n(key,width) for a sibling.
 * A width is left out when it repeats. */
static bool read_keyed_call(Page *page, char function, Str arguments)
{
    size_t needed = function == 'f' ? 3 : 1;
    int64_t numbers[4];
    size_t count = take_numbers(&arguments, numbers, 4);
    if (count < needed || (uint64_t)numbers[0] >> KIND_BITS >= page->pool.texts.len)
        return fail_line(page->reading, "expected a frame whose key is in the list of names");
    if (count > needed && numbers[needed] != 0)
        page->width = numbers[needed];
    uint64_t key = (uint64_t)numbers[0];
    Str name = names_text(&page->pool, (uint32_t)(key >> KIND_BITS));
    uint32_t frame = id_map_get(&page->frames, key);
    if (frame == NO_ID) {
        frame = frame_of(page, name, numbers[0] % (1 << KIND_BITS));
        id_map_put(&page->frames, key, frame);
    }
    int64_t last_level = MAX((int64_t)page->path.len - 1, 0);
    int64_t level = function == 'f' ? numbers[1] : last_level + (function == 'u');
    return add_box(page, level, name, frame);
}

static void read_setting(Page *page, Str line)
{
    if (str_eat(&line, "<h1>") && page->title.len == 0) {
        buf_add(&page->title, str_head(line, str_find(line, STR("</h1>"))));
    } else if (str_starts(line, "function f(")) {
        page->has_kinds = str_has(line, "inln");
    } else if (str_eat(&line, "var ") || str_eat(&line, "let ") || str_eat(&line, "const ")) {
        page->is_reversed |= str_is(line, "reverse = true;");
        page->is_inverted |= str_is(line, "inverted = true;");
        if (str_eat(&line, "units = "))
            add_quoted(&page->unit, line);
    }
    page->is_differential |= str_starts(line, "d=");
    page->has_ended |= page->boxes.len > 0 && str_has(line, "</script>");
}

static bool read_line(Page *page, Str line)
{
    Input *in = page->reading->in;
    bool is_call = line.len > 2 && line.ptr[1] == '(' && is_digit(line.ptr[2]) &&
                   (line.ptr[0] == 'f' || line.ptr[0] == 'u' || line.ptr[0] == 'n');
    if (is_call && in->line_is_open)
        return true;
    if (is_call && page->pool.texts.len > 0)
        return read_keyed_call(page, line.ptr[0], str_from(line, 2));
    if (is_call)
        return read_named_call(page, str_from(line, 2));
    if (str_is(line, "const cpool = ["))
        return read_pool(page);
    read_setting(page, str_trim(line));
    return true;
}

/* The title is "CPU profile", with "(ns)" if --total made weights of the widths. The unit has a
 * line of its own only in the latest versions, so under another title it is a guess. */
static MetricInfo metric_of(const Page *page)
{
    static const struct {
        const char *title, *name;
        Clock clock;
    } titles[] = {
        {"CPU profile", "cpu", CLOCK_CPU},
        {"Wall clock profile", "wall", CLOCK_WALL},
        {"Allocation profile", "alloc", CLOCK_UNKNOWN},
        {"Lock profile", "lock", CLOCK_WALL},
        {"Native lock profile", "nativelock", CLOCK_WALL},
        {"Malloc/free profile", "nativemem", CLOCK_UNKNOWN},
    };
    MetricInfo metric = {.name = STR("samples"), .unit = buf_str(&page->unit)};
    metric.guessed = metric.unit.len == 0;
    for (size_t i = 0; i < COUNT_OF(titles); i++) {
        Str rest = buf_str(&page->title);
        if (!str_eat(&rest, titles[i].title))
            continue;
        metric.name = str_of(titles[i].name);
        metric.clock = titles[i].clock;
        metric.guessed = false;
        if (str_eat(&rest, " (") && str_eat_end(&rest, ")"))
            metric.unit = rest;
    }
    if (metric.unit.len == 0 || str_is(metric.unit, "ns"))
        metric.unit = metric.unit.len ? STR(UNIT_NANOSECONDS) : STR(UNIT_SAMPLES);
    metric.counted = str_is(metric.unit, UNIT_SAMPLES);
    return metric;
}

static bool finish(Page *page)
{
    Reading *reading = page->reading;
    Artifact *artifact = reading->artifact;
    if (!page->has_ended && (page->boxes.len > 0 || reading->in->line_is_open))
        return fail_line(reading, "the page is cut off, which would make callers look like hot "
                                  "code; copy the file again");
    /* --reverse and --inverted together cancel in the page's flag. */
    bool has_both = !page->is_reversed && !page->is_inverted && page->entries_near == 0 &&
                    page->boxes.len > 0 &&
                    page->entries_at_tips * 2 > (double)page->boxes.at[0].total;
    bool is_reversed = page->is_reversed || has_both ||
                       (page->is_inverted && page->entries_far > page->entries_near);
    if (has_both)
        artifact_caveat(artifact, CODE_STACK_ORDER,
                        "The page's stacks end where threads start, so it was read as made with "
                        "both --reverse and --inverted. To be sure, make it with neither.");
    if (page->is_inverted)
        artifact_caveat(artifact, CODE_STACK_ORDER,
                        "The page was made with --reverse or --inverted and does not say which. "
                        "Going by where threads start, it was read as %s. To be sure, make it "
                        "with neither.",
                        is_reversed ? "--reverse" : "--inverted");
    if (page->is_differential)
        boxes_warn_differential(reading);
    boxes_warn_pruned(reading, "For exact figures, record with -o jfr or -o collapsed.");
    artifact_set(artifact, STR("tool"), STR("async-profiler"), ORIGIN_INFERRED);
    return boxes_finish(reading, &page->boxes, metric_of(page),
                        is_reversed ? LEAF_FIRST : ROOT_FIRST);
}

static bool read_async_profiler(Reading *reading)
{
    Page page = {.reading = reading};
    bool ok = true;
    for (Str line; ok && input_line(reading->in, &line);)
        ok = read_line(&page, str_trim_right(line));
    ok = ok && finish(&page);
    vec_free(&page.title);
    vec_free(&page.unit);
    vec_free(&page.name);
    names_free(&page.pool);
    id_map_free(&page.frames);
    vec_free(&page.boxes);
    vec_free(&page.path);
    vec_free(&page.path_is_entry);
    return ok;
}

static Match sniff_async_profiler(Str head)
{
    return str_has(str_take(&(Str){head.ptr, MIN(head.len, 128)}, '\n'), "<!DOCTYPE html>") &&
                   str_has(head, "<canvas id='canvas'") && str_has(head, "async-profiler")
               ? MATCH_YES
               : MATCH_NO;
}

const Reader async_profiler_reader = {.name = "async-profiler-html",
                                      .summary = "async-profiler's flamegraph page",
                                      .sniff = sniff_async_profiler,
                                      .read = read_async_profiler};
