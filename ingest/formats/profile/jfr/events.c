#include "formats/profile/jfr/events.h"

#include "base/number.h"
#include "base/time_unit.h"
#include "base/words.h"
#include "formats/profile/jfr/native_time.h"

#define CPU_TIME_SAMPLE "jdk.CPUTimeSample"
#define ALLOCATION_SAMPLE "jdk.ObjectAllocationSample"
#define WALL_SAMPLE "profiler.WallClockSample"

struct JfrKind {
    const char *name;
    bool (*add)(JfrRecording *recording, const JfrEvent *event);
    const char *unit; /* for those that become a metric */
    JfrField weight;  /* JFR_SAMPLES is 1 where the event has no such field */
    Clock clock;
};

static bool add_as(JfrRecording *recording, const JfrEvent *event, const JfrKind *kind)
{
    bool is_count = kind->weight == JFR_SAMPLES;
    int64_t weight = jfr_has_number(event, kind->weight) ? event->numbers[kind->weight]
                     : is_count                          ? 1
                                                         : -1;
    if (weight < 0) {
        skip_record(recording->reading, "events whose weight is missing or negative");
        return true;
    }
    Builder *builder = recording->reading->builder;
    uint32_t metric = builder_metric(builder, (MetricInfo){.name = str_of(kind->name),
                                                           .unit = str_of(kind->unit),
                                                           .clock = kind->clock,
                                                           .counted = true,
                                                           .traced = kind->weight == JFR_DURATION});
    int64_t time = jfr_has_number(event, JFR_START_TIME) ? event->numbers[JFR_START_TIME] : NO_TIME;
    jfr_depths_count(&recording->depths, metric, event->stack);
    Sample sample = {event->stack.id, event->labels, time, weight, is_count ? weight : 1};
    if (kind->weight == JFR_WEIGHT &&
        first_allocations_hold(&recording->first_allocations, &sample))
        return !builder->failed;
    return builder_add(builder, metric, sample);
}

static bool add_sample(JfrRecording *recording, const JfrEvent *event)
{
    return add_as(recording, event, event->kind);
}

/* async-profiler before 4.0, and later with --nobatch, writes wall-clock samples as
 * ExecutionSample. Only those have a thread state. */
static bool add_execution_sample(JfrRecording *recording, const JfrEvent *event)
{
    if (recording->samples_wall && !str_is(event->texts[JFR_STATE], "STATE_DEFAULT"))
        return add_as(recording, event, jfr_kind_named(STR(WALL_SAMPLE)));
    return add_sample(recording, event);
}

/* Datadog's agent puts in `weight` how many samples an event stands for. */
static bool add_datadog_sample(JfrRecording *recording, const JfrEvent *event)
{
    JfrEvent counted = *event;
    if (jfr_has_number(event, JFR_WEIGHT) && event->numbers[JFR_WEIGHT] > 0)
        jfr_set_number(&counted, JFR_SAMPLES, event->numbers[JFR_WEIGHT]);
    return add_sample(recording, &counted);
}

static bool add_collection(JfrRecording *recording, const JfrEvent *event)
{
    JfrCollection collection = {event->numbers[JFR_GC_ID], event->texts[JFR_NAME],
                                event->texts[JFR_CAUSE], event->numbers[JFR_SUM_OF_PAUSES],
                                event->numbers[JFR_LONGEST_PAUSE]};
    if (!jfr_has_number(event, JFR_SUM_OF_PAUSES) || !jfr_has_number(event, JFR_LONGEST_PAUSE) ||
        collection.total_ns < 0 || collection.longest_ns < 0) {
        skip_record(recording->reading, "garbage collections with no pause time");
        return true;
    }
    return jfr_garbage_add(&recording->garbage, recording->reading, collection);
}

static bool add_pause(JfrRecording *recording, const JfrEvent *event)
{
    JfrPause pause = {event->numbers[JFR_START_TIME], event->numbers[JFR_DURATION]};
    if (!jfr_has_number(event, JFR_START_TIME) || pause.duration_ns < 0)
        skip_record(recording->reading, "GC pauses with no time");
    else
        jfr_garbage_add_pause(&recording->garbage, pause);
    return true;
}

