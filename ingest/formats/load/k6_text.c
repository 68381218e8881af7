/* What k6 prints: a banner, progress lines and a summary. From 1.0 the summary has sections, and
 * lists thresholds in one of them; before, it marks the metrics that have any. Only the banner
 * names the executors, so this is the one k6 result that shows its model and target rate. */
#include <math.h>

#include "base/number.h"
#include "formats/load/k6_metrics.h"
#include "formats/load/k6_scenarios.h"
#include "formats/load/k6_tags.h"
#include "formats/load/text.h"

typedef enum {
    IN_LEGACY, /* no heading has been seen */
    IN_THRESHOLDS,
    IN_TOTALS,
    IN_DETAIL, /* a scenario or group, which repeats the metrics for its part of the run */
} Section;

typedef enum { MARK_NONE, MARK_PASSED, MARK_FAILED } Mark;

typedef struct {
    Reading *reading;
    LoadRun *run;
    Section section;
    bool in_banner, has_metrics, has_last_metric, has_coarse_unit;
    bool has_second_summary; /* further down the file */
    bool has_final_progress; /* the line below the summary, which --quiet leaves out */
    double interrupted;      /* as the last progress line counts them */
    double last_vus, longest_iteration_ms;
    Scenarios scenarios;
    Buf metric;   /* the one that the following thresholds or sub-metrics belong to */
    Buf scenario; /* the tags of the scenario whose groups follow; or empty */
    Buf detail;   /* those of the scenario or group that IN_DETAIL is about */
    Buf check;    /* the name on the line before, if that was marked as failed */
} K6Text;

/* Bytes within which a rule's quote follows its mark, however that was garbled. */
#define LONGEST_MARK 12

/* PowerShell garbles the marks through code page 437 or 1252. */
static Mark take_mark(Str *line)
{
    Mark mark = MARK_NONE;
    if (str_eat(line, "✓") || str_eat(line, "Γ£ô") || str_eat(line, "âœ“"))
        mark = MARK_PASSED;
    else if (str_eat(line, "✗") || str_eat(line, "Γ£ù") || str_eat(line, "âœ—"))
        mark = MARK_FAILED;
    *line = str_trim_left(*line);
    return mark;
}

/* Splits "http_reqs....: 501" or "{ name:search }...: 200". */
static bool split_metric(Str line, Str *name, Str *values)
{
    size_t end = str_find(line, STR("..: "));
    if (end == STR_NOWHERE)
        return false;
    *name = str_head(line, end);
    while (str_eat_end(name, "."))
        ;
    *values = str_trim(str_from(line, end + 4));
    return str_all(*name, is_identifier_byte) || (str_starts(*name, "{") && str_ends(*name, "}"));
}

/* The title of "█ TOTAL RESULTS"; empty for other lines. */
static Str heading_of(Str line)
{
    if (str_is(line, "? THRESHOLDS") || str_is(line, "? TOTAL RESULTS"))
        return str_from(line, 2);
    if (take_mark(&line) != MARK_NONE || !load_is_symbol(str_take_word(&line)))
        return STR("");
    return str_trim(line);
}

static bool may_open_output(Str line)
{
    Str name, values;
    return heading_of(line).len > 0 || take_mark(&line) != MARK_NONE ||
           split_metric(line, &name, &values) || str_starts(line, "running (") ||
           str_starts(line, "time=\"") || str_starts(line, "INFO[") || str_starts(line, "WARN[");
}

/* A script with handleSummary leaves a banner and no summary, which is no result. After a long
 * run's progress lines or warnings, though, the summary may lie beyond `head`. */
static Match sniff(Str head)
{
    Str rest = head;
    Str first = str_trim(str_head(str_take(&rest, '\n'), 1024));
    bool is_banner =
        str_starts(first, "execution: ") && str_starts(str_trim_left(rest), "script: ");
    if (!is_banner && !may_open_output(first))
        return MATCH_NO;
    if (head.len > SNIFF_BYTES / 2 && (is_banner || str_has(first, "msg=\"Request Failed\"")))
        return MATCH_YES;
    bool has_summary = str_has(head, "█ TOTAL RESULTS") || str_has(head, "http_req_duration..") ||
                       str_has(head, "iteration_duration..") || str_has(head, "data_received..");
    return has_summary ? MATCH_YES : MATCH_NO;
}

static void read_banner_line(K6Text *k6, Str line)
{
    if (str_eat(&line, "script: "))
        artifact_set(k6->reading->artifact, STR("script"), line, ORIGIN_FILE);
    else if (str_eat(&line, "* "))
        k6_read_scenario(&k6->scenarios, line);
    else if (line.len == 0 && k6->scenarios.open + k6->scenarios.closed > 0)
        k6->in_banner = false;
}

