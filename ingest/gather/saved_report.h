/* Reads back a report that this or an earlier release wrote. */
#pragma once

#include "block/block.h"
#include "decode/input.h"
#include "model/evidence.h"

typedef struct {
    Str html; /* within the Input's buffer */
    Block block;
    Evidence evidence; /* canonical, with the block's ids */
} SavedReport;

/* Takes the rest of `in`, which is already text. Call saved_report_free whatever the result. */
bool saved_report_read(SavedReport *report, Input *in, Error *err);

/* Moves the report's artifacts into `evidence` and appends them to `found`. What the report lists
 * as ignored and redacted goes with them. */
bool saved_report_adopt(SavedReport *report, Evidence *evidence, Artifacts *found, Error *err);

void saved_report_free(SavedReport *report);

/* Whether `report` wrote it, and not `diff` or `trend`. */
bool saved_report_is_of_runs(const SavedReport *report);

/* Why a report that lies in a folder is ignored. */
#define REPORT_NOT_NAMED "a flamecite report; name it directly to read it"

/* Fails because `input` gave no capture, with the remedy if that is because it holds reports. What
 * was ignored in it starts at `first_ignored`. */
bool fail_for_no_capture(const Evidence *evidence, size_t first_ignored, const char *input,
                         Error *err);
