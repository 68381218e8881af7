#include "page/page.h"

#include "base/limits.h"
#include "base/varint.h"
#include "base/version.h"
#include "block/attachments.h"
#include "block/codec_write.h"
#include "block/fields.h"
#include "doc/markdown.h"
#include "doc/terminal.h"
#include "emit/assets.h"
#include "measure/code_kinds.h"
#include "page/graph_paths.h"
#include "page/graph_runs.h"
#include "page/html.h"
#include "page/idle_rows.h"
#include "page/notes.h"
#include "page/visible_text.h"

#define USUAL_ROWS 50
#define UNCONFIRMED_ROWS 8

static void put_bytes(Block *block, const char *name, const uint8_t *values, size_t count)
{
    Buf *column = block_section(block, str_of(name));
    for (size_t i = 0; i < count; i++)
        varint_add_signed(column, values[i]);
}

bool page_begin(Page *page, Evidence *evidence, const Filter *filter, const char *kind,
                Medium medium, Error *err)
{
    const Stacks *stacks = &evidence->stacks;
    *page = (Page){.evidence = evidence,
                   .filter = filter,
                   .doc = {.medium = medium, .facts = &page->facts},
                   .facts = {.stacks = stacks, .evidence = evidence, .filter = filter},
                   .limit = {USUAL_ROWS, UNCONFIRMED_ROWS},
                   .manifest = cJSON_CreateObject(),
                   .err = err};
    for (uint32_t id = 0; id < evidence->artifacts.len; id++)
        id_map_put(&page->artifact_ids, (uintptr_t)evidence->artifacts.at[id], id);
    Buf text = {0};
    filter_describe(filter, &text);
    field_put_text(page->manifest, "kind", str_of(kind));
    field_put_text(page->manifest, "release", STR(FLAMECITE_VERSION));
    field_put_text(page->manifest, "source", str_of(source_checksum));
    cJSON_AddItemToObject(page->manifest, "filter", filter_to_json(filter));
    field_put_text(page->manifest, "filter_text", buf_str(&text));
    cJSON_AddArrayToObject(page->manifest, "graphs");
    vec_free(&text);

    uint8_t *marks;
    bool ok = filter_mark_functions(filter, stacks, &marks, err);
    page->kinds = page->facts.kinds = code_kinds(stacks, filter, marks);
    if (medium == MEDIUM_HTML) {
        if (!filter->keep_idle && !filter->has_since && !filter->has_until)
            join_idle_rows(evidence);
        evidence_to_block(evidence, &page->block);
        put_bytes(&page->block, "function.kind", page->kinds, stacks->functions.len);
        put_bytes(&page->block, "function.marks", marks, stacks->functions.len);
    }
    free(marks);
    if (ok && block_size(&page->block) > LIMIT_HELD)
        return fail(err, NOWHERE,
                    "the report's data would pass the limit of %zu MiB; merge the profiles first "
                    "with \"flamecite convert\"",
                    LIMIT_HELD >> 20);
    return ok;
}

Str page_anchor(Page *page, const char *name)
{
    uint32_t id = names_intern(&page->anchors, str_of(name));
    if (id < page->anchor_uses.len)
        return arena_printf(&page->arena, "%s-%u", name, ++page->anchor_uses.at[id]);
    vec_push(&page->anchor_uses, 1);
    return names_text(&page->anchors, id);
}

uint32_t page_artifact_id(const Page *page, const Artifact *artifact)
{
    return id_map_get(&page->artifact_ids, (uintptr_t)artifact_as_read(artifact));
}

cJSON *page_artifact_ids(const Page *page, const Artifacts *artifacts)
{
    cJSON *ids = cJSON_CreateArray();
    vec_each (artifact, artifacts)
        cJSON_AddItemToArray(ids, cJSON_CreateNumber(page_artifact_id(page, *artifact)));
    return ids;
}