/* Keeps a short text, and copies it only when it changes: settings repeat in every chunk. */
static void set_detail(JfrRecording *recording, const char *key, const char *prefix, Str value)
{
    Artifact *artifact = recording->reading->artifact;
    Buf *text = &recording->name;
    text->len = 0;
    buf_printf(text, "%s%.*s", prefix, STR_BRIEF(value));
    if (value.len > 0 && !str_equal(provenance_get(&artifact->provenance, key), buf_str(text)))
        artifact_set(artifact, str_of(key), buf_str(text), ORIGIN_INFERRED);
}

/* "... VM (25.472-b08) for linux-amd64 JRE (Zulu 8.90) (1.8.0_472-b08), built on ...". Only the
 * last parentheses are sure to hold Java's version. */
static bool add_jvm(JfrRecording *recording, const JfrEvent *event)
{
    int64_t uptime;
    if (jfr_has_number(event, JFR_START_TIME) && jfr_has_number(event, JFR_JVM_START_TIME) &&
        !__builtin_sub_overflow(event->numbers[JFR_START_TIME], event->numbers[JFR_JVM_START_TIME],
                                &uptime) &&
        uptime > 0 && (recording->uptime_ns == 0 || uptime < recording->uptime_ns))
        recording->uptime_ns = uptime;
    Str version = event->texts[JFR_JVM_VERSION];
    version = str_head(version, str_find(version, STR(", built on")));
    version = str_from(version, str_find_last_char(version, '('));
    if (str_eat(&version, "(") && !recording->is_async_profiler)
        set_detail(recording, "tool", "java@", str_take_among(&version, DIGITS "._"));
    return true;
}

/* "20 ms"; 0 for anything else. */
static int64_t period_ns(Str setting)
{
    int64_t period;
    bool ok = parse_i64(str_take_while(&setting, is_digit), &period) &&
              checked_multiply(&period, time_unit_ns(str_trim(setting)));
    return ok ? period : 0;
}

/* Joined recordings, or one that another overlapped, hold samples of several periods. */
static void note_period(JfrRecording *recording, int64_t earlier_ns, int64_t later_ns)
{
    recording->periods_vary |= earlier_ns > 0 && later_ns > 0 && earlier_ns != later_ns;
}

/* Only async-profiler has settings called version, event and wall. */
static bool add_setting(JfrRecording *recording, const JfrEvent *event)
{
    Str name = event->texts[JFR_NAME];
    Str value = event->texts[JFR_VALUE];
    if (str_is(name, "version")) {
        recording->is_async_profiler = true;
        set_detail(recording, "tool", "async-profiler@", value);
    } else if (str_is(name, "wall") || (str_is(name, "event") && str_is(value, "wall"))) {
        recording->samples_wall = true;
    } else if (str_is(name, "event") && value.len > 0) {
        recording->samples_counter =
            !words_match("^cpu$|^cpu-clock$|^itimer$|^ctimer$|^cycles", value);
        set_detail(recording, "event", "", value);
    } else if (str_is(name, "period") && str_is(event->subject, JFR_EXECUTION_SAMPLE)) {
        note_period(recording, period_ns(buf_str(&recording->period)), period_ns(value));
        recording->period.len = 0;
        buf_add(&recording->period, value);
    } else if (str_is(name, "period") && str_is(event->subject, JFR_NATIVE_SAMPLE)) {
        note_period(recording, recording->native_period_ns, period_ns(value));
        recording->native_period_ns = period_ns(value);
    } else if (str_is(name, "threshold") && str_is(event->subject, "jdk.JavaMonitorEnter")) {
        set_detail(recording, "lock-threshold", "", value);
    }
    return true;
}

static bool add_loss(JfrRecording *recording, const JfrEvent *event)
{
    (void)event;
    recording->losses++;
    return true;
}