/* k6 picks a unit that leaves a whole part, unless summaryTimeUnit fixes one. Two decimals of that
 * unit may then be most of the value. */
static bool is_coarse(Str time, double ms)
{
    return str_starts(time, "0.") && (!str_ends(time, "ms") || ms < 0.2);
}

/* "avg=14.31ms min=6.22ms p(95)=34.4ms". */
static bool read_trend(K6Text *k6, Endpoint *row, Str values)
{
    for (Str value; (value = str_take_word(&values)).len > 0;) {
        Str name = str_take(&value, '=');
        double ms;
        if (str_is(name, "count")) {
            if (row)
                load_parse_count(value, &row->requests);
            continue;
        }
        if (!load_parse_time(value, &ms))
            return load_fail_expected(k6->reading, "a time", value.len ? value : name);
        k6->has_coarse_unit |= !row && is_coarse(value, ms) && !str_is(name, "min");
        if (is_coarse(value, ms) && ms == 0)
            continue;
        if (!k6_add_statistic(k6->reading, row, name, ms))
            return false;
    }
    return true;
}

/* "501 99.982335/s". */
static bool read_counter(K6Text *k6, Str values, double *count, double *rate)
{
    Str rest = values;
    if (!load_parse_count(str_take_word(&rest), count) || !str_eat_end(&rest, "/s") ||
        !parse_double(str_trim(rest), rate))
        return load_fail_expected(k6->reading, "a count and a rate", values);
    k6_infer_duration(k6->run, *count, *rate);
    return true;
}

/* "14.00% 56 out of 400", or in older versions "14.00% ✓ 56 ✗ 344". In http_req_failed, the
 * failures have the tick. */
static bool read_rate(K6Text *k6, Str values, double *ticks, double *crosses)
{
    Str rest = values;
    str_take(&rest, '%');
    rest = str_trim(rest);
    take_mark(&rest);
    if (!load_parse_count(str_take_word(&rest), ticks))
        return load_fail_expected(k6->reading, "a share and a count", values);
    if (load_parse_count(str_take_last_word(&rest), crosses) && str_has(rest, "out of"))
        *crosses -= *ticks;
    return true;
}

/* "232 kB 46 kB/s". */
static bool read_received(K6Text *k6, Str values)
{
    return load_parse_size(str_head(values, str_find_char(values, 'B') + 1), 1000,
                           &k6->run->bytes) ||
           load_fail_expected(k6->reading, "a size", values);
}

static void read_longest_iteration(K6Text *k6, Str values)
{
    values = str_from(values, str_find(values, STR("max=")));
    if (str_eat(&values, "max="))
        load_parse_time(str_take_word(&values), &k6->longest_iteration_ms);
}

static bool read_metric(K6Text *k6, Str name, Str values)
{
    LoadRun *run = k6->run;
    double unused;
    if (str_is(name, "http_req_duration"))
        return read_trend(k6, NULL, values);
    if (str_is(name, "http_req_failed"))
        return read_rate(k6, values, &run->errors, &unused);
    if (str_is(name, "checks") || str_is(name, "checks_succeeded"))
        return read_rate(k6, values, &run->checks_passed, &run->checks_failed);
    if (str_is(name, "http_reqs"))
        return read_counter(k6, values, &run->requests, &run->achieved_rate);
    if (str_is(name, "iterations"))
        return read_counter(k6, values, &unused, &run->iteration_rate);
    if (str_is(name, "dropped_iterations"))
        return read_counter(k6, values, &run->dropped, &unused);
    if (str_is(name, "iteration_duration"))
        read_longest_iteration(k6, values);
    else if (str_is(name, "vus"))
        load_parse_count(str_take_word(&values), &k6->last_vus);
    return !str_is(name, "data_received") || read_received(k6, values);
}

/* The line of `metric` for the requests that have `tags`. */
static bool read_submetric(K6Text *k6, Str metric, Str tags, Str values)
{
    Endpoint *row = k6_is_of_requests(metric) ? k6_submetric_row(k6->reading, tags) : NULL;
    if (!row)
        return true;
    if (str_is(metric, "http_req_duration"))
        return read_trend(k6, row, values);
    if (str_is(metric, "http_reqs"))
        return load_parse_count(str_take_word(&values), &row->requests) ||
               load_fail_expected(k6->reading, "a count", values);
    double others = NAN;
    bool ok = read_rate(k6, values, &row->errors, &others);
    row->requests = isnan(others) ? row->requests : row->errors + others;
    return ok;
}

