/* Facts with `&vs=`: the change from a baseline, and whether `diff` would confirm it. */
#include <math.h>

#include "compare/load_doubts.h"
#include "compare/profiles.h"
#include "facts/internal.h"

static void set_relative(Fact *fact, double before, double after)
{
    fact->as[AS_SHARE] = before != 0 ? (after - before) / fabs(before) : NAN;
    fact->as[AS_RATIO] = before != 0 ? after / before : NAN;
    if (before != 0)
        fact->usual = AS_SHARE;
}

static void withhold(const Inquiry *inquiry, Str why, const char *remedy)
{
    inquiry->fact->is_unconfirmed = true;
    if (inquiry->target->unconfirmed)
        vec_push(&inquiry->fact->details, say(inquiry, "Unconfirmed: %.*s.", STR_ARG(why)));
    else
        fact_object(inquiry, CODE_INSIDE_NOISE,
                    say(inquiry,
                        "diff would not confirm this change: %.*s. %s, or mark the claim "
                        "with &unconfirmed.",
                        STR_ARG(why), remedy),
                    &inquiry->fact->files, true);
}

static void doubt(const Inquiry *inquiry, Str why)
{
    withhold(inquiry, why, "Add runs");
}

static void judge_cost(const Inquiry *inquiry, const CostChange *cost)
{
    if (cost->change == CHANGE_UNTESTED)
        doubt(inquiry, STR("nothing in these files tells how much it would differ by chance"));
    else if (!change_confirmed(cost->change))
        doubt(inquiry, STR("it is within what chance gives between these runs"));
}

static void judge_runs(const Inquiry *inquiry, const Fact *before, const Fact *after)
{
    MedianShift shift =
        median_shift_judge((Values){before->runs.at, before->runs.len},
                           (Values){after->runs.at, after->runs.len}, DEFAULT_THRESHOLD);
    Spelled size = spell_dimension(after->usual, fabs(shift.after - shift.before));
    if (median_shift_confirmed(&shift))
        return;
    if (shift.finding == SHIFT_UNKNOWN)
        doubt(inquiry, STR("it has no test for this figure"));
    else if (shift.finding == SHIFT_FEW_RUNS)
        doubt(inquiry, say(inquiry, "it needs %d runs a side, and there are %zu and %zu",
                           SHIFT_LEAST_RUNS, before->runs.len, after->runs.len));
    else
        doubt(inquiry, say(inquiry, "the medians differ by %s, and these runs confirm %s or more%s",
                           size.text, spell_dimension(after->usual, shift.detectable).text,
                           shift.overlap ? ", when they do not overlap" : ""));
}

static void judge_subject(const Inquiry *inquiry, const SubjectChange *change)
{
    const JointShift *shift = &change->shift;
    if (shift->finding == JOINT_FEW_RUNS)
        doubt(inquiry, say(inquiry, "it needs %d values a side, and there are %zu and %zu",
                           SHIFT_LEAST_RUNS, shift->runs[BEFORE].len, shift->runs[AFTER].len));
    else if (!joint_shift_confirmed(shift))
        doubt(inquiry,
              say(inquiry,
                  "it is under the threshold, or within what chance gives among the %ss compared",
                  change->kind->subject));
}

static void inherit(const Inquiry *inquiry, const Fact *side)
{
    Fact *fact = inquiry->fact;
    fact_add_files(fact, &side->files);
    fact_add_caveats(inquiry, &side->caveats);
    fact->is_adjusted |= side->is_adjusted;
    vec_each (objection, &side->objections) {
        Objection *same = NULL;
        vec_each (known, &fact->objections)
            same = known->code == objection->code ? known : same;
        if (!same)
            vec_push(&fact->objections, *objection);
        else if (same->waived.len > 0)
            *same = *objection;
    }
}

static void describe_side(const Inquiry *inquiry, const char *name, const Fact *side)
{
    Strs *details = &inquiry->fact->details;
    vec_push(details, say(inquiry, "%s: %s.", name,
                          spell_dimension(side->usual, side->as[side->usual]).text));
    vec_each (detail, &side->details)
        vec_push(details, *detail);
}

