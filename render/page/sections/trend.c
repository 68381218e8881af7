#include "page/sections/trend.h"

#include "base/number.h"
#include "draw/trend_chart.h"
#include "page/sections/diff.h"
#include "page/sections/trend_profiles.h"
#include "trend/tracks.h"

/* What a report holds at the most. */
enum { MOST_LISTED = 20, MOST_CHARTED = 12, MOST_FLAMES = 5, NAME_COLUMNS = 90 };

/* Sets the name of the function that a finding blames as code. */
static void say_finding(Doc *doc, const TrendFinding *finding)
{
    Str rest = finding->text, name = finding->function;
    Str needle = arena_printf(&doc->arena, " in %.*s", STR_ARG(name));
    size_t at = name.len ? str_find(rest, needle) : STR_NOWHERE;
    if (at != STR_NOWHERE) {
        doc_say(doc, NULL, "%.*s in `%.*s`", STR_ARG(str_head(rest, at)), STR_ARG(name));
        rest = str_from(rest, at + needle.len);
    }
    doc_say(doc, NULL, "%.*s", STR_ARG(rest));
}

void describe_trend_answer(Doc *doc, const Trend *trend)
{
    size_t count = trend->findings.len;
    bool first_leads = count > 0 && str_equal(trend->headline, trend->findings.at[0].text);
    Node *box = doc_open(doc, NODE_BOX, NULL);
    box->keep = KEEP_ALWAYS;
    doc_open(doc, NODE_PARAGRAPH, "answer");
    if (first_leads)
        say_finding(doc, trend->findings.at);
    else
        doc_say(doc, NULL, "%.*s", STR_ARG(trend->headline));
    Node *list = doc_open(doc, NODE_LIST, NULL);
    for (size_t i = first_leads; i < count && i < MOST_LISTED; i++) {
        doc_open(doc, NODE_ITEM, NULL);
        say_finding(doc, &trend->findings.at[i]);
    }
    if (count > MOST_LISTED)
        doc_item(doc, NULL, "%zu more findings are left out; `trend --json` lists them.",
                 count - MOST_LISTED);
    doc_close(doc, list);
    doc_add(doc, NODE_PARAGRAPH, "aside", "%s points, from %.*s to %.*s. %.*s",
            spell_count((double)trend->points.len).text, STR_ARG(trend->points.at[0].label),
            STR_ARG(vec_last(&trend->points)->label), STR_ARG(trend->assumed));
    doc_caveats(doc, &trend->caveats);
    doc_close(doc, box);
}

static void add_chart(Doc *doc, TrendChart chart)
{
    Out *out = chart.track && chart.track->dots.len ? doc_figure(doc, "the charts") : NULL;
    if (out)
        write_trend_chart(out, chart);
}

static const char *title_of(Doc *doc, const Trend *trend, const TrendFinding *finding)
{
    static const char *const titles[] = {
        [TREND_GROWTH] = "Growth since",  [TREND_KNEE] = "Knee at",   [TREND_STEP] = "Step at",
        [TREND_DRIFT] = "Drift since",    [TREND_MOVED] = "Move at",  [TREND_CONDITIONS] = "",
        [TREND_WARM_UP] = "Warm-up from", [TREND_STALL] = "Stall at",
    };
    return arena_printf(&doc->arena, "%s %.*s", titles[finding->code],
                        STR_BRIEF(trend->points.at[finding->at].label))
        .ptr;
}

static void finding_sections(Page *page, const Trend *trend, const Str *anchors)
{
    Doc *doc = &page->doc;
    size_t charted = 0, flames = 0;
    vec_each (finding, &trend->findings) {
        if (!finding->track || charted++ >= MOST_CHARTED)
            continue;
        Node *section = doc_section(doc, "finding", NULL, title_of(doc, trend, finding));
        if (!str_equal(finding->text, trend->headline)) {
            doc_open(doc, NODE_PARAGRAPH, NULL);
            say_finding(doc, finding);
        }
        TrendChart chart = {trend, finding->track, finding, anchors, false};
        add_chart(doc, chart);
        chart.has_ideal = finding->code == TREND_KNEE;
        chart.track = chart.has_ideal ? trend_whole(trend, "rate") : finding->blamed;
        if (chart.track != finding->track)
            add_chart(doc, chart);
        if (flames < MOST_FLAMES)
            flames += describe_flame_across(page, trend, finding);
        doc_close(doc, section);
    }
    if (charted > MOST_CHARTED || (flames == MOST_FLAMES && charted > MOST_FLAMES))
        doc_add(doc, NODE_PARAGRAPH, "aside",
                "Only the first %d findings have charts, and the first %d flamegraphs.",
                MOST_CHARTED, MOST_FLAMES);
}

