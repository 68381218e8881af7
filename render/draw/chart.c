#include "draw/chart.h"

#include <math.h>
#include <stdio.h>

/* The ratio of the greatest value to the least beyond which a linear axis flattens the rest. */
#define WIDE_RANGE 40

enum { MOST_TICKS = 6 };

static const char *ink_class(Ink ink)
{
    static const char *const classes[] = {"ink-main", "ink-faint", "ink-second"};
    return classes[ink];
}

/* Where `value` lies on an axis of even steps; NAN when it cannot be shown. */
static double stretched(Scale scale, double value)
{
    if (scale == SCALE_LOG)
        return value > 0 ? log10(value) : NAN;
    if (scale == SCALE_TAIL)
        return value < 100 ? 2 - log10(100 - value) : NAN;
    return isfinite(value) ? value : NAN;
}

/* In percent from the left, or from the bottom. */
static double position(const Axis *axis, double value)
{
    double from = stretched(axis->scale, axis->min);
    return 100 * (stretched(axis->scale, value) - from) /
           (stretched(axis->scale, axis->max) - from);
}

/* The least value is the least above zero, which a logarithmic axis starts from. */
static void axis_include(Axis *axis, double value)
{
    if (isnan(stretched(axis->scale, value)) || value < 1e-9)
        return;
    axis->min = axis->has_values ? fmin(axis->min, value) : value;
    axis->max = axis->has_values ? fmax(axis->max, value) : value;
    axis->has_values = true;
}

void chart_include(Chart *chart, const ChartPoints *points)
{
    vec_each (point, points) {
        axis_include(&chart->x, point->x);
        axis_include(&chart->y, point->y);
    }
}

void chart_fit_scale(Chart *chart)
{
    if (chart->y.has_values && chart->y.max > WIDE_RANGE * chart->y.min)
        chart->y.scale = SCALE_LOG;
}

typedef VEC(double) Ticks;

/* The least of 1, 2 and 5 times a power of ten that is at least `value`. */
static double round_up(double value)
{
    double power = pow(10, floor(log10(value)));
    double digit = value / power * (1 - 1e-12);
    return power * (digit <= 1 ? 1 : digit <= 2 ? 2 : digit <= 5 ? 5 : 10);
}

static void linear_ticks(Axis *axis, Ticks *ticks)
{
    double unit = axis->is_binary ? pow(1024, fmax(floor(log2(axis->max) / 10), 0)) : 1;
    double step = unit * round_up(axis->max / unit / (MOST_TICKS - 1));
    for (int i = 0; i <= MOST_TICKS && (i - 1) * step < axis->max; i++)
        vec_push(ticks, i * step);
}

static void log_ticks(Axis *axis, Ticks *ticks)
{
    int first = (int)floor(log10(axis->min));
    int last = (int)fmax(ceil(log10(axis->max)), first + 1);
    int stride = (last - first) / MOST_TICKS + 1;
    if (axis->max <= WIDE_RANGE * axis->min) {
        for (int i = 0; ticks->len < 2 || *vec_last(ticks) < axis->max; i++) {
            int decade = first + i / 3;
            double tick = pow(10, decade) * (i % 3 == 2 ? 5 : i % 3 + 1);
            if (tick <= axis->min)
                ticks->len = 0;
            vec_push(ticks, tick);
        }
        return;
    }
    for (int power = first; power - stride < last; power += stride)
        vec_push(ticks, pow(10, power));
}

static void tail_ticks(Axis *axis, Ticks *ticks)
{
    vec_push(ticks, 50);
    for (int nines = 1; nines < 12 && (nines == 1 || *vec_last(ticks) < axis->max); nines++) {
        vec_push(ticks, 100 - pow(10, 2 - nines));
        if (nines == 1 && axis->max > 90 && axis->max <= 99.9)
            vec_push(ticks, 95);
    }
}

static Ticks settle_axis(Axis *axis)
{
    Ticks ticks = {0};
    if (axis->is_named)
        return ticks;
    if (!axis->has_values)
        axis->min = axis->max = 1;
    if (axis->scale == SCALE_LINEAR)
        linear_ticks(axis, &ticks);
    else if (axis->scale == SCALE_LOG)
        log_ticks(axis, &ticks);
    else
        tail_ticks(axis, &ticks);
    if (ticks.len > 0) {
        axis->min = ticks.at[0];
        axis->max = *vec_last(&ticks);
    }
    return ticks;
}

