#include "cli/files/read_writeup.h"

#include <fnmatch.h>

#include "base/limits.h"
#include "base/number.h"
#include "base/sort.h"
#include "decode/input.h"
#include "facts/nearest.h"
#include "gather/listing.h"

/* Columns are put right after redaction only in lines up to this long. */
#define LONGEST_REALIGNED KIB(16)
/* Files and folders that the stars of one cited path may stand for. */
#define MOST_MATCHES 1000
#define DEEPEST_MATCH 12

bool is_writeup_path(const char *path)
{
    return is_markdown_name(str_of(path)) && file_status(path).kind != FILE_FOLDER;
}

bool citing_add_blocks(const Citing *citing, Session *session)
{
    vec_each (part, &citing->outline.parts)
        if (is_evidence_block(part) &&
            !settings_add_block(
                &session->settings, part->text,
                where_line(citing->path, writeup_line_at(&citing->outline, part->at) + 1),
                &session->evidence, &session->err))
            return false;
    return true;
}

/* Where the search for evidence.ini ends: the higher of --root and the write-up's folder. */
static const char *root_for(const Citing *citing, const char *root, const char *capture)
{
    bool in_folder = lies_within(capture, citing->folder.ptr);
    if (root && lies_within(capture, root) && (!in_folder || lies_within(citing->folder.ptr, root)))
        return root;
    return in_folder ? citing->folder.ptr : capture;
}

bool citing_gather(Citing *citing, Session *session, const char *path, Artifacts *found)
{
    GatherOptions gather = session->gather;
    gather.format = NULL;
    gather.may_read = session->settings.may_read = confinement_guard;
    gather.context = session->settings.context = &citing->confinement;
    bool ok =
        evidence_gather(&session->evidence, &(Texts){&path, 1, 1}, &gather, found, &session->err);
    for (size_t i = 0; ok && i < found->len; i++)
        ok = settings_apply(&session->settings, found->at[i],
                            root_for(citing, session->options->root, found->at[i]->path.ptr), false,
                            &session->evidence, &session->err);
    return ok;
}

static Str path_of(Citing *citing, Str cited)
{
    Str folder = str_starts(cited, "/") ? STR("") : citing->folder;
    return arena_printf(&citing->cited_files.arena, "%.*s%.*s", STR_ARG(folder), STR_ARG(cited));
}

/* Lists what is nearest to the first part of the path that does not exist. */
static void explain_missing(Citing *citing, Str cited, Buf *why)
{
    Str folder = str_head(cited, KIB(4)), name;
    Names names = {0};
    Error unlisted;
    do {
        str_eat_end(&folder, "/");
        name = str_from(folder, str_find_last_char(folder, '/') + 1);
        folder.len -= name.len;
    } while (!folder_entries(path_of(citing, folder).ptr, &names, &unlisted) && folder.len > 0);
    if (!confinement_holds(&citing->confinement, path_of(citing, folder).ptr))
        names_free(&names);
    vec_sort(&names.texts, compare_texts);
    Nearest nearest = {.wanted = name};
    vec_each (each, &names.texts)
        nearest_offer(&nearest, *each);
    buf_printf(why, "%.*s does not exist (paths are relative to the write-up)", STR_ARG(cited));
    if (nearest.count > 0)
        buf_printf(why, "; %.*s holds ", STR_ARG(folder.len > 0 ? folder : STR("its folder")));
    nearest_list(&nearest, why);
    names_free(&names);
}

static bool read_picture(Citing *citing, Session *session, Cited *cited, const char *path, Buf *why)
{
    size_t held = 0;
    vec_each (other, &citing->cited_files.cited)
        held += other->bytes.len;
    if (!confinement_guard(path, &citing->confinement, &session->err) ||
        !read_file_bytes(path, LIMIT_IMAGES, &cited->bytes, &session->err))
        return false;
    session_protect(session, path);
    if (held + cited->bytes.len > LIMIT_IMAGES)
        return fail(&session->err, where_file(path), "the write-up's images pass the limit of %s",
                    spell_bytes(LIMIT_IMAGES).text);
    if (!picture_type(buf_str(&cited->bytes))) {
        buf_printf(why, "%s is not a PNG, JPEG, GIF, WebP, AVIF or SVG image", cited->path.ptr);
        cited->bytes.len = 0;
    }
    return true;
}

static bool read_captures(Citing *citing, Session *session, Cited *cited, const char *path,
                          Buf *why)
{
    if (!citing_gather(citing, session, path, &cited->artifacts))
        return false;
    if (cited->artifacts.len == 0)
        buf_printf(why, "%s holds no capture that can be read", cited->path.ptr);
    return true;
}

static bool may_read(Citing *citing, Session *session, const char *path)
{
    return confinement_holds(&citing->confinement, path) ||
           confinement_guard(path, &citing->confinement, &session->err);
}

