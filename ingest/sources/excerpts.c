#include "sources/excerpts.h"

#include "base/limits.h"
#include "base/number.h"
#include "base/sort.h"
#include "sources/sampled_files.h"

/* A function is hot when its total is at least this share of some metric. */
#define HOT_SHARE 0.005

/* The lines that are kept on each side of a sampled one, when a function is too long to keep. */
#define CONTEXT_LINES 2

/* Longer lines are minified or data, and are left out whole so that no secret is cut in two. */
#define LONGEST_LINE 1000

/* A file of the library, or a map's text, that may be the one profiled. */
typedef struct {
    const CodeText *code;
    Str path;
    size_t found, missing; /* how many of the functions are, and are not, where they should be */
    bool has_moved;        /* one of the missing is named elsewhere in it */
    size_t shared_parts, nearness;
    bool is_whole; /* one path is the end of the other */
} Candidate;

typedef struct {
    SourceLibrary *library;
    Artifact *artifact;
    Stacks *stacks;
    Evidence *evidence;
    uint32_t *excerpt_of; /* by function */
    Numbers shares;       /* by excerpt */
} Attaching;

static void try_candidate(Candidate *candidate, const SampledFile *file)
{
    vec_each (function, &file->functions) {
        Presence presence = locate_function(candidate->code, &function->sought).presence;
        Str word = declared_name(function->sought.name);
        candidate->has_moved |= presence >= FILE_TOO_SHORT && !candidate->has_moved &&
                                find_whole_word(candidate->code->text, word) != STR_NOWHERE;
        candidate->found += presence == FOUND;
        candidate->missing += presence >= FILE_TOO_SHORT && !function->may_be_inlined;
    }
}

/* Macros and generated code hide a few functions even in the right file. */
static bool is_stale(const Candidate *candidate)
{
    return candidate->missing > 0 && 2 * candidate->missing >= candidate->found;
}

static bool is_better(const Candidate *a, const Candidate *b)
{
    if (is_stale(a) != is_stale(b))
        return is_stale(b);
    if (a->shared_parts != b->shared_parts)
        return a->shared_parts > b->shared_parts;
    if (a->missing != b->missing)
        return a->missing < b->missing;
    return a->nearness != b->nearness ? a->nearness > b->nearness
                                      : str_compare(a->path, b->path) < 0;
}

/* The folder of an installed package in `path`, with all after it; else empty. */
static Str package_part(Str path)
{
    static const char *const homes[] = {"node_modules/", "site-packages/", "dist-packages/",
                                        "/pkg/mod/",     "/.cargo/",       "/gems/"};
    for (size_t i = 0; i < COUNT_OF(homes); i++)
        if (str_has(path, homes[i]))
            return str_from(path, str_find_last(path, str_of(homes[i])));
    return STR("");
}

static Candidate choose_file(Attaching *work, const SampledFile *file)
{
    Candidate best = {0};
    for (LibraryFile *at = library_named(work->library, str_basename(file->path)); at;
         at = at->namesake) {
        Error err = {0};
        if (!at->folder || !str_equal(package_part(file->path), package_part(at->path)))
            continue;
        Candidate candidate = {.code = library_code(work->library, at, &err), .path = at->within};
        if (err.cause[0])
            evidence_warn(work->evidence, "%s: %s", err.place, err.cause);
        if (!candidate.code)
            continue;
        candidate.shared_parts = shared_ending(file->path, at->within, &candidate.is_whole);
        candidate.nearness = library_nearness(work->library, at, work->artifact->path);
        try_candidate(&candidate, file);
        if (!best.code || is_better(&candidate, &best))
            best = candidate;
    }
    return best;
}

