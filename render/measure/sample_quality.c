#include "measure/sample_quality.h"

#include <math.h>

#include "base/words.h"
#include "model/packages.h"

/* Below this, a share near a half is uncertain by more than three points. */
#define ENOUGH_SAMPLES 1000

#define UNRESOLVED_SHARE 0.10
#define TRUNCATED_SHARE 0.01
#define IDLE_SHARE 0.50

/* Without frame pointers, a stack seldom has so many real frames. */
#define FRAMES_UNWOUND 3
/* Of a frame, beside its traits. */
#define IS_NAMED 64U

static bool is_named_user_code(uint32_t flags)
{
    return !(flags & (FUNCTION_KERNEL | FUNCTION_UNRESOLVED));
}

static bool shows_unwinding(const Stacks *stacks, uint32_t function)
{
    uint32_t flags = stacks->functions.at[function].flags;
    return is_named_user_code(flags) &&
           (!(flags & FUNCTION_MODULE) || flags & FUNCTION_JIT ||
            words_match("^main$|^_start$|^__libc_start|^start_thread$|clone3$|^_pthread_start$",
                        function_name(stacks, function)));
}

static uint8_t traits_of_function(const Stacks *stacks, uint32_t function)
{
    uint32_t flags = stacks->functions.at[function].flags;
    return (uint8_t)((flags & FUNCTION_IDLE ? TRAIT_IDLE : 0) |
                     (shows_unwinding(stacks, function) ? TRAIT_UNWOUND : 0) |
                     (is_named_user_code(flags) ? IS_NAMED : 0));
}

/* By frame, to be given to free(). */
static uint8_t *traits_of_frames(const Stacks *stacks, const uint8_t *marks)
{
    uint8_t *of_function = mem_new(uint8_t, stacks->functions.len);
    uint8_t *of_frame = mem_new(uint8_t, stacks->frames.len);
    for (uint32_t function = 0; function < stacks->functions.len; function++)
        of_function[function] =
            traits_of_function(stacks, function) | (marks ? marks[function] : 0);
    for (size_t frame = 0; frame < stacks->frames.len; frame++)
        of_frame[frame] = of_function[stacks->frames.at[frame].function];
    free(of_function);
    return of_frame;
}

Traits traits_of(const Stacks *stacks, const uint8_t *marks)
{
    Traits traits = {stacks, mem_new(StackTraits, stacks->tree.nodes.len),
                     mem_new(bool, stacks->label_sets.nodes.len)};
    uint8_t *of_frame = traits_of_frames(stacks, marks);
    for (size_t stack = 1; stack < stacks->tree.nodes.len; stack++) {
        TrieNode node = stacks->tree.nodes.at[stack];
        StackTraits own = traits.of_stack[node.parent];
        own.depth++;
        own.holds |= of_frame[node.value] & (IS_NAMED - 1);
        if (of_frame[node.value] & IS_NAMED && own.named < FRAMES_UNWOUND)
            own.named++;
        traits.of_stack[stack] = own;
    }
    free(of_frame);
    for (uint32_t set = 1; set < stacks->label_sets.nodes.len; set++)
        traits.set_is_idle[set] = stacks_label_value(stacks, set, STR(LABEL_IDLE)).ptr != NULL;
    return traits;
}

void traits_free(Traits *traits)
{
    free(traits->of_stack);
    free(traits->set_is_idle);
}

void tally_add(Tally *tally, const Traits *traits, const Sample *sample)
{
    const Stacks *stacks = traits->stacks;
    double weight = fabs((double)sample->weight);
    tally->has_negative |= sample->weight < 0;
    if (sample_is_idle(traits, sample)) {
        tally->idle += weight;
        return;
    }
    tally->busy += weight;
    tally->samples += sample->count;
    if (stacks->functions.at[stack_frame(stacks, sample->stack)->function].flags &
        FUNCTION_UNRESOLVED)
        tally->unresolved += weight;
    StackTraits stack = traits->of_stack[sample->stack];
    if (stack.named > 0)
        tally->named += weight;
    if (stack.named > 0 && stack.named < FRAMES_UNWOUND && !(stack.holds & TRAIT_UNWOUND))
        tally->broken += weight;
    uint32_t depth = stack.depth;
    if (depth > tally->deepest) {
        tally->deepest = depth;
        tally->at_deepest = 0;
    }
    if (depth == tally->deepest)
        tally->at_deepest += weight;
}

