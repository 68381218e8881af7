/* What `go test -bench` prints, in the Go benchmark data format: a name, a count of iterations, and
 * pairs of a value and its unit. Lines of "key: value" describe the results below them, and each
 * test binary starts with "goos:". Whatever else the tests print may stand anywhere. With -json,
 * the same text comes in pieces, as the "Output" of a series of events. */
#include "base/number.h"
#include "base/words.h"
#include "decode/json.h"
#include "decode/json_document.h"
#include "formats/benchmark/results.h"

typedef struct {
    Results results;
    Buf package, system, platform;
    Buf started; /* a benchmark whose name was printed, and whose result is still to come */
    Names more_is_better; /* units that a "Unit" line gave a direction */
    Names less_is_better;
    bool has_failure; /* in the current test binary */
} GoFile;

static void set_text(Buf *buf, Str text)
{
    buf->len = 0;
    buf_add(buf, text);
}

/* As in Go, "Benchmarking" is no benchmark's name. */
static bool is_name(Str word)
{
    return str_eat(&word, "Benchmark") && (word.len == 0 || word.ptr[0] < 'a' || word.ptr[0] > 'z');
}

static bool is_value(Str word)
{
    double value;
    return parse_double(word, &value) || str_is(word, "NaN") || str_ends(word, "Inf");
}

/* Whether `rest` is a count of iterations followed by values with their units. */
static bool are_values(Str rest)
{
    uint64_t iterations;
    if (!parse_u64(str_take_word(&rest), &iterations))
        return false;
    do {
        Str value = str_take_word(&rest), unit = str_take_word(&rest);
        if (!is_value(value) || unit.len == 0 || is_value(unit))
            return false;
    } while (str_trim(rest).len > 0);
    return true;
}

/* The events of tests alone are a log, and no result. */
static bool are_events(Str head)
{
    return json_has_key(head, "Action") && str_has(head, "\"Output\":\"goos: ");
}

static Match sniff(Str head)
{
    if (are_events(head))
        return MATCH_YES;
    Str rest = head, line = str_take(&rest, '\n'), first = str_take_word(&line);
    if (is_name(first) && are_values(line))
        return str_has(line, "/op") ? MATCH_YES : MATCH_MAYBE;
    if (str_is(first, "goos:") && str_starts(str_trim_left(rest), "goarch:"))
        return MATCH_YES;
    /* A run over many packages, or with its tests, starts with their lines. */
    bool opens = words_equal("ok|?|PASS|===|go:|pkg:|cpu:", first);
    return opens && str_has(rest, "Benchmark") && str_has(rest, " ns/op") ? MATCH_MAYBE : MATCH_NO;
}

static FileMeasure measure_of(const GoFile *file, Str unit)
{
    if (str_is(unit, "ns/op") || str_is(unit, "sec/op"))
        return ELAPSED_TIME(str_is(unit, "ns/op") ? 1 : 1e9);
    if (str_is(unit, "B/op"))
        return ALLOCATED_BYTES;
    if (str_is(unit, "allocs/op"))
        return ALLOCATIONS;
    if (str_is(unit, "MB/s"))
        return (FileMeasure){STR("throughput"), UNIT_BYTES_PER_SECOND, MORE_IS_BETTER, 1e6};
    /* A unit from b.ReportMetric, such as "p99-ns", "rows/s" or "hits/op". */
    FileMeasure own = {unit, UNIT_COUNT, BETTER_UNKNOWN, 1};
    Str below = unit, above = str_take(&below, '/');
    if (str_is(below, "s") || str_is(below, "sec"))
        own = (FileMeasure){unit, UNIT_PER_SECOND, MORE_IS_BETTER, 1};
    else if (str_is(above, "ns") || str_ends(above, "-ns"))
        own = (FileMeasure){unit, UNIT_NANOSECONDS, LESS_IS_BETTER, 1};
    else if (str_is(above, "B") || str_ends(above, "-B") || str_ends(above, "-bytes"))
        own = (FileMeasure){unit, UNIT_BYTES, LESS_IS_BETTER, 1};
    if (names_find(&file->more_is_better, unit) != NO_ID)
        own.better = MORE_IS_BETTER;
    else if (names_find(&file->less_is_better, unit) != NO_ID)
        own.better = LESS_IS_BETTER;
    return own;
}

static bool read_values(GoFile *file, Str name, Str rest)
{
    file->results.name = name;
    file->results.package = buf_str(&file->package);
    str_take_word(&rest);
    for (Str word; (word = str_take_word(&rest)).len > 0;) {
        double value = NAN;
        parse_double(word, &value);
        if (!results_add(&file->results, measure_of(file, str_take_word(&rest)), value))
            return false;
    }
    file->started.len = 0;
    return true;
}

static void read_unit(GoFile *file, Str rest)
{
    Str unit = str_take_word(&rest);
    if (str_has(rest, "better=higher"))
        names_intern(&file->more_is_better, unit);
    else if (str_has(rest, "better=lower"))
        names_intern(&file->less_is_better, unit);
}

