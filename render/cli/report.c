#include "output/report.h"

#include "cli/commands.h"

static bool write_report(Session *session, Out *out, void *report)
{
    return report_page_write(report, out, &session->err);
}

Status command_report(Session *session)
{
    const Options *options = session->options;
    const char *path = options->output ? options->output : "report.html";
    session->gather.output = path;
    session_want_page(session);
    Artifacts found = {0};
    Report report = {&session->evidence, &options->filter, str_of(options->title)};
    bool ok = session_read(session, &options->inputs, &found) && session_seal(session) &&
              session_write(session, path, write_report, &report);
    if (ok && strcmp(path, "-") != 0)
        out_text(&session->out, "%s\n", path);
    vec_free(&found);
    return ok ? STATUS_DONE : STATUS_ERROR;
}
