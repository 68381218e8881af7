#include "sources/unbundle.h"

#include "base/path.h"
#include "model/identity.h"
#include "model/samples.h"
#include "sources/original_name.h"

/* A minifier's names are this short, and no one writes a function so far along a line. */
#define MINIFIED_NAME 3
#define MINIFIED_COLUMN 120
#define MINIFIED_SHARE 0.05

typedef struct {
    SourceLibrary *library;
    Artifact *artifact;
    Stacks *stacks;
    Originals *originals;
    Evidence *evidence;
    Arena arena;
} Unbundling;

/* One script of the profile. */
typedef struct {
    Str path;
    Ids functions, frames;
    const SourceMap *map;
} Bundle;

/* V8 puts a script's top-level code at its first character, whatever stands there. */
static bool is_top_level(const Function *function)
{
    return function->flags & FUNCTION_ANONYMOUS && function->line == 1 && function->column == 1;
}

static Original original_of(const Stacks *stacks, const SourceMap *map, uint32_t id)
{
    const Function *function = &stacks->functions.at[id];
    if (!function->column || is_top_level(function))
        return (Original){0};
    Str name = function->flags & FUNCTION_ANONYMOUS ? STR("") : function_name(stacks, id);
    return original_function(map, name, function->line - 1, function->column - 1);
}

/* The share of the bundle's functions that the map leads to a function; 0 if it covers none. */
static double fit_of(const Stacks *stacks, const Bundle *bundle, const SourceMap *map)
{
    double covered = 0, fitting = 0;
    vec_each (function, &bundle->functions) {
        Original original = original_of(stacks, map, *function);
        covered += original.mapping != NULL;
        fitting += original.is_function;
    }
    if (bundle->functions.len == 1 && is_top_level(&stacks->functions.at[bundle->functions.at[0]]))
        return 1;
    return covered > 0 ? fitting / covered : 0;
}

static const SourceMap *read_map(Unbundling *work, LibraryFile *file)
{
    Error err = {0};
    const SourceMap *map = library_map(file, &err);
    if (err.cause[0])
        evidence_warn(work->evidence, "a source map is not used: %s: %s", err.place, err.cause);
    return map;
}

static LibraryFile *choose_map(Unbundling *work, const Bundle *bundle)
{
    Str name = arena_printf(&work->arena, "%.*s.map", STR_ARG(str_basename(bundle->path)));
    LibraryFile *best = NULL, *misfit = NULL;
    double highest = 0;
    for (LibraryFile *file = library_named(work->library, name); file; file = file->namesake) {
        if ((file->batch && file->batch != work->library->batch) || !read_map(work, file))
            continue;
        bool is_whole;
        double fit = fit_of(work->stacks, bundle, file->map);
        size_t folders =
            shared_ending(path_folder(bundle->path), path_folder(file->within), &is_whole);
        size_t nearness = library_nearness(work->library, file, work->artifact->path);
        double rank = fit * 1e6 + (double)(folders * 1000 + nearness * 2 + !file->folder);
        if (fit <= 0.5) {
            misfit = file;
        } else if (!best || rank > highest ||
                   (rank == highest && str_compare(file->path, best->path) < 0)) {
            best = file;
            highest = rank;
        }
    }
    if (misfit && !best)
        evidence_warn(work->evidence,
                      "%s is not used for %s: it does not lead to functions, so it is the map of "
                      "another build",
                      misfit->within.ptr, work->artifact->path.ptr);
    return best;
}

/* A source's path starts from the bundle's folder. webpack writes "webpack://PACKAGE/./PATH". */
static Str original_path(Unbundling *work, const Bundle *bundle, Str path)
{
    if (str_eat(&path, "webpack://")) {
        str_take(&path, '/');
        str_eat(&path, "./");
        return path;
    }
    if (str_has(path, "://") || str_starts(path, "/"))
        return path;
    Str folder = path_folder(bundle->path);
    for (;;) {
        if (folder.len > 1 && !str_ends(path_parent(folder), "//") && !str_ends(folder, "//") &&
            str_eat(&path, "../"))
            folder = path_parent(folder);
        else if (!str_eat(&path, "./"))
            return arena_printf(&work->arena, "%.*s%.*s", STR_ARG(folder), STR_ARG(path));
    }
}