/* A divisor is worded as in the fact of one side, so that a list of notes can give it once. */
static void describe_costs(const Inquiry *inquiry, const ProfileComparison *profiles,
                           const CostChange *cost)
{
    Strs *details = &inquiry->fact->details;
    Str rest = profiles->basis_note;
    bool is_divided = profiles->divisor_note.len > 0 && str_eat(&rest, profiles->divisor_note.ptr);
    for (Side side = BEFORE; side < SIDE_COUNT; side++) {
        vec_push(details,
                 say(inquiry, "%s: %s.", side == BEFORE ? "Before" : "After",
                     spell_on_basis(profiles, side == BEFORE ? cost->before : cost->after).text));
        if (is_divided)
            vec_push(details, say(inquiry, "Divided by %.*s.", STR_ARG(profiles->divisors[side])));
    }
    rest = str_trim(rest);
    if (rest.len > 0)
        vec_push(details, say(inquiry, "%.*s", STR_ARG(rest)));
}

/* The difference of two facts, each resolved on its own side. */
static void subtract(const Inquiry *inquiry, const Fact *before, const Fact *after)
{
    Fact *fact = inquiry->fact;
    for (size_t i = 0; i < DIMENSION_COUNT; i++)
        fact->as[i] = after->as[i] - before->as[i];
    fact->as[AS_POINTS] = fact->as[AS_SHARE];
    fact->usual = after->usual == AS_SHARE ? AS_POINTS : after->usual;
    set_relative(fact, before->as[after->usual], after->as[after->usual]);
    fact->what = say(inquiry, "%.*s, change", STR_ARG(after->what));
    fact->subject = after->subject;
    fact->method = str_equal(before->method, after->method)
                       ? after->method
                       : say(inquiry, "before, %.*s; after, %.*s", STR_ARG(before->method),
                             STR_ARG(after->method));
    fact->kind = after->kind;
    fact->measure = after->measure;
    fact->more_is_better = after->more_is_better;
    inherit(inquiry, before);
    inherit(inquiry, after);
    describe_side(inquiry, "Before", before);
    describe_side(inquiry, "After", after);
}

static bool is_per_call(const Fact *fact)
{
    return fact->measure.which == offsetof(QueryNumbers, per_call_ms);
}

/* A statement that only one side ran is worth nothing on the other, if `diff` lists it so. */
static void stand_in(Fact *absent, const Fact *present, const Inquiry *inquiry)
{
    const StatementChange *change =
        comparison_statement(inquiry->fact->comparison, present->subject);
    if (!absent->failure || present->failure || absent->failure != CODE_NO_SUCH_FACT || !change ||
        (change->calls.before != 0 && change->calls.after != 0) ||
        isnan(change->calls.before + change->calls.after) || present->kind != &statement_kind ||
        is_per_call(present))
        return;
    absent->failure = CODE_NONE;
    absent->kind = present->kind;
    absent->measure = present->measure;
    absent->what = present->what;
    absent->subject = present->subject;
    absent->method = present->method;
    absent->usual = present->usual;
    for (size_t i = 0; i < DIMENSION_COUNT; i++)
        absent->as[i] = present->as[i] * 0;
}

static const CostChange *statement_cost(const Inquiry *inquiry, const Fact *before,
                                        const Fact *after)
{
    const Comparison *comparison = inquiry->fact->comparison;
    if (!comparison || after->kind != &statement_kind || !comparison->queries.present)
        return NULL;
    const StatementChange *change = after->subject.len > 0
                                        ? comparison_statement(comparison, after->subject)
                                        : &comparison->queries.whole;
    if (!change || (!str_equal(before->subject, after->subject) &&
                    !str_equal(before->subject, change->query_before)))
        return NULL;
    switch (after->measure.which) {
    case offsetof(QueryNumbers, calls):
    case offsetof(QueryNumbers, per_request):
        return &change->calls;
    case offsetof(QueryNumbers, total_ms):
    case offsetof(QueryNumbers, ms_per_request):
        return &change->time_ms;
    case offsetof(QueryNumbers, rows):
        return &change->rows;
    default:
        return NULL;
    }
}

