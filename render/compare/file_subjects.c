#include "compare/file_subjects.h"

#include "compare/reasons.h"
#include "runs/partners.h"

static bool holds_only_loads(const Group *group)
{
    vec_each (artifact, &group->artifacts)
        if (!(*artifact)->load)
            return false;
    return true;
}

void choose_first_subject(Comparison *comparison, Buf *differences)
{
    const Group **groups = comparison->groups;
    if (comparison->options.one_subject ||
        (!groups[BEFORE]->next_subject && !groups[AFTER]->next_subject))
        return;
    /* A side with one subject chooses, since several of the other's may fit its paths. */
    Side side = groups[AFTER]->next_subject ? BEFORE : AFTER;
    const Group *chosen = NULL;
    for (const Group *group = groups[side]; group; group = group->next_subject)
        if (partner_of(group, groups[!side]) &&
            (!chosen || (holds_only_loads(chosen) && !holds_only_loads(group))))
            chosen = group;
    if (chosen) {
        groups[!side] = partner_of(chosen, groups[!side]);
        groups[side] = chosen;
        return;
    }
    side = groups[BEFORE]->next_subject ? BEFORE : AFTER;
    buf_printf(differences,
               "The %s side has several subjects, such as “%.*s”, and the other has none of them; "
               "state each file's `subject` in evidence.ini. ",
               side_name(side), STR_BRIEF(groups[side]->subject));
}

/* What stands opposite a later subject of one side, or NULL. */
static const Group *opposite_of(const Comparison *comparison, Side side, const Group *group)
{
    const Group *partner = partner_of(group, comparison->families[!side]);
    return partner == comparison->groups[!side] ? NULL : partner;
}

const Group *find_lost_subject(const Comparison *comparison)
{
    if (comparison->options.one_subject)
        return NULL;
    for (const Group *group = comparison->families[BEFORE]; group; group = group->next_subject)
        if (group != comparison->groups[BEFORE] && !opposite_of(comparison, BEFORE, group))
            return group;
    return NULL;
}

static int severity(const Comparison *comparison)
{
    static const int of_verdict[] = {
        [VERDICT_REGRESSION] = 6,        [VERDICT_NOT_COMPARABLE] = 5,
        [VERDICT_INSUFFICIENT_RUNS] = 4, [VERDICT_SUSPECTED_REGRESSION] = 3,
        [VERDICT_TOO_NOISY] = 2,         [VERDICT_IMPROVEMENT] = 1,
        [VERDICT_NO_CHANGE] = 0,
    };
    static const int of_gate[] = {[GATE_PASS] = 0, [GATE_UNDECIDED] = 10, [GATE_FAIL] = 20};
    return of_gate[comparison->gate] + of_verdict[comparison->verdict];
}

static Str about(Comparison *comparison, const Comparison *part, Str text)
{
    return text.len == 0 ? text
                         : compare_text(comparison, "%.*s: %.*s",
                                        STR_ARG(part->groups[AFTER]->subject), STR_ARG(text));
}

/* A passing subject's reasons are left to its table, unless they were waived. */
static void adopt_reasons(Comparison *comparison, const Comparison *part, bool all,
                          Reasons *reasons)
{
    vec_each (reason, &part->reasons)
        if (all || !code_has_role(code_named(reason->code), PASSES_GATE))
            vec_push(reasons, (Reason){reason->code, about(comparison, part, reason->text),
                                       .waived = reason->waived});
}

static void adopt_worst(Comparison *comparison)
{
    const Comparison *worst = comparison;
    vec_each (other, &comparison->others)
        if (severity(*other) > severity(worst))
            worst = *other;
    Reasons reasons = {0};
    adopt_reasons(comparison, worst, true, &reasons);
    if (worst != comparison)
        adopt_reasons(comparison, comparison, false, &reasons);
    vec_each (other, &comparison->others) {
        if (*other != worst)
            adopt_reasons(comparison, *other, false, &reasons);
        vec_each (caveat, &(*other)->caveats)
            if (!caveats_have(&comparison->caveats, code_named(caveat->code)))
                caveats_add(&comparison->caveats, *caveat);
    }
    vec_free(&comparison->reasons);
    comparison->reasons = reasons;
    comparison->headline = about(comparison, worst, worst->headline);
    comparison->sensitivity = about(comparison, worst, worst->sensitivity);
    comparison->shape_note = about(comparison, worst, worst->shape_note);
    comparison->noise = worst->noise;
    comparison->shape = worst->shape;
    comparison->advice = worst->advice;
    comparison->verdict = worst->verdict;
    comparison->gate = worst->gate;
}

static bool has_load(const Comparison *comparison)
{
    return comparison->loads[BEFORE].len + comparison->loads[AFTER].len > 0;
}

/* Profiles only say where the cost moved when there are load results to give the verdict. */
static bool bears_on_verdict(const Comparison *comparison, const Comparison *other)
{
    return has_load(other) || (!comparison->from_load && other->profiles.present);
}

bool compare_other_subjects(Comparison *comparison, const Stacks *stacks, Error *err)
{
    CompareOptions options = comparison->options;
    if (options.one_subject || !comparison->families[AFTER]->next_subject)
        return true;
    options.one_subject = true;
    options.evidence = NULL;
    for (const Group *after = comparison->families[AFTER]; after; after = after->next_subject) {
        const Group *before = opposite_of(comparison, AFTER, after);
        if (after == comparison->groups[AFTER])
            continue;
        Comparison *other = arena_new(&comparison->arena, Comparison, 1);
        Error why = {.cause = "only the after side has it"};
        bool is_built = before && comparison_build(other, stacks, before, after, options, &why);
        if (is_built && bears_on_verdict(comparison, other)) {
            vec_push(&comparison->others, other);
            continue;
        }
        compare_caveat(comparison, CODE_ONE_SIDED,
                       compare_text(comparison, "%.*s is not compared: %s.",
                                    STR_ARG(after->subject),
                                    is_built ? "name its files to compare them" : why.cause));
        bool is_needed = has_load(other);
        comparison_free(other);
        if (is_needed)
            return fail(err, NOWHERE, "%.*s cannot be compared: %s", STR_BRIEF(after->subject),
                        why.cause);
    }
    if (comparison->others.len > 0)
        adopt_worst(comparison);
    return true;
}
