#include "report/diff_page.h"

#include "block/fields.h"
#include "page/appendices.h"
#include "page/notes.h"
#include "page/sections/evidence.h"
#include "page/sections/sections.h"
#include "page/sections/verdict.h"
#include "page/title.h"

/* The rows of a table when --limit is not given; the page's own are in page.c. */
#define TERMINAL_LIMIT ((RowLimit){.confirmed = 20, .others = 5})
#define MARKDOWN_LIMIT ((RowLimit){.confirmed = 20})

/* Stores all that diff_page_rewrite needs, and the verdict for whoever reads the block. */
static void store_settings(Page *page, const Sides *sides, DiffPageOptions options)
{
    const CompareOptions *compare = &sides->comparison.options;
    cJSON *settings = cJSON_AddObjectToObject(page->manifest, "comparison");
    each_side (side)
        cJSON_AddItemToObject(settings, side_name(side),
                              page_artifact_ids(page, &sides->inputs[side]));
    cJSON_AddStringToObject(settings, "verdict", verdict_name(sides->comparison.verdict));
    field_put_text(settings, "title", options.title);
    field_put_number(settings, "limit", fmin((double)options.limit, INT32_MAX));
    field_put_number(settings, "threshold", compare->threshold);
    field_put_number(settings, "percentile", compare->percentile);
    cJSON_AddBoolToObject(settings, "percentile_is_chosen", compare->percentile_is_chosen);
    cJSON_AddStringToObject(settings, "basis", basis_name(compare->basis));
    cJSON_AddBoolToObject(settings, "exact_names", compare->exact_names);
    cJSON *waivers = cJSON_AddObjectToObject(settings, "waivers");
    for (size_t i = 0; i < compare->waiver_count; i++)
        field_put_text(waivers, arena_copy(&page->arena, compare->waivers[i].code).ptr,
                       compare->waivers[i].reason);
}

static void describe_comparison(Page *page, const Sides *sides)
{
    const Comparison *comparison = &sides->comparison;
    /* A terminal ends with the caveats, as its last lines stay in sight. */
    bool is_terminal = page->doc.medium == MEDIUM_TERMINAL;
    describe_verdict(page, comparison);
    describe_sides(page, comparison);
    if (!is_terminal)
        doc_caveats(&page->doc, &comparison->caveats);
    const Node *opening = page->doc.root.last;
    describe_diff_sections(page, comparison);
    if (is_terminal) {
        doc_caveats(&page->doc, &comparison->caveats);
        return;
    }
    /* In a pull request, the tables are the comment. */
    if (page->doc.medium == MEDIUM_HTML) {
        /* The table of functions follows the flamegraph if the verdict rests on it. */
        fold_sections(&page->doc, opening,
                      comparison->from_load && comparison->profiles.present ? 1 : 2);
        describe_judging(page, comparison);
        appendices_go_last(&page->doc);
    }
    write_notes_section(page);
    const Grouping *groupings[SIDE_COUNT] = {&sides->groupings[BEFORE], &sides->groupings[AFTER]};
    evidence_section(page, groupings, sides->inputs[AFTER].len > 0 ? SIDE_COUNT : 1, true);
}

bool diff_page_write(Evidence *evidence, const Sides *sides, DiffPageOptions options, Out *file,
                     Error *err)
{
    Page page;
    bool is_html = options.medium == MEDIUM_HTML;
    bool ok =
        page_begin(&page, evidence, sides->comparison.options.filter, "diff", options.medium, err);
    page.terminal = options.terminal;
    if (options.limit > 0)
        page.limit = (RowLimit){options.limit, options.limit};
    else if (!is_html)
        page.limit = options.medium == MEDIUM_TERMINAL ? TERMINAL_LIMIT : MARKDOWN_LIMIT;
    if (ok) {
        if (is_html)
            store_settings(&page, sides, options);
        describe_comparison(&page, sides);
        const ProfileComparison *profiles = &sides->comparison.profiles;
        Str title = options.title;
        if (title.len == 0 && is_html)
            title = diff_title(&page, profiles->present ? &profiles->sides[AFTER].view : NULL);
        page_finish(&page, title, file);
    }
    page_free(&page);
    return ok;
}

bool diff_page_rewrite(Evidence *evidence, const cJSON *manifest, Out *file, Error *err)
{
    const cJSON *settings = field_of(manifest, "comparison");
    Filter filter = filter_from_json(field_of(manifest, "filter"));
    VEC(Waiver) waivers = {0};
    field_each (waiver, settings, "waivers")
        vec_push(&waivers, (Waiver){str_of(waiver->string), field_text(waiver, NULL)});
    CompareOptions compare = {
        .filter = &filter,
        .threshold = field_number(settings, "threshold"),
        .percentile = field_number(settings, "percentile"),
        .exact_names = field_flag(settings, "exact_names"),
        .percentile_is_chosen = field_flag(settings, "percentile_is_chosen") ||
                                field_number(settings, "percentile") != DEFAULT_PERCENTILE,
        .evidence = evidence,
        .owns_all_unread = true,
        .waivers = waivers.at,
        .waiver_count = waivers.len,
    };
    double limit = field_number(settings, "limit");
    Sides sides = {0};
    bool ok = compare.threshold >= 0 && compare.percentile > 0 && limit >= 0 &&
              basis_parse(field_text(settings, "basis"), &compare.basis);
    each_side (side)
        ok = ok && page_artifacts_from_ids(evidence, field_of(settings, side_name(side)),
                                           &sides.inputs[side]);
    if (ok) {
        DiffPageOptions options = {.title = field_text(settings, "title"),
                                   .limit = limit < INT32_MAX ? (size_t)limit : SIZE_MAX};
        ok = sides_compare(&sides, &evidence->stacks, compare, err) &&
             diff_page_write(evidence, &sides, options, file, err);
    } else {
        error_set(err, NOWHERE, "the page's record of what it compares is damaged");
    }
    sides_free(&sides);
    vec_free(&waivers);
    filter_free(&filter);
    return ok;
}
