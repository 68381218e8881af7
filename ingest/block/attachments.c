#include "block/attachments.h"

#include "base/limits.h"
#include "base/path.h"
#include "block/fields.h"
#include "decode/hasher.h"

#define SECTION_INDEX "index"

static Str hash_of(Str bytes, Arena *arena)
{
    char sha256[SHA256_TEXT];
    sha256_of(bytes, sha256);
    return arena_copy(arena, str_of(sha256));
}

static Str hash_of_block(Block *block)
{
    Buf packed = {0};
    block_pack(block, &packed);
    Str sha256 = hash_of(buf_str(&packed), &block->arena);
    vec_free(&packed);
    return sha256;
}

static void list_file(Attachments *attachments, Str path, Str sha256)
{
    Block *block = &attachments->block;
    vec_push(&attachments->files,
             (Attachment){arena_copy(&block->arena, path), arena_copy(&block->arena, sha256),
                          block_get(block, sha256)});
}

void attachments_add(Attachments *attachments, Str path, Str bytes)
{
    Str sha256 = hash_of(bytes, &attachments->block.arena);
    Buf *section = block_section(&attachments->block, sha256);
    if (section->len == 0)
        buf_add(section, bytes);
    list_file(attachments, path, sha256);
    attachments->count++;
    attachments->bytes += bytes.len;
}

void attachments_seal(Attachments *attachments)
{
    cJSON *index = cJSON_CreateObject();
    cJSON *files = cJSON_AddArrayToObject(index, "files");
    vec_each (file, &attachments->files) {
        cJSON *entry = field_put_object(files, NULL);
        field_put_text(entry, "path", file->path);
        field_put_text(entry, "sha256", file->sha256);
    }
    field_put_text(index, "writeup", attachments->writeup);
    cJSON *flags = cJSON_AddArrayToObject(index, "flags");
    vec_each (flag, &attachments->flags)
        field_put_text(flags, NULL, *flag);
    block_put_json(&attachments->block, STR(SECTION_INDEX), index);
    cJSON_Delete(index);
    attachments->sha256 = hash_of_block(&attachments->block);
}

void attachments_describe(const Attachments *attachments, cJSON *manifest)
{
    cJSON *json = field_put_object(manifest, "attached");
    field_put_number(json, "files", (double)attachments->count);
    field_put_number(json, "bytes", (double)attachments->bytes);
    field_put_text(json, "sha256", attachments->sha256);
}

bool attachments_described(Attachments *attachments, const cJSON *manifest)
{
    const cJSON *json = field_of(manifest, "attached");
    *attachments = (Attachments){.count = field_whole(json, "files", LIMIT_ATTACHED_FILES),
                                 .bytes = field_whole(json, "bytes", LIMIT_ATTACHED)};
    attachments->sha256 = arena_copy(&attachments->block.arena, field_text(json, "sha256"));
    return json != NULL;
}

static bool list_files(Attachments *attachments, const cJSON *index, const char *path, Error *err)
{
    uint64_t bytes = 0;
    field_each (entry, index, "files") {
        list_file(attachments, field_text(entry, "path"), field_text(entry, "sha256"));
        const Attachment *file = vec_last(&attachments->files);
        if (!path_stays_inside(file->path))
            return fail(err, where_file(path),
                        "the attached file \"%.*s\" has a path that leads outside its folder",
                        STR_BRIEF(file->path));
        bytes += file->bytes.len;
        if (!file->bytes.ptr || bytes > attachments->bytes ||
            attachments->files.len > attachments->count ||
            !str_equal(hash_of(file->bytes, &attachments->block.arena), file->sha256))
            return fail(err, where_file(path), "the attached file \"%.*s\" is damaged",
                        STR_BRIEF(file->path));
    }
    return attachments->files.len == attachments->count ||
           fail(err, where_file(path), "the list of attached files is damaged");
}

bool attachments_read(Attachments *attachments, Str html, const char *path, Error *err)
{
    Block *block = &attachments->block;
    if (!block_find(html, ATTACHMENTS_ELEMENT).ptr)
        return fail(err, where_file(path), "the attached files are missing or cut off");
    if (!block_decode(block, html, ATTACHMENTS_ELEMENT, path, err))
        return fail(err, where_file(path), "the attached files are damaged");
    if (!str_equal(hash_of_block(block), attachments->sha256))
        return fail(err, where_file(path),
                    "the attached files are not those that the report was written with");
    cJSON *index = block_get_json(block, STR(SECTION_INDEX));
    attachments->writeup = arena_copy(&block->arena, field_text(index, "writeup"));
    field_each (flag, index, "flags")
        vec_push(&attachments->flags, arena_copy(&block->arena, field_text(flag, NULL)));
    bool ok = list_files(attachments, index, path, err);
    cJSON_Delete(index);
    return ok;
}

void attachments_free(Attachments *attachments)
{
    vec_free(&attachments->files);
    vec_free(&attachments->flags);
    block_free(&attachments->block);
}
