#include "page/sections/latency_diff.h"

#include "draw/chart.h"
#include "page/sections/diff.h"

static bool is_plotted(const LoadChange *change)
{
    return change->measure.kind == MEASURE_PERCENTILE && change->measure.percent >= 50 &&
           change->measure.percent < 100;
}

/* Appends a side's median at each percentile, and every run's value. */
static void gather_points(const Comparison *comparison, Side side, ChartPoints *medians,
                          ChartPoints *dots)
{
    vec_each (change, &comparison->load) {
        if (!is_plotted(change))
            continue;
        double percent = change->measure.percent;
        vec_push(medians, (ChartPoint){percent, side == BEFORE ? change->shift.before
                                                               : change->shift.after});
        for (size_t run = 0; run < change->runs[side].len; run++)
            vec_push(dots, (ChartPoint){percent, change->runs[side].at[run]});
    }
}

static void draw_chart(Page *page, Out *out, const Comparison *comparison)
{
    static const Ink inks[SIDE_COUNT] = {INK_SECOND, INK_MAIN};
    Chart chart = {out, {.scale = SCALE_TAIL}, {.scale = SCALE_LINEAR, .spell = spell_ms}};
    ChartPoints medians[SIDE_COUNT] = {{0}, {0}};
    ChartPoints dots[SIDE_COUNT] = {{0}, {0}};
    each_side (side) {
        gather_points(comparison, side, &medians[side], &dots[side]);
        chart_include(&chart, &dots[side]);
    }
    if (chart.y.has_values) {
        chart_fit_scale(&chart);
        out_html(out, "<figure class=\"plot\">");
        chart_begin(&chart,
                    "Latency by percentile, before and after. The table below has the figures.");
        each_side (side) {
            chart_line(&chart, &medians[side], inks[side]);
            vec_each (dot, &dots[side])
                chart_dot(&chart, *dot, inks[side],
                          arena_printf(&page->arena, "%s, %s: %s", side_name(side),
                                       load_measure_name(LOAD_PERCENTILE(dot->x)).text,
                                       spell_ms(dot->y).text)
                              .ptr);
        }
        chart_end(&chart);
        out_html(out, "<figcaption>");
        chart_key(out, inks[BEFORE], "Before");
        chart_key(out, inks[AFTER], "After");
        out_html(out, "Lines join the medians, and each dot is one run.</figcaption></figure>\n");
    }
    each_side (side) {
        vec_free(&medians[side]);
        vec_free(&dots[side]);
    }
}

static const char *latency_word(const LoadChange *change)
{
    static const char *const words[] = {
        [VERDICT_NOT_COMPARABLE] = "not judged",
        [VERDICT_REGRESSION] = "slower",
        [VERDICT_INSUFFICIENT_RUNS] = "few runs",
        [VERDICT_IMPROVEMENT] = "faster",
        [VERDICT_SUSPECTED_REGRESSION] = "maybe slower",
        [VERDICT_TOO_NOISY] = "too noisy",
        [VERDICT_NO_CHANGE] = "no change",
    };
    bool looks_faster =
        change->verdict == VERDICT_NO_CHANGE && change->shift.finding == SHIFT_MAY_HAVE_FALLEN;
    return looks_faster ? "not slower" : words[change->verdict];
}

/* The code of the reason that a figure other than a latency gave the verdict, or "". */
static const char *failure_of(const Comparison *comparison, LoadMeasure fact)
{
    Code code = CODE_RATE_MISSED;
    if (fact.kind != MEASURE_RATE)
        code = fact.kind == MEASURE_ERROR_RATE ? CODE_MORE_ERRORS : CODE_SMALLER_RESPONSES;
    return comparison_reason(comparison, code) ? code_name(code) : "";
}

static void add_runs_cell(Doc *doc, const LoadChange *change, Side side)
{
    doc_open(doc, NODE_CELL, NULL);
    for (size_t i = 0; i < change->runs[side].len; i++)
        doc_say(doc, NULL, "%s%s", i ? ", " : "",
                spell_load_measure(change->measure, change->runs[side].at[i]).text);
}

