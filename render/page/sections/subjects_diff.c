/* The subjects of two sides, those that decide the verdict first. */
#include "base/number.h"
#include "base/sort.h"
#include "draw/strip.h"
#include "page/sections/diff.h"
#include "page/sections/subjects.h"

/* Unchanged subjects that are listed even where the limit for other tables is lower. */
#define LEAST_UNCHANGED 5U

/* The measures of one subject. */
typedef struct {
    const SubjectChange *first;
    size_t count;
    int urgency;
} SubjectRows;

static const struct {
    const char *word;
    int urgency;
} findings[] = {
    [VERDICT_REGRESSION] = {"worse", 4},
    [VERDICT_SUSPECTED_REGRESSION] = {"maybe worse", 3},
    [VERDICT_IMPROVEMENT] = {"better", 2},
    [VERDICT_TOO_NOISY] = {"too noisy", 1},
    [VERDICT_NOT_COMPARABLE] = {"not judged", 0},
    [VERDICT_INSUFFICIENT_RUNS] = {"few runs", 0},
    [VERDICT_NO_CHANGE] = {"no change", 0},
};

static void add_row(Doc *doc, const Comparison *comparison, const SubjectChange *change,
                    bool is_first)
{
    const JointShift *shift = &change->shift;
    const Measure *measure = &change->measure;
    Tone tone = tone_of_verdict(change->verdict);
    diff_row(doc, tone, tone != TONE_NEUTRAL);
    if (!is_first)
        doc->open->role = arena_printf(&doc->arena, "%s continues", doc->open->role).ptr;
    if (is_first || doc->medium == MEDIUM_TERMINAL)
        diff_code_cell(doc, change->name, false);
    else
        doc_open(doc, NODE_CELL, NULL);
    doc_add(doc, NODE_CELL, NULL, "%s", measure->name);
    each_side (side)
        add_median_cell(doc,
                        (Asked){comparison_measurements(comparison, change->kind, side),
                                change->subjects[side], measure},
                        shift->medians[side], side == BEFORE);
    diff_change_cell(doc, shift->medians[BEFORE], shift->medians[AFTER]);
    Interval interval = shift->interval;
    Spelled low = spell_value(measure, fabs(interval.low)),
            high = spell_value(measure, fabs(interval.high));
    bool is_point = interval.low * interval.high >= 0 && strcmp(low.text, high.text) == 0;
    diff_interval_cell(doc, is_point ? NO_INTERVAL : interval, low, high);
    bool looks_better =
        change->verdict == VERDICT_NO_CHANGE && shift->finding == JOINT_MAYBE_BETTER;
    doc_add(doc, NODE_CELL, NULL, "%s",
            looks_better ? "not worse" : findings[change->verdict].word);
    if (tone == TONE_NEUTRAL && !joint_shift_confirmed(shift) && !is_point)
        say_why_unconfirmed(doc, comparison, interval,
                            shift->medians[AFTER] / shift->medians[BEFORE] - 1, "may be chance");
    doc_open(doc, NODE_CELL, NULL);
    Out *drawing = doc_figure(doc, "the plots of every value");
    if (drawing)
        strip_draw(drawing, shift->runs, SIDE_COUNT,
                   arena_printf(&doc->arena, "%zu values before and %zu after",
                                shift->runs[BEFORE].len, shift->runs[AFTER].len)
                       .ptr);
}

static void describe_means(Doc *doc, const Comparison *comparison, const EvidenceKind *kind)
{
    size_t count = 0;
    vec_each (mean, &comparison->subject_means) {
        if (mean->kind != kind)
            continue;
        if (count++ == 0)
            doc_add(doc, NODE_PARAGRAPH, NULL, "Geometric mean of the changes: ");
        else
            doc_say(doc, NULL, "; ");
        doc_say(doc, NULL, "%s %s over %s %ss", mean->measure, spell_relative(1, mean->ratio).text,
                spell_count((double)mean->subjects).text, kind->subject);
    }
    if (count > 0)
        doc_say(doc, NULL, ".");
}

static int by_urgency(const void *subjects, uint32_t a, uint32_t b)
{
    return ORDER(((const SubjectRows *)subjects)[b].urgency,
                 ((const SubjectRows *)subjects)[a].urgency);
}

static void describe_table(Page *page, const Comparison *comparison, const SubjectRows *subjects,
                           size_t count)
{
    Doc *doc = &page->doc;
    const EvidenceKind *kind = subjects->first->kind;
    const DocColumn columns[] = {
        DIFF_CODE(subject_heading(doc, kind, "")),
        {.title = "Measure", .role = "", .head_role = "text"},
        DIFF_NUMBER("Before", 0),
        DIFF_NUMBER("After", 0),
        DIFF_NUMBER("Change", 0),
        DIFF_NUMBER("Interval", 3),
        DIFF_FINDING,
        {.title = "Every value, from zero",
         .role = "strip-cell dispensable",
         .head_role = "text dispensable"},
    };
    Node *table = diff_table(doc, subject_heading(doc, kind, "s"), columns, COUNT_OF(columns));
    uint32_t *order = order_by(count, by_urgency, subjects);
    size_t listed = 0, others = 0;
    for (; listed < MIN(count, page->limit.confirmed); listed++) {
        const SubjectRows *rows = &subjects[order[listed]];
        if (rows->urgency == 0 && others++ >= MAX(page->limit.others, LEAST_UNCHANGED))
            break;
        for (size_t i = 0; i < rows->count; i++)
            add_row(doc, comparison, &rows->first[i], i == 0);
    }
    free(order);
    diff_table_end(doc, table, count - listed);
}

static void describe_kind(Page *page, const Comparison *comparison, const EvidenceKind *kind)
{
    Doc *doc = &page->doc;
    VEC(SubjectRows) subjects = {0};
    vec_each (change, &comparison->subjects) {
        if (change->kind != kind)
            continue;
        if (subjects.len == 0 ||
            vec_last(&subjects)->first->subjects[AFTER] != change->subjects[AFTER])
            vec_push(&subjects, (SubjectRows){.first = change});
        SubjectRows *rows = vec_last(&subjects);
        rows->count++;
        rows->urgency = MAX(rows->urgency, findings[change->verdict].urgency);
    }
    if (subjects.len == 0)
        return;
    Node *section = open_subject_section(doc, kind, NULL);
    section->detail = STR("medians");
    describe_table(page, comparison, subjects.at, subjects.len);
    describe_means(doc, comparison, kind);
    if (doc->medium != MEDIUM_TERMINAL)
        doc_add(doc, NODE_PARAGRAPH, "aside",
                "Before and after are medians. Each interval is that of its row alone, so it may "
                "exclude zero where nothing is confirmed.");
    if (doc->medium == MEDIUM_HTML)
        doc_say(
            doc, NULL,
            " In a plot, rings are the values before, dots those after, and lines their medians.");
    doc_close(doc, section);
    vec_free(&subjects);
}

void subject_diff_sections(Page *page, const Comparison *comparison)
{
    each_evidence_kind (kind)
        if (!(*kind)->are_parts)
            describe_kind(page, comparison, *kind);
}