/* "✗ status is 200", and below it "↳  86% — ✓ 344 / ✗ 56". */
static void read_check_line(K6Text *k6, Str line)
{
    double failures;
    Str rest = line;
    if (str_has(line, "% ") && str_has(line, " / ") &&
        load_parse_count(str_take_last_word(&rest), &failures))
        k6_add_failed_check(k6->reading, buf_str(&k6->check), failures);
    k6->check.len = 0;
    if (take_mark(&line) == MARK_FAILED)
        buf_add(&k6->check, line);
}

static void set_metric(K6Text *k6, Str name)
{
    k6->metric.len = 0;
    buf_add(&k6->metric, name);
}

/* The old layout shows that a metric has thresholds, but not their rules. */
static bool add_marked_metric(K6Text *k6, Str name, Mark mark)
{
    size_t parent_len = k6->metric.len;
    if (str_eat(&name, "{") && str_eat_end(&name, "}"))
        buf_printf(&k6->metric, "{%.*s}", STR_ARG(str_trim(name)));
    bool ok = k6_add_threshold(k6->reading, buf_str(&k6->metric), STR(""), mark == MARK_FAILED);
    k6->metric.len = parent_len;
    return ok;
}

/* Saving in a code page that lacks the marks leaves "?" or U+FFFD for both of them. */
static bool take_lost_mark(Str *line)
{
    bool is_lost = false;
    while (str_eat(line, "?") || str_eat(line, "\xEF\xBF\xBD"))
        is_lost = true;
    *line = str_trim_left(*line);
    return is_lost;
}

static void note_lost_mark(const K6Text *k6)
{
    artifact_caveat(k6->reading->artifact, CODE_UNREAD_THRESHOLDS,
                    "The marks that say whether each threshold passed were lost when the file was "
                    "saved. Save it as UTF-8, or use --summary-export.");
}

static bool read_summary_line(K6Text *k6, Str line)
{
    read_check_line(k6, line);
    Mark mark = take_mark(&line);
    Str name, values;
    if (take_lost_mark(&line) && k6->section == IN_LEGACY && split_metric(line, &name, &values))
        note_lost_mark(k6);
    if (!split_metric(line, &name, &values) || (mark != MARK_NONE && k6->section == IN_TOTALS))
        return true;
    bool is_legacy = k6->section == IN_LEGACY;
    if (is_legacy && str_is(name, "data_received") && !isnan(k6->run->bytes))
        return load_fail_second_result(k6->reading, k6->reading->in->line);
    k6->has_metrics = true;
    if (is_legacy ? str_is(name, "iterations") || str_is(name, "vus") : str_is(name, "data_sent"))
        k6->has_last_metric = true;
    /* What is left of "34.4ms" may read as 34.4 minutes. A counter's "/s" shows that it is whole.
     */
    if (k6->reading->in->line_is_open && !str_ends(values, "/s"))
        return true;
    if (!str_starts(name, "{"))
        set_metric(k6, name);
    if (mark != MARK_NONE && !add_marked_metric(k6, name, mark))
        return false;
    return str_eat(&name, "{") && str_eat_end(&name, "}")
               ? read_submetric(k6, buf_str(&k6->metric), str_trim(name), values)
               : read_metric(k6, name, values);
}

/* "SCENARIO: browse" or "GROUP: login". Lines are trimmed, so a group within a group is known by
 * its own name alone, and of two namesakes only the first is read. */
static void start_detail(K6Text *k6, Str heading, bool is_outermost)
{
    bool is_scenario = str_is(str_take(&heading, ':'), "SCENARIO");
    if (is_outermost)
        k6->scenario.len = 0;
    k6->detail.len = 0;
    buf_printf(&k6->detail, "%s%s%s:%.*s", buf_c_str(&k6->scenario), k6->scenario.len ? "," : "",
               is_scenario ? "scenario" : "group", STR_ARG(str_trim(heading)));
    if (is_scenario && is_outermost)
        buf_add(&k6->scenario, buf_str(&k6->detail));
    const Endpoint *known = endpoints_find(&k6->run->slices, buf_str(&k6->detail));
    if (known && known->errors >= 0 && known->percentiles.len > 0)
        k6->detail.len = 0;
    k6->section = IN_DETAIL;
}

static bool read_detail_line(K6Text *k6, Str line)
{
    Str name, values;
    return k6->reading->in->line_is_open || !split_metric(line, &name, &values) ||
           read_submetric(k6, name, buf_str(&k6->detail), values);
}

/* A metric's name, then a line such as "✗ 'p(95)<15' p(95)=56.54ms" for each of its rules. Below a
 * metric that has rules of its own, a sub-metric is headed by its tags alone. */
