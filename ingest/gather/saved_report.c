#include "gather/saved_report.h"

#include "base/limits.h"
#include "block/codec_read.h"
#include "decode/json_fields.h"

bool saved_report_read(SavedReport *report, Input *in, Error *err)
{
    *report = (SavedReport){0};
    evidence_init(&report->evidence);
    return input_rest(in, LIMIT_HELD, "a report", &report->html, err) &&
           block_decode(&report->block, report->html, BLOCK_ELEMENT, in->path, err) &&
           evidence_from_block(&report->evidence, &report->block, in->path, err);
}

bool saved_report_adopt(SavedReport *report, Evidence *evidence, Artifacts *found, Error *err)
{
    Evidence *saved = &report->evidence;
    vec_each (ignored, &saved->ignored)
        evidence_ignore(evidence, *ignored);
    vec_each (redacted, &saved->redacted)
        evidence_count_redacted(evidence, *redacted);
    vec_each (artifact, &saved->artifacts)
        vec_push(found, *artifact);
    size_t count = saved->artifacts.len;
    saved->artifacts.len = 0;
    return evidence_adopt(evidence, saved->artifacts.at, count, &saved->stacks, err);
}

void saved_report_free(SavedReport *report)
{
    block_free(&report->block);
    evidence_free(&report->evidence);
}

bool saved_report_is_of_runs(const SavedReport *report)
{
    cJSON *manifest = block_get_json(&report->block, STR("page"));
    bool is_report = str_is(field_text(manifest, "kind"), "report");
    cJSON_Delete(manifest);
    return is_report;
}

bool fail_for_no_capture(const Evidence *evidence, size_t first_ignored, const char *input,
                         Error *err)
{
    for (size_t i = first_ignored; i < evidence->ignored.len; i++)
        if (str_is(evidence->ignored.at[i].reason, REPORT_NOT_NAMED))
            return fail(err, where_file(input),
                        "holds no capture, and reports in a folder are read only by \"flamecite "
                        "trend\"; use that for their history, or name a report directly");
    return fail(err, where_file(input), "holds no capture that can be read");
}
