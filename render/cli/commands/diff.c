#include "base/number.h"
#include "cli/commands.h"
#include "cli/files/write_markdown.h"
#include "draw/diff_flame.h"
#include "measure/selected_endpoint.h"
#include "report/diff_page.h"
#include "text/diff_json.h"

/* Frames of the picture: a tenth of a pixel in a usual window, and what browsers can draw. */
#define NARROWEST 1e-4
#define MOST_FRAMES 20000
#define DEEPEST 2000

typedef struct {
    Sides sides;
    CompareOptions compare;
    Filter filter; /* borrows the lists of the options' */
    VEC(Waiver) waivers;
    OutputKind output;
} Diff;

static bool add_waiver(Diff *diff, Str text, Error *err)
{
    Waiver waiver = {.code = str_trim(str_take(&text, '='))};
    waiver.reason = str_trim(text);
    if (!reason_can_be_waived(waiver.code))
        return fail(err, NOWHERE,
                    "--waive: no verdict has the reason \"%.*s\"; use the code that diff prints in "
                    "brackets, such as conditions-differ",
                    STR_BRIEF(waiver.code));
    if (waiver.reason.len == 0)
        return fail(err, NOWHERE,
                    "--waive needs a reason, as in --waive '%.*s=WHY IT IS ALL RIGHT'",
                    STR_ARG(waiver.code));
    vec_push(&diff->waivers, waiver);
    return true;
}

static bool read_options(Diff *diff, const Options *options, Error *err)
{
    CompareOptions *compare = &diff->compare;
    *compare = COMPARE_DEFAULTS;
    diff->filter = options->filter;
    compare->filter = &diff->filter;
    compare->exact_names = options->exact_names;
    if (!isnan(options->threshold))
        compare->threshold = options->threshold / 100;
    if (options->basis && !basis_parse(str_of(options->basis), &compare->basis))
        return fail(err, NOWHERE, "--basis takes request, work, majority, second, total or share");
    Str percentile = str_of(options->percentile);
    str_eat(&percentile, "p");
    if (options->percentile && !(parse_double(percentile, &compare->percentile) &&
                                 compare->percentile > 0 && compare->percentile <= 100))
        return fail(err, NOWHERE, "--percentile takes a name such as p95 or p99.9, not \"%s\"",
                    options->percentile);
    compare->percentile_is_chosen = options->percentile != NULL;
    vec_each (text, &options->waive)
        if (!add_waiver(diff, str_of(*text), err))
            return false;
    compare->waivers = diff->waivers.at;
    compare->waiver_count = diff->waivers.len;
    return choose_output(options, &diff->output, err);
}

static bool reads_pipe(const Texts *inputs)
{
    vec_each (input, inputs)
        if (strcmp(*input, "-") == 0)
            return true;
    return false;
}

static bool read_sides(Session *session, Sides *sides)
{
    const Options *options = session->options;
    Texts named[SIDE_COUNT] = {options->before, options->after};
    const Texts *plain = &options->inputs;
    size_t flagged = (size_t)(named[BEFORE].len > 0) + (named[AFTER].len > 0);
    if (flagged == 0 ? plain->len > 2 : (flagged == 1) != (plain->len > 0))
        return fail(&session->err, NOWHERE,
                    "diff takes BEFORE AFTER or, for several inputs a side, --before INPUT... "
                    "--after INPUT...");
    if (flagged == 1)
        named[named[BEFORE].len > 0 ? AFTER : BEFORE] = *plain;
    for (size_t i = 0; flagged == 0 && i < plain->len; i++)
        named[i] = (Texts){&plain->at[i], 1, 1};
    if (reads_pipe(&named[BEFORE]) && reads_pipe(&named[AFTER]))
        return fail(&session->err, NOWHERE, "standard input can be only one side");
    return session_read(session, &named[BEFORE], &sides->inputs[BEFORE]) &&
           (named[AFTER].len == 0 || session_read(session, &named[AFTER], &sides->inputs[AFTER])) &&
           session_seal(session);
}

static bool write_document(Session *session, const Diff *diff, Medium medium, Out *out)
{
    DiffPageOptions page = {str_of(session->options->title), options_limit(session->options, 0),
                            medium, session->terminal};
    return diff_page_write(&session->evidence, &diff->sides, page, out, &session->err);
}

static bool write_file(Session *session, Out *out, void *context)
{
    const Diff *diff = context;
    const Options *options = session->options;
    const Comparison *comparison = &diff->sides.comparison;
    Str title = str_of(options->title);
    if (diff->output == OUTPUT_HTML || diff->output == OUTPUT_MARKDOWN)
        return write_document(session, diff,
                              diff->output == OUTPUT_HTML ? MEDIUM_HTML : MEDIUM_MARKDOWN, out);
    if (diff->output == OUTPUT_JSON)
        write_diff_json(out, comparison, options_limit(options, SIZE_MAX));
    else if (comparison->profiles.present)
        write_diff_picture(out, comparison, (Picture){.title = title},
                           (Flame){.icicle = true,
                                   .min_width = NARROWEST,
                                   .max_boxes = MOST_FRAMES,
                                   .max_depth = DEEPEST});
    else
        return fail(&session->err, where_file(options->output),
                    "a differential flamegraph needs profiles of a like metric on both sides");
    return true;
}

static Status finish(Session *session, const Diff *diff)
{
    const Comparison *comparison = &diff->sides.comparison;
    const Options *options = session->options;
    if (options->json)
        write_diff_json(&session->out, comparison, options_limit(options, SIZE_MAX));
    else if (!is_quiet(options) && !write_document(session, diff, MEDIUM_TERMINAL, &session->out))
        return STATUS_ERROR;
    return close_gate(session, comparison->gate);
}

Status command_diff(Session *session)
{
    const Options *options = session->options;
    Diff diff = {0};
    bool ok = read_options(&diff, options, &session->err);
    if (diff.output == OUTPUT_HTML)
        session_want_page(session);
    session->gather.hash |= diff.output == OUTPUT_MARKDOWN;
    diff.compare.evidence = &session->evidence;
    diff.compare.owns_all_unread = true;
    session->gather.hash_up_to = HASHED_FOR_DIFF;
    ok = ok && read_sides(session, &diff.sides) &&
         filter_find_endpoint(&diff.filter, &session->evidence, &session->err) &&
         sides_compare(&diff.sides, &session->evidence.stacks, diff.compare, &session->err) &&
         (!options->output || write_keeping_markdown(session, options->output, write_file, &diff));
    Status status = ok ? finish(session, &diff) : STATUS_ERROR;
    sides_free(&diff.sides);
    vec_free(&diff.waivers);
    return status;
}