/* Fewer failures are confirmed as more would be, with the sides swapped. */
static bool errors_moved(const Inquiry *inquiry, const Group *before)
{
    size_t kind = inquiry->fact->measure.which;
    if (inquiry->fact->kind != &load_kind || (kind != MEASURE_ERRORS && kind != MEASURE_ERROR_RATE))
        return false;
    Inquiry swapped = inquiry_begin(inquiry->facts, before, inquiry->target);
    const Comparison *reverse = inquiry_comparison(&swapped, inquiry->group);
    return comparison_reason(inquiry->fact->comparison, CODE_MORE_ERRORS) ||
           (reverse && comparison_reason(reverse, CODE_MORE_ERRORS));
}

static bool is_latency(const Fact *fact)
{
    return fact->kind && fact->kind->artifact == KIND_LOAD && !isnan(fact->as[AS_TIME]) &&
           strcmp(fact->measure.name, "duration") != 0;
}

/* Failures are often quick, so `diff` does not judge a latency that fell along with them. */
static const Reason *failure_behind_gain(const Inquiry *inquiry)
{
    const Fact *fact = inquiry->fact;
    if (!is_latency(fact) || !fact->comparison || !(fact->as[AS_TIME] < 0))
        return NULL;
    vec_each (breach, &fact->comparison->breaches)
        if (breach->voids_gains && code_named(breach->code) != CODE_RATE_MISSED)
            return breach;
    return NULL;
}

static bool resolve_both(const Inquiry *inquiry, const Group *baseline, Fact *sides[SIDE_COUNT])
{
    for (Side side = BEFORE; side < SIDE_COUNT; side++) {
        Inquiry one = inquiry_begin(inquiry->facts, side == BEFORE ? baseline : inquiry->group,
                                    inquiry->target);
        resolve_side(&one);
        sides[side] = one.fact;
    }
    if (inquiry->fact->comparison) {
        stand_in(sides[BEFORE], sides[AFTER], inquiry);
        stand_in(sides[AFTER], sides[BEFORE], inquiry);
    }
    const Fact *failed = sides[AFTER]->failure ? sides[AFTER] : sides[BEFORE];
    if (!failed->failure)
        return true;
    inquiry->fact->failure = failed->failure;
    inquiry->fact->why = say(inquiry, "%s%.*s", failed == sides[BEFORE] ? "in the baseline, " : "",
                             STR_ARG(failed->why));
    return false;
}

static bool change_of_sides(const Inquiry *inquiry, const Group *baseline)
{
    Fact *sides[SIDE_COUNT], *fact = inquiry->fact;
    if (!resolve_both(inquiry, baseline, sides))
        return false;
    const Fact *before = sides[BEFORE], *after = sides[AFTER];
    if (before->words.len > 0 || after->words.len > 0 || before->usual != after->usual ||
        before->kind != after->kind)
        return refuse(inquiry, "the two sides do not hold numbers of one kind");
    subtract(inquiry, before, after);
    if (!str_equal(before->subject, after->subject))
        vec_push(&fact->details, say(inquiry, "Before, it read: %.*s", STR_ARG(before->subject)));
    const CostChange *cost = statement_cost(inquiry, before, after);
    fact->is_rewritten = !cost && !str_equal(before->subject, after->subject);
    const Reason *failure = failure_behind_gain(inquiry);
    const SubjectChange *subject =
        fact->comparison && fact->kind && !fact->is_rewritten
            ? comparison_subject(fact->comparison, fact->kind, fact->subject, fact->measure.name)
            : NULL;
    if (cost && !isnan(cost->before + cost->after)) {
        set_relative(fact, cost->before, cost->after);
        if (fact->comparison->queries.per_request)
            vec_push(&fact->details, STR("The relative change is that of the figure per request."));
        judge_cost(inquiry, cost);
    } else if (failure) {
        withhold(inquiry,
                 say(inquiry,
                     "a service that does less is often quicker, and the verdict is "
                     "REGRESSION (%.*s)",
                     STR_ARG(failure->code)),
                 "Mend that and measure again");
    } else if (subject) {
        judge_subject(inquiry, subject);
    } else if (!fact->comparison || !errors_moved(inquiry, baseline)) {
        judge_runs(inquiry, before, after);
    }
    return true;
}

