#include "formats/profile/jfr/native_time.h"

#include "base/number.h"
#include "base/words.h"

/* From this share, a profile that leaves out native work tells the wrong story. */
#define NOTABLE_SHARE 0.1

/* The JDK's native methods in which threads wait for a socket, a process, a file event or input. */
static bool is_waiting(const Stacks *stacks, uint32_t stack)
{
    static const char waits[] =
        "^sun.nio.ch.|^java.net.|^java.lang.ProcessImpl.|^java.lang.UNIXProcess.|"
        "^java.lang.ProcessHandleImpl.|^java.io.FileInputStream.read|^java.lang.ref.Reference.|"
        "^sun.nio.fs.LinuxWatchService.|^sun.tools.attach.|^sun.awt.|"
        "epollWait|keventWait|ioUringEnter|Socket.accept";
    return words_match(waits, function_name(stacks, stack_frame(stacks, stack)->function));
}

/* Adds the samples of the metric called `name`, if there is one, to `joined`. */
static void add_weighed(Builder *builder, uint32_t joined, const char *name, int64_t period_ns)
{
    const Metric *metric = profile_metric(&builder->profile, str_of(name));
    bool is_native = strcmp(name, JFR_NATIVE_SAMPLE) == 0;
    for (size_t i = 0; metric && i < metric->samples.len; i++) {
        Sample sample = metric->samples.at[i];
        if (is_native && is_waiting(&builder->stacks, sample.stack))
            sample.labels = builder_label(builder, sample.labels, STR(LABEL_IDLE), STR("true"));
        /* The builder refuses this weight as an overflow. */
        if (!checked_multiply(&sample.weight, period_ns))
            sample.weight = INT64_MIN;
        builder_add(builder, joined, sample);
    }
}

bool jfr_join_native_time(Reading *reading, int64_t java_period_ns, int64_t native_period_ns)
{
    Builder *builder = reading->builder;
    const Metric *java = profile_metric(&builder->profile, STR(JFR_EXECUTION_SAMPLE));
    const Metric *native = profile_metric(&builder->profile, STR(JFR_NATIVE_SAMPLE));
    if ((!java && !native) || builder->failed)
        return false;
    double in_java = java ? (double)java->weight : 0, working = 0;
    if (native)
        vec_each (sample, &native->samples)
            working += is_waiting(&builder->stacks, sample->stack) ? 0 : (double)sample->weight;
    if (java_period_ns <= 0 || native_period_ns <= 0) {
        if (in_java > 0 && working > (working + in_java) * NOTABLE_SHARE)
            artifact_caveat(
                reading->artifact, CODE_NATIVE_UNSEEN,
                JFR_EXECUTION_SAMPLE
                " leaves out native code, which has %s samples beside its %s, and the file "
                "gives no one period for each. See them with --metric " JFR_NATIVE_SAMPLE
                ", or give flamecite a .jfr file recorded with settings=profile.",
                spell_count(working).text, spell_count(in_java).text);
        return false;
    }
    uint32_t joined = builder_metric(builder, (MetricInfo){.name = STR(METRIC_JAVA_AND_NATIVE),
                                                           .unit = STR(UNIT_NANOSECONDS),
                                                           .clock = CLOCK_WALL,
                                                           .counted = true});
    add_weighed(builder, joined, JFR_EXECUTION_SAMPLE, java_period_ns);
    add_weighed(builder, joined, JFR_NATIVE_SAMPLE, native_period_ns);
    working *= (double)native_period_ns;
    double share = working / (working + in_java * (double)java_period_ns);
    if (!(share > NOTABLE_SHARE))
        return false;
    artifact_caveat(
        reading->artifact, CODE_MAY_BE_WAITING,
        "%s of " METRIC_JAVA_AND_NATIVE
        " is in native code, where a thread may be waiting rather than working. The "
        "JDK's own waits count as idle. For CPU time alone, record on JDK 25 for Linux with "
        "jdk.CPUTimeSample#enabled=true, or use async-profiler.",
        spell_share(share).text);
    return true;
}
