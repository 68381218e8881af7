#include "report/trend_page.h"

#include "block/fields.h"
#include "page/sections/evidence.h"
#include "page/sections/trend.h"
#include "page/sections/verdict.h"

/* Stores all that trend_page_rewrite needs. */
static void store_settings(Page *page, const TrendPage *of)
{
    const TrendOptions *options = &of->trend->options;
    cJSON *settings = cJSON_AddObjectToObject(page->manifest, "trend");
    cJSON_AddItemToObject(settings, "files", page_artifact_ids(page, of->files));
    cJSON_AddStringToObject(settings, "axis", trend_axis_name(options->axis));
    field_put_text(settings, "title", of->title);
    field_put_number(settings, "threshold", options->threshold);
    cJSON_AddBoolToObject(settings, "gate", of->newest != NULL);
    cJSON *named = cJSON_AddArrayToObject(settings, "named");
    for (size_t i = 0; options->named && i < of->files->len; i++)
        field_put_number(named, NULL, options->named[i]);
}

static void describe_evidence(Page *page, const TrendPage *of)
{
    VEC(const Grouping *) groupings = {0};
    Grouping whole = {0};
    if (of->trend->one_run) {
        grouping_build(&whole, of->files);
        vec_push(&groupings, &whole);
    }
    vec_each (point, &of->trend->points)
        vec_push(&groupings, &point->grouping);
    evidence_section(page, groupings.at, groupings.len, false);
    grouping_free(&whole);
    vec_free(&groupings);
}

bool trend_page_write(const TrendPage *of, Out *file, Error *err)
{
    Page page;
    const Trend *trend = of->trend;
    bool ok = page_begin(&page, of->evidence, trend->options.filter, "trend", of->medium, err);
    page.terminal = of->terminal;
    if (ok) {
        if (of->medium == MEDIUM_HTML)
            store_settings(&page, of);
        if (of->newest) {
            Str reason = of->newest->text;
            if (str_equal(reason, trend->headline))
                reason = STR("This step is new, and lasts to the newest commit.");
            doc_close(&page.doc, open_verdict(&page.doc, of->newest->verdict, reason));
        }
        describe_trend_answer(&page.doc, trend);
        trend_sections(&page, trend);
        if (of->medium != MEDIUM_TERMINAL)
            describe_evidence(&page, of);
        Str usual = arena_printf(&page.arena, "Trend by %s", trend_axis_name(trend->options.axis));
        page_finish(&page, of->title.len ? of->title : usual, file);
    }
    page_free(&page);
    return ok;
}

bool trend_page_rewrite(Evidence *evidence, const cJSON *manifest, Out *file, Error *err)
{
    const cJSON *settings = field_of(manifest, "trend");
    Filter filter = filter_from_json(field_of(manifest, "filter"));
    TrendOptions options = {.filter = &filter, .threshold = field_number(settings, "threshold")};
    Ids named = {0};
    field_each (place, settings, "named")
        vec_push(&named, (uint32_t)fmin(fmax(field_number(place, NULL), 0), UINT32_MAX));
    options.named = named.at;
    Artifacts files = {0};
    bool ok = options.threshold >= 0 &&
              trend_axis_parse(field_text(settings, "axis"), &options.axis) &&
              page_artifacts_from_ids(evidence, field_of(settings, "files"), &files) &&
              files.len > 0 && (named.len == 0 || named.len == files.len);
    if (!ok)
        error_set(err, NOWHERE, "the page's record of what it follows is damaged");
    Trend trend = {0};
    if (ok && (ok = trend_build(&trend, &evidence->stacks, &files, options, err))) {
        bool gates = field_flag(settings, "gate") && options.axis == BY_COMMIT;
        Newest newest = gates ? judge_newest(&trend, evidence) : (Newest){0};
        TrendPage page = {evidence, &files, &trend, gates ? &newest : NULL,
                          .title = field_text(settings, "title")};
        ok = trend_page_write(&page, file, err);
    }
    trend_free(&trend);
    vec_free(&files);
    vec_free(&named);
    filter_free(&filter);
    return ok;
}