/* What a trend without findings shows: its latency, else the first thing that it follows. */
static void add_leading_charts(Doc *doc, const Trend *trend, const Str *anchors)
{
    const Track *latency = trend_latency(trend);
    add_chart(doc, (TrendChart){trend, latency ? latency : trend->tracks.at, NULL, anchors, false});
    if (trend->options.axis == BY_RATE)
        add_chart(doc, (TrendChart){trend, trend_whole(trend, "rate"), NULL, anchors, true});
}

void describe_trend_figure(Page *page, const Trend *trend)
{
    const TrendFinding *first = trend->findings.at;
    if (page->doc.medium != MEDIUM_HTML)
        describe_trend_answer(&page->doc, trend);
    else if (first && first->track)
        add_chart(&page->doc, (TrendChart){trend, first->track, first, NULL, false});
    else
        add_leading_charts(&page->doc, trend, NULL);
}

static void add_value(Doc *doc, const Track *track, double value)
{
    doc_add(doc, NODE_CELL, NULL, "%s",
            !track         ? ""
            : isnan(value) ? "–"
                           : spell_value(&track->measure, value).text);
}

static const Track *time_per_request(const Trend *trend)
{
    vec_each (track, &trend->tracks)
        if (track->role == TRACK_PROFILE && track->is_per_request &&
            str_starts(str_of(track->measure.title), "CPU"))
            return track;
    return NULL;
}

static void steps_section(Doc *doc, const Trend *trend)
{
    const Track *latency = trend_latency(trend), *mean = trend_whole(trend, "mean");
    const Track *cpu = time_per_request(trend);
    const Track *tracks[] = {trend_whole(trend, "rate"), trend_whole(trend, "p50"), latency,
                             trend_whole(trend, "error-rate"), cpu};
    const DocColumn columns[] = {
        DIFF_NAMES("Step"),
        DIFF_NUMBER("Offered", 0),
        DIFF_NUMBER("Achieved", 0),
        DIFF_NUMBER("p50", 3),
        DIFF_NUMBER(latency ? latency->measure.name : "", 0),
        DIFF_NUMBER("Errors", 2),
        DIFF_NUMBER("CPU", 1),
        DIFF_NUMBER("Waiting", 1),
        DIFF_FINDING,
    };
    Node *section = doc_section(doc, "steps", NULL, "Steps");
    Node *table = diff_table(doc, "The steps of the ramp", columns, COUNT_OF(columns));
    for (size_t i = 0; i < trend->points.len; i++) {
        const TrendPoint *point = &trend->points.at[i];
        diff_row(doc, point->breach.len ? TONE_WORSE : TONE_NEUTRAL, point->breach.len > 0);
        doc_add(doc, NODE_CELL, NULL, "%.*s", STR_ARG(point->label));
        doc_add(doc, NODE_CELL, NULL, "%s/s", spell_number(point->x).text);
        for (size_t t = 0; t < COUNT_OF(tracks); t++)
            add_value(doc, tracks[t], tracks[t] ? track_level(tracks[t], i, i + 1) : NAN);
        double waiting = cpu && mean
                             ? track_level(mean, i, i + 1) -
                                   measure_in_dimension(&cpu->measure, track_level(cpu, i, i + 1))
                             : NAN;
        add_value(doc, cpu ? mean : NULL, waiting < 0 ? 0 : waiting);
        doc_add(doc, NODE_CELL, NULL, "%s", point->breach.len ? "does not hold" : "holds");
    }
    diff_table_end(doc, table, 0);
    if (cpu && mean)
        doc_add(doc, NODE_PARAGRAPH, "aside",
                "CPU is for each request, and includes background work. Waiting is the mean "
                "latency less that.");
    doc_close(doc, section);
}