/* The depths at which JFR, Go, perf, V8, bcc and async-profiler stop by default. */
static bool is_usual_ceiling(uint32_t depth)
{
    return depth == 64 || depth == 127 || depth == 128 || depth == 255 || depth == 256 ||
           depth == 2048;
}

static void add(Caveats *caveats, Code code, Str text)
{
    if (!caveats_have(caveats, code))
        caveats_add(caveats, (Caveat){code_str(code), text});
}

void tally_caveats(const Tally *tally, const Stacks *stacks, const MetricInfo *metric, Arena *arena,
                   Caveats *caveats)
{
    double samples = (double)tally->samples, all = tally->busy + tally->idle;
    if (metric->counted && !metric->traced && samples > 0 && samples < ENOUGH_SAMPLES)
        add(caveats, CODE_FEW_SAMPLES,
            arena_printf(arena,
                         "Only %s sample%s, so a share can be off by %s points and small functions "
                         "may be missing. Record for longer or sample more often.",
                         spell_count(samples).text, plural(samples),
                         spell_fixed(98 / sqrt(samples), 0).text));
    if (tally->unresolved > UNRESOLVED_SHARE * tally->busy)
        add(caveats, CODE_UNRESOLVED_FRAMES,
            arena_printf(
                arena,
                "%s of the profile is in code that has no name. Install debug symbols, or "
                "for a JIT write its symbol map (node --perf-basic-prof), and record again.",
                spell_share(tally->unresolved / tally->busy).text));
    if (is_usual_ceiling(tally->deepest) && tally->at_deepest > TRUNCATED_SHARE * tally->busy)
        add(caveats, CODE_TRUNCATED_STACKS,
            arena_printf(
                arena,
                "%s of the stacks stop at exactly %u frames, a usual limit, so their outer "
                "callers are missing and those callers' totals are too low. Raise the "
                "profiler's stack depth.",
                spell_share(tally->at_deepest / tally->busy).text, tally->deepest));
    if (tally->deepest == 1 && metric->counted && !metric->guessed)
        add(caveats, CODE_TRUNCATED_STACKS,
            STR("No sample has a caller, so totals equal self costs. Record with call stacks (for "
                "perf, -g)."));
    if (tally->deepest > 1 && !metric->instrumented && tally->broken > tally->named / 2 &&
        tally->broken > tally->busy / 4)
        add(caveats, CODE_BROKEN_STACKS,
            arena_printf(arena,
                         "%s of the stacks stop short of their callers, probably for want of frame "
                         "pointers, so totals are too low. %s",
                         spell_share(tally->broken / tally->busy).text,
                         frame_pointer_remedy(stacks)));
    /* JFR samples a thread that waits in accept() however busy the others are. */
    if (tally->idle > IDLE_SHARE * all && !str_is(metric->name, METRIC_JAVA_AND_NATIVE))
        add(caveats, CODE_MOSTLY_IDLE,
            arena_printf(arena,
                         "The program was idle for %s of the recording, so its code may explain "
                         "only part of a request's time. Check the database and other services "
                         "too, or record under more load.",
                         spell_share(tally->idle / all).text));
    if (tally->has_negative)
        add(caveats, CODE_NEGATIVE_WEIGHTS,
            STR("Some weights are negative, as in a difference of two profiles. Shares are of the "
                "net total and widths show sizes without their sign. To compare two profiles, give "
                "both to flamecite diff."));
}
