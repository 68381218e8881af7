#include "gather/read_file.h"

#include "formats/foreign.h"
#include "gather/recognise.h"

#define UNKNOWN_FORMAT "not in a format that flamecite reads; \"flamecite help formats\" lists them"
#define CUT_OFF "the compressed data is cut off; copy the file again"

static CaptureOutcome unread(Capture *capture, const char *reason)
{
    capture->unread = (Ignored){capture->artifact->path,
                                artifact_keep(capture->artifact, str_of(reason)), LANE_NONE};
    return CAPTURE_UNREAD;
}

/* The rule under a table's header, or a field of `jfr print`, in a text with no run of spaces. */
static bool has_collapsed_layout(Str head)
{
    head = str_head(head, 4096);
    return (str_has(head, "-- --") || str_has(head, "startTime = ")) && !str_has(head, "  ");
}

static CaptureOutcome detect_text(Capture *capture, Reading *reading, const Reader *forced,
                                  const Reader **reader)
{
    bool is_collapsed = has_collapsed_layout(recognise_head(reading->in));
    *reader = recognise_text(reading, forced);
    if (recognise_head(reading->in).len == 0 && capture->artifact->skipped.len == 0)
        return unread(capture, "the file is empty");
    if (!*reader && is_collapsed)
        return unread(capture, "pasting seems to have collapsed its spaces, which its format "
                               "needs; save the tool's output to a file");
    return *reader ? CAPTURE_READ : unread(capture, UNKNOWN_FORMAT);
}

static CaptureOutcome detect(Capture *capture, Reading *reading, const Reader **reader)
{
    const Reader *forced = *reader;
    Artifact *artifact = capture->artifact;
    Str head = recognise_head(reading->in);
    if (forced ? forced->binary : recognise_format(head, true, NULL, reader) == MATCH_YES)
        return CAPTURE_READ;
    if (!forced && foreign_sniff(head, artifact->path, &artifact->arena, &capture->unread))
        return CAPTURE_UNREAD;
    size_t mark;
    bool is_text = text_encoding(head, &mark) != ENCODING_UTF8 ||
                   str_find_char(str_head(head, 1024), '\0') == STR_NOWHERE;
    if (!forced && !is_text)
        return *reader ? CAPTURE_READ : unread(capture, UNKNOWN_FORMAT);

    input_as_text(reading->in);
    head = recognise_head(reading->in);
    if (str_has(str_head(head, 1024), REPORT_MARK))
        return CAPTURE_IS_REPORT;
    if (!forced && str_has(str_head(head, 1024), OUTPUT_MARK))
        return unread(capture, "written by flamecite; name the captures that it was made from");
    Buf why = {0};
    CaptureOutcome outcome = recognise_log(reading->in, forced, &why)
                                 ? detect_text(capture, reading, forced, reader)
                                 : unread(capture, buf_c_str(&why));
    vec_free(&why);
    return outcome;
}

/* Says what was done to the text before the reader saw it. */
static void note_tidying(Artifact *artifact, const Tidy *tidy)
{
    Buf prefix = {0};
    log_prefix_describe(&tidy->prefix, &prefix);
    if (tidy->prefixed > 0)
        artifact_set(artifact, STR("removed-prefix"), buf_str(&prefix), ORIGIN_INFERRED);
    if (tidy->dropped > 0)
        artifact_skip(artifact, (Skipped){STR("lines of the log's other containers"), tidy->dropped,
                                          0, true});
    if (tidy->unsearched > 0)
        artifact_skip(artifact, (Skipped){STR("lines of containers that appear late in the log"),
                                          tidy->unsearched, 0, false});
    vec_free(&prefix);
}

