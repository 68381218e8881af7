#include "page/sections/trend_profiles.h"

#include "base/number.h"
#include "page/appendices.h"
#include "page/sections/diff_flame.h"
#include "page/sections/profile.h"

/* The commits on each side of a differential flamegraph, and the points that get a flamegraph of
 * their own: a month of nights. */
enum { SIDE_POINTS = 5, MOST_PROFILES = 31 };

/* The runs of some points, as if they were repeats. They stay their points' own. */
static Group group_of_points(const Trend *trend, Str family, size_t from, size_t until)
{
    Group all = {0};
    for (size_t point = from; point < until; point++) {
        vec_each (group, &trend->points.at[point].grouping.groups) {
            if (!str_equal(group->subject, family))
                continue;
            vec_each (run, &group->runs)
                vec_push(&all.runs, *run);
            vec_each (artifact, &group->artifacts)
                vec_push(&all.artifacts, *artifact);
        }
    }
    group_index_runs(&all);
    return all;
}

static const Track *profile_behind(const Trend *trend, const TrendFinding *finding)
{
    const Track *own = finding->blamed ? finding->blamed : finding->track;
    if (!own->kind)
        return own;
    vec_each (track, &trend->tracks)
        if (track->role == TRACK_PROFILE && str_equal(track->family, own->family))
            return track;
    return NULL;
}

static void say_span(Doc *doc, const Trend *trend, size_t from, size_t until)
{
    doc_say(doc, NULL, "%.*s", STR_ARG(trend->points.at[from].label));
    if (until - from > 1)
        doc_say(doc, NULL, "–%.*s", STR_ARG(trend->points.at[until - 1].label));
}

bool describe_flame_across(Page *page, const Trend *trend, const TrendFinding *finding)
{
    const Track *track = profile_behind(trend, finding);
    if (!track || finding->until - finding->from < 2)
        return false;
    /* A step is compared where it happened, and a slope at its two ends. */
    bool is_slope = finding->code == TREND_DRIFT || finding->code == TREND_GROWTH;
    size_t width = finding->code == TREND_GROWTH ? 1 : SIDE_POINTS;
    size_t from[SIDE_COUNT] = {finding->at - MIN(width, finding->at - finding->from), finding->at};
    size_t until[SIDE_COUNT] = {finding->at, MIN(finding->at + width, finding->until)};
    if (is_slope) {
        width = MIN(width, (finding->until - finding->at) / 2);
        from[BEFORE] = finding->at;
        until[BEFORE] = finding->at + width;
        from[AFTER] = finding->until - width;
        until[AFTER] = finding->until;
    }
    Group groups[SIDE_COUNT];
    each_side (side)
        groups[side] = group_of_points(trend, track->family, from[side], until[side]);
    Filter filter = *page->filter;
    filter.metric = str_of(track->measure.name);
    CompareOptions options = COMPARE_DEFAULTS;
    options.filter = &filter;
    options.threshold = trend->options.threshold;
    options.basis = finding->code == TREND_GROWTH ? BASIS_TOTAL : BASIS_BEST;
    Comparison comparison = {0};
    Error unsuited;
    bool is_drawn = groups[BEFORE].runs.len > 0 && groups[AFTER].runs.len > 0 &&
                    comparison_build(&comparison, trend->stacks, &groups[BEFORE], &groups[AFTER],
                                     options, &unsuited) &&
                    comparison.profiles.present;
    if (is_drawn) {
        Doc *doc = &page->doc;
        doc_add(doc, NODE_HEADING, NULL, "%s between ",
                finding->code == TREND_GROWTH ? "What grew" : "What changed");
        say_span(doc, trend, from[BEFORE], until[BEFORE]);
        doc_say(doc, NULL, " and ");
        say_span(doc, trend, from[AFTER], until[AFTER]);
        describe_diff_flame(page, &comparison, true);
    }
    comparison_free(&comparison);
    each_side (side) {
        vec_free(&groups[side].runs);
        vec_free(&groups[side].artifacts);
        id_map_free(&groups[side].run_of);
    }
    return is_drawn;
}

static bool has_profile(const TrendPoint *point)
{
    return default_metric(&point->files).len > 0;
}

typedef struct {
    Page *page;
    const Trend *trend;
    Str *anchors;
    size_t count;
} Anchoring;

static void anchor(Anchoring *anchoring, size_t point)
{
    if (point >= anchoring->trend->points.len || anchoring->anchors[point].len > 0 ||
        anchoring->count == MOST_PROFILES || !has_profile(&anchoring->trend->points.at[point]))
        return;
    Page *page = anchoring->page;
    anchoring->anchors[point] =
        page_anchor(page, arena_printf(&page->arena, "point-%zu", point + 1).ptr);
    anchoring->count++;
}

/* A long series gives its room to the newest point and to those beside a finding. */
const Str *anchor_points(Page *page, const Trend *trend)
{
    size_t count = trend->points.len;
    Anchoring anchoring = {page, trend, arena_new(&page->arena, Str, count), 0};
    anchor(&anchoring, count - 1);
    anchor(&anchoring, 0);
    vec_each (finding, &trend->findings) {
        anchor(&anchoring, finding->at);
        anchor(&anchoring, finding->at - 1);
    }
    for (size_t point = 0; count <= MOST_PROFILES && point < count; point++)
        anchor(&anchoring, point);
    return anchoring.count ? anchoring.anchors : NULL;
}

static void describe_point(Page *page, const Trend *trend, const TrendPoint *point)
{
    Filter filter = *page->filter;
    const Track *track = trend->findings.len && trend->findings.at[0].track
                             ? profile_behind(trend, trend->findings.at)
                             : NULL;
    vec_each (file, &point->files)
        if (track && profile_metric(&(*file)->profile, str_of(track->measure.name)))
            filter.metric = str_of(track->measure.name);
    vec_each (group, &point->grouping.groups) {
        View view = {0};
        Error unsuited;
        if (default_metric(&group->artifacts).len == 0)
            continue;
        if (view_build(&view, trend->stacks, &group->artifacts, (ViewOptions){.filter = &filter},
                       &unsuited))
            describe_flame(page, group, &view, true);
        else
            doc_add(&page->doc, NODE_PARAGRAPH, "aside", "It is not drawn: %s.", unsuited.cause);
        view_free(&view);
    }
}

void points_section(Page *page, const Trend *trend, const Str *anchors)
{
    Doc *doc = &page->doc;
    Node *section =
        appendix_open(doc, "profiles", NULL, "Profiles", "The flamegraph of each point");
    size_t left_out = 0;
    for (size_t i = 0; i < trend->points.len; i++) {
        const TrendPoint *point = &trend->points.at[i];
        left_out += anchors[i].len == 0 && has_profile(point);
        if (anchors[i].len == 0)
            continue;
        Node *details = doc_more(doc, NULL, "%.*s", STR_ARG(point->label));
        /* A browser opens closed details for a link to something inside them. */
        doc_open(doc, NODE_BOX, "point")->id = anchors[i];
        describe_point(page, trend, point);
        doc_close(doc, details);
    }
    if (left_out > 0)
        doc_add(doc, NODE_PARAGRAPH, "aside",
                "%s more profiles are not drawn. This page holds their data, and `flamecite "
                "extract` takes it out.",
                spell_count((double)left_out).text);
    doc_close(doc, section);
}
