#include "report/report.h"

#include "cli/commands.h"
#include "cli/files/attach.h"
#include "cli/files/nearby_captures.h"
#include "cli/files/write_markdown.h"
#include "measure/selected_endpoint.h"
#include "text/problems.h"

static bool write_report(Session *session, Out *out, void *report)
{
    return report_page_write(report, out, &session->err);
}

/* Sets `*writeup` to the input that is Markdown, or NULL, and lists the others. */
static bool sort_inputs(Session *session, const char **writeup, Texts *others)
{
    *writeup = NULL;
    vec_each (input, &session->options->inputs) {
        if (!is_writeup_path(*input))
            vec_push(others, *input);
        else if (*writeup)
            return fail(&session->err, where_file(*input),
                        "a report holds one write-up, and %s is already that", *writeup);
        else
            *writeup = *input;
    }
    return true;
}

static bool read_writeup(Session *session, Citing *citing, const char *path, const Texts *others)
{
    if (!citing_run(citing, session, path, others))
        return false;
    if (citing->audit.errors > 0) {
        citing_suggest(citing, session->options);
        problems_write_text(&session->messages, (Terminal){0}, path, &citing->audit);
    } else if (citing->audit.warnings > 0) {
        problems_write_briefly(&session->messages, path, &citing->audit);
    }
    return true;
}

Status command_report(Session *session)
{
    const Options *options = session->options;
    const char *path = options->output ? options->output : "report.html", *writeup;
    Medium medium = is_writeup_path(path) ? MEDIUM_MARKDOWN : MEDIUM_HTML;
    if (medium == MEDIUM_MARKDOWN && options->attach) {
        error_set(&session->err, where_file(path),
                  "Markdown cannot hold the originals; leave out --attach, or write HTML");
        return STATUS_ERROR;
    }
    session->gather.output = path;
    session_want_page(session);
    Artifacts found = {0};
    Texts others = {0};
    Citing citing = {0};
    Attachments attachments = {0};
    bool ok = sort_inputs(session, &writeup, &others) &&
              (writeup ? read_writeup(session, &citing, writeup, &others)
                       : session_read(session, &others, &found) && session_seal(session));
    Filter filter = options->filter;
    ok = ok && filter_find_endpoint(&filter, &session->evidence, &session->err);
    bool is_held_back = ok && citing.audit.errors > 0 && !options->draft;
    if (is_held_back) {
        out_text(&session->messages, "No report was written; --draft writes one despite errors.\n");
    } else if (ok) {
        Report report = {.evidence = &session->evidence,
                         .filter = &filter,
                         .title = str_of(options->title),
                         .audit = writeup ? &citing.audit : NULL,
                         .is_draft = options->draft,
                         .medium = medium};
        ok = !options->attach || attach_originals(&attachments, session, writeup ? &citing : NULL);
        if (attachments.count > 0)
            report.attachments = &attachments;
        ok = ok && write_keeping_markdown(session, path, write_report, &report);
        if (ok && strcmp(path, "-") != 0)
            out_text(&session->out, "%s\n", path);
    }
    attachments_free(&attachments);
    citing_free(&citing);
    vec_free(&others);
    vec_free(&found);
    return !ok ? STATUS_ERROR : is_held_back ? STATUS_CHECK_FAILED : STATUS_DONE;
}
