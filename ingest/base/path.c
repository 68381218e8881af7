#include "base/path.h"

#include <fnmatch.h>

#include "base/buf.h"
#include "base/number.h"

Str path_folder(Str path)
{
    return str_head(path, path.len - str_basename(path).len);
}

Str path_parent(Str folder)
{
    return folder.len ? path_folder(str_head(folder, folder.len - 1)) : folder;
}

bool path_is_within(Str path, Str tree)
{
    str_eat_end(&tree, "/");
    return str_has_prefix(path, tree) && (path.len == tree.len || path.ptr[tree.len] == '/');
}

bool path_stays_inside(Str path)
{
    bool inside = path.len > 0 && !str_ends(path, "/") && str_find_char(path, '\0') == STR_NOWHERE;
    while (inside && path.len > 0) {
        Str part = str_take(&path, '/');
        inside = part.len > 0 && !str_is(part, ".") && !str_is(part, "..");
    }
    return inside;
}

static void follow(Buf *resolved, Str path)
{
    while (path.len > 0) {
        Str part = str_take(&path, '/');
        if (str_is(part, "..")) {
            resolved->len = resolved->len ? str_find_last_char(buf_str(resolved), '/') : 0;
        } else if (part.len > 0 && !str_is(part, ".")) {
            buf_add_char(resolved, '/');
            buf_add(resolved, part);
        }
    }
}

Str path_resolve(Str folder, Str path, Arena *arena)
{
    Buf resolved = {0};
    if (!str_starts(path, "/"))
        follow(&resolved, folder);
    follow(&resolved, path);
    Str kept = arena_copy(arena, buf_str(&resolved));
    vec_free(&resolved);
    return kept;
}

size_t path_climb(Str path)
{
    size_t climb = 0, depth = 0;
    while (path.len > 0) {
        Str part = str_take(&path, '/');
        if (!str_is(part, ".."))
            depth += part.len > 0 && !str_is(part, ".");
        else if (depth > 0)
            depth--;
        else
            climb++;
    }
    return climb;
}

size_t path_take_result(Str *path)
{
    Str file = *path;
    uint64_t number;
    if (!parse_u64(str_take_end_while(&file, is_digit), &number) || number == 0 ||
        !str_eat_end(&file, "@"))
        return 0;
    *path = file;
    return (size_t)number;
}

bool path_eat_compression(Str *path)
{
    return str_eat_end(path, ".gz") || str_eat_end(path, ".zst") || str_eat_end(path, ".xz") ||
           str_eat_end(path, ".bz2") || str_eat_end(path, ".lz4");
}

Str path_extension(Str path)
{
    path = str_basename(path);
    size_t dot = str_find_last_char(path, '.');
    return dot == STR_NOWHERE ? STR("") : str_from(path, dot + 1);
}

Str path_stem(Str path)
{
    Str name = str_basename(path);
    path_eat_compression(&name);
    size_t dot = str_find_last_char(name, '.');
    bool has_extension =
        dot != STR_NOWHERE && dot > 0 && dot + 1 < name.len && is_letter(name.ptr[dot + 1]);
    return has_extension ? str_head(name, dot) : name;
}

bool path_matches(Str path, Str glob)
{
    str_eat(&glob, "./");
    Str folder = path_folder(path);
    for (size_t i = 0; i < glob.len; i++)
        if (glob.ptr[i] == '/')
            folder = path_parent(folder);
    Str end = str_from(path, folder.len);

    Arena scratch = {0};
    const char *pattern = arena_copy(&scratch, glob).ptr;
    bool matches = str_equal(end, glob) ||
                   fnmatch(pattern, arena_copy(&scratch, end).ptr, FNM_PATHNAME) == 0 ||
                   (path_take_result(&end) > 0 &&
                    fnmatch(pattern, arena_copy(&scratch, end).ptr, FNM_PATHNAME) == 0) ||
                   (path_eat_compression(&end) &&
                    fnmatch(pattern, arena_copy(&scratch, end).ptr, FNM_PATHNAME) == 0);
    arena_free(&scratch);
    return matches;
}

Str take_glob(Str *list)
{
    const char *separators = ", \t\n\v\f\r";
    str_take_among(list, separators);
    return str_take_until(list, separators);
}

static bool is_separator(char c)
{
    return !is_letter_or_digit(c);
}

Str take_name_word(Str *rest)
{
    str_take_while(rest, is_separator);
    if (str_eat(rest, "k6"))
        return STR("k6");
    Str word = str_take_while(rest, is_letter);
    if (word.len == 0)
        word = str_take_while(rest, is_digit);
    while (word.len > 1 && word.ptr[0] == '0')
        word = str_from(word, 1);
    return word;
}

int compare_naturally(Str a, Str b)
{
    while (a.len > 0 && b.len > 0) {
        bool numbers = is_digit(a.ptr[0]) && is_digit(b.ptr[0]);
        Str x = str_head(a, 1), y = str_head(b, 1);
        if (numbers) {
            x = str_take_while(&(Str){a.ptr, a.len}, is_digit);
            y = str_take_while(&(Str){b.ptr, b.len}, is_digit);
        }
        if (!str_equal(x, y))
            return x.len == y.len ? str_compare(x, y) : x.len < y.len ? -1 : 1;
        a = str_from(a, x.len);
        b = str_from(b, y.len);
    }
    return str_compare(a, b);
}

static int hex_value(char c)
{
    return is_digit(c) ? c - '0' : to_lower(c) - 'a' + 10;
}

Str percent_decode(Str text, Arena *arena)
{
    char *plain = arena_new(arena, char, text.len + 1);
    size_t len = 0;
    for (size_t i = 0; i < text.len; i++) {
        int code = 0;
        if (text.ptr[i] == '%' && i + 2 < text.len && str_all((Str){text.ptr + i + 1, 2}, is_hex))
            code = hex_value(text.ptr[i + 1]) * 16 + hex_value(text.ptr[i + 2]);
        plain[len++] = (char)(code >= ' ' ? code : text.ptr[i]);
        i += code >= ' ' ? 2 : 0;
    }
    return (Str){plain, len};
}