Str page_artifact_list(Page *page, const Artifacts *artifacts)
{
    Buf text = {0};
    vec_each (artifact, artifacts)
        buf_printf(&text, "%s%u", text.len > 0 ? " " : "", page_artifact_id(page, *artifact));
    Str list = arena_copy(&page->arena, buf_str(&text));
    vec_free(&text);
    return list;
}

bool page_artifacts_from_ids(const Evidence *evidence, const cJSON *ids, Artifacts *artifacts)
{
    field_each (item, ids, NULL) {
        double id = field_number(item, NULL);
        if (!(id >= 0 && id < (double)evidence->artifacts.len))
            return false;
        vec_push(artifacts, evidence->artifacts.at[(size_t)id]);
    }
    return cJSON_IsArray(ids);
}

cJSON *page_graph(Page *page, Out *drawing, const Group *group, Str metric, bool filtered)
{
    cJSON *graphs = cJSON_GetObjectItem(page->manifest, "graphs");
    out_html(drawing, "<figure class=\"graph\" data-graph=\"%d\">\n", cJSON_GetArraySize(graphs));
    cJSON *entry = field_put_object(graphs, NULL);
    cJSON_AddItemToObject(entry, "runs", page_runs(page, group));
    field_put_text(entry, "metric", metric);
    cJSON_AddBoolToObject(entry, "filtered", filtered);
    return entry;
}

static void record_what_is_shown(Page *page, const Slot *slots, size_t count)
{
    Out html = {0};
    VisibleText shown = {0};
    template_fill(&html, asset_text("templates/page.html"), slots, count);
    if (visible_text_read(&shown, buf_str(&html.buf)))
        visible_text_store(&shown, &page->block);
    visible_text_free(&shown);
    vec_free(&html.buf);
}

static void write_block(Out *out, const Block *block, const char *element)
{
    out_html(out, "<script type=\"application/octet-stream\" id=\"%s\" data-version=\"%d\">",
             element, BLOCK_VERSION);
    block_encode(block, &out->buf);
    out_html(out, "</script>\n");
}

static void finish_html(Page *page, Str title, Out *file)
{
    Out name = {0}, release = {0}, styles = {0}, data = {0}, script = {0};
    const Slot slots[] = {{"title", &name},
                          {"heading", page->heading.buf.len > 0 ? &page->heading : &name},
                          {"release", &release},
                          {"styles", &styles},
                          {"contents", &page->contents},
                          {"body", &page->body},
                          {"data", &data},
                          {"script", &script}};
    out_html(&name, "%.*s", STR_ARG(title));
    out_html(&release, FLAMECITE_VERSION);
    out_trusted(&styles, asset_text("page.css"));
    out_trusted(&script, asset_text("viewer.js"));
    page_flush(page);
    cite_graphs(page, NULL);
    block_put_json(&page->block, STR("page"), page->manifest);
    record_what_is_shown(page, slots, COUNT_OF(slots));
    write_block(&data, &page->block, BLOCK_ELEMENT);
    if (page->originals)
        write_block(&data, page->originals, ATTACHMENTS_ELEMENT);
    template_fill(file, asset_text("templates/page.html"), slots, COUNT_OF(slots));
    Out *parts[] = {&name, &release, &styles, &data, &script};
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        vec_free(&parts[i]->buf);
}

void page_finish(Page *page, Str title, Out *file)
{
    if (page->doc.medium == MEDIUM_HTML)
        finish_html(page, title, file);
    else if (page->doc.medium == MEDIUM_MARKDOWN)
        markdown_write_file(file, &page->doc, title);
    else
        terminal_write_doc(file, page->terminal, &page->doc);
}

void page_free(Page *page)
{
    doc_free(&page->doc);
    facts_free(&page->facts);
    notes_free(page->notes);
    vec_free(&page->body.buf);
    vec_free(&page->heading.buf);
    vec_free(&page->contents.buf);
    block_free(&page->block);
    cJSON_Delete(page->manifest);
    names_free(&page->anchors);
    vec_free(&page->anchor_uses);
    names_free(&page->divisors);
    id_map_free(&page->artifact_ids);
    arena_free(&page->arena);
    *page = (Page){0};
}
