#include "output/report.h"

#include "base/path.h"
#include "model/fields.h"
#include "output/notes.h"
#include "output/section_evidence.h"
#include "output/section_latency.h"
#include "output/section_profile.h"
#include "output/section_queries.h"
#include "output/section_summary.h"
#include "output/section_tables.h"

/* A group, and its view in the page's metric if it has a profile. */
typedef struct {
    const Group *group;
    View view;
    bool has_view;
} Part;

static Str title_from_paths(Page *page)
{
    const Artifacts *artifacts = &page->evidence->artifacts;
    Str shared = artifacts->len ? artifacts->at[0]->path : STR("");
    vec_each (artifact, artifacts)
        while (
            shared.len > 0 && !str_equal(shared, (*artifact)->path) &&
            !(str_ends(shared, "/") && str_equal(str_head((*artifact)->path, shared.len), shared)))
            shared = str_ends(shared, "/") ? path_parent(shared) : path_folder(shared);
    str_eat_end(&shared, "/");
    Str name = str_basename(shared);
    if (name.len == 0 || str_is(name, "-") || str_is(name, ".."))
        return STR("Performance report");
    return arena_printf(&page->arena, "Performance report: %.*s", STR_ARG(name));
}

/* A filter need not suit every group, as when a thread runs in only one, but it must suit some. */
static bool build_views(Page *page, Part *parts, size_t count)
{
    bool any_failed = false, any_built = false;
    for (Part *part = parts; part < parts + count; part++) {
        if (default_metric(&part->group->artifacts).len == 0)
            continue;
        part->has_view = view_build(&part->view, &page->evidence->stacks, &part->group->artifacts,
                                    (ViewOptions){.filter = page->filter}, page->err);
        any_built |= part->has_view;
        any_failed |= !part->has_view;
    }
    return any_built || !any_failed;
}

/* Profiles of another kind, such as a heap profile beside a CPU profile, get their own sections. */
static void write_other_profiles(Page *page, const Part *part)
{
    Names shown = {0};
    names_intern(&shown, part->view.metric.name);
    vec_each (artifact, &part->group->artifacts) {
        Filter filter = *page->filter;
        filter.metric = default_metric(&(Artifacts){artifact, 1, 1});
        size_t known = shown.texts.len;
        if (filter.metric.len == 0 ||
            profile_metric(&(*artifact)->profile, part->view.metric.name) ||
            names_intern(&shown, filter.metric) < known)
            continue;
        View view;
        Error unsuited;
        if (view_build(&view, &page->evidence->stacks, &part->group->artifacts,
                       (ViewOptions){.filter = &filter}, &unsuited))
            write_profile_sections(page, part->group, &view, false);
        else
            out_html(&page->body, "<p class=\"aside\">%s is not drawn: %s.</p>\n",
                     (*artifact)->path.ptr, unsuited.cause);
        view_free(&view);
    }
    names_free(&shown);
}

static void write_opening(Page *page, const Part *parts, size_t count)
{
    if (count != 1)
        out_html(&page->body, "<p class=\"aside\">%s</p>\n",
                 count ? "These runs were made under different conditions, so each group is shown "
                         "on its own. To compare two of them, use flamecite diff."
                       : "Every run is a warm-up, so nothing counts.");
    for (const Part *part = parts; part < parts + count; part++) {
        const View *view = part->has_view ? &part->view : NULL;
        write_summary(page, part->group, view);
        write_lanes(page, part->group, view);
    }
}

static void write_sections(Page *page, const Part *part)
{
    write_latency_section(page, part->group);
    if (part->has_view)
        write_profile_sections(page, part->group, &part->view, true);
    if (part->has_view && page->filter->metric.len == 0)
        write_other_profiles(page, part);
    write_queries_section(page, part->group);
    write_tables_section(page, part->group);
}

static bool write_body(Page *page, const Grouping *grouping)
{
    size_t count = grouping->groups.len;
    Part *parts = mem_new(Part, count);
    for (size_t i = 0; i < count; i++)
        parts[i].group = &grouping->groups.at[i];
    bool ok = build_views(page, parts, count);
    if (ok)
        write_opening(page, parts, count);
    for (size_t i = 0; ok && i < count; i++)
        write_sections(page, &parts[i]);
    if (ok) {
        write_notes_section(page);
        write_evidence_section(page, &grouping, 1);
    }
    for (size_t i = 0; i < count; i++)
        view_free(&parts[i].view);
    free(parts);
    return ok;
}

bool report_page_write(const Report *report, Out *file, Error *err)
{
    Page page;
    Grouping grouping;
    grouping_build(&grouping, &report->evidence->artifacts);
    bool ok = page_begin(&page, report->evidence, report->filter, "report", err) &&
              write_body(&page, &grouping);
    if (ok) {
        field_put_text(page.manifest, "title", report->title);
        page_finish(&page, report->title.len ? report->title : title_from_paths(&page), file);
    }
    page_free(&page);
    grouping_free(&grouping);
    return ok;
}

bool report_page_rewrite(Evidence *evidence, const Block *block, Out *file, Error *err)
{
    cJSON *manifest = block_get_json(block, STR("page"));
    Filter filter = filter_from_json(field_of(manifest, "filter"));
    bool ok =
        report_page_write(&(Report){evidence, &filter, field_text(manifest, "title")}, file, err);
    filter_free(&filter);
    cJSON_Delete(manifest);
    return ok;
}
