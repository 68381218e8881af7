#include "compare/subjects.h"

#include "base/number.h"
#include "compare/conditions.h"
#include "compare/reasons.h"

/* Subjects that a caveat names; the rest are counted. */
#define NAMED_SUBJECTS 3

static void add_changes(Comparison *comparison, Measurements *const all[SIDE_COUNT],
                        const Subject *before, const Subject *after)
{
    const EvidenceKind *kind = all[AFTER]->kind;
    vec_each (measure, &all[AFTER]->measures) {
        Asked sides[SIDE_COUNT] = {{all[BEFORE], before, measure}, {all[AFTER], after, measure}};
        Standing standing = kind->standing(sides, comparison->options.percentile);
        if (standing == NOT_COMPARED)
            continue;
        SubjectChange change = {kind,
                                {before, after},
                                after->name,
                                *measure,
                                .shift.more_is_better = measure->better == MORE_IS_BETTER,
                                .gated = standing == GATED && measure->better != BETTER_UNKNOWN};
        each_side (side) {
            Series series = series_of(all[side], sides[side].subject, measure);
            change.shift.runs[side] = series_keep_values(&series, &comparison->arena);
        }
        if (change.shift.runs[BEFORE].len > 0 && change.shift.runs[AFTER].len > 0)
            vec_push(&comparison->subjects, change);
    }
}

/* Returns how many subjects of one side have no partner. */
static size_t note_unpaired(Comparison *comparison, const Measurements *all, const bool *paired,
                            Side side)
{
    if (all->kind->are_parts)
        return 0;
    Buf names = {0};
    size_t count = 0;
    for (size_t i = 0; i < all->subjects.len; i++)
        if (!paired[i] && ++count <= NAMED_SUBJECTS)
            buf_printf(&names, "%s%s", count > 1 ? ", " : "",
                       subject_label(comparison, all->subjects.at[i].name));
    if (count > NAMED_SUBJECTS)
        buf_printf(&names, " and %zu more", count - NAMED_SUBJECTS);
    Str text = compare_text(comparison, "Only the %s side has the %s%s %s, so %s not compared.",
                            side_name(side), all->kind->subject, plural((double)count),
                            buf_c_str(&names), count == 1 ? "it is" : "they are");
    if (count > 0 && side == BEFORE && all->kind->gives_verdict)
        comparison->subjects_lost = text;
    else if (count > 0)
        compare_caveat(comparison, CODE_ONE_SIDED, text);
    vec_free(&names);
    return count;
}

/* Namesakes pair off in order. Returns how many subjects the after side lacks. */
static size_t pair_subjects(Comparison *comparison, Measurements *const all[SIDE_COUNT])
{
    size_t count = all[BEFORE]->subjects.len;
    bool *paired[SIDE_COUNT] = {mem_new(bool, count), mem_new(bool, all[AFTER]->subjects.len)};
    uint32_t *first = ids_unset(count), *next = ids_unset(count);
    Names keys = {0};
    Buf key = {0};
    for (size_t i = count; i-- > 0;) {
        subject_key(all[BEFORE], &all[BEFORE]->subjects.at[i], &key);
        uint32_t *head = &first[names_intern(&keys, buf_str(&key))];
        next[i] = *head;
        *head = (uint32_t)i;
    }
    for (size_t i = 0; i < all[AFTER]->subjects.len; i++) {
        subject_key(all[AFTER], &all[AFTER]->subjects.at[i], &key);
        uint32_t id = names_find(&keys, buf_str(&key));
        uint32_t partner = id == NO_ID ? NO_ID : first[id];
        if (partner == NO_ID)
            continue;
        first[id] = next[partner];
        paired[BEFORE][partner] = paired[AFTER][i] = true;
        add_changes(comparison, all, &all[BEFORE]->subjects.at[partner],
                    &all[AFTER]->subjects.at[i]);
    }
    size_t lost = note_unpaired(comparison, all[BEFORE], paired[BEFORE], BEFORE);
    note_unpaired(comparison, all[AFTER], paired[AFTER], AFTER);
    each_side (side)
        free(paired[side]);
    free(first);
    free(next);
    names_free(&keys);
    vec_free(&key);
    return lost;
}

