#include "formats/profile/jfr/depths.h"

/* How many frames `jfr print` keeps without --stack-depth. */
#define PRINTED_DEPTH 5

#define EVERY_FRAME "--stack-depth 2048"
#define DEEPER_STACKS "-XX:FlightRecorderOptions=stackdepth=2048"

void jfr_depths_count(JfrDepths *depths, uint32_t metric, JfrStack stack)
{
    if (metric == depths->by_metric.len)
        vec_push(&depths->by_metric, (JfrStackCount){0});
    if (stack.depth == 0)
        return;
    depths->by_metric.at[metric].stacks++;
    depths->by_metric.at[metric].cut += stack.cut != JFR_WHOLE;
    depths->stacks++;
    depths->cuts[stack.cut]++;
    if (stack.depth > depths->deepest) {
        depths->deepest = stack.depth;
        depths->at_deepest = 0;
    }
    depths->at_deepest += stack.depth == depths->deepest && stack.cut == JFR_WHOLE;
}

/* Whole stacks vary in depth, so a crowd of them at the greatest depth shows where printing cut. */
static bool was_cut_in_print(const JfrDepths *depths)
{
    const uint64_t crowd = 10;
    if (depths->cuts[JFR_CUT_IN_PRINT] > 0)
        return true;
    return depths->hides_cuts &&
           (depths->deepest == PRINTED_DEPTH ||
            (depths->at_deepest >= crowd && depths->at_deepest > depths->stacks / 4));
}

void jfr_depths_warn(const JfrDepths *depths, Reading *reading, bool is_async_profiler)
{
    if (was_cut_in_print(depths)) {
        artifact_caveat(reading->artifact, CODE_TRUNCATED_STACKS,
                        "jfr print kept at most %u frame%s of each stack, so callers are missing "
                        "and only self figures are right. Print again with " EVERY_FRAME
                        ", or give flamecite the .jfr file itself.",
                        depths->deepest, plural(depths->deepest));
        return;
    }
    Buf counts = {0};
    for (size_t i = 0; i < depths->by_metric.len; i++) {
        JfrStackCount count = depths->by_metric.at[i];
        if (count.cut > 0)
            buf_printf(&counts, "%s%s of %s in %.*s", counts.len ? ", " : "",
                       spell_count((double)count.cut).text, spell_count((double)count.stacks).text,
                       STR_ARG(reading->builder->profile.metrics.at[i].info.name));
    }
    if (counts.len > 0)
        artifact_caveat(reading->artifact, CODE_TRUNCATED_STACKS,
                        "Deep stacks lost their outermost frames (%s), so those callers' totals "
                        "are too low. %s %s.",
                        buf_c_str(&counts),
                        depths->cuts[JFR_CUT_BY_EITHER] > 0 ? "Print again with " EVERY_FRAME
                                                              "; if that is not enough, record with"
                                                            : "Record with",
                        is_async_profiler ? "a larger -j" : DEEPER_STACKS);
    vec_free(&counts);
}
