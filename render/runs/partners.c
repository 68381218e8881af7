#include "runs/partners.h"

#include "base/path.h"
#include "runs/file_names.h"
#include "runs/subjects.h"

/* Whether `path` has the words of `subject` in their order, each between letters of no other. */
static bool path_bears(Str path, Str subject)
{
    while (subject.len > 0) {
        Str word = str_take(&subject, '-');
        for (bool is_whole = false; !is_whole;) {
            size_t at = str_find(path, word);
            if (at == STR_NOWHERE || word.len == 0)
                return false;
            is_whole = at == 0 || !is_letter(path.ptr[at - 1]);
            path = str_from(path, at + word.len);
            is_whole &= str_take_while(&path, is_letter).len == 0;
        }
    }
    return true;
}

/* The files of two reports may have one path. */
static bool is_named_like(const Group *group, const Group *other)
{
    Str path = other->artifacts.at[0]->path;
    vec_each (file, &group->artifacts)
        if (str_equal((*file)->path, path) ||
            path_bears(path_beyond((*file)->path, path), other->subject))
            return true;
    return false;
}

const Group *partner_of(const Group *group, const Group *family)
{
    const Group *best = group_of_subject(family, group->subject);
    if (best)
        return best;
    for (const Group *other = family; other; other = other->next_subject)
        if (is_named_like(group, other) && is_named_like(other, group) &&
            (!best || other->subject.len > best->subject.len))
            best = other;
    return best || group->subject.len > 0 ? best : group_of_subject(family, STR(UNNAMED_SUBJECT));
}