/* Appends the paths in `folder` whose names fit `wanted`, in order. */
static void add_matches(Citing *citing, Str folder, Str wanted, const char *end, Strs *paths)
{
    Arena *arena = &citing->cited_files.arena;
    Names names = {0};
    Error unlisted;
    if (!str_has(wanted, "*"))
        names_intern(&names, wanted);
    else if (confinement_holds(&citing->confinement, folder.ptr))
        folder_entries(folder.ptr, &names, &unlisted);
    vec_sort(&names.texts, compare_texts);
    vec_each (name, &names.texts) {
        Str path = arena_printf(arena, "%s%.*s%s", folder.ptr, STR_ARG(*name), end);
        bool fits =
            !str_has(wanted, "*") || fnmatch(wanted.ptr, arena_copy(arena, *name).ptr, 0) == 0;
        if (fits && paths->len <= MOST_MATCHES && file_status(path.ptr).kind != FILE_MISSING)
            vec_push(paths, path);
    }
    names_free(&names);
}

/* The paths that a cited one stands for, where a * is any part of one name. */
static Strs expand(Citing *citing, Str pattern)
{
    Strs paths = {0};
    vec_push(&paths, str_eat(&pattern, "/") ? STR("/") : citing->folder);
    for (int depth = 0; pattern.len > 0 && paths.len > 0 && paths.len <= MOST_MATCHES; depth++) {
        Str wanted = arena_copy(&citing->cited_files.arena, str_take(&pattern, '/'));
        Strs deeper = {0};
        vec_each (folder, &paths)
            if (depth < DEEPEST_MATCH)
                add_matches(citing, *folder, wanted, pattern.len > 0 ? "/" : "", &deeper);
        vec_free(&paths);
        paths = deeper;
    }
    return paths;
}

static bool read_like_files(Citing *citing, Session *session, Cited *cited, Buf *why)
{
    Strs paths = expand(citing, cited->path);
    if (paths.len > MOST_MATCHES)
        buf_printf(why, "%s matches more than %d paths", cited->path.ptr, MOST_MATCHES);
    else if (paths.len == 0)
        buf_printf(why, "%s matches nothing (paths are relative to the write-up)", cited->path.ptr);
    bool ok = true;
    for (size_t i = 0; ok && why->len == 0 && i < paths.len; i++)
        ok = may_read(citing, session, paths.at[i].ptr) &&
             read_captures(citing, session, cited, paths.at[i].ptr, why);
    vec_free(&paths);
    return ok;
}

/* A path that leads nowhere or outside, or to a damaged file, is a problem on the lines that cite
 * it. Fails for an image that cannot be read, as past the limit on them all. */
static bool read_cited(Citing *citing, Session *session, Cited *cited)
{
    const char *path = path_of(citing, cited->path).ptr;
    Buf why = {0};
    bool ok = true, is_missing = file_status(path).kind == FILE_MISSING;
    if (is_missing && !cited->is_picture && str_has(cited->path, "*"))
        ok = read_like_files(citing, session, cited, &why);
    else if (is_missing)
        explain_missing(citing, cited->path, &why);
    else
        ok = may_read(citing, session, path) &&
             (cited->is_picture ? read_picture : read_captures)(citing, session, cited, path, &why);
    if (!ok && cited->is_picture && !citing->confinement.refused)
        return false;
    if (!ok) {
        Str place = str_of(session->err.place);
        str_eat(&place, citing->folder.ptr);
        buf_printf(&why, "%.*s%s %s", STR_ARG(place), citing->confinement.refused ? "" : ":",
                   session->err.cause);
        cited->artifacts.len = cited->bytes.len = 0;
    }
    citing->confinement.refused = false;
    cited->failure = arena_copy(&citing->cited_files.arena, buf_str(&why));
    vec_free(&why);
    return true;
}

static void add_last_line(CitedFiles *cited_files, Str line)
{
    buf_add_char(&cited_files->text, '\n');
    while (line.len > 0)
        buf_add(&cited_files->text, str_take(&line, '\n'));
}

static Str take_last_line(CitedFiles *cited_files)
{
    size_t start = str_find_last_char(buf_str(&cited_files->text), '\n');
    Str line = arena_copy(&cited_files->arena, str_from(buf_str(&cited_files->text), start + 1));
    cited_files->text.len = start == STR_NOWHERE ? 0 : start;
    return line;
}

/* Redaction may change the paths in the text, so they are listed again, and paired by order. */
static bool rename_cited(Citing *citing, Session *session)
{
    CitedFiles *cited_files = &citing->cited_files;
    WriteUp redacted;
    CitedList names = {0};
    bool ok = writeup_parse(&redacted, buf_str(&cited_files->text), citing->path, &session->err) &&
              cited_list(&redacted, &names, &cited_files->arena, &session->err);
    if (ok && names.len != cited_files->cited.len)
        ok = fail(&session->err, where_file(citing->path),
                  "redaction changed the write-up's citations; narrow the --redact pattern");
    for (size_t i = 0; ok && i < names.len; i++)
        cited_files->cited.at[i].path = names.at[i].path;
    vec_free(&names);
    writeup_free(&redacted);
    return ok;
}

