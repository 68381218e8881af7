#include "cli/open_report.h"

#include <sys/stat.h>

#include "base/limits.h"
#include "gather/read_file.h"

static bool read_page(OpenReport *report, const char *command, Error *err)
{
    Input *in = &report->in;
    input_as_text(in);
    bool is_marked = str_has(str_head(input_peek(in, KIB(4)), KIB(4)), REPORT_MARK);
    bool ok = saved_report_read(&report->saved, in, err);
    if (in->failed) {
        *err = in->error;
        return false;
    }
    if (!ok && !is_marked && !block_find(report->saved.html, BLOCK_ELEMENT).ptr)
        return fail(
            err, where_file(report->path),
            "is not a flamecite report; %s takes the HTML that report, diff or trend writes",
            command);
    if (input_is_cut(in))
        return fail(err, where_file(report->path),
                    "the compressed data is cut off; copy the file again");
    report->manifest = block_get_json(&report->saved.block, STR("page"));
    return ok && (report->manifest ||
                  fail(err, where_file(report->path), "the report's data block is damaged"));
}

bool open_report_read(OpenReport *report, Session *session)
{
    const Options *options = session->options;
    const char *command = commands[options->command].name;
    if (options->inputs.len != 1)
        return fail(&session->err, NOWHERE, "%s takes one report; see \"flamecite %s --help\"",
                    command, command);
    report->path = options->inputs.at[0];
    struct stat status;
    if (stat(report->path, &status) == 0 && S_ISDIR(status.st_mode))
        return fail(&session->err, where_file(report->path), "is a folder; name the report itself");
    return input_open(&report->in, report->path, (SourceOptions){0}, &session->err) &&
           read_page(report, command, &session->err);
}

void open_report_close(OpenReport *report)
{
    cJSON_Delete(report->manifest);
    saved_report_free(&report->saved);
    if (report->in.source)
        input_close(&report->in);
}
