#include "page/sections/subjects.h"

#include "base/number.h"
#include "draw/strip.h"
#include "page/sections/diff.h"
#include "page/title.h"

/* Subjects that show at once, and that the page holds at all; the data block has every one. */
enum { SUBJECTS_SHOWN = 20, SUBJECTS_WRITTEN = 300 };

const char *subject_heading(Doc *doc, const EvidenceKind *kind, const char *ending)
{
    return as_heading(&doc->arena, arena_printf(&doc->arena, "%s%s", kind->subject, ending)).ptr;
}

Node *open_subject_section(Doc *doc, const EvidenceKind *kind, const Group *group)
{
    Node *section = doc_section(
        doc,
        arena_printf(&doc->arena, "%ss", kind->has_own_section ? kind->name : kind->subject).ptr,
        group, subject_heading(doc, kind, "s"));
    section->gist = STR("The measures of each");
    return section;
}

static void say_median(Doc *doc, Asked asked, double median, bool baseline)
{
    const Topic topic = {.title = asked.subject->name};
    Buf target = {0};
    buf_add(&target, baseline ? STR("before:") : STR(""));
    link_encode(str_of(asked.measure->name), &target);
    /* A tool's own name for a measure may be that of another fact, such as "total". */
    const Fact *fact =
        doc->medium == MEDIUM_HTML ? doc_fact(doc, &topic, buf_c_str(&target)) : NULL;
    Spelled text = spell_value(asked.measure, median);
    if (fact && fact->kind == asked.all->kind)
        doc_say(doc, &topic, "{%s|%s}", buf_c_str(&target), text.text);
    else
        doc_say(doc, NULL, "%s", text.text);
    vec_free(&target);
}

void add_median_cell(Doc *doc, Asked asked, double median, bool baseline)
{
    doc_open(doc, NODE_CELL, NULL);
    say_median(doc, asked, median, baseline);
}

static void add_row(Doc *doc, Asked asked, const Series *series, bool is_first)
{
    doc_open(doc, NODE_ROW, is_first ? NULL : "continues");
    if (is_first)
        diff_code_cell(doc, asked.subject->name, false);
    else
        doc_open(doc, NODE_CELL, NULL);
    doc_add(doc, NODE_CELL, NULL, "%s", asked.measure->name);
    /* One note gives the evidence for all of a subject's measures. */
    if (is_first)
        add_median_cell(doc, asked, series->median, false);
    else
        doc_add(doc, NODE_CELL, NULL, "%s", spell_value(asked.measure, series->median).text);
    Str range = arena_printf(&doc->arena, "%s to %s", spell_value(asked.measure, series->min).text,
                             spell_value(asked.measure, series->max).text);
    bool varies = strcmp(spell_value(asked.measure, series->min).text,
                         spell_value(asked.measure, series->max).text) != 0;
    doc_add(doc, NODE_CELL, NULL, "%s", varies ? range.ptr : "");
    doc_add(doc, NODE_CELL, NULL, "%s", spell_count((double)series->values.len).text);
    doc_open(doc, NODE_CELL, NULL);
    Out *drawing = doc_figure(doc, "the plots of every value");
    if (drawing)
        strip_draw(drawing, (Values[]){series_values(series)}, 1, range.ptr);
}

static void describe_rows(Doc *doc, const Measurements *all, size_t from, size_t to)
{
    const DocColumn columns[] = {
        {.title = subject_heading(doc, all->kind, ""),
         .is_long = true,
         .role = "words subject",
         .head_role = "text"},
        {.title = "Measure", .role = "", .head_role = "text"},
        DIFF_NUMBER("Median", 0),
        DIFF_NUMBER("Range", 1),
        DIFF_NUMBER("Values", 2),
        {.title = "Every value, from zero", .role = "strip-cell", .head_role = "text"},
    };
    Node *table = doc_table(doc, "figures", columns, COUNT_OF(columns));
    for (const Subject *subject = all->subjects.at + from; subject < all->subjects.at + to;
         subject++) {
        size_t rows = 0;
        vec_each (measure, &all->measures) {
            Series series = series_of(all, subject, measure);
            if (series.values.len > 0)
                add_row(doc, (Asked){all, subject, measure}, &series, rows++ == 0);
            series_free(&series);
        }
    }
    doc_close(doc, table);
}

static void describe_kind(Doc *doc, const Measurements *all)
{
    Node *section = open_subject_section(doc, all->kind, all->group);
    size_t count = all->subjects.len, written = MIN(count, SUBJECTS_WRITTEN);
    if (count > 0)
        describe_rows(doc, all, 0, MIN(count, SUBJECTS_SHOWN));
    Node *more =
        count <= SUBJECTS_SHOWN
            ? NULL
            : doc_more(doc, arena_printf(&doc->arena, "the later %ss", all->kind->subject).ptr,
                       "%s %d to %zu of %s", subject_heading(doc, all->kind, "s"),
                       SUBJECTS_SHOWN + 1, written, spell_count((double)count).text);
    if (more) {
        describe_rows(doc, all, SUBJECTS_SHOWN, written);
        doc_close(doc, more);
    }
    doc_add(doc, NODE_PARAGRAPH, "source", "From `%s`", all->sources.at[0]->path.ptr);
    if (all->sources.len > 1)
        doc_say(doc, NULL, " and %zu more", all->sources.len - 1);
    doc_say(doc, NULL, ". Times, bytes and allocations are for one operation.");
    if (doc->medium == MEDIUM_HTML)
        doc_say(doc, NULL, " In a plot, each dot is a value and the line is their median.");
    doc_close(doc, section);
}

void subject_sections(Page *page, const Group *group, const View *view)
{
    (void)view;
    each_evidence_kind (kind) {
        const Measurements *all = (*kind)->gives_verdict && !(*kind)->has_own_section
                                      ? facts_measurements(page->doc.facts, group, *kind)
                                      : NULL;
        if (all && all->sources.len > 0)
            describe_kind(&page->doc, all);
    }
}
