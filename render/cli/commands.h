/* The commands. Each does its work within a Session and returns the exit status. With STATUS_ERROR
 * it leaves the cause in `session->err`, which main prints. */
#pragma once

#include "cli/session.h"
#include "compare/compare.h"

typedef enum {
    STATUS_DONE = 0,
    STATUS_CHECK_FAILED = 1,
    STATUS_ERROR = 2, /* bad usage, or input that cannot be read */
    STATUS_UNDECIDED = 3,
} Status;

/* Runs the command that the session's options name. */
Status command_run(Session *session);

/* What -o asks of a command that also prints its answer. */
typedef enum { OUTPUT_NONE, OUTPUT_HTML, OUTPUT_MARKDOWN, OUTPUT_JSON, OUTPUT_SVG } OutputKind;

/* Chooses by the file's extension, and fails for one that the command does not write. */
bool choose_output(const Options *options, OutputKind *kind, Error *err);

/* Whether standard output holds JSON or the file, and so has no room for text. */
bool is_quiet(const Options *options);

/* Says what became of --gate, and gives the exit status. */
Status close_gate(Session *session, Gate gate);

Status command_report(Session *session);
Status command_diff(Session *session);
Status command_trend(Session *session);
Status command_cite(Session *session);
Status command_check(Session *session);
Status command_draft(Session *session);
Status command_summary(Session *session);
Status command_top(Session *session);
Status command_show(Session *session);
Status command_inspect(Session *session);
Status command_fold(Session *session);
Status command_svg(Session *session);
Status command_convert(Session *session);
Status command_verify(Session *session);
Status command_extract(Session *session);
