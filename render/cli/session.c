#include "cli/session.h"

#include <math.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/number.h"
#include "base/parallel.h"
#include "cli/outfile.h"
#include "cli/progress.h"
#include "formats/formats.h"
#include "gather/listing.h"
#include "gather/saved_report.h"
#include "measure/capture_caveats.h"
#include "measure/unify_paths.h"
#include "model/canonical.h"
#include "redact/redact.h"
#include "sources/excerpts.h"

/* Past this, reading the file is the bottleneck and more threads only cost memory. */
#define MOST_DEFAULT_JOBS 8

static Terminal terminal_of(int fd)
{
    Terminal terminal = {0};
    struct winsize size;
    uint64_t columns;
    if (isatty(fd)) {
        terminal.width = ioctl(fd, TIOCGWINSZ, &size) == 0 && size.ws_col ? size.ws_col : 80;
        terminal.colour =
            str_of(getenv("NO_COLOR")).len == 0 && !str_is(str_of(getenv("TERM")), "dumb");
    }
    if (parse_u64(str_of(getenv("COLUMNS")), &columns) && columns > 0 && columns < 10000)
        terminal.width = columns;
    return terminal;
}

void session_init(Session *session)
{
    *session = (Session){.out = out_to_fd(STDOUT_FILENO),
                         .messages = out_to_fd(STDERR_FILENO),
                         .terminal = terminal_of(STDOUT_FILENO)};
    evidence_init(&session->evidence);
}

static bool configure_source(Session *session)
{
    const Options *options = session->options;
    session->gather.library = &session->library;
    session->library.favoured = 1;
    vec_each (folder, &options->sources)
        if (!library_add_folder(&session->library, *folder, &session->err))
            return false;
    return !options->source_url ||
           settings_add_flag(
               &session->settings,
               arena_printf(&session->settings.arena, KEY_SOURCE_URL "=%s", options->source_url),
               &session->evidence, &session->err);
}

bool session_configure(Session *session, const Options *options)
{
    long processors = sysconf(_SC_NPROCESSORS_ONLN);
    bool slices_time = options->filter.has_since || options->filter.has_until;
    session->options = options;
    session->redacts = !options->no_redact;
    session->gather.output = options->output;
    session->gather.read = (ReadOptions){
        .build = {.exact_names = options->exact_names,
                  .times = slices_time ? TIMES_EXACT : TIMES_DROPPED},
        .jobs = isnan(options->jobs) ? (unsigned)MIN(MAX(processors, 1), MOST_DEFAULT_JOBS)
                                     : (unsigned)options->jobs};
    parallel_set_threads(session->gather.read.jobs);
    if (options->format && !(session->gather.format = reader_named(str_of(options->format))))
        return fail(&session->err, NOWHERE,
                    "no format is called \"%s\"; \"flamecite help formats\" lists them",
                    options->format);
    vec_each (set, &options->sets)
        if (!settings_add_flag(&session->settings, str_of(*set), &session->evidence, &session->err))
            return false;
    return configure_source(session);
}

void session_free(Session *session)
{
    library_free(&session->library);
    grouping_free(&session->grouping);
    evidence_free(&session->evidence);
    settings_free(&session->settings);
    names_free(&session->protected);
    files_forget();
    vec_free(&session->out.buf);
    vec_free(&session->messages.buf);
}

void session_want_page(Session *session)
{
    session->wants_page = session->gather.hash = true;
    if (session->gather.read.build.times == TIMES_DROPPED)
        session->gather.read.build.times = TIMES_BUDGETED;
}

/* Beside captures that were read, only an unread profile is worth a line on the terminal. */
static void name_ignored(Session *session, size_t first, bool any_read)
{
    static const char *const skipped[] = {[LANE_NONE] = "",
                                          [LANE_LOAD] = "load SKIPPED: ",
                                          [LANE_PROFILE] = "profile SKIPPED: ",
                                          [LANE_DATABASE] = "database SKIPPED: "};
    for (size_t i = first; i < session->evidence.ignored.len; i++) {
        const Ignored *ignored = &session->evidence.ignored.at[i];
        if (!any_read || ignored->lane == LANE_PROFILE)
            out_text(&session->messages, "%signored %.*s: %.*s\n",
                     any_read ? "" : skipped[ignored->lane], STR_ARG(ignored->path),
                     STR_ARG(ignored->reason));
    }
}

