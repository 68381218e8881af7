#include "fuzz/targets.h"

#include <stdio.h>

#include "base/hash.h"
#include "formats/formats.h"
#include "fuzz/report_targets.h"
#include "fuzz/source_map_target.h"
#include "fuzz/workspace.h"
#include "gather/read_file.h"

/* Command lines as workspace_run takes them. "$" is the input. */
static const char *const on_captures[] = {
    "inspect $",
    "inspect $ --json",
    "report $",
    "draft $",
    "diff $ $ --json",
    "diff /before $ --after /after",
    "diff $ /after -o /diff.html",
    "diff /before/run-1 $ -o /diff.md",
    "top $ --sort total --hide ^m --exact-names",
    "top $ --json --since 1ms --keep-idle",
    "svg $",
    "svg $ --flamechart",
    "fold $ --tid --all",
    "convert $ --to pprof",
    "convert $ --to speedscope",
    NULL,
};

static const char *const on_provenance[] = {
    "inspect /stated",
    "inspect /stated --json",
    "report /stated",
    "draft /stated",
    "diff /before/run-1 /stated",
    "diff /stated /stated --json",
    NULL,
};

static const char *const on_writeups[] = {
    "check $", "check $ --json", "report $ --draft", "check $ --fix", "cite $ --json", "cite $",
    NULL,
};

static const char *const on_reports[] = {
    "verify $",
    "inspect $",
    "report $",
    "top $ --json",
    "diff $ /after -o /diff.html",
    "svg $ --flamechart",
    "convert $ --to pprof",
    "draft $",
    NULL,
};

static bool run_commands(const char *const *lines, Specimen specimen, Str input, Effort effort)
{
    size_t count = 0;
    while (lines[count])
        count++;
    bool is_accepted = false;
    for (size_t i = 0; i < count; i++)
        if (effort == EFFORT_EVERY_COMMAND || i == hash_str(input) % count)
            is_accepted |= workspace_run(lines[i], specimen);
    return is_accepted;
}

/* Most inputs end here, at a hundredth of the cost of a command. */
static bool is_capture(Str bytes, const Reader *reader)
{
    Input in;
    Capture capture;
    Error err = {0};
    input_of_memory(&in, "capture", bytes, (SourceOptions){0});
    CaptureOutcome outcome =
        capture_read(&capture, &in, reader, &(ReadOptions){.build.times = TIMES_BUDGETED}, &err);
    if (outcome == CAPTURE_FAILED && !err.cause[0])
        broken_rule("a failure has a cause", STR(""));
    capture_free(&capture);
    input_close(&in);
    return outcome == CAPTURE_READ;
}

static bool run_capture(const Reader *reader, Str input, Effort effort)
{
    bool is_chosen = effort == EFFORT_EVERY_COMMAND || hash_str(input) >> 62 == 0;
    if (!is_capture(input, reader))
        return false;
    if (is_chosen) {
        workspace_put("/capture", input);
        run_commands(on_captures, (Specimen){"/capture", reader ? reader->name : NULL}, input,
                     effort);
    }
    return true;
}

static FuzzOutcome outcome_of(bool is_accepted)
{
    return is_accepted ? FUZZ_ACCEPTED : FUZZ_REFUSED;
}

FuzzOutcome fuzz_target_run(const char *target, Str input, Effort effort)
{
    static const char *const on_pages[] = {"verify $", NULL};
    static const char *const on_archives[] = {"inspect $ --json", "top $", "report $", NULL};
    static const struct {
        const char *name, *path;
        const char *const *commands;
    } files[] = {
        {"evidence-ini", "/stated/evidence.ini", on_provenance},
        {"write-up", "/notes.md", on_writeups},
        {"archive", "/captures.zip", on_archives},
        {"report", "/saved.html", on_pages},
    };
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        if (strcmp(target, files[i].name) == 0) {
            workspace_put(files[i].path, input);
            return outcome_of(
                run_commands(files[i].commands, (Specimen){files[i].path, NULL}, input, effort));
        }
    }
    const Reader *reader = reader_named(str_of(target));
    if (reader || strcmp(target, "detect") == 0)
        return outcome_of(run_capture(reader, input, effort));
    if (strcmp(target, "source-map") == 0)
        return outcome_of(fuzz_source_map(input));
    if (strcmp(target, "data-block") == 0)
        return outcome_of(put_report(input) &&
                          run_commands(on_reports, (Specimen){"/saved.html", NULL}, input, effort));
    if (strcmp(target, "extract") == 0)
        return outcome_of(put_report(input) && fuzz_extract());
    return FUZZ_NO_SUCH_TARGET;
}
