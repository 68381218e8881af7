#include "gather/gather.h"

#include <pthread.h>

#include "base/limits.h"
#include "base/number.h"
#include "base/path.h"
#include "formats/parallel_blocks.h"
#include "gather/listing.h"
#include "gather/read_file.h"
#include "gather/saved_report.h"
#include "sources/excerpts.h"

/* Threads read files side by side, then take turns to add them, so the order is the listing's. */
typedef struct {
    Evidence *evidence;
    size_t earlier; /* how many of its artifacts come from earlier calls */
    const GatherOptions *options;
    ReadOptions read;
    Listing listing;
    IdMap files_of_size;
    Artifacts *found;
    Artifacts conversions; /* those among `found` that `convert` wrote and no one named */
    Error *err;

    pthread_mutex_t lock;
    pthread_cond_t turn_ended;
    size_t next, turn;
    bool failed;
} Gathering;

/* What became of one file. */
typedef struct {
    const Listed *file;
    CaptureOutcome outcome;
    VEC(Capture) captures; /* one for each result in it */
    SavedReport report;
    Error error;
} Result;

static bool may_be_large(const Listed *file)
{
    return !file->is_sized || file->size > BLOCK_THREADS_AFTER;
}

static bool needs_hash(const Gathering *gathering, const Listed *file)
{
    return gathering->options->hash ||
           (file->is_sized && file->size <= gathering->options->hash_up_to) ||
           id_map_get(&gathering->files_of_size, file->size) > 1;
}

/* Names the results of a file that has several, each of which is a run of its own. */
static bool number_results(Result *result, const Input *in)
{
    size_t count = result->captures.len;
    if (in->at_next_result)
        return fail(&result->error, input_where(in), "holds more results than the limit of %s",
                    spell_count(LIMIT_RESULTS).text);
    if (result->file->result > (count > 1 ? count : 0))
        return fail(&result->error, where_file(in->path), "holds %zu result%s, so @%zu names none",
                    count, plural((double)count), result->file->result);
    const Artifact *last = vec_last(&result->captures)->artifact;
    for (size_t i = 0; count > 1 && i < count; i++) {
        Artifact *artifact = result->captures.at[i].artifact;
        artifact->path = arena_printf(&artifact->arena, "%s@%zu", in->path, i + 1);
        artifact->size = last->size;
        artifact->sha256 = artifact_keep(artifact, last->sha256);
        artifact_set(artifact, STR("result"),
                     arena_printf(&artifact->arena, "%zu of %zu in the file", i + 1, count),
                     ORIGIN_FILE);
    }
    return true;
}

static bool reads_report(const Gathering *gathering, const Listed *file)
{
    const GatherOptions *options = gathering->options;
    return file->is_named || (options->tells_reports_apart &&
                              !(options->output && is_same_file(options->output, file->path.ptr)));
}

static void read_file(const Gathering *gathering, Result *result)
{
    const Listed *file = result->file;
    Input in;
    ReadOptions read = gathering->read;
    SourceOptions source = {needs_hash(gathering, file), gathering->options->progress,
                            read.jobs > 1 && may_be_large(file)};
    read.is_large = file->is_sized && may_be_large(file);
    read.jobs -= source.hash && source.has_spare_thread;
    result->outcome = CAPTURE_FAILED;
    if (!input_open(&in, file->path.ptr, source, &result->error))
        return;
    do {
        vec_push(&result->captures, (Capture){0});
        result->outcome = capture_read(vec_last(&result->captures), &in, gathering->options->format,
                                       &read, &result->error);
    } while (result->outcome == CAPTURE_READ && in.at_next_result &&
             result->captures.len < LIMIT_RESULTS);
    if (result->outcome == CAPTURE_READ && !number_results(result, &in))
        result->outcome = CAPTURE_FAILED;
    if (result->outcome == CAPTURE_IS_REPORT && reads_report(gathering, file) &&
        !saved_report_read(&result->report, &in, &result->error))
        result->outcome = CAPTURE_FAILED;
    input_close(&in);
}

static bool ignore(Gathering *gathering, const Listed *file, Ignored ignored)
{
    const char *output = gathering->options->output;
    if (file->is_named)
        return fail(gathering->err, where_file(file->path.ptr), "%.*s", STR_ARG(ignored.reason));
    if (!output || !is_same_file(output, file->path.ptr))
        evidence_ignore(gathering->evidence, ignored);
    return true;
}