static uint32_t original_file(Unbundling *work, const Bundle *bundle, uint32_t source)
{
    const MappedSource *mapped = &bundle->map->sources.at[source];
    Str path = original_path(work, bundle, mapped->path);
    if (names_intern(&work->originals->files, path) == work->originals->sources.len)
        vec_push(&work->originals->sources, mapped);
    return names_intern(&work->stacks->names, path);
}

/* An accessor keeps V8's "get " or "set ". Other prefixes, such as "exports.", differ by bundler.
 */
static Str fuller_name(Str generated, Str original, Arena *arena)
{
    Str rest = generated;
    if (original.len == 0)
        return generated;
    str_take_end_while(&rest, is_name_byte);
    bool is_accessor = str_is(rest, "get ") || str_is(rest, "set ");
    return arena_printf(arena, "%.*s%.*s", STR_ARG(is_accessor ? rest : STR("")),
                        STR_ARG(original));
}

static void restore_function(Unbundling *work, const Bundle *bundle, uint32_t id)
{
    Stacks *stacks = work->stacks;
    Function *function = &stacks->functions.at[id];
    Original original = original_of(stacks, bundle->map, id);
    bool is_whole_source = is_top_level(function) && bundle->map->sources.len == 1;
    if (!original.mapping && !is_whole_source)
        return;
    Mapping place = original.mapping ? *original.mapping : (Mapping){0};
    Str generated = function->flags & FUNCTION_ANONYMOUS ? STR("") : function_name(stacks, id);
    function->file = original_file(work, bundle, place.source);
    Buf scratch = {0};
    FrameInfo info =
        frame_identity((FrameInfo){.name = fuller_name(generated, original.name, &work->arena),
                                   .file = stacks_text(stacks, function->file),
                                   .start_line = place.source_line + 1,
                                   .flags = function->flags & ~(uint32_t)FUNCTION_ANONYMOUS},
                       true, &scratch);
    *function = (Function){names_intern(&stacks->names, info.name), function->file, info.start_line,
                           place.source_column + 1, info.flags | FUNCTION_MAPPED};
    vec_free(&scratch);
}

static void restore_line(Unbundling *work, const Bundle *bundle, Frame *frame)
{
    const Mapping *start = source_map_line(bundle->map, frame->line - 1);
    uint32_t file = start ? original_file(work, bundle, start->source) : NO_NAME;
    frame->source = file == work->stacks->functions.at[frame->function].file ? NO_NAME : file;
    frame->line = start ? start->source_line + 1 : 0;
}

static void restore_bundle(Unbundling *work, Bundle *bundle, Buf *used)
{
    const LibraryFile *file = choose_map(work, bundle);
    if (!file)
        return;
    bundle->map = file->map;
    buf_printf(used, "%s%s", used->len ? ", " : "", file->within.ptr);
    vec_each (function, &bundle->functions)
        restore_function(work, bundle, *function);
    vec_each (frame, &bundle->frames)
        restore_line(work, bundle, &work->stacks->frames.at[*frame]);
}

/* Interns everything again, as functions have new names and namesakes are no longer kept apart. */
static void rebuild(Artifact *artifact, Stacks *stacks)
{
    Stacks fresh;
    stacks_init(&fresh);
    vec_each (function, &stacks->functions)
        function->flags &= ~(uint32_t)FUNCTION_BY_POSITION;
    StacksMap map = stacks_merge(&fresh, stacks);
    profile_remap(&artifact->profile, &map);
    stacks_map_free(&map);
    stacks_free(stacks);
    *stacks = fresh;
}

static int compare_bundles(const void *a, const void *b)
{
    return str_compare(((const Bundle *)a)->path, ((const Bundle *)b)->path);
}