static Spelled tick_label(const Axis *axis, double value)
{
    if (axis->scale != SCALE_TAIL)
        return value == 0 ? (Spelled){"0"} : axis->spell(value);
    Spelled label;
    snprintf(label.text, sizeof label.text, "p%.13g", value);
    return label;
}

static void draw_tick(Out *out, double x, const char *label)
{
    out_html(out,
             "<line class=\"grid\" x1=\"%.2f%%\" x2=\"%.2f%%\" y2=\"100%%\"/>"
             "<text class=\"tick-x\" x=\"%.2f%%\" y=\"100%%\" dy=\"1.5em\">%s</text>",
             x, x, x, label);
}

static void draw_across(Out *out, const Axis *axis, const Ticks *ticks)
{
    vec_each (tick, ticks)
        draw_tick(out, position(axis, *tick), tick_label(axis, *tick).text);
}

void chart_tick(const Chart *chart, double x, const char *label)
{
    draw_tick(chart->out, position(&chart->x, x), label);
}

void chart_mark(const Chart *chart, double x)
{
    out_html(chart->out, "<line class=\"mark\" x1=\"%.2f%%\" x2=\"%.2f%%\" y2=\"100%%\"/>",
             position(&chart->x, x), position(&chart->x, x));
}

void chart_begin(Chart *chart, const char *description)
{
    Ticks across = settle_axis(&chart->x);
    Ticks up = settle_axis(&chart->y);
    Out *out = chart->out;
    out_html(out, "<div class=\"chart\"><svg role=\"img\" aria-label=\"%s\">", description);
    vec_each (tick, &up) {
        double y = 100 - position(&chart->y, *tick);
        out_html(out,
                 "<line class=\"%s\" x2=\"100%%\" y1=\"%.2f%%\" y2=\"%.2f%%\"/>"
                 "<text class=\"tick-y\" x=\"-8\" y=\"%.2f%%\" dy=\".35em\">%s</text>",
                 tick == up.at ? "base" : "grid", y, y, y, tick_label(&chart->y, *tick).text);
    }
    draw_across(out, &chart->x, &across);
    vec_free(&across);
    vec_free(&up);
}

void chart_end(Chart *chart)
{
    out_html(chart->out, "</svg></div>\n");
}

/* The point in percent from the top left; false when it cannot be shown. */
static bool place(const Chart *chart, ChartPoint point, ChartPoint *at)
{
    *at = (ChartPoint){position(&chart->x, point.x), 100 - position(&chart->y, point.y)};
    return isfinite(at->x) && isfinite(at->y);
}

void chart_line(const Chart *chart, const ChartPoints *points, Ink ink)
{
    out_html(chart->out,
             "<svg viewBox=\"0 0 100 100\" preserveAspectRatio=\"none\"><path class=\"%s\" d=\"",
             ink_class(ink));
    bool drawing = false;
    vec_each (point, points) {
        ChartPoint at;
        bool shown = place(chart, *point, &at);
        /* The step of no length makes a point between two gaps show as a dot. */
        if (shown)
            out_html(chart->out, "%s%.2f %.2f%s", drawing ? "L" : "M", at.x, at.y,
                     drawing ? "" : "h0");
        drawing = shown;
    }
    out_html(chart->out, "\"/></svg>");
}

void chart_dot(const Chart *chart, ChartPoint point, Ink ink, const char *tooltip)
{
    ChartPoint at;
    if (place(chart, point, &at))
        out_html(chart->out,
                 "<circle class=\"%s\" cx=\"%.2f%%\" cy=\"%.2f%%\" r=\"3.5\"><title>%s</title>"
                 "</circle>",
                 ink_class(ink), at.x, at.y, tooltip);
}

void chart_bar(const Chart *chart, double from_x, ChartPoint point, const char *tooltip)
{
    ChartPoint at;
    double left = fmax(position(&chart->x, from_x), 0);
    if (!place(chart, point, &at) || !(point.y > 0))
        return;
    /* A lone slow request is the very thing to see, so no bar is too low to show. */
    double top = fmin(at.y, 99);
    out_html(chart->out,
             "<rect x=\"%.2f%%\" y=\"%.2f%%\" width=\"%.2f%%\" height=\"%.2f%%\"><title>%s</title>"
             "</rect>",
             left, top, fmax(at.x - left, 0.2), 100 - top, tooltip);
}

