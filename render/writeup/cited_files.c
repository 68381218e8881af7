#include "writeup/cited_files.h"

#include "base/limits.h"
#include "base/path.h"
#include "facts/target.h"

uint32_t cited_find(const CitedList *list, Str path, bool is_picture)
{
    for (uint32_t i = 0; i < list->len; i++)
        if (list->at[i].is_picture == is_picture && str_equal(list->at[i].path, path))
            return i;
    return NO_ID;
}

static Str picture_path(Str destination, Arena *arena)
{
    Str path = str_take(&destination, '#');
    return percent_decode(str_take(&path, '?'), arena);
}

const Cited *cited_files_picture(const CitedFiles *cited_files, Str destination, Arena *scratch)
{
    uint32_t place = cited_find(&cited_files->cited, picture_path(destination, scratch), true);
    return place == NO_ID ? NULL : &cited_files->cited.at[place];
}

static void mention(CitedList *list, Str path, bool is_picture)
{
    if (path.len > 0 && cited_find(list, path, is_picture) == NO_ID)
        vec_push(list, (Cited){.path = path, .is_picture = is_picture});
}

static void mention_link(CitedList *list, const Part *link, Arena *arena)
{
    LinkKind kind = link_kind(link->text, link->kind == PART_IMAGE);
    Str fragment = link->text, path = str_take(&fragment, '#');
    Target target;
    Buf why = {0};
    if (kind == LINK_PICTURE) {
        mention(list, picture_path(link->text, arena), true);
    } else if (kind == LINK_CITATION && target_parse(&target, fragment, link->title, arena, &why) &&
               !target_is_unmeasured(target.kind)) {
        mention(list, percent_decode(path, arena), false);
        mention(list, target.vs, false);
    }
    vec_free(&why);
}

bool cited_list(const WriteUp *writeup, CitedList *list, Arena *arena, Error *err)
{
    vec_each (part, &writeup->parts) {
        if ((part->kind == PART_LINK || part->kind == PART_IMAGE) && !part->closes)
            mention_link(list, part, arena);
        if (list->len > LIMIT_CITED_PATHS)
            return fail(err, NOWHERE, "the write-up passes the limit of %d distinct paths",
                        LIMIT_CITED_PATHS);
    }
    return true;
}

const char *picture_type(Str bytes)
{
    if (str_starts(bytes, "\x89PNG\r\n"))
        return "image/png";
    if (str_starts(bytes, "\xFF\xD8\xFF"))
        return "image/jpeg";
    if (str_starts(bytes, "GIF8"))
        return "image/gif";
    if (str_starts(bytes, "RIFF") && str_starts(str_from(bytes, 8), "WEBP"))
        return "image/webp";
    if (str_starts(str_from(bytes, 4), "ftypavif"))
        return "image/avif";
    str_eat(&bytes, "\xEF\xBB\xBF");
    bool is_svg = str_starts(str_trim_left(bytes), "<") && str_has(str_head(bytes, KIB(4)), "<svg");
    return is_svg ? "image/svg+xml" : NULL;
}

void cited_files_free(CitedFiles *cited_files)
{
    vec_each (cited, &cited_files->cited) {
        vec_free(&cited->artifacts);
        vec_free(&cited->bytes);
    }
    vec_free(&cited_files->cited);
    vec_free(&cited_files->text);
    arena_free(&cited_files->arena);
}