/* Results of several machines in one file must not pass for those of either. */
static void state_all(GoFile *file, const char *key, Str value)
{
    Artifact *artifact = file->results.reading->artifact;
    Str known = provenance_get(&artifact->provenance, key);
    if (known.len == 0) {
        results_state(&file->results, key, value);
    } else if (!str_equal(known, value) && !caveats_have(&artifact->caveats, CODE_UNLIKE_RUNS)) {
        artifact_caveat(artifact, CODE_UNLIKE_RUNS,
                        "The file holds results of more than one %s (%.*s and %.*s), and they "
                        "share their medians. Keep each in a file of its own.",
                        key, STR_BRIEF(known), STR_BRIEF(value));
        results_state(
            &file->results, key,
            arena_printf(&artifact->arena, "%.*s and %.*s", STR_ARG(known), STR_ARG(value)));
    }
}

static void add_failure(GoFile *file, Str name, const char *reason)
{
    results_add_failure(&file->results, name, str_of(reason));
    file->started.len = 0;
    file->has_failure = true;
}

static void drop_started(GoFile *file)
{
    if (file->started.len > 0)
        skip_record(file->results.reading, "benchmark lines without a result");
    file->started.len = 0;
}

/* Reads a line that holds no result. */
static void read_other(GoFile *file, Str line)
{
    Str rest = line, first = str_take_word(&rest);
    rest = str_trim(rest);
    size_t failed = str_find(line, STR("--- FAIL: "));
    if (failed != STR_NOWHERE) {
        rest = str_from(line, failed + strlen("--- FAIL: "));
        add_failure(file, str_take_word(&rest), "");
    } else if (str_has(line, "--- SKIP: ")) {
        file->started.len = 0;
    } else if (str_is(first, "FAIL") && rest.len > 0) {
        if (file->started.len > 0)
            add_failure(file, buf_str(&file->started), "the test binary ended while it ran");
        else if (!file->has_failure)
            add_failure(file, str_take_word(&rest), "the package crashed or did not build");
        file->has_failure = false;
    } else if (str_is(first, "goos:") || str_is(first, "PASS")) {
        drop_started(file);
        file->results.process++;
        set_text(&file->system, rest);
    } else if (str_is(first, "goarch:")) {
        file->platform.len = 0;
        buf_printf(&file->platform, "%.*s/%.*s", STR_ARG(buf_str(&file->system)), STR_ARG(rest));
        state_all(file, "platform", buf_str(&file->platform));
    } else if (str_is(first, "cpu:")) {
        state_all(file, "processor", rest);
    } else if (str_is(first, "pkg:")) {
        set_text(&file->package, rest);
    } else if (str_is(first, "Unit")) {
        read_unit(file, rest);
    }
}

/* What a benchmark prints itself comes between its name and its result. With -v, its name also
 * stands alone on a line. */
static bool read_line(GoFile *file, Str line, bool is_open)
{
    Reading *reading = file->results.reading;
    Str rest = line, name = str_take_word(&rest);
    bool is_whole = !is_open || str_ends(line, "/op") || str_ends(line, "/s");
    if (is_name(name) && !is_whole) {
        reading->cut_off = true;
    } else if (is_name(name) && are_values(rest)) {
        drop_started(file);
        return read_values(file, name, rest);
    } else if (file->started.len > 0 && is_whole && are_values(line) && str_has(line, "/op")) {
        return read_values(file, buf_str(&file->started), line);
    } else {
        if (is_name(name) && rest.len > 0) {
            drop_started(file);
            set_text(&file->started, name);
        }
        read_other(file, line);
    }
    return true;
}

static bool read_text(GoFile *file, Input *in)
{
    bool ok = true;
    for (Str line; ok && input_line(in, &line);)
        ok = read_line(file, str_trim(line), in->line_is_open);
    return ok;
}

/* A benchmark's name and its result are often two events, so a line is put together first. */
static bool read_output(GoFile *file, Str output, Buf *line)
{
    bool ok = true;
    while (ok && output.len > 0) {
        bool ends = str_has(output, "\n");
        buf_add(line, str_take(&output, '\n'));
        if (ends) {
            ok = read_line(file, str_trim(buf_str(line)), false);
            line->len = 0;
        }
    }
    return ok;
}

static bool read_events(GoFile *file, Reading *reading)
{
    Documents events = {.in = reading->in};
    Buf line = {0};
    bool ok = true;
    for (cJSON *event; ok && (event = documents_next(&events, reading->err));) {
        if (str_is(field_text(event, "Action"), "output"))
            ok = read_output(file, field_text(event, "Output"), &line);
        cJSON_Delete(event);
    }
    reading->cut_off |= events.cut_off || line.len > 0;
    vec_free(&line);
    return ok && (!events.failed || events.cut_off);
}

static bool read_go(Reading *reading)
{
    GoFile file = {.results = results_begin(reading, "go")};
    bool ok = json_has_key(input_peek(reading->in, SNIFF_BYTES), "Action")
                  ? read_events(&file, reading)
                  : read_text(&file, reading->in);
    reading->cut_off |= file.started.len > 0;
    vec_free(&file.package);
    vec_free(&file.system);
    vec_free(&file.platform);
    vec_free(&file.started);
    names_free(&file.more_is_better);
    names_free(&file.less_is_better);
    return results_end(&file.results, ok);
}

const Reader go_benchmark_reader = {
    .name = "go-benchmark",
    .summary = "what go test -bench prints, also with -json",
    .in_logs = true,
    .sniff = sniff,
    .read = read_go,
};