enum { ROW_HEIGHT = 40, LABEL_BASELINE = 15, BAR_MIDDLE = 28 };

/* A time of 0 stands at the left end. */
static double spread_position(const Axis *axis, double ms)
{
    return fmax(position(axis, ms), 0);
}

static void draw_spread(Out *out, const Axis *axis, const Spread *spread, int y)
{
    double middle = spread_position(axis, spread->p50);
    double p95 = fmax(spread_position(axis, spread->p95), middle);
    double p99 = spread_position(axis, spread->p99);
    out_html(out, "<line class=\"grid\" x2=\"100%%\" y1=\"%d\" y2=\"%d\"/>", y, y);
    out_html(out,
             "<g class=\"spread\"><title>%s: p50 %s, p95 %s, p99 %s, max %s</title>"
             "<line x1=\"%.2f%%\" x2=\"%.2f%%\" y1=\"%d\" y2=\"%d\"/>"
             "<line class=\"bar\" x1=\"%.2f%%\" x2=\"%.2f%%\" y1=\"%d\" y2=\"%d\"/>",
             spread->label, spell_ms(spread->p50).text, spell_ms(spread->p95).text,
             spell_ms(spread->p99).text, spell_ms(spread->max).text, middle,
             fmax(fmax(spread_position(axis, spread->max), p99), p95), y, y, middle, p95, y, y);
    if (!isnan(spread->p99))
        out_html(out, "<line x1=\"%.2f%%\" x2=\"%.2f%%\" y1=\"%d\" y2=\"%d\"/>", p99, p99, y - 5,
                 y + 5);
    out_html(out, "<circle cx=\"%.2f%%\" cy=\"%d\" r=\"5\"/></g>", middle, y);
}

void chart_spreads(Out *out, const Spread *spreads, size_t count, double mark,
                   const char *description)
{
    Axis axis = {.scale = SCALE_LOG, .spell = spell_ms};
    axis_include(&axis, mark);
    for (const Spread *spread = spreads; spread < spreads + count; spread++) {
        const double values[] = {spread->p50, spread->p95, spread->p99, spread->max};
        for (size_t i = 0; i < COUNT_OF(values); i++)
            axis_include(&axis, values[i]);
    }
    Ticks ticks = settle_axis(&axis);
    out_html(out, "<div class=\"chart spreads\"><svg height=\"%d\" role=\"img\" aria-label=\"%s\">",
             ROW_HEIGHT * (int)count + 4, description);
    draw_across(out, &axis, &ticks);
    vec_free(&ticks);
    if (mark > 0)
        out_html(out, "<line class=\"mark\" x1=\"%.2f%%\" x2=\"%.2f%%\" y2=\"100%%\"/>",
                 spread_position(&axis, mark), spread_position(&axis, mark));
    for (size_t i = 0; i < count; i++)
        draw_spread(out, &axis, &spreads[i], ROW_HEIGHT * (int)i + BAR_MIDDLE);
    out_html(out, "<svg class=\"labels\">");
    for (size_t i = 0; i < count; i++)
        out_html(
            out,
            "<text x=\"4\" y=\"%d\"><tspan class=\"name\">%s</tspan><tspan dx=\"10\">%s</tspan>"
            "<tspan class=\"warning\" dx=\"10\">%s</tspan></text>",
            ROW_HEIGHT * (int)i + LABEL_BASELINE, spreads[i].label, spreads[i].remark,
            spreads[i].warning);
    out_html(out, "</svg></svg></div>\n");
}

void chart_key(Out *out, Ink ink, const char *label)
{
    out_html(out,
             "<span class=\"chart-key\"><svg aria-hidden=\"true\" width=\"22\" height=\"10\">"
             "<path class=\"%s\" d=\"M1 5h20\"/></svg>%s</span> ",
             ink_class(ink), label);
}

void latency_curve(const LoadRun *run, ChartPoints *points)
{
    bool has_end = run->requests > 2 && !isnan(run->max_ms) && !run->adjusted;
    double end = has_end ? 100 - 100 / fmin(run->requests, 1e12) : 100;
    const Percentiles *known = run->curve.len ? &run->curve : &run->percentiles;
    size_t earlier = points->len;
    vec_each (point, known)
        if (point->percent >= 50 && point->percent < end)
            vec_push(points, (ChartPoint){point->percent, point->ms});
    if (has_end && points->len > earlier)
        vec_push(points, (ChartPoint){end, run->max_ms});
}