static void add_row(Doc *doc, const Comparison *comparison, const LoadChange *change)
{
    const MedianShift *shift = &change->shift;
    LoadMeasure fact = change->measure;
    bool latency = load_measure_is_latency(fact);
    const char *finding = latency ? latency_word(change) : failure_of(comparison, fact);
    bool is_short = change->has_few_requests && change->verdict == VERDICT_INSUFFICIENT_RUNS;
    finding = is_short ? "few requests" : finding;
    bool fails = latency ? change->verdict == VERDICT_REGRESSION : *finding != '\0';
    bool decides = comparison->rests_on_percentile ? change == comparison->deciding : fails;
    if (doc->medium == MEDIUM_MARKDOWN && fact.kind != MEASURE_PERCENTILE && !decides &&
        (latency || !*finding)) {
        doc_leave_out(doc, "the other load figures");
        return;
    }
    Interval interval = latency ? shift->interval : NO_INTERVAL;
    Tone failed = *finding ? TONE_WORSE : TONE_NEUTRAL;
    diff_row(doc, latency ? tone_of_verdict(change->verdict) : failed, decides);
    doc_add(doc, NODE_CELL, NULL, "%s%s", change->name.ptr, change->adjusted ? " (adjusted)" : "");
    diff_fact_cell(doc, NULL, BEFORE, change->name.ptr, spell_load_measure(fact, shift->before));
    diff_fact_cell(doc, NULL, AFTER, change->name.ptr, spell_load_measure(fact, shift->after));
    diff_change_cell(doc, shift->before, shift->after);
    diff_interval_cell(doc, interval, spell_ms(fabs(interval.low)), spell_ms(fabs(interval.high)));
    doc_add(doc, NODE_CELL, NULL, "%s", finding);
    if (latency && !is_short && !median_shift_confirmed(shift) &&
        change->verdict != VERDICT_NOT_COMPARABLE)
        say_why_unconfirmed(doc, comparison, interval, shift->after / shift->before - 1,
                            "runs overlap");
    each_side (side)
        add_runs_cell(doc, change, side);
}

static void describe_method(Doc *doc, const Comparison *comparison)
{
    const LoadChange *deciding = comparison->deciding;
    doc_add(doc, NODE_PARAGRAPH, "aside", "Before and after are medians of the runs.");
    if (deciding && comparison->rests_on_percentile && comparison->others.len == 0)
        doc_say(doc, NULL, " The verdict rests on %s.", deciding->name.ptr);
    if (deciding && !isnan(deciding->shift.interval.low))
        doc_say(doc, NULL, " The interval is %s.",
                deciding->shift.ranked
                    ? "the rank test’s, at 95%"
                    : "the difference, give or take the noise band of the before runs");
}

void describe_diff_latency(Page *page, const Comparison *comparison)
{
    static const DocColumn columns[] = {
        DIFF_NAMES("Figure"),     DIFF_NUMBER("Before", 0),   DIFF_NUMBER("After", 0),
        DIFF_NUMBER("Change", 0), DIFF_NUMBER("Interval", 1), DIFF_FINDING,
        DIFF_RUNS("Runs before"), DIFF_RUNS("Runs after"),
    };
    Doc *doc = &page->doc;
    if (diff_lacks(doc, comparison->load.len > 0, "load results"))
        return;
    Out *drawing = doc_figure(doc, "the latency charts");
    if (drawing)
        draw_chart(page, drawing, comparison);
    Node *table = diff_table(doc, "Load figures", columns, COUNT_OF(columns));
    vec_each (change, &comparison->load)
        add_row(doc, comparison, change);
    diff_table_end(doc, table, 0);
    if (doc->medium != MEDIUM_TERMINAL)
        describe_method(doc, comparison);
}

static void describe_subject(Page *page, const Comparison *comparison, bool is_named)
{
    Doc *doc = &page->doc;
    if (comparison->load.len == 0)
        return;
    const char *name = doc->medium == MEDIUM_TERMINAL ? "Load" : "Latency";
    Str subject = comparison->groups[AFTER]->subject;
    doc_about(doc, comparison->groups[AFTER], comparison->groups[BEFORE]);
    Node *section = doc_section(
        doc, "latency", NULL,
        is_named ? arena_printf(&doc->arena, "%s of %.*s", name, STR_BRIEF(subject)).ptr : name);
    section->detail = STR("medians of the runs");
    section->gist = STR("Each percentile, before and after");
    describe_diff_latency(page, comparison);
    doc_close(doc, section);
}

void latency_diff_section(Page *page, const Comparison *comparison)
{
    describe_subject(page, comparison, comparison->groups[AFTER]->subject.len > 0);
    vec_each (other, &comparison->others)
        describe_subject(page, *other, true);
}