static Artifact *already_read(const Gathering *gathering, Str path)
{
    for (size_t i = 0; i < gathering->earlier; i++) {
        Artifact *artifact = gathering->evidence->artifacts.at[i];
        if (!artifact->embedded && str_equal(artifact->path, path))
            return artifact;
    }
    return NULL;
}

/* This comes before a profile joins the shared tables, where functions of two builds become one. */
static void add_source(const Gathering *gathering, Artifact *artifact, Stacks *stacks)
{
    SourceLibrary *library = gathering->options->library;
    if (!library || artifact_kind(artifact) != KIND_PROFILE)
        return;
    Originals originals = {0};
    if (!artifact->embedded && gathering->read.build.keeps_positions)
        unbundle(library, artifact, stacks, &originals, gathering->evidence);
    if (!artifact->embedded && !gathering->read.build.exact_names)
        note_minified(artifact, stacks);
    if (library->folders > 0)
        excerpts_attach(library, artifact, stacks, &originals, gathering->evidence);
    originals_free(&originals);
}

static bool add_captures(Gathering *gathering, Result *result)
{
    const Listed *file = result->file;
    if (!file->is_named && !gathering->options->format && capture_is_list(result->captures.at))
        return ignore(gathering, file, (Ignored){file->path, STR(ONLY_A_LIST), LANE_NONE});
    for (size_t i = 0; i < result->captures.len; i++) {
        Capture *capture = &result->captures.at[i];
        if (file->result > 0 && file->result != i + 1)
            continue;
        Artifact *artifact = capture->artifact;
        Artifact *known = result->captures.len > 1 ? already_read(gathering, artifact->path) : NULL;
        vec_push(gathering->found, known ? known : artifact);
        if (known)
            continue;
        capture->artifact = NULL;
        if (artifact->converted && !file->is_named)
            vec_push(&gathering->conversions, artifact);
        add_source(gathering, artifact, &capture->stacks);
        if (!evidence_adopt(gathering->evidence, &artifact, 1, &capture->stacks, gathering->err))
            return false;
    }
    return true;
}

static bool add_result(Gathering *gathering, Result *result)
{
    const Listed *file = result->file;
    switch (result->outcome) {
    case CAPTURE_READ:
        return add_captures(gathering, result);
    case CAPTURE_IS_REPORT:
        vec_each (saved, &result->report.evidence.artifacts)
            add_source(gathering, *saved, &result->report.evidence.stacks);
        vec_each (artifact, &result->report.evidence.artifacts)
            if (gathering->options->tells_reports_apart)
                artifact_set(*artifact, STR("report"), file->path, ORIGIN_INFERRED);
        if (!file->is_named && reads_report(gathering, file) &&
            !saved_report_is_of_runs(&result->report))
            return ignore(gathering, file,
                          (Ignored){file->path, STR(REPORT_OF_SEVERAL), LANE_NONE});
        if (reads_report(gathering, file))
            return saved_report_adopt(&result->report, gathering->evidence, gathering->found,
                                      gathering->err);
        return ignore(gathering, file, (Ignored){file->path, STR(REPORT_NOT_NAMED), LANE_NONE});
    case CAPTURE_UNREAD:
        return ignore(gathering, file, result->captures.at[0].unread);
    case CAPTURE_FAILED:
        if (!file->is_named && result->captures.len == 1 && result->captures.at[0].is_empty)
            return ignore(gathering, file,
                          (Ignored){file->path, str_of(result->error.cause), LANE_PROFILE});
        break;
    }
    *gathering->err = result->error;
    return false;
}

static void *work(void *context)
{
    Gathering *gathering = context;
    pthread_mutex_lock(&gathering->lock);
    while (!gathering->failed && gathering->next < gathering->listing.len) {
        size_t place = gathering->next++;
        Result result = {.file = &gathering->listing.at[place]};
        Artifact *known = result.file->result ? NULL : already_read(gathering, result.file->path);
        pthread_mutex_unlock(&gathering->lock);
        if (!known)
            read_file(gathering, &result);
        pthread_mutex_lock(&gathering->lock);
        while (gathering->turn != place)
            pthread_cond_wait(&gathering->turn_ended, &gathering->lock);
        if (known)
            vec_push(gathering->found, known);
        else if (!gathering->failed)
            gathering->failed = !add_result(gathering, &result);
        vec_each (capture, &result.captures)
            capture_free(capture);
        vec_free(&result.captures);
        saved_report_free(&result.report);
        gathering->turn++;
        pthread_cond_broadcast(&gathering->turn_ended);
    }
    pthread_mutex_unlock(&gathering->lock);
    return NULL;
}

