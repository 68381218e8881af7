#include "compare/compare.h"

#include "compare/conditions.h"
#include "compare/file_subjects.h"
#include "compare/gate.h"
#include "compare/load.h"
#include "compare/metrics.h"
#include "compare/profiles.h"
#include "compare/reasons.h"
#include "compare/side_notes.h"
#include "compare/statements.h"
#include "compare/subjects.h"
#include "compare/unread.h"
#include "compare/verdict_costs.h"
#include "compare/verdict_subjects.h"

static const char *const basis_names[] = {"best",   "request", "work", "majority",
                                          "second", "total",   "share"};

const char *verdict_name(Verdict verdict)
{
    static const char *const names[] = {
        "NOT-COMPARABLE",       "REGRESSION", "INSUFFICIENT-RUNS", "IMPROVEMENT",
        "SUSPECTED-REGRESSION", "TOO-NOISY",  "NO-CHANGE",
    };
    return names[verdict];
}

const char *gate_name(Gate gate)
{
    static const char *const names[] = {"pass", "fail", "undecided"};
    return names[gate];
}

const char *basis_name(Basis basis)
{
    return basis_names[basis];
}

bool basis_parse(Str name, Basis *basis)
{
    for (size_t i = 0; i < COUNT_OF(basis_names); i++) {
        if (str_is(name, basis_names[i])) {
            *basis = (Basis)i;
            return true;
        }
    }
    return false;
}

const char *side_name(Side side)
{
    return side == BEFORE ? "before" : "after";
}

/* The reasons that keep the gate from passing, unless they are waived. */
static Gate gate_of_reason(Str name)
{
    Code code = code_named(name);
    if (code_has_role(code, FAILS_GATE))
        return GATE_FAIL;
    return code_has_role(code, HOLDS_GATE) ? GATE_UNDECIDED : GATE_PASS;
}

bool reason_can_be_waived(Str code)
{
    return gate_of_reason(code) != GATE_PASS;
}

/* A capture's provenance may excuse its model, as it does for citations, if every capture that
 * needs the excuse has it. Whatever else lets a gate pass must be on the command line. */
static void adopt_model_waiver(Comparison *comparison)
{
    Str reason = STR("");
    each_side (side) {
        const Group *group = comparison->groups[side];
        vec_each (run, &group->runs) {
            if (!run->load || !run_is_counted(group, run) || load_supports_latency(run->load, NULL))
                continue;
            reason = artifact_waiver(run->load, CODE_CLOSED_MODEL);
            if (reason.len == 0)
                return;
        }
    }
    if (reason.len > 0 && !compare_is_waived(comparison, CODE_CLOSED_MODEL))
        vec_push(&comparison->waivers, (Waiver){code_str(CODE_CLOSED_MODEL), reason});
}

static Gate gate_of(const Comparison *comparison)
{
    Gate gate = GATE_PASS;
    vec_each (reason, &comparison->reasons)
        if (reason->waived.len == 0 && gate != GATE_FAIL &&
            gate_of_reason(reason->code) != GATE_PASS)
            gate = gate_of_reason(reason->code);
    return gate;
}

static Verdict judge_without_load(Comparison *comparison, const Stacks *stacks)
{
    if (comparison->from_subjects)
        return verdict_from_subjects(comparison);
    if (comparison->profiles.present)
        return verdict_from_profiles(comparison, stacks);
    return verdict_from_statements(comparison);
}

/* Runs that cannot be compared are still judged, for what they could have detected; that verdict
 * is then set aside. */
static void give_verdict(Comparison *comparison, const Stacks *stacks, Str differences)
{
    bool comparable =
        differences.len == 0 || !compare_reason(comparison, CODE_CONDITIONS_DIFFER,
                                                arena_copy(&comparison->arena, differences));
    comparison->verdict =
        comparison->from_load
            ? gate_judge_load(comparison)
            : gate_judge_others(comparison, judge_without_load(comparison, stacks));
    if (!comparable) {
        comparison->verdict = VERDICT_NOT_COMPARABLE;
        comparison->reasons.len = 1;
        comparison->rests_on_percentile = false;
        comparison->headline = STR("The two sides were not measured under the same conditions.");
        comparison->advice = STR("Measure both sides alike. If the difference is the very thing "
                                 "being tested, say so with --waive conditions-differ=REASON.");
    }
    if (comparison->verdict == VERDICT_NOT_COMPARABLE) {
        comparison->shape = comparison->shape_note = STR("");
        vec_each (change, &comparison->load)
            change->verdict = VERDICT_NOT_COMPARABLE;
    }
    if (!comparable || (comparison->from_load && comparison->verdict == VERDICT_NOT_COMPARABLE)) {
        vec_each (change, &comparison->subjects)
            change->verdict = VERDICT_NOT_COMPARABLE;
    }
    comparison->gate = gate_of(comparison);
}