/* `first` is the kind's first change. */
static void add_mean(Comparison *comparison, size_t first, const Measure *measure)
{
    double logs = 0;
    size_t count = 0;
    for (size_t i = first; i < comparison->subjects.len; i++) {
        const SubjectChange *change = &comparison->subjects.at[i];
        const Values *runs = change->shift.runs;
        if (change->measure.name != measure->name)
            continue;
        double before = median_of(runs[BEFORE].at, runs[BEFORE].len),
               after = median_of(runs[AFTER].at, runs[AFTER].len);
        if (before > 0 && after > 0) {
            logs += log(after / before);
            count++;
        }
    }
    if (count > 1)
        vec_push(&comparison->subject_means,
                 (SubjectMean){comparison->subjects.at[first].kind, measure->name, count,
                               exp(logs / (double)count)});
}

/* Returns whether both sides have subjects of the kind. */
static bool compare_kind(Comparison *comparison, const EvidenceKind *kind, Buf *differences)
{
    Measurements *all[SIDE_COUNT];
    each_side (side) {
        all[side] = arena_new(&comparison->arena, Measurements, 1);
        measurements_build(all[side], kind, comparison->groups[side]);
        vec_push(&comparison->measurements, all[side]);
    }
    bool before = all[BEFORE]->sources.len > 0, after = all[AFTER]->sources.len > 0;
    if (before != after && !kind->are_parts)
        compare_caveat(comparison, CODE_ONE_SIDED,
                       compare_text(comparison, "Only the %s side has %ss, so none are compared.",
                                    side_name(before ? BEFORE : AFTER), kind->subject));
    if (!before || !after)
        return false;
    for (const char *const *key = kind->conditions; key && *key; key++)
        compare_stated(comparison, *key, differences);
    compare_adopt_caveats(comparison, (Caveats[]){all[BEFORE]->caveats, all[AFTER]->caveats});
    size_t first = comparison->subjects.len, lost = pair_subjects(comparison, all);
    vec_each (measure, &all[AFTER]->measures)
        if (kind->gives_verdict && measure->better != BETTER_UNKNOWN)
            add_mean(comparison, first, measure);
    if (all[AFTER]->failure.len > 0 && !str_equal(all[AFTER]->failure, all[BEFORE]->failure))
        comparison->subject_failure = all[AFTER]->failure;
    else if (lost > 0 && (caveats_have(&all[AFTER]->caveats, CODE_TRUNCATED_FILE) ||
                          caveats_have(&all[AFTER]->caveats, CODE_SKIPPED_RECORDS)))
        comparison->subject_failure = compare_text(
            comparison, "The after side lacks %zu %s%s, and its file is cut off or damaged.", lost,
            kind->subject, plural((double)lost));
    return true;
}

static Verdict verdict_of(const SubjectChange *change)
{
    static const Verdict verdicts[] = {
        [JOINT_FEW_RUNS] = VERDICT_INSUFFICIENT_RUNS,
        [JOINT_WORSE] = VERDICT_REGRESSION,
        [JOINT_BETTER] = VERDICT_IMPROVEMENT,
        [JOINT_MAYBE_WORSE] = VERDICT_SUSPECTED_REGRESSION,
        [JOINT_NOISY] = VERDICT_TOO_NOISY,
        [JOINT_MAYBE_BETTER] = VERDICT_NO_CHANGE,
        [JOINT_SAME] = VERDICT_NO_CHANGE,
    };
    const JointShift *shift = &change->shift;
    bool moved = joint_shift_confirmed(shift) || shift->finding == JOINT_MAYBE_WORSE;
    return moved && change->measure.better == BETTER_UNKNOWN ? VERDICT_NOT_COMPARABLE
                                                             : verdicts[shift->finding];
}

bool compare_subjects(Comparison *comparison, Buf *differences)
{
    bool present = false;
    each_evidence_kind (kind)
        if ((*kind)->standing && compare_kind(comparison, *kind, differences))
            present |= (*kind)->gives_verdict;
    /* What is only listed takes none of the gate's false-alarm rate. */
    for (int gated = 0; gated <= 1; gated++) {
        VEC(JointShift *) shifts = {0};
        vec_each (change, &comparison->subjects)
            if (change->gated == gated)
                vec_push(&shifts, &change->shift);
        joint_shifts_judge(shifts.at, shifts.len, comparison->options.threshold);
        vec_free(&shifts);
    }
    vec_each (change, &comparison->subjects)
        change->verdict = verdict_of(change);
    if (present && comparison->profiles.present && !comparison->from_load)
        compare_caveat(comparison, CODE_PROFILED_HARNESS,
                       STR("A harness that runs for a set time runs slower code less often, so a "
                           "function can seem to shrink only because another grew. Give both sides "
                           "the same number of iterations, and use --basis total."));
    return present || (comparison->subjects.len > 0 && !comparison->profiles.present &&
                       !comparison->queries.present);
}