static bool find_compared_function(const Inquiry *inquiry)
{
    const ProfileComparison *profiles = &inquiry->fact->comparison->profiles;
    if (!profiles->present)
        return refuse(inquiry, "#%.*s needs profiles with a like metric on both sides",
                      STR_ARG(inquiry->target->name));
    return !target_names_function(inquiry->target->kind) ||
           inquiry_function(inquiry, &profiles->sides[AFTER].view, &profiles->sides[BEFORE].view);
}

static double share_of(const Inquiry *inquiry, Side side)
{
    const Comparison *comparison = inquiry->fact->comparison;
    const View *view = &comparison->profiles.sides[side].view;
    const FunctionCost *cost =
        &view->functions[comparison->profiles.function_map[inquiry->fact->function]];
    return view_share(view,
                      (inquiry->target->kind == TARGET_SELF ? cost->self : cost->total).weight);
}

static bool change_of_cost(const Inquiry *inquiry)
{
    if (!find_compared_function(inquiry))
        return false;
    Fact *fact = inquiry->fact;
    TargetKind kind = inquiry->target->kind;
    const ProfileComparison *profiles = &fact->comparison->profiles;
    if (inquiry->target->per.len > 0 && profiles->basis != BASIS_REQUEST)
        return refuse(inquiry, "&per=request needs a load result beside every profile");
    const CostChange *cost = &profiles->whole;
    if (kind != TARGET_SUM) {
        const FunctionChange *change = comparison_function(fact->comparison, fact->function);
        if (!change)
            return refuse(inquiry, "neither side holds the function");
        cost = kind == TARGET_SELF ? &change->self : &change->total;
        fact->as[AS_POINTS] = share_of(inquiry, AFTER) - share_of(inquiry, BEFORE);
    }
    fact->usual = fact_set_weight(fact, &profiles->metric, cost->after - cost->before);
    set_relative(fact, cost->before, cost->after);
    fact->what = say(inquiry, "%s %.*s, change",
                     kind == TARGET_SELF    ? "Self"
                     : kind == TARGET_TOTAL ? "Total"
                                            : "All",
                     STR_ARG(profiles->basis_text));
    describe_costs(inquiry, profiles, cost);
    Buf method = {0};
    for (Side side = BEFORE; side < SIDE_COUNT; side++) {
        const View *view = &profiles->sides[side].view;
        buf_add(&method, side == BEFORE ? STR("before, ") : STR("; after, "));
        view_describe_method(view, &method);
        fact_add_files(fact, &view->artifacts);
        fact_add_caveats(inquiry, &view->caveats);
    }
    fact->method = say_buf(inquiry, &method);
    judge_cost(inquiry, cost);
    return true;
}

static void add_both_sides(const Inquiry *inquiry, const Group *before, Artifacts *files)
{
    vec_each (file, &before->artifacts)
        vec_push(files, *file);
    vec_each (file, &inquiry->group->artifacts)
        vec_push(files, *file);
}

static bool resolve_verdict(const Inquiry *inquiry, const Group *before)
{
    Fact *fact = inquiry->fact;
    const Comparison *comparison = fact->comparison;
    fact->what = STR("Verdict");
    fact->words = str_of(verdict_name(comparison->verdict));
    fact->method = comparison->from_load ? STR("judged from the load results, as diff does")
                                         : STR("judged without load results, as diff does");
    vec_each (reason, &comparison->reasons)
        vec_push(&fact->details, reason->text);
    if (comparison->sensitivity.len > 0)
        vec_push(&fact->details, comparison->sensitivity);
    add_both_sides(inquiry, before, &fact->files);
    size_t kept = 0;
    vec_each (file, &fact->files)
        if (!comparison->from_load || (*file)->load)
            fact->files.at[kept++] = *file;
    fact->files.len = kept;
    fact_add_caveats(inquiry, &comparison->caveats);
    return true;
}

static void object_to_change(const Inquiry *inquiry, const Group *before, Code code, Str text)
{
    if (inquiry->target->unconfirmed && code != CODE_CONDITIONS_DIFFER) {
        inquiry->fact->is_unconfirmed = true;
        vec_push(&inquiry->fact->details, say(inquiry, "Unconfirmed: %.*s", STR_ARG(text)));
        return;
    }
    Artifacts files = {0};
    add_both_sides(inquiry, before, &files);
    fact_object(inquiry, code, text, &files, true);
    vec_free(&files);
}

