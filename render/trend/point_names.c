#include "trend/point_names.h"

#include "base/names.h"
#include "base/path.h"
#include "runs/file_names.h"

Str origin_of(const Artifact *file)
{
    Str report = provenance_get(&file->provenance, "report");
    return file->embedded && report.len ? report : file->path;
}

bool are_of_one_sort(const Artifact *a, const Artifact *b)
{
    const Profile *one = &a->profile, *other = &b->profile;
    return artifact_kind(a) == artifact_kind(b) &&
           (one->metrics.len == 0 || str_equal(one->metrics.at[one->default_metric].info.name,
                                               other->metrics.at[other->default_metric].info.name));
}

Str numbered_end(Str stem)
{
    Str rest = stem;
    for (Str word = take_name_word(&rest); word.len; word = take_name_word(&rest)) {
        if (!is_digit(word.ptr[0]))
            continue;
        Str head = str_head(stem, (size_t)(word.ptr - stem.ptr));
        str_take_end_while(&head, is_digit);
        return str_from(stem, head.len);
    }
    return STR("");
}

static bool is_separator(char c)
{
    return c == '-' || c == '_' || c == '.';
}

/* "a1f3" of "a1f3-run2". */
static Str without_repeat(Str name)
{
    Str rest = name;
    for (Str word = take_name_word(&rest); word.len; word = take_name_word(&rest)) {
        if (name_has(word, WORDS_REPEAT)) {
            name = str_head(name, (size_t)(word.ptr - name.ptr));
            str_take_end_while(&name, is_separator);
            break;
        }
    }
    return name;
}

Str name_from_path(const Artifact *file, Naming naming, Arena *arena)
{
    Str origin = origin_of(file), rest = str_from(origin, naming.shared), name = STR("");
    for (size_t depth = 0; depth < naming.depth && rest.len > 0; depth++) {
        Str part = str_take(&rest, '/');
        if (rest.len == 0)
            part = path_stem(part);
        if (rest.len == 0 && naming.is_mixed && origin.ptr == file->path.ptr)
            part = numbered_end(part);
        if (naming.joins_repeats)
            part = without_repeat(part);
        if (part.len == 0)
            break;
        name = arena_printf(arena, "%.*s%s%.*s", STR_ARG(name), name.len ? "/" : "", STR_ARG(part));
    }
    return name;
}

Str point_name_of(const Artifact *file, Naming naming, Arena *arena)
{
    Str commit = provenance_get(&file->provenance, "commit");
    return commit.len ? commit : name_from_path(file, naming, arena);
}

static size_t count_names(const Artifacts *files, Naming naming)
{
    Names names = {0};
    vec_each (file, files)
        names_intern(&names, point_name_of(*file, naming, &names.arena));
    size_t count = names.texts.len;
    names_free(&names);
    return count;
}

/* A point is what lies directly below the shared folder. Two such, as in "history/ tonight/", are
 * too few for a series, so the next level counts too. */
Naming choose_naming(const Artifacts *files)
{
    Naming naming = {.depth = 1, .joins_repeats = true};
    Str shared = path_folder(origin_of(files->at[0]));
    vec_each (file, files) {
        while (!str_has_prefix(origin_of(*file), shared))
            shared = path_parent(shared);
        naming.is_mixed |= !are_of_one_sort(*file, files->at[0]);
    }
    naming.shared = shared.len;
    if (count_names(files, naming) == 1)
        naming.joins_repeats = false;
    if (count_names(files, naming) == 2)
        naming.depth = 2;
    return naming;
}

size_t count_commits(const Artifacts *files)
{
    return count_names(files, choose_naming(files));
}
