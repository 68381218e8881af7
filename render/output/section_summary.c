#include "output/section_summary.h"

#include <math.h>

#include "analysis/figures.h"
#include "analysis/hot.h"
#include "base/utf8.h"
#include "output/notes.h"
#include "output/section_latency.h"

enum { NAME_BYTES = 100 };

typedef struct {
    Page *page;
    const Group *group;
    const View *view;
    LoadFact headline; /* p95, or the nearest that the runs hold */
    LoadFigure latency, rate, error_rate;
    const char *label; /* what stands against quoting the latency, or NULL */
    uint32_t hottest;  /* or NO_ID */
    RequestCost cost;
    QueryFigures queries;
} Summary;

static void claim(const Summary *summary, const char *target, Spelled text)
{
    page_claim(summary->page, summary->group, target, STR(""), str_of(text.text));
}

static void claim_load(const Summary *summary, LoadFact fact, const LoadFigure *figure)
{
    claim(summary, load_fact_name(fact).text, spell_load_fact(fact, figure->median));
    if (figure->adjusted)
        out_html(&summary->page->body, " <small>adjusted</small>");
}

static void claim_hottest_share(const Summary *summary)
{
    const View *view = summary->view;
    Spelled share = spell_share(view_share(view, view->functions[summary->hottest].self.weight));
    page_claim_function(summary->page, summary->group, "self", summary->hottest,
                        str_of(share.text));
}

static void write_function(const Summary *summary, uint32_t function)
{
    Str name = function_name(summary->view->stacks, function);
    Str shown = utf8_head(name, NAME_BYTES);
    out_html(&summary->page->body, "<code>%.*s%s</code>", STR_ARG(shown),
             shown.len < name.len ? "…" : "");
}

/* "Wall-clock time per request" would be mistaken for latency, when it leaves out the waiting. */
static Spelled spell_cost(const View *view)
{
    bool busy = view->metric.clock == CLOCK_WALL && view->idle.weight > 0 && !view->keeps_idle;
    return busy ? (Spelled){"busy time"} : spell_measure(&view->metric);
}

static void say_latency(const Summary *summary)
{
    Out *out = &summary->page->body;
    if (!isnan(summary->latency.median)) {
        bool is_mean = summary->headline.kind == FACT_MEAN;
        out_html(out, "%s latency is ", is_mean ? "Mean" : load_fact_name(summary->headline).text);
        claim_load(summary, summary->headline, &summary->latency);
        if (!isnan(summary->rate.median))
            out_html(out, " at %s requests a second", spell_number(summary->rate.median).text);
        if (summary->label)
            out_html(out, " <span class=\"flag\">%s</span>", summary->label);
        out_html(out, ". ");
    } else if (summary->latency.lacking > 0) {
        out_html(out, "The load test timed no response. ");
    }
    if (summary->error_rate.median >= 0.001) {
        claim_load(summary, LOAD_FACT(FACT_ERROR_RATE), &summary->error_rate);
        out_html(out, " of requests failed. ");
    }
}

static void say_hottest(const Summary *summary)
{
    Out *out = &summary->page->body;
    const View *view = summary->view;
    if (summary->hottest == NO_ID) {
        if (view)
            out_html(out, "%s",
                     view->filters.len ? "No sample passes the filters. "
                                       : "The profile shows no work being done. ");
        return;
    }
    out_html(out, "The %s is ",
             str_is(view->metric.unit, UNIT_BYTES) ? "top allocator" : "hottest code");
    write_function(summary, summary->hottest);
    const uint8_t *kinds = summary->page->kinds;
    uint32_t caller = kinds[summary->hottest] == CODE_OWN
                          ? NO_ID
                          : own_caller(view, kinds, summary->hottest, RANK_SELF);
    if (caller != NO_ID) {
        out_html(out, ", called from ");
        write_function(summary, caller);
    }
    out_html(out, ", with ");
    claim_hottest_share(summary);
    out_html(out, " of %s", spell_cost(view).text);
    if (view->filters.len)
        out_html(out, " under <code>%.*s</code>", STR_ARG(buf_str(&view->filters)));
    out_html(out, ". ");
}

static const StatementFigure *busiest_candidate(const QueryFigures *queries)
{
    const StatementFigure *busiest = NULL;
    vec_each (statement, &queries->statements)
        if (statement->n_plus_one && (!busiest || statement->median.calls > busiest->median.calls))
            busiest = statement;
    return busiest;
}

