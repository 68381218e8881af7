/* The store of facts, and of the analyses behind them. */
#include <math.h>

#include "facts/internal.h"

typedef enum {
    ANALYSIS_VIEW,
    ANALYSIS_MEASUREMENTS,
    ANALYSIS_COMPARISON,
    ANALYSIS_ALL_SUBJECTS
} AnalysisKind;

struct Analysis {
    AnalysisKind kind;
    const void *of, *with; /* the latter is a baseline or a kind of evidence */
    Filter filter;         /* borrows its lists, but for the one thread */
    Str thread;
    Str failure;
    View view;
    bool has_view;
    Error view_error;
    Charges charges; /* of the view, once they are asked for */
    Measurements measurements;
    Comparison comparison;
};

/* Finds or adds an analysis, and says which in `*is_new`. */
static Analysis *analysis_of(Facts *facts, Analysis wanted, const Target *target, bool *is_new)
{
    wanted.filter = facts->filter ? *facts->filter : (Filter){0};
    if (target) {
        wanted.thread = target->thread;
        wanted.filter.keep_idle |= target->idle.len > 0;
        if (target->metric.len > 0)
            wanted.filter.metric = target->metric;
    }
    if (wanted.kind == ANALYSIS_VIEW && wanted.filter.metric.len == 0)
        wanted.filter.metric = default_metric(wanted.of);
    *is_new = false;
    vec_each (each, &facts->analyses) {
        Analysis *known = *each;
        if (known->kind == wanted.kind && known->of == wanted.of && known->with == wanted.with &&
            str_equal(known->thread, wanted.thread) &&
            str_equal(known->filter.metric, wanted.filter.metric) &&
            known->filter.keep_idle == wanted.filter.keep_idle)
            return known;
    }
    Analysis *added = arena_new(&facts->arena, Analysis, 1);
    *added = wanted;
    added->thread = arena_copy(&facts->arena, wanted.thread);
    added->filter.metric = arena_copy(&facts->arena, wanted.filter.metric);
    if (added->thread.len > 0)
        added->filter.threads = (Strs){.at = &added->thread, .len = 1};
    vec_push(&facts->analyses, added);
    *is_new = true;
    return added;
}

static bool succeeded(const Inquiry *inquiry, const Analysis *analysis)
{
    return analysis->failure.len == 0 || refuse(inquiry, "%.*s", STR_ARG(analysis->failure));
}

static const View *view_of(Facts *facts, const Artifacts *artifacts, const Target *target,
                           Error *err)
{
    bool is_new;
    Analysis *analysis =
        analysis_of(facts, (Analysis){.kind = ANALYSIS_VIEW, .of = artifacts}, target, &is_new);
    if (is_new)
        analysis->has_view =
            view_build(&analysis->view, facts->stacks, artifacts,
                       (ViewOptions){.filter = &analysis->filter}, &analysis->view_error);
    if (analysis->has_view)
        return &analysis->view;
    *err = analysis->view_error;
    return NULL;
}

const View *facts_view(Facts *facts, const Group *group, Str metric, Error *err)
{
    return view_of(facts, &group->artifacts, &(Target){.metric = metric}, err);
}

const View *inquiry_view(const Inquiry *inquiry, const Artifacts *artifacts)
{
    if (default_metric(artifacts).len == 0) {
        refuse_for_lack(inquiry, "profile");
        return NULL;
    }
    Error err;
    const View *view = view_of(inquiry->facts, artifacts, inquiry->target, &err);
    if (!view)
        refuse(inquiry, "%s", err.cause);
    return view;
}

const Comparison *inquiry_comparison(const Inquiry *inquiry, const Group *before)
{
    bool is_new;
    Error err;
    const Target *target = inquiry->target;
    bool of_all = (target->kind == TARGET_VERDICT || target->kind == TARGET_SUMMARY) &&
                  target->subject.len == 0 &&
                  (before->next_subject || inquiry->group->next_subject);
    Analysis wanted = {.kind = of_all ? ANALYSIS_ALL_SUBJECTS : ANALYSIS_COMPARISON,
                       .of = inquiry->group,
                       .with = before};
    Analysis *analysis = analysis_of(inquiry->facts, wanted, inquiry->target, &is_new);
    CompareOptions options = COMPARE_DEFAULTS;
    options.filter = &analysis->filter;
    options.evidence = inquiry->facts->evidence;
    options.one_subject = !of_all;
    if (is_new && !comparison_build(&analysis->comparison, inquiry->facts->stacks, before,
                                    inquiry->group, options, &err))
        analysis->failure = say(inquiry, "%s", err.cause);
    return succeeded(inquiry, analysis) ? &analysis->comparison : NULL;
}

const Measurements *facts_measurements(Facts *facts, const Group *group, const EvidenceKind *kind)
{
    bool is_new;
    Analysis wanted = {.kind = ANALYSIS_MEASUREMENTS, .of = group, .with = kind};
    Analysis *analysis = analysis_of(facts, wanted, NULL, &is_new);
    if (is_new)
        measurements_build(&analysis->measurements, kind, group);
    return &analysis->measurements;
}

