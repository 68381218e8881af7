#include "cli/commands.h"

#include "base/path.h"
#include "gather/listing.h"

static Status (*const runners[COMMAND_COUNT])(Session *) = {
    command_report, command_diff,    command_trend,   command_cite,   command_check,
    command_draft,  command_summary, command_top,     command_show,   command_inspect,
    command_fold,   command_svg,     command_convert, command_verify, command_extract,
};

Status command_run(Session *session)
{
    return runners[session->options->command](session);
}

bool choose_output(const Options *options, OutputKind *kind, Error *err)
{
    Str path = str_of(options->output), extension = path_extension(path);
    bool draws = options->command == COMMAND_DIFF;
    if (options->json && str_is(path, "-"))
        return fail(err, NOWHERE, "--json and -o - would both write to standard output");
    if (!options->output)
        *kind = OUTPUT_NONE;
    else if (extension.len == 0 || str_is_caseless(extension, "html") ||
             str_is_caseless(extension, "htm"))
        *kind = OUTPUT_HTML;
    else if (is_markdown_name(path))
        *kind = OUTPUT_MARKDOWN;
    else if (str_is_caseless(extension, "json"))
        *kind = OUTPUT_JSON;
    else if (draws && str_is_caseless(extension, "svg"))
        *kind = OUTPUT_SVG;
    else
        return fail(err, where_file(options->output),
                    "%s writes .html,%s .md or .json, by the extension",
                    commands[options->command].name, draws ? " .svg," : "");
    return true;
}

bool is_quiet(const Options *options)
{
    return options->json || str_is(str_of(options->output), "-");
}

Status close_gate(Session *session, Gate gate)
{
    static const Status statuses[] = {STATUS_DONE, STATUS_CHECK_FAILED, STATUS_UNDECIDED};
    static const char *const outcomes[] = {"passes", "fails", "cannot decide, which is no pass"};
    if (!session->options->gate)
        return STATUS_DONE;
    if (!is_quiet(session->options))
        out_text(&session->out, "\nThe gate %s.\n", outcomes[gate]);
    return statuses[gate];
}
