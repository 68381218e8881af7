#include "page/writeup/writeup.h"

#include "base/number.h"
#include "base/sort.h"
#include "page/sections/change_figures.h"
#include "page/sections/summary.h"
#include "page/sections/verdict.h"
#include "page/writeup/internal.h"
#include "text/problems.h"

/* The first heading, if it is of level one and only comments and evidence come before it. */
static size_t title_place(const WriteUp *writeup)
{
    size_t place = 0;
    while (place < writeup->parts.len && (writeup->parts.at[place].kind == PART_HTML_BLOCK ||
                                          is_evidence_block(&writeup->parts.at[place])))
        place = writeup->parts.at[place].match + 1;
    bool is_title = place < writeup->parts.len && writeup->parts.at[place].kind == PART_HEADING &&
                    writeup->parts.at[place].number == 1;
    return is_title ? place : SIZE_MAX;
}

Str writeup_title(const Audit *audit, Arena *arena)
{
    size_t place = title_place(&audit->writeup);
    return place == SIZE_MAX ? STR("") : heading_text(audit, place, arena);
}

void describe_draft_stamp(Page *page, const Audit *audit)
{
    Doc *doc = &page->doc;
    doc_open(doc, NODE_PARAGRAPH, "draft-stamp")->keep = KEEP_ALWAYS;
    doc_add(doc, NODE_STRONG, "", "DRAFT");
    if (audit->errors > 0)
        doc_say(doc, NULL, " This draft has %zu error%s, shown in place. Do not quote it.",
                audit->errors, plural((double)audit->errors));
    else
        doc_say(doc, NULL, " This draft has no errors.");
}

void describe_writeup_verdict(Page *page, Audit *audit)
{
    const Claim *chosen = NULL;
    vec_each (claim, &audit->claims)
        if (claim->fact && claim->fact->comparison &&
            (!chosen ||
             (claim->target.kind == TARGET_VERDICT && chosen->target.kind != TARGET_VERDICT)))
            chosen = claim;
    if (!chosen)
        return;
    const Comparison *comparison = chosen->fact->comparison;
    Doc *doc = &page->doc;
    Node *box = open_verdict(doc, comparison->verdict, comparison->headline);
    doc_remark(doc, "quiet",
               arena_printf(&doc->arena, "runs in %.*s compared with %.*s", STR_ARG(chosen->path),
                            STR_ARG(chosen->target.vs)));
    doc->facts = &audit->facts;
    describe_change_figures(doc, comparison);
    bool is_mended = comparison->verdict == VERDICT_IMPROVEMENT;
    describe_leading_findings(doc, comparison->groups[is_mended ? BEFORE : AFTER],
                              is_mended ? "Found before the change" : "Found after the change");
    doc->facts = &page->facts;
    doc_close(doc, box);
}

void describe_claim_counts(Page *page, const Audit *audit)
{
    Doc *doc = &page->doc;
    size_t counts[CLAIM_KIND_COUNT];
    count_claims(audit, counts);
    doc_add(doc, NODE_PARAGRAPH, "claim-counts", "Claims in the write-up:");
    for (ClaimKind kind = 0; kind < CLAIM_FIGURE; kind++) {
        if (counts[kind] == 0 && kind != CLAIM_MEASURED)
            continue;
        doc_say(doc, NULL, "%s ", kind ? "," : "");
        doc_add(doc, NODE_SPAN, claim_kind_name(kind), "%s", spell_claims(kind, counts[kind]).text);
        if (kind == CLAIM_SETTING && doc->medium != MEDIUM_HTML)
            doc_say(doc, NULL, " (marked " SETTING_MARK ")");
    }
    if (audit->unchecked > 0)
        doc_say(doc, NULL, "; %zu measurement%s in code, unchecked", audit->unchecked,
                plural((double)audit->unchecked));
    size_t weak = 0;
    vec_each (claim, &audit->claims)
        weak += claim->kind != CLAIM_FIGURE && claim->fact && claim->fact->caveats.len > 0;
    doc_say(doc, NULL, ". %s",
            doc->medium == MEDIUM_HTML ? "Each links to its evidence"
                                       : "Those measured were checked against the evidence below");
    if (weak > 0) {
        doc_say(doc, NULL, ", and ");
        doc_add(doc, NODE_SPAN, "weak", "%zu %s a caveat", weak, weak == 1 ? "has" : "have");
    }
    doc_say(doc, NULL, ".");
}

static int by_part(const void *audit, uint32_t a, uint32_t b)
{
    const Problem *problems = ((const Audit *)audit)->problems.at;
    return ORDER(problems[a].part, problems[b].part);
}

/* The page's title stands for the first heading, unless that has claims that it could not show. */
static size_t heading_to_leave_out(Page *page, const Audit *audit, Str title)
{
    size_t place = title_place(&audit->writeup);
    if (place == SIZE_MAX || !str_equal(heading_text(audit, place, &page->arena), title))
        return SIZE_MAX;
    for (size_t inner = place; inner < audit->writeup.parts.at[place].match; inner++) {
        const Claim *claim = audit_claim_at(audit, inner);
        if (claim && (page->doc.medium == MEDIUM_HTML
                          ? claim->kind == CLAIM_FIGURE
                          : claim->kind != CLAIM_MEASURED && claim->kind != CLAIM_SETTING))
            return SIZE_MAX;
    }
    return place;
}

static Typesetter typesetter_of(Page *page, const Audit *audit)
{
    Ids problems = {.at = order_by(audit->problems.len, by_part, audit),
                    .len = audit->problems.len};
    return (Typesetter){
        .page = page, .audit = audit, .parts = audit->writeup.parts.at, .by_part = problems};
}

void number_writeup_notes(Page *page, const Audit *audit)
{
    if (page->doc.medium != MEDIUM_HTML)
        return;
    Typesetter setter = typesetter_of(page, audit);
    vec_each (claim, &audit->claims)
        if (claim->kind != CLAIM_FIGURE)
            note_of_claim(&setter, claim);
    vec_free(&setter.by_part);
}

void writeup_section(Page *page, Audit *audit, Str title)
{
    cJSON *summary = cJSON_CreateObject();
    Typesetter setter = typesetter_of(page, audit);
    setter.claims = cJSON_AddArrayToObject(summary, "claims");
    size_t first = title_place(&audit->writeup);
    for (size_t place = 0; place < audit->writeup.parts.len; place++) {
        const Part *part = &setter.parts[place];
        if (part->kind == PART_HEADING && part->number == 1 && !part->closes && place != first)
            setter.heading_shift = 1;
    }
    /* No filter from the command line reaches a citation. */
    const Filter *filter = page->filter;
    page->filter = &(Filter){0};
    page->doc.facts = &audit->facts;
    size_t left_out = heading_to_leave_out(page, audit, title);
    if (page->doc.medium == MEDIUM_HTML)
        typeset_blocks(&setter, left_out);
    else
        describe_writeup(&setter, left_out);
    page->doc.facts = &page->facts;
    page->filter = filter;

    cited_files_store(audit->cited_files, page->evidence, summary, &page->block);
    vec_free(&setter.glosses.buf);
    vec_free(&setter.by_part);
    vec_free(&setter.slug_uses);
    names_free(&setter.slugs);
    names_free(&setter.caveats_named);
}
