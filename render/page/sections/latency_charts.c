#include "page/sections/latency_charts.h"

#include <math.h>

#include "draw/chart.h"
#include "measure/load.h"

/* One line of a chart. */
typedef struct {
    ChartPoints points;
    Ink ink;
    const Run *dotted; /* the run whose points are marked, or NULL */
} Line;

typedef VEC(Line) Lines;

static void free_lines(Lines *lines)
{
    vec_each (line, lines)
        vec_free(&line->points);
    vec_free(lines);
}

static void draw_lines(Chart *chart, const Lines *lines, const char *description)
{
    vec_each (line, lines)
        chart_include(chart, &line->points);
    chart_fit_scale(chart);
    out_html(chart->out, "<figure class=\"plot\">");
    chart_begin(chart, description);
    vec_each (line, lines)
        chart_line(chart, &line->points, line->ink);
}

static void draw_percentile_dots(Page *page, const Chart *chart, const Line *line, Str name)
{
    vec_each (point, &line->points) {
        bool is_max =
            line->dotted && isnan(load_run_percentile(line->dotted->load->load, point->x));
        Str tip = arena_printf(&page->arena, "%.*s: %s %s", STR_ARG(name),
                               is_max ? "max" : load_measure_name(LOAD_PERCENTILE(point->x)).text,
                               spell_ms(point->y).text);
        chart_dot(chart, *point, line->ink, tip.ptr);
    }
}

static Line median_curve(const Group *group)
{
    Line line = {.ink = INK_MAIN};
    Numbers percents = {0};
    group_percents(group, &percents);
    vec_each (percent, &percents) {
        Series figure = load_series(group, LOAD_PERCENTILE(*percent));
        if (*percent >= 50 && *percent < 100 && figure.values.len > 1)
            vec_push(&line.points, (ChartPoint){*percent, figure.median});
        series_free(&figure);
    }
    vec_free(&percents);
    return line;
}

static void draw_curve(Page *page, Out *out, const Group *group)
{
    Lines lines = {0};
    Line median = median_curve(group);
    bool repeated = median.points.len > 0;
    bool any_dots = false;
    double error = 0;
    vec_each (run, &group->runs) {
        if (!run_is_counted(group, run))
            continue;
        const LoadRun *load = run->load->load;
        Line line = {.ink = repeated ? INK_FAINT : INK_MAIN,
                     .dotted = load->curve.len ? NULL : run};
        latency_curve(load, &line.points);
        if (line.points.len > 0)
            vec_push(&lines, line);
        any_dots |= line.dotted != NULL;
        error = fmax(error, load->curve_error);
    }
    if (repeated)
        vec_push(&lines, median);
    if (lines.len == 0)
        return;
    Chart chart = {.out = out, .x.scale = SCALE_TAIL, .y.spell = spell_ms};
    draw_lines(&chart, &lines, "Latency by percentile; the table above has the figures.");
    vec_each (line, &lines)
        if (line->dotted)
            draw_percentile_dots(page, &chart, line, line->dotted->name);
    draw_percentile_dots(page, &chart, &median, STR("Median"));
    chart_end(&chart);
    out_html(out, "<figcaption>");
    if (repeated) {
        chart_key(out, INK_MAIN, "Median");
        chart_key(out, INK_FAINT, "Each run");
    }
    out_html(out, "Latency by percentile, with the tail stretched: p90, p99 and p99.9 are equally "
                  "far apart.");
    if (any_dots)
        out_html(out, " Dots are recorded, and the lines only join them. One beyond the last "
                      "percentile is the slowest request.");
    if (chart.y.scale == SCALE_LOG)
        out_html(out, " The latency axis is logarithmic.");
    if (error > 0)
        out_html(out, " Percentiles are within %s of their exact values.", spell_share(error).text);
    out_html(out, "</figcaption></figure>\n");
    free_lines(&lines);
}

static Spelled spell_seconds(double seconds)
{
    return spell_ms(seconds * 1000);
}

typedef enum { STEP_P50, STEP_P95, STEP_MAX } StepFigure;

static void add_series(Lines *lines, const LoadRun *load, StepFigure which, Ink ink)
{
    Line line = {.ink = ink};
    vec_each (step, &load->series) {
        const double figures[] = {step->p50_ms, step->p95_ms, step->max_ms};
        vec_push(&line.points, (ChartPoint){step->start_s + load->step_s / 2, figures[which]});
    }
    vec_push(lines, line);
}

static void draw_over_time(Out *out, const Run *run)
{
    const LoadRun *load = run->load->load;
    Lines lines = {0};
    add_series(&lines, load, STEP_MAX, INK_FAINT);
    add_series(&lines, load, STEP_P50, INK_SECOND);
    add_series(&lines, load, STEP_P95, INK_MAIN);
    Chart chart = {.out = out, .x.spell = spell_seconds, .y.spell = spell_ms};
    draw_lines(&chart, &lines, "Latency over the course of the run.");
    chart_end(&chart);
    out_html(out, "<figcaption>");
    chart_key(out, INK_FAINT, "Max");
    chart_key(out, INK_MAIN, "p95");
    chart_key(out, INK_SECOND, "p50");
    out_html(out,
             "Latency over time in <code>%.*s</code>, in steps of %s. A slow start suggests a cold "
             "cache; "
             "regular peaks, a periodic job or garbage collection.</figcaption></figure>\n",
             STR_ARG(run->name), spell_seconds(load->step_s).text);
    free_lines(&lines);
}

static void draw_histogram(Page *page, Out *out, const Run *run)
{
    const LoadRun *load = run->load->load;
    ChartPoints bars = {0};
    vec_push(&bars, (ChartPoint){load->min_ms, 0});
    vec_each (bin, &load->histogram)
        vec_push(&bars, (ChartPoint){bin->up_to_ms, bin->count});
    Chart chart = {
        .out = out, .x = {.scale = SCALE_LOG, .spell = spell_ms}, .y.spell = spell_number};
    chart_include(&chart, &bars);
    out_html(out, "<figure class=\"plot\">");
    chart_begin(&chart, "How many responses took each length of time.");
    for (size_t i = 1; i < bars.len; i++) {
        ChartPoint bar = bars.at[i];
        Str tip = arena_printf(&page->arena, "%s to %s: %s", spell_ms(bars.at[i - 1].x).text,
                               spell_ms(bar.x).text, spell_count(bar.y).text);
        chart_bar(&chart, bars.at[i - 1].x, bar, tip.ptr);
    }
    chart_end(&chart);
    out_html(out,
             "<figcaption>Responses by latency in <code>%.*s</code>, on a logarithmic axis. Two "
             "humps mean two "
             "kinds of request, such as cache hits and misses.</figcaption></figure>\n",
             STR_ARG(run->name));
    vec_free(&bars);
}

static bool has_points(const Run *run)
{
    return run->load && run->load->load->histogram.len > 0;
}

static void draw_run_charts(Page *page, Out *out, const Run *run)
{
    out_html(out, "<div class=\"plots\">\n");
    if (run->load->load->series.len > 1)
        draw_over_time(out, run);
    draw_histogram(page, out, run);
    out_html(out, "</div>\n");
}

void draw_latency_charts(Page *page, Out *out, const Group *group)
{
    draw_curve(page, out, group);
    size_t drawn = 0;
    vec_each (run, &group->runs) {
        if (!has_points(run))
            continue;
        if (++drawn == 2)
            out_html(out,
                     "<details class=\"more\"><summary>The same for the other runs</summary>\n");
        draw_run_charts(page, out, run);
    }
    if (drawn > 1)
        out_html(out, "</details>\n");
}