/* A map's own text is exactly what was built, whatever has become of the file since. */
static void prefer_map_text(Candidate *chosen, const SampledFile *file, const Originals *originals)
{
    uint32_t id = names_find(&originals->files, file->source);
    const MappedSource *source = id == NO_ID ? NULL : originals->sources.at[id];
    if (!source || source->code.text.len == 0)
        return;
    Str path = str_starts(source->path, "webpack://") ? file->path : source->path;
    while (str_eat(&path, "../") || str_eat(&path, "./")) {
    }
    *chosen = (Candidate){.code = &source->code,
                          .path = chosen->code && chosen->is_whole ? chosen->path : path,
                          .found = 1,
                          .is_whole = true};
}

static void keep_lines(Excerpt *excerpt, const CodeText *code, size_t first, size_t last, Buf *text)
{
    if (excerpt->lines.len > 0)
        first = MAX(first, (size_t)*vec_last(&excerpt->lines) + 1);
    for (size_t at = first; at <= MIN(last, code->starts.len); at++) {
        Str line = str_trim_right(code_line(code, at));
        vec_push(&excerpt->lines, (double)at);
        buf_printf(text, "%.*s\n", STR_ARG(line.len > LONGEST_LINE ? STR("…") : line));
    }
}

static void fill_lines(Attaching *work, Excerpt *excerpt, const CodeText *code,
                       const Sought *sought, Located located)
{
    Buf text = {0};
    size_t first = MAX(located.first, 1), last = located.first ? located.last : code->starts.len;
    if (located.first)
        keep_lines(excerpt, code, first, last - first < BUDGET_EXCERPT_LINES ? last : first, &text);
    double all = 0;
    vec_each (sampled, &sought->sampled)
        all += sampled->weight;
    vec_each (sampled, &sought->sampled) {
        size_t line = sampled->line;
        if (line >= first && line <= last && sampled->weight * BUDGET_EXCERPT_LINES >= all)
            keep_lines(excerpt, code, MAX(line, first + CONTEXT_LINES) - CONTEXT_LINES,
                       MIN(line + CONTEXT_LINES, last), &text);
    }
    excerpt->text = artifact_keep(work->artifact, buf_str(&text));
    vec_free(&text);
}

static Str why_stale(Arena *arena, const CodeText *code, const Sought *sought, Located located)
{
    Str word = declared_name(sought->name);
    if (located.presence == FILE_TOO_SHORT)
        return arena_printf(arena, "it has %zu line%s, and the profile names line %u",
                            code->starts.len, plural((double)code->starts.len), located.expected);
    if (located.presence != NOT_THERE)
        return STR("");
    return arena_printf(arena, "%.*s is not at line %u", STR_BRIEF(word.len ? word : sought->name),
                        located.expected);
}

static void add_excerpts(Attaching *work, const SampledFile *file, const Candidate *chosen)
{
    Artifact *artifact = work->artifact;
    Str of_file = STR("");
    for (size_t i = 0; is_stale(chosen) && of_file.len == 0 && i < file->functions.len; i++) {
        const Sought *sought = &file->functions.at[i].sought;
        of_file = why_stale(&artifact->arena, chosen->code, sought,
                            locate_function(chosen->code, sought));
    }
    vec_each (sampled, &file->functions) {
        Function *function = &work->stacks->functions.at[sampled->id];
        Located located = locate_function(chosen->code, &sampled->sought);
        Str own = why_stale(&artifact->arena, chosen->code, &sampled->sought, located);
        if (work->excerpt_of[sampled->id] != NO_ID ||
            (sampled->may_be_inlined && located.presence != FOUND))
            continue;
        Excerpt excerpt = {.function = artifact_keep(artifact, sampled->sought.name),
                           .file =
                               artifact_keep(artifact, function_file(work->stacks, sampled->id)),
                           .column = function->flags & FUNCTION_ANONYMOUS ? function->column : 0,
                           .source = artifact_keep(artifact, file->source),
                           .path = artifact_keep(artifact, chosen->path),
                           .stale = own.len ? own : of_file};
        if (excerpt.stale.len == 0)
            fill_lines(work, &excerpt, chosen->code, &sampled->sought, located);
        if (package_part(file->path).len == 0)
            function->flags |= FUNCTION_IN_SOURCE;
        work->excerpt_of[sampled->id] = (uint32_t)artifact->excerpts.len;
        vec_push(&artifact->excerpts, excerpt);
        vec_push(&work->shares, sampled->share);
    }
}

