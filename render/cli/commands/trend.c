#include "base/path.h"
#include "cli/commands.h"
#include "cli/files/write_markdown.h"
#include "measure/selected_endpoint.h"
#include "report/trend_page.h"
#include "text/trend_json.h"

static bool comes_from(const Artifact *file, const char *input)
{
    Str name = str_of(input), report = provenance_get(&file->provenance, "report");
    while (str_eat(&name, "./")) {
    }
    return path_is_within(file->embedded ? report : artifact_file(file), name);
}

/* Files arrive in the order of the inputs. This must come before redaction changes their paths. */
static void find_inputs(const Texts *inputs, const Artifacts *files, Ids *named)
{
    uint32_t place = 0;
    for (size_t i = 0; inputs->len > 1 && i < files->len; i++) {
        uint32_t input = place;
        while (input < inputs->len && !comes_from(files->at[i], inputs->at[input]))
            input++;
        /* A path that was tidied beyond recognition keeps the place in which it came. */
        place = input < inputs->len ? input : place;
        vec_push(named, input < inputs->len ? place : (uint32_t)i);
    }
}

static bool write_json(Session *session, Out *out, void *context)
{
    const TrendPage *page = context;
    (void)session;
    write_trend_json(out, page->trend, page->newest);
    return true;
}

static bool write_page(Session *session, Out *out, void *page)
{
    return trend_page_write(page, out, &session->err);
}

static Status answer(Session *session, Trend *trend, const Artifacts *files, OutputKind output)
{
    const Options *options = session->options;
    if (options->gate && trend->options.axis != BY_COMMIT) {
        error_set(&session->err, NOWHERE,
                  "--gate judges the newest commit, and this trend is by %s; if the inputs are "
                  "commits, add --by commit",
                  trend_axis_name(trend->options.axis));
        return STATUS_ERROR;
    }
    Newest newest = options->gate ? judge_newest(trend, &session->evidence) : (Newest){0};
    TrendPage page = {&session->evidence,
                      files,
                      trend,
                      options->gate ? &newest : NULL,
                      str_of(options->title),
                      .medium = output == OUTPUT_MARKDOWN ? MEDIUM_MARKDOWN : MEDIUM_HTML,
                      .terminal = session->terminal};
    if (options->output &&
        !write_keeping_markdown(session, options->output,
                                output == OUTPUT_JSON ? write_json : write_page, &page))
        return STATUS_ERROR;
    page.medium = MEDIUM_TERMINAL;
    if (options->json)
        write_trend_json(&session->out, trend, page.newest);
    else if (!is_quiet(options) && !trend_page_write(&page, &session->out, &session->err))
        return STATUS_ERROR;
    return close_gate(session, newest.gate);
}

Status command_trend(Session *session)
{
    const Options *options = session->options;
    TrendOptions chosen = {.threshold = isnan(options->threshold) ? DEFAULT_THRESHOLD
                                                                  : options->threshold / 100};
    if (options->by)
        trend_axis_parse(str_of(options->by), &chosen.axis);
    OutputKind output;
    if (!choose_output(options, &output, &session->err))
        return STATUS_ERROR;
    /* The times of samples would fill a long history's page, so they are not kept. */
    session->wants_page = session->gather.hash = output == OUTPUT_HTML || output == OUTPUT_MARKDOWN;
    session->gather.tells_reports_apart = true;
    Artifacts files = {0};
    Ids named = {0};
    Trend trend = {0};
    bool ok = session_read(session, &options->inputs, &files);
    if (ok)
        find_inputs(&options->inputs, &files, &named);
    chosen.named = named.at;
    Filter filter = options->filter;
    chosen.filter = &filter;
    ok = ok && session_seal(session) &&
         filter_find_endpoint(&filter, &session->evidence, &session->err) &&
         trend_build(&trend, &session->evidence.stacks, &files, chosen, &session->err);
    Status status = ok ? answer(session, &trend, &files, output) : STATUS_ERROR;
    trend_free(&trend);
    vec_free(&named);
    vec_free(&files);
    return status;
}
