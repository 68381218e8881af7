/* The fact for any measure of any subject in the table of kinds. */
#include <math.h>

#include "facts/internal.h"

static void apply_rule(const Inquiry *inquiry, QuotingRule rule, const Artifacts *sources)
{
    Artifacts unfit = {0};
    vec_each (file, sources)
        if (!rule.passes(*file, NULL))
            vec_push(&unfit, *file);
    if (unfit.len > 0) {
        const Artifact *blamed = unfit.at[0];
        for (size_t i = 1; i < unfit.len && artifact_waiver(blamed, rule.code).len > 0; i++)
            blamed = unfit.at[i];
        Buf why = {0};
        rule.passes(blamed, &why);
        fact_object(inquiry, rule.code, say_buf(inquiry, &why), &unfit, false);
    }
    vec_free(&unfit);
}

static void add_grounds(const Inquiry *inquiry, Asked asked, const Series *series)
{
    Fact *fact = inquiry->fact;
    Grounds grounds = {0};
    asked.all->kind->explain(asked, series, &grounds);
    fact_add_files(fact, &series->sources);
    fact_add_files(fact, &grounds.files);
    fact_add_caveats(inquiry, &asked.all->caveats);
    fact_set_method(inquiry, say_buf(inquiry, &grounds.method));
    if (grounds.detail.len > 0)
        vec_push(&fact->details, say_buf(inquiry, &grounds.detail));
    vec_each (rule, &grounds.rules)
        apply_rule(inquiry, *rule, &series->sources);
    vec_free(&grounds.detail);
    vec_free(&grounds.files);
    vec_free(&grounds.rules);
}

static void fill(const Inquiry *inquiry, Asked asked, const Series *series)
{
    Fact *fact = inquiry->fact;
    const Measure *measure = asked.measure;
    const char *noun = asked.all->kind->subject;
    fact->kind = asked.all->kind;
    fact->measure = *measure;
    fact->what = asked.subject->is_whole && noun ? say(inquiry, "%s, all %ss", measure->title, noun)
                                                 : str_of(measure->title);
    fact->subject = asked.subject->name;
    fact->usual = measure_dimension(measure);
    fact->as[fact->usual] = measure_in_dimension(measure, series->median);
    fact->is_total = measure->is_total;
    fact->is_adjusted = series->adjusted;
    fact->more_is_better = measure->better == MORE_IS_BETTER;
    vec_each (value, &series->values)
        vec_push(&fact->runs, measure_in_dimension(measure, *value));
    const Subject *whole = measurements_whole(asked.all);
    if (measure->is_total && whole && whole != asked.subject) {
        Series sum = series_of(asked.all, whole, measure);
        fact->as[AS_SHARE] = series->median / sum.median;
        series_free(&sum);
    }
    add_grounds(inquiry, asked, series);
}

bool resolve_asked(const Inquiry *inquiry, Asked asked)
{
    Series series = series_of(asked.all, asked.subject, asked.measure);
    bool held = series_is_whole(&series);
    if (held) {
        fill(inquiry, asked, &series);
    } else {
        Buf why = {0};
        if (asked.all->kind->explain_lack)
            asked.all->kind->explain_lack(asked, &series, &why);
        else
            describe_lack(asked, &series, "", &why);
        refuse_with(inquiry, CODE_NO_SUCH_FACT, &why);
    }
    series_free(&series);
    return held;
}

/* No file of the group is of a kind that has the measure. */
static bool refuse_measure(const Inquiry *inquiry, Str name)
{
    Buf kinds = {0};
    Measure measure;
    each_evidence_kind (kind)
        if (kind_find_measure(*kind, name, &inquiry->facts->arena, &measure) &&
            !str_has(buf_str(&kinds), (*kind)->source))
            buf_printf(&kinds, "%s%s", kinds.len > 0 ? " or a " : "", (*kind)->source);
    if (kinds.len > 0)
        return refuse_for_lack(inquiry, say_buf(inquiry, &kinds).ptr);
    Buf why = {0};
    Nearest nearest = {.wanted = name};
    each_evidence_kind (kind)
        if ((*kind)->artifact != KIND_TABLE)
            vec_each (held, &facts_measurements(inquiry->facts, inquiry->group, *kind)->measures)
                nearest_offer(&nearest, str_of(held->name));
    explain_unknown_fact(&nearest, &why);
    return refuse_with(inquiry, CODE_NO_SUCH_FACT, &why);
}

static bool resolve_of(const Inquiry *inquiry, const Measurements *all, uint32_t subject,
                       Measure measure)
{
    if (inquiry->target->per.len > 0 &&
        !measurements_find_measure(all, str_of(measure.per_request), &inquiry->facts->arena,
                                   &measure))
        return refuse(inquiry, "#%s of a %s cannot be divided by requests", measure.name,
                      all->kind->source);
    return resolve_asked(inquiry, (Asked){all, &all->subjects.at[subject], &measure});
}

bool resolve_measure(const Inquiry *inquiry, Str name)
{
    /* A title that names nothing is explained by the first kind that has subjects. */
    const Measurements *asked = NULL;
    Measure measure;
    Ids matches = {0};
    for (const EvidenceKind *const *kind = evidence_kinds; *kind && matches.len == 0; kind++) {
        /* A table's columns are cited through #cell. */
        if ((*kind)->artifact == KIND_TABLE)
            continue;
        const Measurements *all = facts_measurements(inquiry->facts, inquiry->group, *kind);
        if (all->sources.len == 0 ||
            !measurements_find_measure(all, name, &inquiry->facts->arena, &measure))
            continue;
        match_subjects(all, inquiry->target, &matches);
        if (!asked || !asked->kind->subject || matches.len > 0)
            asked = all;
    }
    bool found = !asked             ? refuse_measure(inquiry, name)
                 : matches.len == 1 ? resolve_of(inquiry, asked, matches.at[0], measure)
                                    : refuse_subject(inquiry, asked, &matches);
    vec_free(&matches);
    return found;
}
