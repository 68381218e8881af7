#include "draw/trend_chart.h"

#include "base/number.h"
#include "base/utf8.h"
#include "draw/chart.h"
#include "trend/tracks.h"

enum {
    MOST_LABELS = 5,
    LABEL_COLUMNS = 14,
    MANY_DOTS = 150,
    SPARK_POINTS = 100,
    SPARK_BLOCKS = 16
};

static Spelled (*speller_of(Dimension dimension))(double)
{
    if (dimension == AS_TIME)
        return spell_ms;
    if (dimension == AS_BYTES || dimension == AS_BANDWIDTH)
        return spell_bytes;
    return dimension == AS_SHARE ? spell_share : spell_number;
}

static Spelled spell_seconds(double seconds)
{
    return spell_with(spell_number(seconds), " s");
}

static Spelled spell_rate(double rate)
{
    return spell_with(spell_number(rate), "/s");
}

static ChartPoint place_of(TrendChart of, size_t point, double value)
{
    return (ChartPoint){of.trend->points.at[point].x,
                        measure_in_dimension(&of.track->measure, value)};
}

static bool has_named_points(const Trend *trend)
{
    return trend->options.axis == BY_COMMIT ||
           (trend->options.axis == BY_TIME && !trend->has_clock);
}

/* Labels are evenly spaced, and one falls on the finding. */
static void label_points(const Chart *chart, TrendChart of)
{
    size_t count = of.trend->points.len, stride = (count + MOST_LABELS - 1) / MOST_LABELS;
    Buf label = {0};
    for (size_t i = of.finding ? of.finding->at % stride : 0; i < count; i += stride) {
        Str whole = of.trend->points.at[i].label, end = utf8_tail(whole, LABEL_COLUMNS);
        label.len = 0;
        buf_printf(&label, "%s%.*s", end.len < whole.len ? "…" : "", STR_ARG(end));
        chart_tick(chart, of.trend->points.at[i].x, buf_c_str(&label));
    }
    vec_free(&label);
}

static void draw_segment(const Chart *chart, ChartPoint from, ChartPoint to, Ink ink)
{
    chart_line(chart, &(ChartPoints){(ChartPoint[]){from, to}, 2, 0}, ink);
}

static void draw_finding(const Chart *chart, TrendChart of)
{
    const TrendFinding *finding = of.finding;
    size_t last = finding->until - 1;
    chart_mark(chart, of.trend->points.at[finding->at].x);
    if (finding->code == TREND_STEP || finding->code == TREND_MOVED) {
        double before = track_level(of.track, finding->from, finding->at);
        double after = track_level(of.track, finding->at, finding->until);
        draw_segment(chart, place_of(of, finding->from, before),
                     place_of(of, finding->at - 1, before), INK_SECOND);
        draw_segment(chart, place_of(of, finding->at, after), place_of(of, last, after),
                     INK_SECOND);
    } else if (finding->code == TREND_STALL || finding->code == TREND_WARM_UP) {
        chart_mark(chart, of.trend->points.at[finding->until].x);
    }
}

static void draw_dots(const Chart *chart, TrendChart of)
{
    Buf tooltip = {0};
    vec_each (dot, &of.track->dots) {
        Str anchor = of.anchors ? of.anchors[dot->point] : STR("");
        tooltip.len = 0;
        buf_printf(&tooltip, "%.*s: %s", STR_BRIEF(of.trend->points.at[dot->point].label),
                   spell_value(&of.track->measure, dot->value).text);
        if (anchor.len > 0)
            out_html(chart->out, "<a href=\"#%.*s\" tabindex=\"-1\">", STR_ARG(anchor));
        chart_dot(chart, place_of(of, dot->point, dot->value),
                  anchor.len || !of.anchors ? INK_MAIN : INK_FAINT, buf_c_str(&tooltip));
        if (anchor.len > 0)
            out_html(chart->out, "</a>");
    }
    vec_free(&tooltip);
}

static void list_medians(TrendChart of, ChartPoints *medians)
{
    const Dot *dots = of.track->dots.at;
    for (size_t i = 0; i < of.track->dots.len; i++)
        if (i == 0 || dots[i].point != dots[i - 1].point)
            vec_push(medians, place_of(of, dots[i].point,
                                       track_level(of.track, dots[i].point, dots[i].point + 1)));
}