static void add_course(Doc *doc, const Trend *trend, const Track *track)
{
    doc_open(doc, NODE_ROW, NULL);
    Buf text = {0};
    track_describe(&(Track){.measure = track->measure, .family = track->family}, &text);
    capitalise(&text);
    doc_add(doc, NODE_CELL, NULL, "%s%s", buf_c_str(&text), track->subject.len ? ": " : "");
    if (track->subject.len > 0)
        doc_code_line(doc, track->subject, NAME_COLUMNS);
    Node *cell = doc_open(doc, NODE_CELL, NULL);
    if (doc->medium == MEDIUM_HTML) {
        write_sparkline(doc_figure(doc, NULL), trend, track);
    } else {
        text.len = 0;
        spell_sparkline(trend, track, &text);
        doc_leaf(doc, NODE_TEXT, buf_str(&text));
    }
    doc_close(doc, cell);
    size_t first = track->dots.at[0].point, last = vec_last(&track->dots)->point;
    add_value(doc, track, track_level(track, first, first + 1));
    add_value(doc, track, track_level(track, first, last + 1));
    add_value(doc, track, track_level(track, last, last + 1));
    vec_free(&text);
}

static bool is_all_zero(const Track *track)
{
    vec_each (dot, &track->dots)
        if (dot->value != 0)
            return false;
    return true;
}

/* Where room is short, each subject shows only the measure that best stands for it. */
static bool is_leading(const Trend *trend, const Track *track)
{
    for (const Track *other = trend->tracks.at; track->kind && other <= vec_last(&trend->tracks);
         other++)
        if (tracks_share_subject(other, track) &&
            (track_rank(other) < track_rank(track) ||
             (track_rank(other) == track_rank(track) && other < track)))
            return false;
    return true;
}

static void courses_section(Doc *doc, const Trend *trend)
{
    static const DocColumn columns[] = {
        DIFF_CODE("Measure"),     {.title = "Course", .role = "", .head_role = "text"},
        DIFF_NUMBER("First", 1),  DIFF_NUMBER("Median", 2),
        DIFF_NUMBER("Latest", 0),
    };
    bool is_page = doc->medium == MEDIUM_HTML;
    size_t most = is_page ? 40 : 6, left_out = 0;
    Node *section = doc_section(doc, "courses", NULL, "All that was followed");
    Node *table = diff_table(doc, "Each measure along the series", columns, COUNT_OF(columns));
    static const TrackRole roles[] = {TRACK_WHOLE, TRACK_PROFILE, TRACK_SUBJECT, TRACK_FUNCTION};
    for (size_t role = 0; role < COUNT_OF(roles); role++) {
        size_t shown = 0;
        vec_each (track, &trend->tracks) {
            if (track->role != roles[role] || is_all_zero(track))
                continue;
            if (shown < most && (track->role != TRACK_SUBJECT || is_leading(trend, track))) {
                add_course(doc, trend, track);
                shown++;
            } else {
                left_out++;
            }
        }
    }
    doc_close(doc, table);
    doc_add(doc, NODE_PARAGRAPH, "aside",
            "Each course starts from zero, and a function's cost includes the libraries that it "
            "calls.");
    if (left_out > 0)
        doc_say(doc, NULL, " %s more were followed, and `trend --json` lists them.",
                spell_count((double)left_out).text);
    doc_close(doc, section);
}

void trend_sections(Page *page, const Trend *trend)
{
    Doc *doc = &page->doc;
    bool is_page = doc->medium == MEDIUM_HTML;
    const Str *anchors = is_page ? anchor_points(page, trend) : NULL;
    bool has_chart = false;
    vec_each (finding, &trend->findings)
        has_chart |= finding->track != NULL;
    if (trend->options.axis == BY_RATE)
        steps_section(doc, trend);
    if (is_page && has_chart)
        finding_sections(page, trend, anchors);
    else if (is_page)
        add_leading_charts(doc, trend, anchors);
    else
        doc_leave_out(doc, "the charts and the flamegraphs");
    if (is_page || trend->options.axis != BY_RATE)
        courses_section(doc, trend);
    if (anchors)
        points_section(page, trend, anchors);
}
