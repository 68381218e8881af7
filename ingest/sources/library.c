#include "sources/library.h"

#include <errno.h>

#include "base/limits.h"
#include "base/number.h"
#include "base/path.h"
#include "decode/files.h"

static LibraryFile *add_file(SourceLibrary *library, Str path, Str within, size_t folder)
{
    Str name = str_basename(within);
    path_eat_compression(&name);
    library->has_maps |= folder > 0 && str_ends(name, ".map");
    uint32_t id = names_intern(&library->names, name);
    if (id == library->first_of_name.len)
        vec_push(&library->first_of_name, NULL);
    LibraryFile *file = arena_new(&library->arena, LibraryFile, 1);
    *file = (LibraryFile){.path = arena_copy(&library->arena, path),
                          .within = arena_copy(&library->arena, within),
                          .folder = folder,
                          .batch = library->batch,
                          .namesake = library->first_of_name.at[id]};
    library->first_of_name.at[id] = file;
    return file;
}

/* A link to a folder is not followed: whatever it may rightly lead to is reached by its own path.
 */
static void add_entry(SourceLibrary *library, Str top, Str path, Names *folders)
{
    char *real = file_real_path(path.ptr);
    FileKind kind = real && path_is_within(str_of(real), top) ? file_status(real).kind : FILE_OTHER;
    if (kind == FILE_REGULAR)
        add_file(library, str_of(real), str_from(path, top.len + 1), library->folders);
    else if (kind == FILE_FOLDER && str_is(path, real) &&
             !str_is(str_basename(path), "node_modules"))
        names_intern(folders, path);
    free(real);
}

bool library_add_folder(SourceLibrary *library, const char *folder, Error *err)
{
    char *real = file_real_path(folder);
    if (!real)
        return fail(err, where_file(folder), "--source cannot open it: %s", strerror(errno));
    Names folders = {0};
    Buf path = {0};
    Str top = str_of(real);
    str_eat_end(&top, "/");
    names_intern(&folders, top);
    library->folders++;
    bool ok = file_status(real).kind == FILE_FOLDER ||
              fail(err, where_file(folder), "--source takes a folder, and this is not one");
    for (uint32_t i = 0; ok && i < folders.texts.len; i++) {
        Names entries = {0};
        Error unreadable;
        Str parent = names_text(&folders, i);
        ok =
            folder_entries(parent.len ? parent.ptr : "/", &entries, i ? &unreadable : err) || i > 0;
        library->entries += entries.texts.len;
        if (library->entries > LIMIT_SOURCE_FILES)
            ok = fail(err, where_file(folder),
                      "holds more files than the limit of %s; give --source a folder further down",
                      spell_count(LIMIT_SOURCE_FILES).text);
        for (uint32_t entry = 0; ok && entry < entries.texts.len; entry++) {
            path.len = 0;
            buf_printf(&path, "%s/%s", parent.ptr, names_text(&entries, entry).ptr);
            add_entry(library, top, str_of(buf_c_str(&path)), &folders);
        }
        names_free(&entries);
    }
    vec_free(&path);
    names_free(&folders);
    free(real);
    return ok;
}

LibraryFile *library_add_map(SourceLibrary *library, Str path)
{
    Str name = path;
    Input in;
    Error unreadable;
    path_eat_compression(&name);
    if (!str_ends(name, ".map") || !input_open(&in, path.ptr, (SourceOptions){0}, &unreadable))
        return NULL;
    input_as_text(&in);
    bool is_map = source_map_sniff(input_peek(&in, 4096));
    input_close(&in);
    return is_map ? add_file(library, path, path, 0) : NULL;
}

void library_share_map(SourceLibrary *library, Str path)
{
    LibraryFile *map = library_add_map(library, path);
    if (map) {
        map->batch = 0;
        library->has_maps = true;
    }
}

LibraryFile *library_named(const SourceLibrary *library, Str name)
{
    uint32_t id = names_find(&library->names, name);
    return id == NO_ID ? NULL : library->first_of_name.at[id];
}

const CodeText *library_code(SourceLibrary *library, LibraryFile *file, Error *err)
{
    if (!file->is_read) {
        Buf text = {0};
        file->is_read = true;
        if (read_text_file(file->path.ptr, "a source file", &text, err) &&
            str_find_char(buf_str(&text), '\0') == STR_NOWHERE)
            file->code = code_text(arena_copy(&library->arena, buf_str(&text)));
        vec_free(&text);
    }
    return file->code.text.ptr ? &file->code : NULL;
}

static void drop_map(LibraryFile *file)
{
    if (file->map)
        source_map_free(file->map);
    free(file->map);
    file->map = NULL;
}

const SourceMap *library_map(LibraryFile *file, Error *err)
{
    Input in;
    if (!file->is_read && input_open(&in, file->path.ptr, (SourceOptions){0}, err)) {
        file->map = mem_new(SourceMap, 1);
        if (!source_map_read(file->map, &in, err) || in.failed)
            drop_map(file);
        if (in.failed)
            *err = in.error;
        input_close(&in);
    }
    file->is_read = true;
    return file->map;
}

static Str take_last_part(Str *path)
{
    Str part = str_basename(*path);
    path->len -= MIN(part.len + 1, path->len);
    return part;
}

static bool is_used_up(Str path)
{
    return path.len == 0 || str_is(path, ".") || str_is(str_basename(path), "..");
}

size_t shared_ending(Str a, Str b, bool *is_whole)
{
    size_t parts = 0;
    while (!(*is_whole = is_used_up(a) || is_used_up(b)) &&
           str_equal(take_last_part(&a), take_last_part(&b)))
        parts++;
    return parts;
}

size_t library_nearness(const SourceLibrary *library, const LibraryFile *file, Str path)
{
    char *capture = file_real_path(path.ptr), *own = file_real_path(file->path.ptr);
    Str mine = path_folder(str_of(own)), theirs = path_folder(str_of(capture));
    Str common = path_folder(str_head(mine, str_common_prefix(mine, theirs)));
    size_t depth = str_count(common, '/'), alike = 0;
    for (Str rest = str_from(mine, common.len); rest.len > 0;)
        alike |= find_whole_word(str_from(theirs, common.len), str_take(&rest, '/')) != STR_NOWHERE;
    free(capture);
    free(own);
    return (depth * 2 + alike) * 2 + (file->folder == library->favoured);
}

Str script_path(Str address, Arena *arena)
{
    if (!str_has(address, "://"))
        return address;
    address = str_take(&address, '?');
    address = str_take(&address, '#');
    return percent_decode(address, arena);
}

void library_free(SourceLibrary *library)
{
    vec_each (first, &library->first_of_name) {
        for (LibraryFile *file = *first; file; file = file->namesake) {
            vec_free(&file->code.starts);
            drop_map(file);
        }
    }
    vec_free(&library->first_of_name);
    names_free(&library->names);
    arena_free(&library->arena);
}
