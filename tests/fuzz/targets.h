/* The fuzz targets. Each puts its input where one parser finds it, then runs commands on it within
 * this process, so that whatever parses goes on through analysis and output.
 *
 * Every format is a target, under its name for --format. The others are:
 *
 *     detect        any file: compression, UTF-16, log prefixes, banners and every sniffer
 *     archive       a zip or a tar, and every result in each of its files
 *     evidence-ini  provenance, the commands stated in it, and their redaction
 *     write-up      Markdown, citations and claims
 *     source-map    a source map, and finding functions in the source that it holds
 *     data-block    a report's sections, as they are before deflation and base64
 *     extract       the same, with any attached files, extracted into a folder
 *     report        a report's page
 *
 * They read samples/, so the working directory must be the project's root. */
#pragma once

#include "base/str.h"

/* How much of the work an input gets. */
typedef enum {
    EFFORT_ONE_COMMAND, /* chosen by the input's hash */
    EFFORT_EVERY_COMMAND,
} Effort;

typedef enum { FUZZ_NO_SUCH_TARGET, FUZZ_REFUSED, FUZZ_ACCEPTED } FuzzOutcome;

/* Aborts when a command breaks a rule that holds for any input:
 * a failure has a cause, text is clean UTF-8, JSON parses, a new report verifies, and extract
 * writes everything or nothing, and only in its folder. */
FuzzOutcome fuzz_target_run(const char *target, Str input, Effort effort);