static void mark_hot(Attaching *work)
{
    Numbers ranked = {0};
    vec_each (share, &work->shares)
        vec_push(&ranked, *share);
    vec_sort(&ranked, compare_doubles);
    double cut = ranked.len > BUDGET_EXCERPTS ? ranked.at[ranked.len - 1 - BUDGET_EXCERPTS] : 0;
    for (size_t i = 0; i < work->shares.len; i++)
        work->artifact->excerpts.at[i].is_hot =
            work->shares.at[i] >= HOT_SHARE && work->shares.at[i] > cut;
    vec_free(&ranked);
}

/* What the profile's path has before the part that it shares with the file found. */
static Str root_of(const SampledFile *file, const Candidate *chosen)
{
    return str_head(file->path, file->path.len - str_common_suffix(file->path, chosen->path));
}

void excerpts_attach(SourceLibrary *library, Artifact *artifact, Stacks *stacks,
                     const Originals *originals, Evidence *evidence)
{
    Attaching work = {library, artifact, stacks, evidence, ids_unset(stacks->functions.len), {0}};
    SampledFiles files = sampled_files(&artifact->profile, stacks);
    Candidate *chosen = mem_new(Candidate, files.list.len);
    Names roots = {0};
    for (size_t i = 0; i < files.list.len; i++) {
        chosen[i] = choose_file(&work, &files.list.at[i]);
        prefer_map_text(&chosen[i], &files.list.at[i], originals);
        if (chosen[i].found > 0 && !is_stale(&chosen[i]))
            names_intern(&roots, root_of(&files.list.at[i], &chosen[i]));
    }
    member_free(artifact, &artifact_excerpts);
    artifact->excerpts = (Excerpts){0};
    /* A library's file may merely share its name with one of the program's. So a file that does not
     * prove itself must lie where those that do are. */
    for (size_t i = 0; i < files.list.len; i++) {
        const SampledFile *file = &files.list.at[i];
        bool is_placed = roots.texts.len > 0
                             ? names_find(&roots, root_of(file, &chosen[i])) != NO_ID
                             : chosen[i].is_whole || chosen[i].has_moved;
        if (chosen[i].code && (chosen[i].found > 0 || is_placed))
            add_excerpts(&work, file, &chosen[i]);
    }
    mark_hot(&work);
    names_free(&roots);
    free(chosen);
    sampled_files_free(&files);
    free(work.excerpt_of);
    vec_free(&work.shares);
}

/* Folders may differ between builds, and so are left out. */
static Str key_of(const Excerpt *excerpt, Buf *key)
{
    key->len = 0;
    buf_printf(key, "%.*s\n%.*s", STR_ARG(excerpt->function), STR_ARG(str_basename(excerpt->path)));
    return buf_str(key);
}

void excerpts_keep_hot(const Artifacts *artifacts)
{
    Names hot = {0};
    Buf key = {0};
    vec_each (artifact, artifacts)
        vec_each (excerpt, &(*artifact)->excerpts)
            if (excerpt->is_hot)
                names_intern(&hot, key_of(excerpt, &key));
    vec_each (artifact, artifacts) {
        Excerpts *excerpts = &(*artifact)->excerpts;
        size_t kept = 0;
        vec_each (excerpt, excerpts) {
            if (names_find(&hot, key_of(excerpt, &key)) != NO_ID)
                excerpts->at[kept++] = *excerpt;
            else
                vec_free(&excerpt->lines);
        }
        excerpts->len = kept;
    }
    vec_free(&key);
    names_free(&hot);
}