static bool read_threshold_line(K6Text *k6, Str line)
{
    Mark mark = take_mark(&line);
    Str rest = line;
    if (mark == MARK_NONE && str_find_char(str_head(line, LONGEST_MARK), '\'') != STR_NOWHERE) {
        note_lost_mark(k6);
        return true;
    }
    if (mark == MARK_NONE) {
        if (str_starts(line, "{")) {
            k6->metric.len = MIN(k6->metric.len, str_find_char(buf_str(&k6->metric), '{'));
            buf_add(&k6->metric, line);
        } else if (str_all(str_take(&rest, '{'), is_identifier_byte)) {
            set_metric(k6, line);
        }
        return true;
    }
    str_take(&rest, '\'');
    return k6_add_threshold(k6->reading, buf_str(&k6->metric), str_take(&rest, '\''),
                            mark == MARK_FAILED);
}

/* "running (1m00.0s), 00/50 VUs, 1152 complete and 48 interrupted iterations". A terminal's log may
 * hold several on one line. */
static void read_progress(K6Text *k6, Str line)
{
    size_t end = str_find_last(line, STR(" interrupted iterations"));
    Str before = str_head(line, end);
    if (end != STR_NOWHERE && str_has(before, " complete and ") &&
        load_parse_count(str_take_last_word(&before), &k6->interrupted))
        k6->has_final_progress = k6->has_metrics;
}

/* The old layout has no heading. It lists its groups and checks, and then its metrics by name, so
 * below "iterations" any of those that come first starts another summary. */
static bool starts_second_summary(const K6Text *k6, Str line)
{
    if (k6->section != IN_LEGACY || !k6->has_last_metric || !k6->has_second_summary)
        return false;
    Str name, values;
    bool is_group = heading_of(line).len > 0, is_marked = take_mark(&line) != MARK_NONE;
    return split_metric(line, &name, &values)
               ? is_letter(name.ptr[0]) && to_lower(name.ptr[0]) < 'i'
               : is_group || is_marked;
}

static bool read_line(void *state, Str line)
{
    K6Text *k6 = state;
    if (starts_second_summary(k6, line))
        return load_stop_at_next_result(k6->reading);
    read_progress(k6, line);
    Str heading = heading_of(line);
    bool is_banner = str_is(line, "execution: local") || str_is(line, "execution: cloud");
    bool is_thresholds = str_is(heading, "THRESHOLDS");
    if (is_banner || is_thresholds || str_is(heading, "TOTAL RESULTS")) {
        if (k6->has_last_metric)
            return load_stop_at_next_result(k6->reading);
        k6->in_banner = is_banner;
        if (is_banner) /* any earlier one was of a run that never finished */
            k6->scenarios = (Scenarios){0};
        else
            k6->section = is_thresholds ? IN_THRESHOLDS : IN_TOTALS;
    } else if (k6->in_banner) {
        read_banner_line(k6, line);
    } else if (k6->section == IN_THRESHOLDS) {
        return read_threshold_line(k6, line);
    } else if (str_starts(heading, "SCENARIO:") || str_starts(heading, "GROUP:")) {
        if (k6->section != IN_LEGACY)
            start_detail(k6, heading, !str_starts(line, "↳"));
    } else {
        return k6->section == IN_DETAIL ? read_detail_line(k6, line) : read_summary_line(k6, line);
    }
    return true;
}

static bool read_k6_text(Reading *reading)
{
    K6Text k6 = {.reading = reading, .run = load_begin(reading, "k6"), .longest_iteration_ms = NAN};
    Str head = input_peek(reading->in, SNIFF_BYTES), mark = STR("data_received..");
    k6.has_second_summary = str_find(head, mark) != str_find_last(head, mark);
    bool ok = load_read_lines(reading, read_line, &k6);
    vec_free(&k6.metric);
    vec_free(&k6.scenario);
    vec_free(&k6.detail);
    vec_free(&k6.check);
    if (!ok)
        return false;
    if (!k6.has_metrics)
        return fail_line(reading, "k6's output ends without a summary; if the script has "
                                  "handleSummary, name the file that it writes");
    reading->cut_off = !k6.has_last_metric;
    k6_name_submetrics(reading->artifact);
    k6_record_scenarios(reading, &k6.scenarios);
    if (k6.interrupted > 0)
        k6.run->unanswered = k6.interrupted;
    else if (!k6.has_final_progress)
        k6_infer_unanswered(k6.run, k6.last_vus, k6.longest_iteration_ms);
    if (k6.has_coarse_unit)
        artifact_caveat(reading->artifact, CODE_ROUNDED_TIMES,
                        "summaryTimeUnit rounds these times to two decimals of a unit that is too "
                        "large for them, and those printed as 0 are left out. Save the result with "
                        "--summary-export, which is exact.");
    return k6_finish(reading);
}

const Reader k6_text_reader = {
    .name = "k6-text",
    .summary = "the text that k6 prints, in either layout",
    .in_logs = true,
    .sniff = sniff,
    .read = read_k6_text,
};