static void write_caption(Out *out, TrendChart of, const char *title, bool is_logarithmic)
{
    const Trend *trend = of.trend;
    const char *across = trend->options.axis == BY_RATE     ? "against the rate offered"
                         : trend->options.axis == BY_COMMIT ? "by commit"
                                                            : "over time";
    const char *dot = trend->one_run                   ? "an interval of the run"
                      : trend->options.axis == BY_TIME ? "a snapshot"
                                                       : "a run";
    bool links_all = of.anchors != NULL;
    vec_each (each, &of.track->dots)
        links_all = links_all && of.anchors[each->point].len > 0;
    out_html(out, "<figcaption><strong>%s</strong> %s%s. Each dot is %s%s.%s</figcaption>\n", title,
             across, is_logarithmic ? ", on a logarithmic scale" : "", dot,
             !of.anchors ? ""
             : links_all ? ", and leads to its profile"
                         : "; a dark one leads to its profile",
             of.has_ideal ? " The dashed line is the rate offered." : "");
}

void write_trend_chart(Out *out, TrendChart of)
{
    const Trend *trend = of.trend;
    Chart chart = {.out = out,
                   .x.spell = trend->options.axis == BY_RATE ? spell_rate : spell_seconds,
                   .y.spell = speller_of(measure_dimension(&of.track->measure))};
    chart.y.is_binary = chart.y.spell == spell_bytes;
    ChartPoints dots = {0}, medians = {0}, ideal = {0};
    bool has_zero = false;
    vec_each (dot, &of.track->dots) {
        vec_push(&dots, place_of(of, dot->point, dot->value));
        has_zero |= dot->value <= 0;
    }
    vec_each (point, &trend->points)
        vec_push(&ideal, (ChartPoint){point->x, of.has_ideal ? point->x : NAN});
    list_medians(of, &medians);
    chart_include(&chart, &dots);
    chart_include(&chart, &ideal);
    if (!has_zero)
        chart_fit_scale(&chart);
    if (has_named_points(trend))
        chart.x = (Axis){.is_named = true, .min = 0.5, .max = (double)trend->points.len + 0.5};
    Buf title = {0};
    track_describe(of.track, &title);
    capitalise(&title);
    out_html(out, "<figure class=\"trend%s\">", dots.len > MANY_DOTS ? " dense" : "");
    chart_begin(&chart, buf_c_str(&title));
    if (chart.x.is_named)
        label_points(&chart, of);
    if (of.has_ideal)
        chart_line(&chart, &ideal, INK_SECOND);
    if (trend->options.axis != BY_COMMIT)
        chart_line(&chart, &medians, INK_FAINT);
    draw_dots(&chart, of);
    if (of.finding)
        draw_finding(&chart, of);
    chart_end(&chart);
    write_caption(out, of, buf_c_str(&title), chart.y.scale == SCALE_LOG);
    out_html(out, "</figure>\n");
    vec_free(&title);
    vec_free(&dots);
    vec_free(&medians);
    vec_free(&ideal);
}

/* The medians of at most `most` equal spans of points, as fractions of the largest. */
static Numbers heights_of(const Trend *trend, const Track *track, size_t most)
{
    Numbers heights = {0};
    size_t count = trend->points.len, spans = MIN(count, most);
    double top = 0;
    for (size_t i = 0; i < spans; i++) {
        vec_push(&heights, track_level(track, i * count / spans, (i + 1) * count / spans));
        top = fmax(top, *vec_last(&heights));
    }
    vec_each (height, &heights)
        *height = *height > 0 ? *height / top : isnan(*height) ? NAN : 0;
    return heights;
}

void write_sparkline(Out *out, const Trend *trend, const Track *track)
{
    Numbers heights = heights_of(trend, track, SPARK_POINTS);
    out_html(out,
             "<svg class=\"spark\" aria-hidden=\"true\" viewBox=\"0 0 %zu 100\" "
             "preserveAspectRatio=\"none\"><path d=\"",
             heights.len - 1);
    bool is_drawing = false;
    for (size_t i = 0; i < heights.len; i++) {
        if (isnan(heights.at[i]))
            continue;
        out_html(out, "%s%zu %.0f%s", is_drawing ? "L" : "M", i, 100 - 100 * heights.at[i],
                 is_drawing ? "" : "h0");
        is_drawing = true;
    }
    out_html(out, "\"/></svg>");
    vec_free(&heights);
}

void spell_sparkline(const Trend *trend, const Track *track, Buf *text)
{
    static const char *const blocks[] = {"▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
    Numbers heights = heights_of(trend, track, SPARK_BLOCKS);
    vec_each (height, &heights)
        buf_add(text, str_of(isnan(*height) ? "·" : blocks[lround(*height * 7)]));
    vec_free(&heights);
}
