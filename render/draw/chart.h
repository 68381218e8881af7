/* Line and bar charts as inline SVG. Positions are percentages, so a chart fills any width while
 * its text keeps its size. Colours come from web/styles/figures.css. */
#pragma once

#include "base/spell.h"
#include "emit/out.h"
#include "model/load.h"

typedef enum {
    SCALE_LINEAR, /* from zero */
    SCALE_LOG,    /* values that are not above zero are left out */
    SCALE_TAIL,   /* percents below 100, with p90, p99 and p99.9 evenly spaced */
} Scale;

typedef struct {
    Scale scale;
    Spelled (*spell)(double value); /* for the ticks; SCALE_TAIL needs none */
    double min, max;                /* of the values shown; chart_begin widens them to ticks */
    bool has_values;
    bool is_binary; /* its ticks are round in KiB, MiB and so on */
    bool is_named;  /* it keeps `min` and `max`, and chart_tick labels it */
} Axis;

typedef struct {
    double x, y;
} ChartPoint;

typedef VEC(ChartPoint) ChartPoints;

typedef struct {
    Out *out;
    Axis x, y;
} Chart;

/* How a series is drawn. */
typedef enum {
    INK_MAIN,   /* the accent colour */
    INK_FAINT,  /* one of many, behind the main one */
    INK_SECOND, /* grey and dashed: a baseline, or a second quantity */
} Ink;

/* Makes the axes span `points`. Call it for every series before chart_begin. */
void chart_include(Chart *chart, const ChartPoints *points);

/* Makes the vertical axis logarithmic if its values span too much for a linear one. */
void chart_fit_scale(Chart *chart);

/* Draws the axes. `description` is for readers who cannot see the chart. */
void chart_begin(Chart *chart, const char *description);
void chart_end(Chart *chart);

/* A label under a named horizontal axis, and a dotted line up from any. */
void chart_tick(const Chart *chart, double x, const char *label);
void chart_mark(const Chart *chart, double x);

/* A point with a NAN breaks the line. */
void chart_line(const Chart *chart, const ChartPoints *points, Ink ink);
void chart_dot(const Chart *chart, ChartPoint point, Ink ink, const char *tooltip);

/* A bar from `from_x` to the point. */
void chart_bar(const Chart *chart, double from_x, ChartPoint point, const char *tooltip);

/* The latencies of one endpoint, in milliseconds; any but the median may be NAN. */
typedef struct {
    const char *label, *remark, *warning; /* the last two may be empty */
    double p50, p95, p99, max;
} Spread;

/* A whole chart with a row for each spread, and a dashed line at `mark` unless that is NAN. */
void chart_spreads(Out *out, const Spread *spreads, size_t count, double mark,
                   const char *description);

/* One entry of a legend, for use in a caption. */
void chart_key(Out *out, Ink ink, const char *label);

/* Appends the run's latency curve from p50 up, for a SCALE_TAIL axis. It ends at the maximum, which
 * among n requests stands at 100 - 100/n percent. */
void latency_curve(const LoadRun *run, ChartPoints *points);