/* A recording's metrics come in this order. */
static const JfrKind kinds[] = {
    {JFR_EXECUTION_SAMPLE, add_execution_sample, UNIT_SAMPLES, JFR_SAMPLES, CLOCK_CPU},
    {CPU_TIME_SAMPLE, add_sample, UNIT_NANOSECONDS, JFR_SAMPLING_PERIOD, CLOCK_CPU},
    {"datadog.ExecutionSample", add_datadog_sample, UNIT_SAMPLES, JFR_SAMPLES, CLOCK_CPU},
    {WALL_SAMPLE, add_sample, UNIT_SAMPLES, JFR_SAMPLES, CLOCK_WALL},
    {ALLOCATION_SAMPLE, add_sample, UNIT_BYTES, JFR_WEIGHT, CLOCK_UNKNOWN},
    {"jdk.ObjectAllocationInNewTLAB", add_sample, UNIT_BYTES, JFR_TLAB_SIZE, CLOCK_UNKNOWN},
    {"jdk.ObjectAllocationOutsideTLAB", add_sample, UNIT_BYTES, JFR_ALLOCATION_SIZE, CLOCK_UNKNOWN},
    {"profiler.Malloc", add_sample, UNIT_BYTES, JFR_SIZE, CLOCK_UNKNOWN},
    {"jdk.JavaMonitorEnter", add_sample, UNIT_NANOSECONDS, JFR_DURATION, CLOCK_WALL},
    {"profiler.NativeLock", add_sample, UNIT_NANOSECONDS, JFR_DURATION, CLOCK_WALL},
    {JFR_NATIVE_SAMPLE, add_sample, UNIT_SAMPLES, JFR_SAMPLES, CLOCK_WALL},
    {"jdk.ThreadPark", add_sample, UNIT_NANOSECONDS, JFR_DURATION, CLOCK_WALL},
    {"jdk.SocketRead", add_sample, UNIT_NANOSECONDS, JFR_DURATION, CLOCK_WALL},
    {"jdk.SocketWrite", add_sample, UNIT_NANOSECONDS, JFR_DURATION, CLOCK_WALL},
    {.name = "jdk.GarbageCollection", .add = add_collection},
    {.name = "jdk.GCPhasePause", .add = add_pause},
    {.name = "jdk.JVMInformation", .add = add_jvm},
    {.name = "jdk.ActiveSetting", .add = add_setting},
    {.name = "jdk.DataLoss", .add = add_loss},
    {.name = "jdk.CPUTimeSamplesLost", .add = add_loss},
};

const JfrKind *jfr_kind_named(Str name)
{
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (str_is(name, kinds[i].name))
            return &kinds[i];
    return NULL;
}

bool jfr_add(JfrRecording *recording, const JfrEvent *event)
{
    return event->kind->add(recording, event);
}

void jfr_pass_over(JfrRecording *recording, Str type, bool has_stack)
{
    const size_t most_types = 64;
    Names *types = &recording->unread_types;
    type = str_head(type, 100);
    if (!has_stack || (types->texts.len >= most_types && names_find(types, type) == NO_ID)) {
        recording->unused++;
        return;
    }
    uint32_t id = names_intern(types, type);
    if (id == recording->unread_counts.len)
        vec_push(&recording->unread_counts, 0);
    recording->unread_counts.at[id]++;
}

static size_t place_of(const Metric *metric)
{
    const JfrKind *kind = jfr_kind_named(metric->info.name);
    return kind ? (size_t)(kind - kinds) : COUNT_OF(kinds);
}

static int by_kind(const void *a, const void *b)
{
    return ORDER(place_of(a), place_of(b));
}

/* Which event comes first is chance, so the metrics are put in a fixed order. The default is the
 * first, unless another sees more of the work. */
