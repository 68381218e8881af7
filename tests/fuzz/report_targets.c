#include "fuzz/report_targets.h"

#include "block/attachments.h"
#include "block/fields.h"
#include "decode/source.h"
#include "fuzz/workspace.h"
#include "gather/read_file.h"

/* Deep, so that a path which climbs out of it still ends where it is seen. */
#define OUTPUT "/1/2/3/4/5/6/out"

static void add_element(Buf *page, const char *element, const Block *block)
{
    buf_printf(page, "<script type=\"application/octet-stream\" id=\"%s\" data-version=\"%d\">",
               element, BLOCK_VERSION);
    block_encode(block, page);
    buf_add(page, STR("</script>"));
}

/* Attaches each section that `index` names, under its true hash. The rest of `index` stays as it
 * is, however wrong. */
static void attach(Attachments *attachments, cJSON *index, const Block *block)
{
    const cJSON *files = field_of(index, "files");
    for (cJSON *entry = files ? files->child : NULL; entry; entry = entry->next) {
        Str bytes = block_get(block, field_text(entry, "sha256"));
        if (!bytes.ptr || !cJSON_IsObject(entry))
            continue;
        attachments_add(attachments, STR(""), bytes);
        cJSON_DeleteItemFromObjectCaseSensitive(entry, "sha256");
        field_put_text(entry, "sha256", vec_last(&attachments->files)->sha256);
    }
    block_put_json(&attachments->block, STR("index"), index);
    Buf packed = {0};
    char sha256[SHA256_TEXT];
    block_pack(&attachments->block, &packed);
    sha256_of(buf_str(&packed), sha256);
    attachments->sha256 = arena_copy(&attachments->block.arena, str_of(sha256));
    vec_free(&packed);
}

static void add_attachments(Buf *page, Block *block)
{
    cJSON *index = block_get_json(block, STR("index"));
    cJSON *manifest = index ? block_get_json(block, STR("page")) : NULL;
    if (cJSON_IsObject(manifest)) {
        Attachments attachments = {0};
        attach(&attachments, index, block);
        add_element(page, ATTACHMENTS_ELEMENT, &attachments.block);
        cJSON_DeleteItemFromObjectCaseSensitive(manifest, "attached");
        attachments_describe(&attachments, manifest);
        block_put_json(block, STR("page"), manifest);
        attachments_free(&attachments);
    }
    cJSON_Delete(manifest);
    cJSON_Delete(index);
}

bool put_report(Str sections)
{
    Block block = {0};
    bool is_sound = block_unpack(&block, sections);
    if (is_sound) {
        Buf page = {0};
        buf_add(&page, STR(REPORT_MARK "0\">"));
        add_attachments(&page, &block);
        add_element(&page, BLOCK_ELEMENT, &block);
        workspace_put("/saved.html", buf_str(&page));
        vec_free(&page);
    }
    block_free(&block);
    return is_sound;
}

bool fuzz_extract(void)
{
    const char *line = "extract $ -o " OUTPUT;
    Specimen report = {"/saved.html", NULL};
    uint64_t outside = workspace_hash_outside(OUTPUT);
    bool is_accepted = workspace_run(line, report);
    if (is_accepted && !workspace_run(line, report))
        broken_rule("a report can be extracted over its own files", STR(""));
    if (workspace_hash_outside(OUTPUT) != outside)
        broken_rule("extract writes only in its folder", STR(""));
    if (workspace_remove(OUTPUT) != is_accepted)
        broken_rule("extract writes everything or nothing", STR(""));
    return is_accepted;
}