static void add_caveats(Reading *reading)
{
    Artifact *artifact = reading->artifact;
    if (reading->cut_off || (input_is_cut(reading->in) && !reading->in->at_next_result))
        artifact_caveat(artifact, CODE_TRUNCATED_FILE,
                        "The file is cut off. Its whole records were read, and whatever followed "
                        "is missing. Copy or record it again.");
    vec_each (skipped, &artifact->skipped) {
        if (skipped->harmless)
            continue;
        Str first = skipped->first_line
                        ? arena_printf(&artifact->arena, ", the first at line %s",
                                       spell_count((double)skipped->first_line).text)
                        : STR("");
        artifact_caveat(artifact, CODE_SKIPPED_RECORDS,
                        "Left out of every figure: %.*s (%s%.*s). Check that the file is the "
                        "tool's own output, unedited.",
                        STR_ARG(skipped->reason), spell_count((double)skipped->count).text,
                        STR_ARG(first));
    }
}

static bool run_reader(Reading *reading, const Reader *reader)
{
    Input *in = reading->in;
    Artifact *artifact = reading->artifact;
    artifact->format = str_of(reader->name);
    *reading->err = (Error){0};
    bool ok = reader->read(reading);
    if (reading->builder->failed) {
        Where where = in->is_text ? input_where(in) : where_file(in->path);
        return fail(reading->err, where, "%s", reading->builder->error.cause);
    }
    if (input_is_cut(in) && (!ok || reader->binary))
        return fail_file(reading, CUT_OFF);
    if (!ok || !builder_finish(reading->builder, artifact, reading->err))
        return false;
    if (artifact_kind(artifact) == KIND_TABLE && artifact->tables.len == 0)
        return fail_file(reading, "holds nothing that can be read as %s", reader->name);
    if (artifact->queries)
        query_set_sort(artifact->queries);
    note_tidying(artifact, &in->tidy);
    add_caveats(reading);
    if (in->at_next_result)
        return true;
    char sha256[SHA256_TEXT];
    ok = source_finish(in->source, &artifact->size, sha256, reading->err);
    artifact->sha256 = artifact_keep(artifact, str_of(sha256));
    return ok;
}

CaptureOutcome capture_read(Capture *capture, Input *in, const Reader *forced,
                            const ReadOptions *options, Error *err)
{
    *capture = (Capture){.artifact = artifact_new(str_of(in->path))};
    Builder builder;
    builder_init(&builder, options->build, &capture->artifact->arena);
    Reading reading = {in, capture->artifact, &builder, options, err, false};
    const Reader *reader = forced;
    uint64_t first_line = in->line + 1;
    bool follows = in->at_next_result;
    in->at_next_result = false;
    CaptureOutcome outcome = follows ? detect_text(capture, &reading, forced, &reader)
                                     : detect(capture, &reading, &reader);
    if (follows && outcome == CAPTURE_UNREAD) {
        error_set(err, where_line(in->path, first_line),
                  "what follows the result is not a second one that can be read; remove it, or "
                  "save it in its own file");
        outcome = CAPTURE_FAILED;
    }
    if (outcome == CAPTURE_READ && !in->failed && !run_reader(&reading, reader))
        outcome = CAPTURE_FAILED;
    if (outcome == CAPTURE_UNREAD && input_is_cut(in)) {
        fail_file(&reading, CUT_OFF);
        outcome = CAPTURE_FAILED;
    }
    if (in->failed) {
        *err = in->error;
        outcome = CAPTURE_FAILED;
    }
    capture->is_empty = !in->failed && builder.failed && str_is(capture->artifact->format, "pprof");
    vec_each (metric, &builder.profile.metrics)
        capture->is_empty &= metric->samples.len == 0;
    capture->stacks = builder.stacks;
    builder.stacks = (Stacks){0};
    builder_free(&builder);
    return outcome;
}

void capture_free(Capture *capture)
{
    artifact_free(capture->artifact);
    stacks_free(&capture->stacks);
    *capture = (Capture){0};
}

bool capture_is_list(const Capture *capture)
{
    static const char *const signs[] = {"fold", "collapse", "stack", "prof", "cpu", "flame"};
    if (!str_starts(capture->artifact->format, "folded"))
        return false;
    for (size_t i = 0; i < COUNT_OF(signs); i++)
        if (str_has(str_basename(capture->artifact->path), signs[i]))
            return false;
    const Trie *stacks = &capture->stacks.tree;
    for (uint32_t node = 1; node < stacks->nodes.len; node++)
        if (stacks->nodes.at[node].parent != TRIE_ROOT)
            return false;
    return true;
}