const QuerySummary *facts_queries(Facts *facts, const Group *group)
{
    return facts_measurements(facts, group, &statement_kind)->own;
}

const Charges *facts_charges(Facts *facts, const View *view)
{
    Analysis **holder = facts->analyses.at;
    while (&(*holder)->view != view)
        holder++;
    if (!facts->kinds)
        facts->kinds = code_kinds(facts->stacks, facts->filter, view->marks);
    if (!(*holder)->charges.view)
        charges_build(&(*holder)->charges, view, facts->kinds);
    return &(*holder)->charges;
}

Inquiry inquiry_begin(Facts *facts, const Group *group, const Target *target)
{
    Fact *fact = arena_new(&facts->arena, Fact, 1);
    fact->function = NO_ID;
    for (size_t i = 0; i < DIMENSION_COUNT; i++)
        fact->as[i] = NAN;
    vec_push(&facts->facts, fact);
    return (Inquiry){facts, group, target, fact};
}

void facts_free(Facts *facts)
{
    vec_each (each, &facts->analyses) {
        charges_free(&(*each)->charges);
        if ((*each)->kind == ANALYSIS_VIEW)
            view_free(&(*each)->view);
        else if ((*each)->kind == ANALYSIS_MEASUREMENTS)
            measurements_free(&(*each)->measurements);
        else
            comparison_free(&(*each)->comparison);
    }
    vec_each (each, &facts->facts) {
        vec_free(&(*each)->details);
        vec_free(&(*each)->runs);
        vec_free(&(*each)->files);
        vec_free(&(*each)->caveats);
        vec_free(&(*each)->objections);
    }
    vec_each (known, &facts->trends)
        trend_free(known->trend);
    vec_free(&facts->trends);
    free(facts->kinds);
    facts->kinds = NULL;
    vec_free(&facts->analyses);
    vec_free(&facts->facts);
    arena_free(&facts->arena);
}

Str say(const Inquiry *inquiry, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    Str text = arena_vprintf(&inquiry->facts->arena, format, args);
    va_end(args);
    return text;
}

Str say_buf(const Inquiry *inquiry, Buf *text)
{
    Str kept = arena_copy(&inquiry->facts->arena, buf_str(text));
    vec_free(text);
    return kept;
}

bool refuse_with(const Inquiry *inquiry, Code code, Buf *why)
{
    inquiry->fact->failure = code;
    inquiry->fact->why = say_buf(inquiry, why);
    return false;
}

bool refuse(const Inquiry *inquiry, const char *format, ...)
{
    Buf why = {0};
    va_list args;
    va_start(args, format);
    buf_vprintf(&why, format, args);
    va_end(args);
    return refuse_with(inquiry, CODE_NO_SUCH_FACT, &why);
}

static const char *offer_of(ArtifactKind held)
{
    each_evidence_kind (kind)
        if ((*kind)->artifact == held)
            return (*kind)->offer;
    return "a profile (#self, #total, #sum, #samples, #idle, #remainder)";
}

bool refuse_for_lack(const Inquiry *inquiry, const char *kind)
{
    bool listed[KIND_COUNT] = {0}, first = true;
    Buf why = {0};
    buf_printf(&why, "#%.*s needs a %s", STR_ARG(inquiry->target->name), kind);
    vec_each (each, &inquiry->group->artifacts) {
        ArtifactKind held = artifact_kind(*each);
        if (!listed[held])
            buf_printf(&why, "%s%s", first ? ", but the path holds only " : " and ",
                       offer_of(held));
        listed[held] = true;
        first = false;
    }
    return refuse_with(inquiry, CODE_NO_SUCH_FACT, &why);
}

void fact_add_files(Fact *fact, const Artifacts *files)
{
    IdMap known = {0};
    vec_each (file, &fact->files)
        id_map_put(&known, (uintptr_t)*file, 0);
    vec_each (file, files) {
        if (id_map_get(&known, (uintptr_t)*file) == NO_ID)
            vec_push(&fact->files, *file);
        id_map_put(&known, (uintptr_t)*file, 0);
    }
    id_map_free(&known);
}

void fact_add_caveats(const Inquiry *inquiry, const Caveats *caveats)
{
    Arena *arena = &inquiry->facts->arena;
    vec_each (caveat, caveats)
        caveats_add(&inquiry->fact->caveats,
                    (Caveat){arena_copy(arena, caveat->code), arena_copy(arena, caveat->text)});
}

void fact_set_method(const Inquiry *inquiry, Str how)
{
    const Artifact *first = inquiry->fact->files.at[0];
    Str tool = provenance_get(&first->provenance, "tool");
    tool = tool.len > 0 ? tool : first->format;
    inquiry->fact->method = say(inquiry, "measured (%.*s, %.*s)", STR_ARG(how), STR_ARG(tool));
}

void fact_object(const Inquiry *inquiry, Code code, Str text, const Artifacts *files, bool any)
{
    Objection objection = {.code = code, .text = text};
    vec_each (file, files) {
        objection.waived = artifact_waiver(*file, code);
        if ((objection.waived.len > 0) == any)
            break;
    }
    vec_push(&inquiry->fact->objections, objection);
}