bool comparison_build(Comparison *comparison, const Stacks *stacks, const Group *before,
                      const Group *after, CompareOptions options, Error *err)
{
    *comparison =
        (Comparison){.groups = {before, after}, .families = {before, after}, .options = options};
    Buf differences = {0};
    choose_first_subject(comparison, &differences);
    for (size_t i = 0; i < options.waiver_count; i++)
        vec_push(&comparison->waivers, options.waivers[i]);
    adopt_model_waiver(comparison);

    MetricInfo metrics[SIDE_COUNT];
    compare_conditions(comparison, &differences);
    size_t of_conditions = differences.len;
    compare_load(comparison);
    bool ok = !compare_metrics(comparison, metrics, &differences) ||
              compare_profiles(comparison, stacks, metrics, err);
    compare_statements(comparison);
    comparison->from_subjects =
        compare_subjects(comparison, &differences) && !comparison->from_load;
    compare_unread(comparison);
    if (ok && !comparison->from_load && !comparison->from_subjects &&
        !comparison->profiles.present && !comparison->queries.present &&
        differences.len == of_conditions)
        ok = fail(
            err, NOWHERE,
            "there is nothing to compare: both sides need load results, benchmarks, profiles or "
            "statements, and they have none of those in common");
    if (ok) {
        compare_files(comparison);
        compare_noise(comparison);
        give_verdict(comparison, stacks, str_trim(buf_str(&differences)));
        ok = compare_other_subjects(comparison, stacks, err);
    }
    vec_free(&differences);
    return ok;
}

static void free_one_subject(Comparison *comparison)
{
    ProfileComparison *profiles = &comparison->profiles;
    each_side (side) {
        view_free(&profiles->sides[side].view);
        vec_free(&profiles->sides[side].runs);
        vec_free(&comparison->loads[side]);
    }
    matching_free(&profiles->matching);
    vec_free(&profiles->functions);
    vec_free(&profiles->own_changes);
    free(profiles->row_of);
    vec_free(&comparison->queries.statements);
    vec_free(&comparison->load);
    vec_free(&comparison->subjects);
    vec_free(&comparison->subject_means);
    vec_each (all, &comparison->measurements)
        measurements_free(*all);
    vec_free(&comparison->measurements);
    vec_free(&comparison->others);
    vec_free(&comparison->unread);
    vec_free(&comparison->breaches);
    vec_free(&comparison->reasons);
    vec_free(&comparison->waivers);
    vec_free(&comparison->caveats);
    arena_free(&comparison->arena);
    *comparison = (Comparison){0};
}

void comparison_free(Comparison *comparison)
{
    vec_each (other, &comparison->others)
        free_one_subject(*other);
    free_one_subject(comparison);
}

const Reason *comparison_reason(const Comparison *comparison, Code code)
{
    vec_each (reason, &comparison->reasons)
        if (str_is(reason->code, code_name(code)))
            return reason;
    return NULL;
}

const Reason *comparison_breach(const Comparison *comparison, Code code)
{
    vec_each (breach, &comparison->breaches)
        if (str_is(breach->code, code_name(code)))
            return breach;
    return comparison_reason(comparison, code);
}

const LoadChange *comparison_load(const Comparison *comparison, Str name)
{
    vec_each (change, &comparison->load)
        if (str_equal(change->name, name))
            return change;
    return NULL;
}

const FunctionChange *comparison_function(const Comparison *comparison, uint32_t function)
{
    const ProfileComparison *profiles = &comparison->profiles;
    uint32_t row = profiles->present ? profiles->row_of[profiles->function_map[function]] : NO_ID;
    return row == NO_ID ? NULL : &profiles->functions.at[row];
}

const StatementChange *comparison_statement(const Comparison *comparison, Str query)
{
    vec_each (statement, &comparison->queries.statements)
        if (str_equal(statement->query, query) || str_equal(statement->query_before, query))
            return statement;
    return NULL;
}

const Measurements *comparison_measurements(const Comparison *comparison, const EvidenceKind *kind,
                                            Side side)
{
    vec_each (all, &comparison->measurements)
        if ((*all)->kind == kind && (*all)->group == comparison->groups[side])
            return *all;
    return NULL;
}

const SubjectChange *comparison_subject(const Comparison *comparison, const EvidenceKind *kind,
                                        Str name, const char *measure)
{
    vec_each (change, &comparison->subjects)
        if (change->kind == kind && str_equal(change->name, name) &&
            strcmp(change->measure.name, measure) == 0)
            return change;
    return NULL;
}