/* One line for all the files. `inspect` says it of each. */
static void name_removed_prefix(Session *session, const Artifacts *found, size_t first)
{
    const Artifact *example = NULL;
    size_t others = 0;
    for (size_t i = first; i < found->len; i++) {
        if (provenance_get(&found->at[i]->provenance, "removed-prefix").len == 0)
            continue;
        others += example != NULL;
        example = example ? example : found->at[i];
    }
    if (!example || session->options->command == COMMAND_INSPECT)
        return;
    out_text(&session->messages, "removed %.*s from the start of each line of %.*s",
             STR_ARG(provenance_get(&example->provenance, "removed-prefix")),
             STR_ARG(example->path));
    if (others > 0)
        out_text(&session->messages, ", and a prefix from %zu more file%s", others,
                 plural((double)others));
    out_text(&session->messages, "\n");
}

/* The highest of the inputs that `path` lies under, else the path itself. */
static const char *input_above(const Texts *inputs, Str path)
{
    const char *highest = path.ptr;
    size_t least = path.len;
    vec_each (input, inputs) {
        Str name = str_of(*input);
        while (str_eat(&name, "./") || str_eat_end(&name, "/")) {
        }
        if (name.len < least && str_has_prefix(path, name) && path.ptr[name.len] == '/') {
            highest = *input;
            least = name.len;
        }
    }
    return highest;
}

static bool settle(Session *session, const Texts *inputs, Artifact *artifact)
{
    const char *root = session->root ? session->root : input_above(inputs, artifact->path);
    return settings_apply(&session->settings, artifact, root, !session->root, &session->evidence,
                          &session->err);
}

bool session_read(Session *session, const Texts *inputs, Artifacts *found)
{
    const char *dash = "-";
    const Texts piped = {&dash, 1, 1};
    const char *command = commands[session->options->command].name;
    struct stat status;
    /* A terminal or /dev/null, which is what a script's standard input often is. */
    if (inputs->len == 0 && fstat(STDIN_FILENO, &status) == 0 && S_ISCHR(status.st_mode))
        return fail(&session->err, NOWHERE,
                    "%s needs a file or a folder; see \"flamecite %s --help\"", command, command);
    if (inputs->len == 0)
        inputs = &piped;
    size_t found_before = found->len, ignored_before = session->evidence.ignored.len;
    Progress progress;
    progress_start(&progress);
    GatherOptions gather = session->gather;
    gather.progress = &progress.bytes;
    bool ok = evidence_gather(&session->evidence, inputs, &gather, found, &session->err);
    progress_stop(&progress);
    /* The second side of a comparison goes with the last --source. */
    session->library.favoured = session->library.folders;
    for (size_t i = found_before; ok && i < found->len; i++)
        ok = settle(session, inputs, found->at[i]);
    if (!ok)
        return false;
    name_ignored(session, ignored_before, found->len > found_before);
    name_removed_prefix(session, found, found_before);
    return found->len > found_before ||
           fail_for_no_capture(&session->evidence, ignored_before, inputs->at[0], &session->err);
}

static bool redact(Session *session)
{
    Strs patterns = {0};
    vec_each (pattern, &session->options->redact)
        vec_push(&patterns, str_of(*pattern));
    bool ok = evidence_redact(&session->evidence, &patterns, session->writeup, &session->err);
    vec_free(&patterns);
    return ok;
}

static void note_inputs(Session *session)
{
    vec_each (artifact, &session->evidence.artifacts)
        if (!(*artifact)->embedded)
            session_protect(session,
                            arena_copy(&session->settings.arena, artifact_file(*artifact)).ptr);
    vec_each (file, &session->settings.files)
        if (file->list.len > 0)
            session_protect(session, arena_printf(&session->settings.arena, "%.*s/evidence.ini",
                                                  STR_ARG(file->folder))
                                         .ptr);
}

/* diff matches functions itself, fold and inspect show no files, and what convert writes must not
 * depend on how its inputs were batched. */
static bool matches_repeats(const Options *options)
{
    return !options->exact_names && options->command != COMMAND_DIFF &&
           options->command != COMMAND_FOLD && options->command != COMMAND_INSPECT &&
           options->command != COMMAND_CONVERT;
}

static void settle_source(Session *session)
{
    Evidence *evidence = &session->evidence;
    bool has_profile = false, has_source = false;
    vec_each (artifact, &evidence->artifacts) {
        has_profile |= artifact_kind(*artifact) == KIND_PROFILE;
        has_source |= (*artifact)->excerpts.len > 0 ||
                      provenance_get(&(*artifact)->provenance, KEY_SOURCE_MAP).len > 0;
    }
    if (session->library.folders > 0 && has_profile && !has_source)
        evidence_warn(evidence, "none of the files that the profiles name is under --source");
    if (session->options->command != COMMAND_SHOW)
        excerpts_keep_hot(&evidence->artifacts);
}