static void say_queries(const Summary *summary)
{
    Out *out = &summary->page->body;
    const QueryNumbers *all = &summary->queries.all.median;
    const StatementFigure *candidate = busiest_candidate(&summary->queries);
    const char *least =
        caveats_have(&summary->queries.caveats, "partial-query-list") ? "at least " : "";
    if (summary->queries.statements.len == 0 || isnan(all->calls))
        return;
    bool divided = !isnan(all->per_request);
    double count = divided ? all->per_request : all->calls;
    out_html(out, "%s %s", divided ? "Each request makes" : "The database ran", least);
    claim(summary, divided ? "per-request" : "calls", spell_number(count));
    out_html(out, " %s", strcmp(spell_number(count).text, "1") == 0 ? "query" : "queries");
    if (candidate)
        out_html(
            out, ", of which %s repeat one statement: an N+1 candidate",
            spell_number(divided ? candidate->median.per_request : candidate->median.calls).text);
    out_html(out, ". ");
}

/* With nothing else to say, names the top row of the first ranking, such as `jfr view hot-methods`.
 */
static void say_tables(const Summary *summary)
{
    Out *out = &summary->page->body;
    vec_each (artifact, &summary->group->artifacts) {
        vec_each (table, &(*artifact)->tables) {
            size_t last = table->columns.len - 1;
            if (table_rows(table) == 0 || !str_is(table->columns.at[last].unit, UNIT_PERCENT))
                continue;
            out_html(
                out,
                "<code>%.*s</code> heads the table “%.*s”, with %s. No stacks show what calls it.",
                STR_ARG(utf8_head(table_cell(table, 0, 0)->text, NAME_BYTES)),
                STR_ARG(table->title), spell_share(table_cell(table, 0, last)->number / 100).text);
            return;
        }
    }
    out_html(out, "These files hold no stacks, latencies or statements, so they cannot say where "
                  "the time goes.");
}

static void write_answer(const Summary *summary)
{
    Out *out = &summary->page->body;
    out_html(out, "<p class=\"answer\">");
    size_t start = out->buf.len;
    say_latency(summary);
    say_hottest(summary);
    say_queries(summary);
    if (out->buf.len == start)
        say_tables(summary);
    out_html(out, "</p>\n");
}

/* A key figure is a name, then a value that the caller writes, then a remark. */
static void begin_figure(Out *out, const char *name, const char *qualifier)
{
    out_html(out, "<div><dt>%s%s</dt><dd class=\"value\">", name, qualifier);
}

static void begin_remark(Out *out)
{
    out_html(out, "</dd><dd>");
}

static void end_figure(Out *out)
{
    out_html(out, "</dd></div>\n");
}

static void write_load_figures(const Summary *summary)
{
    Out *out = &summary->page->body;
    const LoadFigure *latency = &summary->latency;
    if (!isnan(latency->median)) {
        begin_figure(out, load_fact_name(summary->headline).text, " latency");
        claim_load(summary, summary->headline, latency);
        begin_remark(out);
        if (latency->values.len > 1)
            out_html(out, "±%s, median of %zu runs", spell_ms(latency->band).text,
                     latency->values.len);
        else
            out_html(out, "one run");
        if (summary->label)
            out_html(out, ", %s", summary->label);
        end_figure(out);
    }
    if (isnan(summary->rate.median))
        return;
    LoadFigure target = load_figure(summary->group, LOAD_FACT(FACT_TARGET_RATE));
    begin_figure(out, "Achieved rate", "");
    claim_load(summary, LOAD_FACT(FACT_RATE), &summary->rate);
    begin_remark(out);
    if (isnan(target.median))
        out_html(out, "no known target");
    else
        out_html(out, "target %s/s", spell_number(target.median).text);
    if (summary->error_rate.max == 0)
        out_html(out, ", no errors");
    else if (summary->error_rate.median > 0)
        out_html(out, ", %s errors", spell_share(summary->error_rate.median).text);
    else if (summary->error_rate.max > 0)
        out_html(out, ", errors in some runs");
    end_figure(out);
    load_figure_free(&target);
}

/* A metric's own name, such as jdk.JavaMonitorEnter, stays as it is. */
static Spelled capitalised(Spelled text)
{
    if (!strpbrk(text.text, "._") && text.text[0] >= 'a' && text.text[0] <= 'z')
        text.text[0] = (char)(text.text[0] - 'a' + 'A');
    return text;
}