static void settle_metrics(const JfrRecording *recording)
{
    Reading *reading = recording->reading;
    Profile *profile = &reading->builder->profile;
    const Metric *allocations = profile_metric(profile, STR(ALLOCATION_SAMPLE));
    if (allocations)
        first_allocations_settle(&recording->first_allocations, reading,
                                 (uint32_t)(allocations - profile->metrics.at),
                                 recording->uptime_ns);
    Str best = STR(CPU_TIME_SAMPLE);
    int64_t java_period_ns = recording->periods_vary ? 0 : period_ns(buf_str(&recording->period));
    if (!profile_metric(profile, best) && !recording->is_async_profiler &&
        !profile_metric(profile, STR("datadog.ExecutionSample")) &&
        jfr_join_native_time(reading, java_period_ns, recording->native_period_ns))
        best = STR(METRIC_JAVA_AND_NATIVE);
    vec_sort(&profile->metrics, by_kind);
    vec_each (metric, &profile->metrics) {
        if (recording->samples_counter && str_is(metric->info.name, JFR_EXECUTION_SAMPLE))
            metric->info.clock = CLOCK_UNKNOWN;
        if (str_equal(metric->info.name, best))
            profile->default_metric = (size_t)(metric - profile->metrics.at);
    }
}

static void count_unread_events(const JfrRecording *recording)
{
    Artifact *artifact = recording->reading->artifact;
    artifact_skip(artifact, (Skipped){STR("events of other types"), recording->unused, 0, true});
    for (uint32_t id = 0; id < recording->unread_counts.len; id++) {
        Str reason = arena_printf(&artifact->arena, "%.*s events, whose stacks are not read",
                                  STR_ARG(names_text(&recording->unread_types, id)));
        artifact_skip(artifact, (Skipped){reason, recording->unread_counts.at[id], 0, true});
    }
}

static bool fail_for_no_events(const JfrRecording *recording)
{
    Reading *reading = recording->reading;
    if (reading->cut_off)
        return fail_file(reading, "the recording is cut off before its first whole sample; copy it "
                                  "again once it has ended");
    uint32_t most = 0;
    for (uint32_t id = 0; id < recording->unread_counts.len; id++)
        most = recording->unread_counts.at[id] > recording->unread_counts.at[most] ? id : most;
    Str other =
        recording->unread_counts.len > 0 ? names_text(&recording->unread_types, most) : STR("");
    return fail_file(reading,
                     "the recording holds no CPU, allocation, lock or GC events%s%.*s; record with "
                     "settings=profile while the program is busy, and print " JFR_EXECUTION_SAMPLE,
                     other.len ? ", only such as " : "", STR_BRIEF(other));
}

static bool settle(JfrRecording *recording)
{
    Reading *reading = recording->reading;
    Artifact *artifact = reading->artifact;
    if (reading->builder->profile.metrics.len == 0 && recording->garbage.collectors.len == 0)
        return fail_for_no_events(recording);
    count_unread_events(recording);
    jfr_depths_warn(&recording->depths, reading, recording->is_async_profiler);
    settle_metrics(recording);
    /* Under async-profiler's --jfrsync, the JVM states a period but takes no samples. */
    if (!recording->is_async_profiler)
        set_detail(recording, "interval", "",
                   recording->periods_vary ? STR("varies") : buf_str(&recording->period));
    jfr_garbage_settle(&recording->garbage, reading);
    if (recording->is_rounded)
        artifact_caveat(artifact, CODE_ROUNDED_WEIGHTS,
                        "jfr print rounded each size and duration to a few digits; sample counts "
                        "are exact. For exact weights, give flamecite the .jfr file itself.");
    if (recording->losses > 0)
        artifact_caveat(artifact, CODE_SKIPPED_RECORDS,
                        "The JVM says that it dropped events (%s time%s), so totals are too low. "
                        "Record fewer events, or raise -XX:FlightRecorderOptions=memorysize.",
                        spell_count((double)recording->losses).text,
                        plural((double)recording->losses));
    return true;
}

bool jfr_finish(JfrRecording *recording, bool ok)
{
    ok = ok && settle(recording);
    jfr_garbage_free(&recording->garbage);
    names_free(&recording->unread_types);
    vec_free(&recording->unread_counts);
    first_allocations_free(&recording->first_allocations);
    vec_free(&recording->depths.by_metric);
    vec_free(&recording->period);
    vec_free(&recording->name);
    return ok;
}