static void drop_repeated_paths(Listing *listing)
{
    Names seen = {0};
    size_t kept = 0;
    vec_each (file, listing) {
        Str key = file->result ? arena_printf(&seen.arena, "%s@%zu", file->path.ptr, file->result)
                               : file->path;
        uint32_t place = names_intern(&seen, key);
        if (place == kept)
            listing->at[kept++] = *file;
        else
            listing->at[place].is_named |= file->is_named;
    }
    listing->len = kept;
    names_free(&seen);
}

/* Moves the source maps from the listing to the library. One that is named must be sound. */
static bool take_source_maps(Gathering *gathering)
{
    SourceLibrary *library = gathering->options->library;
    size_t kept = 0, count = gathering->listing.len;
    library->batch++;
    vec_each (file, &gathering->listing) {
        LibraryFile *map = file->is_sized ? library_add_map(library, file->path) : NULL;
        if (!map)
            gathering->listing.at[kept++] = *file;
        else if (file->is_named && !library_map(map, gathering->err))
            return false;
    }
    gathering->listing.len = kept;
    gathering->read.build.keeps_positions =
        !gathering->read.build.exact_names && (kept < count || library->has_maps);
    return true;
}

static bool plan(Gathering *gathering, const Texts *inputs)
{
    const GatherOptions *options = gathering->options;
    vec_each (input, inputs)
        if (!list_input(&gathering->listing, *input, gathering->evidence, gathering->err))
            return false;
    drop_repeated_paths(&gathering->listing);
    unsigned large = 0;
    vec_each (file, &gathering->listing) {
        if (options->may_read &&
            !options->may_read(file->path.ptr, options->context, gathering->err))
            return false;
        uint32_t others = id_map_get(&gathering->files_of_size, file->size);
        id_map_put(&gathering->files_of_size, file->size, others == NO_ID ? 1 : 2);
        large += may_be_large(file);
    }
    gathering->read.jobs /= MAX(large, 1);
    return !options->library || take_source_maps(gathering);
}

static bool has_originals_beside(const Artifacts *found, const Artifact *conversion)
{
    vec_each (other, found)
        if (artifact_kind(*other) == KIND_PROFILE && !(*other)->converted &&
            str_has_prefix((*other)->path, path_folder(conversion->path)))
            return true;
    return false;
}

static void remove_from(Artifacts *list, const Artifact *artifact)
{
    size_t kept = 0;
    vec_each (item, list)
        if (*item != artifact)
            list->at[kept++] = *item;
    list->len = kept;
}

/* A merge that is saved beside its sources would count each of them twice. */
static void drop_conversions(Gathering *gathering)
{
    vec_each (item, &gathering->conversions) {
        Artifact *conversion = *item;
        if (!has_originals_beside(gathering->found, conversion))
            continue;
        ignore(gathering, &(Listed){.path = conversion->path},
               (Ignored){conversion->path,
                         STR("written by flamecite, perhaps from the profiles beside it; name it "
                             "directly to read it"),
                         LANE_PROFILE});
        remove_from(gathering->found, conversion);
        remove_from(&gathering->evidence->artifacts, conversion);
        artifact_free(conversion);
    }
}

bool evidence_gather(Evidence *evidence, const Texts *inputs, const GatherOptions *options,
                     Artifacts *found, Error *err)
{
    Gathering gathering = {.evidence = evidence,
                           .earlier = evidence->artifacts.len,
                           .options = options,
                           .read = options->read,
                           .found = found,
                           .err = err,
                           .lock = PTHREAD_MUTEX_INITIALIZER,
                           .turn_ended = PTHREAD_COND_INITIALIZER};
    gathering.failed = !plan(&gathering, inputs);
    size_t threads = MIN(options->read.jobs, gathering.listing.len), started = 0;
    pthread_t *others = mem_new(pthread_t, threads);
    while (started + 1 < threads && pthread_create(&others[started], NULL, work, &gathering) == 0)
        started++;
    work(&gathering);
    while (started > 0)
        pthread_join(others[--started], NULL);
    free(others);
    drop_conversions(&gathering);
    vec_free(&gathering.conversions);
    pthread_cond_destroy(&gathering.turn_ended);
    pthread_mutex_destroy(&gathering.lock);
    id_map_free(&gathering.files_of_size);
    vec_free(&gathering.listing);
    return !gathering.failed;
}