static void write_profile_figures(const Summary *summary)
{
    Out *out = &summary->page->body;
    const View *view = summary->view;
    Spelled measure = capitalised(spell_cost(view));
    bool divided = !isnan(summary->cost.weight);
    begin_figure(out, measure.text, divided ? " per request" : "");
    if (divided)
        out_html(out, "%s", spell_weight(&view->metric, summary->cost.weight).text);
    else
        claim(summary, "sum", spell_weight(&view->metric, (double)view->whole.weight));
    begin_remark(out);
    if (divided)
        out_html(out, "%s over %s requests",
                 spell_weight(&view->metric, (double)view->whole.weight).text,
                 spell_count(summary->cost.requests).text);
    else if (view->metric.counted && !str_is(view->metric.unit, UNIT_SAMPLES))
        out_html(out, "from %s sample%s", spell_count((double)view->whole.count).text,
                 plural((double)view->whole.count));
    else
        out_html(out, "in %zu profile%s", view->artifacts.len, plural((double)view->artifacts.len));
    end_figure(out);
    if (summary->latency.values.len == 0 && view->idle.weight > 0) {
        begin_figure(out, "Idle", "");
        claim(summary, "idle", spell_share(view_idle_share(view)));
        begin_remark(out);
        out_html(out, "%s", view->keeps_idle ? "counted in shares" : "left out of shares");
        end_figure(out);
    }
    if (summary->hottest != NO_ID) {
        begin_figure(out, "Top function", "");
        claim_hottest_share(summary);
        begin_remark(out);
        write_function(summary, summary->hottest);
        end_figure(out);
    }
}

static void write_query_figures(const Summary *summary)
{
    Out *out = &summary->page->body;
    const QueryNumbers *all = &summary->queries.all.median;
    if (summary->queries.statements.len == 0 || isnan(all->calls))
        return;
    bool divided = !isnan(all->per_request);
    double time = divided ? all->ms_per_request : all->total_ms;
    begin_figure(out, "Queries", divided ? " per request" : "");
    claim(summary, divided ? "per-request" : "calls",
          spell_number(divided ? all->per_request : all->calls));
    begin_remark(out);
    if (!isnan(time))
        out_html(out, "%s in the database", spell_ms(time).text);
    end_figure(out);
}

static uint32_t hottest_function(const View *view)
{
    Ids ranked = {0};
    rank_functions(view, RANK_SELF, &ranked);
    uint32_t hottest =
        ranked.len && view->functions[ranked.at[0]].self.weight > 0 ? ranked.at[0] : NO_ID;
    vec_free(&ranked);
    return hottest;
}

static void find_load_figures(Summary *summary)
{
    const Group *group = summary->group;
    double percent = group_nearest_percent(group, 95);
    if (isnan(percent))
        percent = group_nearest_percent(group, 90);
    if (isnan(percent))
        percent = group_nearest_percent(group, 50);
    summary->headline = isnan(percent) ? LOAD_FACT(FACT_MEAN) : LOAD_PERCENTILE(percent);
    summary->latency = load_figure(group, summary->headline);
    summary->rate = load_figure(group, LOAD_FACT(FACT_RATE));
    summary->error_rate = load_figure(group, LOAD_FACT(FACT_ERROR_RATE));
    vec_each (load, &summary->latency.sources) {
        const char *label = latency_label(*load);
        if (label && (!summary->label || strcmp(label, "waived") != 0))
            summary->label = label;
    }
}

void write_summary(Page *page, const Group *group, const View *view)
{
    Summary summary = {.page = page, .group = group, .view = view, .hottest = NO_ID};
    find_load_figures(&summary);
    query_figures_build(&summary.queries, group);
    if (view) {
        summary.hottest = hottest_function(view);
        summary.cost = request_cost(group, view, page->filter);
    }
    Out *out = &page->body;
    out_html(out, "<div class=\"summary\">\n");
    if (group->label.len)
        out_html(out, "<h2 class=\"group-label\">%.*s</h2>\n", STR_ARG(group->label));
    write_answer(&summary);
    out_html(out, "<dl class=\"key-figures\">");
    write_load_figures(&summary);
    if (view)
        write_profile_figures(&summary);
    write_query_figures(&summary);
    out_html(out, "</dl></div>\n");

    load_figure_free(&summary.latency);
    load_figure_free(&summary.rate);
    load_figure_free(&summary.error_rate);
    request_cost_free(&summary.cost);
    query_figures_free(&summary.queries);
}