/* The write-up's own path and the failures may hold secrets, so they go through redaction as last
 * lines of the text. */
static bool seal(Citing *citing, Session *session)
{
    CitedFiles *cited_files = &citing->cited_files;
    buf_add(&cited_files->text, buf_str(&citing->original));
    add_last_line(cited_files, citing->folder);
    add_last_line(cited_files, str_basename(str_of(citing->path)));
    vec_each (cited, &cited_files->cited)
        add_last_line(cited_files, cited->failure);
    session->writeup = &cited_files->text;
    if (!session_seal(session))
        return false;
    for (size_t i = cited_files->cited.len; i-- > 0;)
        cited_files->cited.at[i].failure = take_last_line(cited_files);
    cited_files->name = take_last_line(cited_files);
    cited_files->folder = take_last_line(cited_files);
    return str_equal(buf_str(&cited_files->text), buf_str(&citing->original)) ||
           rename_cited(citing, session);
}

size_t offset_in_variant(Str line, size_t at, size_t len, Str variant)
{
    if (str_equal(str_head(line, at + len), str_head(variant, at + len)))
        return at;
    Str tail = str_from(line, at);
    if (tail.len <= variant.len && str_equal(tail, str_from(variant, variant.len - tail.len)))
        return variant.len - tail.len;
    /* Changed on both sides: trust the words themselves, if they are there only once. */
    Str words = str_head(tail, len);
    size_t first = str_find(variant, words);
    return first == str_find_last(variant, words) ? first : STR_NOWHERE;
}

size_t citing_column(const Citing *citing, size_t from, size_t to)
{
    const WriteUp *audited = &citing->audit.writeup;
    size_t number = writeup_line_at(audited, from), at = from - audited->lines.at[number - 1];
    Str line = writeup_line(audited, number);
    if (number <= citing->outline.lines.len && line.len <= LONGEST_REALIGNED) {
        Str original = writeup_line(&citing->outline, number);
        size_t found = offset_in_variant(line, at, to - MIN(from, to), original);
        line = found == STR_NOWHERE ? line : original;
        at = found == STR_NOWHERE ? at : found;
    }
    size_t column = 1;
    for (size_t i = 0; i < MIN(at, line.len); i++)
        column += (line.ptr[i] & 0xC0) != 0x80;
    return column;
}

static void restore_columns(Citing *citing)
{
    vec_each (problem, &citing->audit.problems)
        if (writeup_line(&citing->audit.writeup, problem->line).len <= LONGEST_REALIGNED)
            problem->column = citing_column(citing, problem->from, problem->to);
}

static bool read_text(Citing *citing, Session *session)
{
    Str path = str_of(citing->path);
    size_t slash = str_find_last_char(path, '/');
    citing->folder = slash == STR_NOWHERE
                         ? STR("./")
                         : arena_copy(&citing->cited_files.arena, str_head(path, slash + 1));
    session_protect(session, citing->path);
    if (!read_text_file(citing->path, "a write-up", &citing->original, &session->err))
        return false;
    if (citing->original.len > LIMIT_WRITEUP)
        return fail(&session->err, where_file(citing->path),
                    "passes the limit of %s for a write-up", spell_bytes(LIMIT_WRITEUP).text);
    return writeup_parse(&citing->outline, buf_str(&citing->original), citing->path,
                         &session->err) &&
           cited_list(&citing->outline, &citing->cited_files.cited, &citing->cited_files.arena,
                      &session->err);
}

static bool read_others(Citing *citing, Session *session, const Texts *others)
{
    Artifacts found = {0};
    bool ok = others->len == 0 || session_read(session, others, &found);
    vec_free(&found);
    Error unnamed;
    vec_each (other, others)
        confinement_allow(&citing->confinement, *other, &unnamed);
    return ok;
}

bool citing_run(Citing *citing, Session *session, const char *path, const Texts *others)
{
    *citing = (Citing){.path = path};
    const char *root = session->options->root;
    if (!read_text(citing, session) ||
        !confinement_allow(&citing->confinement, citing->folder.ptr, &session->err) ||
        (root && !confinement_allow(&citing->confinement, root, &session->err)) ||
        !citing_add_blocks(citing, session) || !read_others(citing, session, others))
        return false;
    vec_each (cited, &citing->cited_files.cited)
        if (!read_cited(citing, session, cited))
            return false;
    if (!seal(citing, session) ||
        !audit_run(&citing->audit, &citing->cited_files, &session->evidence, &session->err))
        return false;
    if (!str_equal(buf_str(&citing->cited_files.text), buf_str(&citing->original)))
        restore_columns(citing);
    if (session->options->strict)
        audit_make_strict(&citing->audit);
    return true;
}

void citing_free(Citing *citing)
{
    audit_free(&citing->audit);
    cited_files_free(&citing->cited_files);
    confinement_free(&citing->confinement);
    writeup_free(&citing->outline);
    vec_free(&citing->original);
}