/* Whether the gate's rule `code`, which applies to the two sides, speaks against this change. A
 * loss that was measured stands whatever else is missing. */
static bool rule_bears_on(const Inquiry *inquiry, Code code)
{
    const Fact *fact = inquiry->fact;
    double change = fact->as[fact->usual];
    bool is_gain = fact->more_is_better ? change > 0 : change < 0;
    switch (code) {
    case CODE_CONDITIONS_DIFFER:
        return true;
    case CODE_FAILING:
    case CODE_LOAD_DIFFERS:
        return is_latency(fact);
    case CODE_OUTLIER_RUN:
        return is_latency(fact) && is_gain;
    case CODE_UNREAD_EVIDENCE:
        return is_gain && (is_latency(fact) || fact->comparison->unread.len > 0);
    default:
        return target_is_profile(inquiry->target->kind);
    }
}

/* Holds a cited change to the rules of the gate. */
static void check_comparison(const Inquiry *inquiry, const Group *before)
{
    static const Code doubts[] = {CODE_CONDITIONS_DIFFER, CODE_FAILING,     CODE_LOAD_DIFFERS,
                                  CODE_UNREAD_EVIDENCE,   CODE_OUTLIER_RUN, CODE_UNLIKE_PROFILES,
                                  CODE_FEW_SAMPLES};
    Fact *fact = inquiry->fact;
    const Comparison *comparison = fact->comparison;
    for (size_t i = 0; i < COUNT_OF(doubts); i++) {
        const Reason *breach = comparison_breach(comparison, doubts[i]);
        if (breach && rule_bears_on(inquiry, doubts[i]))
            object_to_change(inquiry, before, doubts[i], breach->text);
    }
    double percent = fact->measure.percent;
    bool is_percentile = fact->kind == &load_kind && fact->measure.which == MEASURE_PERCENTILE;
    const Artifact *run = is_percentile ? comparison_short_run(comparison, percent) : NULL;
    Str why = run ? describe_short_run(run, percent, &inquiry->facts->arena) : STR("");
    /* Runs that are long enough for the gate support a remark on a higher percentile. */
    if (run && !fact->is_unconfirmed && comparison_breach(comparison, CODE_FEW_REQUESTS))
        object_to_change(inquiry, before, CODE_FEW_REQUESTS, why);
    else if (run)
        vec_push(&fact->details, why);
    vec_each (breach, &comparison->breaches)
        if (breach->voids_gains)
            caveats_add(&fact->caveats, (Caveat){breach->code, breach->text});
}

static bool resolve_compared_figure(const Inquiry *inquiry, const Group *before)
{
    Fact *sides[SIDE_COUNT];
    TargetKind kind = inquiry->target->kind;
    if (kind == TARGET_LATENCY || kind == TARGET_QUERIES || kind == TARGET_PLAN)
        return resolve_both(inquiry, before, sides);
    return kind == TARGET_SUMMARY || find_compared_function(inquiry);
}

bool resolve_change(const Inquiry *inquiry, const Group *before)
{
    Fact *fact = inquiry->fact;
    TargetKind kind = inquiry->target->kind;
    fact->comparison = inquiry_comparison(inquiry, before);
    /* What `diff` does not compare, such as the cells of tables, can still be subtracted. */
    if (!fact->comparison && kind != TARGET_CELL && kind != TARGET_MEASURE)
        return false;
    fact->failure = CODE_NONE;
    if (kind == TARGET_VERDICT)
        return resolve_verdict(inquiry, before);
    if (target_is_figure(kind))
        return resolve_compared_figure(inquiry, before);
    fact->is_change = true;
    bool has_cost = kind == TARGET_SELF || kind == TARGET_TOTAL || kind == TARGET_SUM;
    if (!(has_cost ? change_of_cost(inquiry) : change_of_sides(inquiry, before)))
        return false;
    if (fact->comparison)
        check_comparison(inquiry, before);
    return true;
}