void unbundle(SourceLibrary *library, Artifact *artifact, Stacks *stacks, Originals *originals,
              Evidence *evidence)
{
    Unbundling work = {library, artifact, stacks, originals, evidence, {0}};
    VEC(Bundle) bundles = {0};
    uint32_t *bundle_of = ids_unset(stacks->names.texts.len);
    for (uint32_t id = 0; id < stacks->functions.len; id++) {
        const Function *function = &stacks->functions.at[id];
        if (!(function->flags & FUNCTION_BY_POSITION))
            continue;
        if (bundle_of[function->file] == NO_ID) {
            bundle_of[function->file] = (uint32_t)bundles.len;
            vec_push(&bundles,
                     (Bundle){.path = script_path(function_file(stacks, id), &work.arena)});
        }
        vec_push(&bundles.at[bundle_of[function->file]].functions, id);
    }
    for (uint32_t id = 0; bundles.len > 0 && id < stacks->frames.len; id++) {
        uint32_t bundle = bundle_of[stacks->functions.at[stacks->frames.at[id].function].file];
        if (bundle != NO_ID && stacks->frames.at[id].line)
            vec_push(&bundles.at[bundle].frames, id);
    }
    vec_sort(&bundles, compare_bundles);
    Buf used = {0};
    vec_each (bundle, &bundles) {
        restore_bundle(&work, bundle, &used);
        vec_free(&bundle->functions);
        vec_free(&bundle->frames);
    }
    if (used.len > 0)
        artifact_set(artifact, STR(KEY_SOURCE_MAP), buf_str(&used), ORIGIN_INFERRED);
    if (bundles.len > 0)
        rebuild(artifact, stacks);
    vec_free(&used);
    vec_free(&bundles);
    free(bundle_of);
    arena_free(&work.arena);
}

void originals_free(Originals *originals)
{
    names_free(&originals->files);
    vec_free(&originals->sources);
}

static bool has_short_name(const Stacks *stacks, const Function *function)
{
    return function->column && !(function->flags & FUNCTION_MAPPED) &&
           stacks_text(stacks, function->name).len <= MINIFIED_NAME;
}

void note_minified(Artifact *artifact, const Stacks *stacks)
{
    const Metric *metric = &artifact->profile.metrics.at[artifact->profile.default_metric];
    IdMap minified = {0};
    vec_each (function, &stacks->functions)
        if (function->column > MINIFIED_COLUMN && has_short_name(stacks, function))
            id_map_put(&minified, function->file, 0);
    if (minified.entries.len == 0)
        return;
    /* For each stack, the file of its innermost minified name. */
    uint32_t *files = mem_new(uint32_t, stacks->tree.nodes.len), most = NO_NAME;
    int64_t *weights = mem_new(int64_t, stacks->names.texts.len), busy = 0;
    for (uint32_t node = 1; node < stacks->tree.nodes.len; node++) {
        const Function *function = &stacks->functions.at[stack_frame(stacks, node)->function];
        bool is_minified =
            has_short_name(stacks, function) && id_map_get(&minified, function->file) == 0;
        files[node] = is_minified ? function->file : files[stacks->tree.nodes.at[node].parent];
    }
    each_sample (sample, metric) {
        uint32_t file = files[sample->stack];
        const Function *leaf = &stacks->functions.at[stack_frame(stacks, sample->stack)->function];
        busy += leaf->flags & FUNCTION_IDLE ? 0 : llabs(sample->weight);
        weights[file] += file == NO_NAME ? 0 : llabs(sample->weight);
        most = weights[file] > weights[most] ? file : most;
    }
    Str name = str_basename(script_path(stacks_text(stacks, most), &artifact->arena));
    if ((double)weights[most] > MINIFIED_SHARE * (double)busy)
        artifact_caveat(artifact, CODE_MINIFIED,
                        "%.*s is minified, so its functions' names say nothing, and functions that "
                        "share a name count as one. Put that build's %.*s.map among the inputs, or "
                        "under --source.",
                        STR_BRIEF(name), STR_BRIEF(name));
    free(weights);
    free(files);
    id_map_free(&minified);
}