bool session_seal(Session *session)
{
    settle_source(session);
    note_inputs(session);
    settings_warn_unused(&session->settings, &session->evidence);
    if (matches_repeats(session->options) &&
        !evidence_match_repeats(&session->evidence, &session->err))
        return false;
    if (session->redacts && !redact(session))
        return false;
    evidence_add_caveats(&session->evidence);
    if (session->wants_page)
        evidence_canonicalize(&session->evidence);
    vec_each (warning, &session->evidence.warnings)
        out_text(&session->messages, "warning: %.*s\n", STR_ARG(*warning));
    out_flush(&session->messages);
    return true;
}

/* Profiles of different subjects are never added. Returns whether any subject has profiles. */
static bool add_first_subject(Session *session, const Group *group, Artifacts *profiles)
{
    const Group *shown = NULL;
    for (; group; group = group->next_subject) {
        if (default_metric(&group->artifacts).len == 0)
            continue;
        if (shown)
            out_text(
                &session->messages,
                "warning: this is %.*s, without %.*s, whose files measure something else; name "
                "them to see it, or state relation = parts to add them\n",
                STR_ARG(shown->subject), STR_ARG(group->subject));
        vec_each (artifact, &group->artifacts)
            if (!shown && artifact_kind(*artifact) == KIND_PROFILE)
                vec_push(profiles, *artifact);
        shown = shown ? shown : group;
    }
    return shown != NULL;
}

bool session_read_profiles(Session *session, Artifacts *profiles)
{
    Artifacts found = {0};
    bool ok = session_read(session, &session->options->inputs, &found) && session_seal(session);
    if (ok) {
        const Grouping *grouping = &session->grouping;
        grouping_build(&session->grouping, &found);
        size_t pooled = 0;
        vec_each (group, &grouping->groups)
            pooled += !group->is_later_subject && add_first_subject(session, group, profiles);
        if (pooled > 1)
            out_text(&session->messages,
                     "warning: this pools %zu groups of runs whose conditions differ; \"flamecite "
                     "inspect\" shows them\n",
                     pooled);
        vec_each (left, &grouping->left_out)
            if (artifact_kind(left->artifact) == KIND_PROFILE && found.len > 1 && !left->is_used)
                out_text(&session->messages, "warning: %s is left out: %.*s\n",
                         left->artifact->path.ptr, STR_ARG(left->reason));
        /* With no profile that counts, the view uses a lone warm-up or says what the input is. */
        if (profiles->len == 0 && found.len == 1)
            vec_push(profiles, found.at[0]);
    }
    vec_free(&found);
    return ok;
}

bool session_read_view(Session *session, View *view)
{
    Artifacts profiles = {0};
    *view = (View){0};
    ViewOptions options = {.filter = &session->options->filter,
                           .without_lines = session->options->command == COMMAND_TOP};
    bool ok = session_read_profiles(session, &profiles) &&
              view_build(view, &session->evidence.stacks, &profiles, options, &session->err);
    vec_free(&profiles);
    return ok;
}

void session_warn_caveats(Session *session, const Caveats *caveats)
{
    vec_each (caveat, caveats)
        out_text(&session->messages, "warning: %.*s [%.*s]\n", STR_ARG(caveat->text),
                 STR_ARG(caveat->code));
}

void session_protect(Session *session, const char *path)
{
    names_intern(&session->protected, str_of(path));
}

static bool is_input(const Session *session, const char *path)
{
    const Options *options = session->options;
    const Texts *named[] = {&options->inputs, &options->before, &options->after};
    for (size_t i = 0; i < COUNT_OF(named); i++)
        vec_each (input, named[i])
            if (is_same_file(*input, path))
                return true;
    vec_each (input, &session->protected.texts)
        if (is_same_file(str_is(*input, "-") ? "/dev/stdin" : input->ptr, path))
            return true;
    return str_is(str_basename(str_of(path)), "evidence.ini");
}

bool session_may_replace(Session *session, const char *path)
{
    if (is_input(session, path))
        return fail(&session->err, where_file(path),
                    "is an input, and an output never replaces one; choose another name with -o");
    return true;
}

bool session_write(Session *session, const char *path,
                   bool (*write)(Session *session, Out *out, void *context), void *context)
{
    if (!path || strcmp(path, "-") == 0)
        return write(session, &session->out, context);
    if (!session_may_replace(session, path))
        return false;
    OutFile file;
    if (!outfile_open(&file, path, &session->err))
        return false;
    if (write(session, &file.out, context))
        return outfile_commit(&file, &session->err);
    outfile_discard(&file);
    return false;
}
