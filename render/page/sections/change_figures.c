#include "page/sections/change_figures.h"

#include <math.h>

#include "compare/profiles.h"
#include "page/html.h"
#include "page/sections/diff.h"
#include "page/title.h"

typedef struct {
    Str name;
    const char *target; /* that cites each side's value; NULL if none does */
    double values[SIDE_COUNT];
    Spelled texts[SIDE_COUNT];
    Tone tone;           /* neutral unless the change is confirmed */
    const char *finding; /* what a neutral change is called */
    Str meaning;         /* for a reader who does not know the name; may be empty */
} ChangeFigure;

static void add_figure(Doc *doc, const ChangeFigure *figure)
{
    double largest = fmax(figure->values[BEFORE], figure->values[AFTER]);
    if (!(largest > 0) || isnan(figure->values[BEFORE] + figure->values[AFTER]))
        return;
    Tone tone = doc->mutes_gains && figure->tone == TONE_BETTER ? TONE_NEUTRAL : figure->tone;
    doc_term(doc, tone_class(tone), figure->name);
    each_side (side) {
        doc_say(doc, NULL, "%s", side == AFTER ? " → " : "");
        if (figure->target)
            doc_say(doc, NULL, "{%s%s|%s}", side == BEFORE ? "before:" : "", figure->target,
                    figure->texts[side].text);
        else
            doc_say(doc, NULL, "%s", figure->texts[side].text);
    }
    doc_open(doc, NODE_VALUE, NULL);
    each_side (side)
        doc_open(doc, NODE_BAR, side_name(side))->share = figure->values[side] / largest;
    doc_add(doc, NODE_SPAN, "change", "%s",
            spell_relative(figure->values[BEFORE], figure->values[AFTER]).text);
    if (figure->tone == TONE_NEUTRAL && figure->finding)
        doc_say(doc, NULL, ", %s", figure->finding);
    if (figure->meaning.len > 0)
        doc_remark(doc, "meaning", figure->meaning);
}

static void add_load(Doc *doc, const Comparison *comparison, const LoadChange *change)
{
    if (!change)
        return;
    LoadMeasure measure = change->measure;
    ChangeFigure figure = {.name = STR("Failed requests"),
                           .target = change->name.ptr,
                           .values = {change->shift.before, change->shift.after}};
    each_side (side)
        figure.texts[side] = spell_load_measure(measure, figure.values[side]);
    if (load_measure_is_latency(measure)) {
        figure.name = arena_printf(&doc->arena, "%s latency%s", change->name.ptr,
                                   change->adjusted ? " (adjusted)" : "");
        figure.tone = tone_of_verdict(change->verdict);
        figure.finding = change->verdict == VERDICT_NOT_COMPARABLE ? "not judged" : "unconfirmed";
    } else if (comparison_breach(comparison, CODE_MORE_ERRORS)) {
        figure.tone = TONE_WORSE;
    }
    if (measure.kind == MEASURE_PERCENTILE)
        figure.meaning = arena_printf(&doc->arena, "%s%% of requests finish within it",
                                      spell_significant(measure.percent, 6).text);
    add_figure(doc, &figure);
}

/* A basis that scales the sides to one another leaves no whole to compare. */
static void add_cost(Doc *doc, const ProfileComparison *profiles)
{
    if (!profiles->present || profiles->basis == BASIS_SHARE || profiles->basis == BASIS_MAJORITY)
        return;
    const CostChange *whole = &profiles->whole;
    ChangeFigure figure = {
        .name = as_heading(&doc->arena, profiles->basis_text),
        .target = profiles->basis == BASIS_REQUEST ? "sum&per=request" : NULL,
        .values = {whole->before, whole->after},
        .texts = {spell_on_basis(profiles, whole->before), spell_on_basis(profiles, whole->after)},
        .tone = tone_of_change(whole->change),
        .finding = change_word(whole->change),
        .meaning = str_starts(profiles->basis_text, "busy") ? STR("time not spent idle") : STR(""),
    };
    add_figure(doc, &figure);
}

static void add_queries(Doc *doc, const Comparison *comparison)
{
    const CostChange *calls = &comparison->queries.whole.calls;
    ChangeFigure figure = {
        .name = arena_printf(&doc->arena, "Queries %s", statement_basis(comparison)),
        .target = comparison->queries.per_request ? "per-request" : "calls",
        .values = {calls->before, calls->after},
        .texts = {spell_number(calls->before), spell_number(calls->after)},
        .tone = tone_of_change(calls->change),
        .finding = change_word(calls->change),
    };
    if (comparison->queries.present)
        add_figure(doc, &figure);
}

void describe_change_figures(Doc *doc, const Comparison *comparison)
{
    if (comparison->verdict == VERDICT_NOT_COMPARABLE || comparison->others.len > 0)
        return;
    doc_about(doc, comparison->groups[AFTER], comparison->groups[BEFORE]);
    doc->mutes_gains = comparison->gains_are_void;
    Node *figures = doc_open(doc, NODE_KEY_FIGURES, "key-figures changes");
    figures->detail = STR("the key figures");
    const LoadChange *median = comparison_load(comparison, STR("p50"));
    add_load(doc, comparison, comparison->deciding);
    if (median != comparison->deciding &&
        !(comparison->profiles.present && comparison->queries.present))
        add_load(doc, comparison, median);
    add_load(doc, comparison, comparison_load(comparison, STR("error-rate")));
    add_cost(doc, &comparison->profiles);
    add_queries(doc, comparison);
    /* A lone figure would only repeat the verdict's headline. */
    (figures->first == figures->last ? doc_drop : doc_close)(doc, figures);
}
