/* Turns JFR events into metrics and tables, whichever form of the recording they came from. */
#pragma once

#include "formats/profile/jfr/depths.h"
#include "formats/profile/jfr/first_allocations.h"
#include "formats/profile/jfr/garbage.h"

/* Every field that is read, of events and of the values that they point to. No other is kept, so
 * environment variables, system properties and JVM arguments never reach the model. */
typedef enum {
    /* Times and spans, in nanoseconds: */
    JFR_START_TIME,
    JFR_JVM_START_TIME,
    JFR_DURATION,
    JFR_SAMPLING_PERIOD,
    JFR_SUM_OF_PAUSES,
    JFR_LONGEST_PAUSE,
    /* Other numbers: */
    JFR_WEIGHT,
    JFR_ALLOCATION_SIZE,
    JFR_TLAB_SIZE,
    JFR_SIZE,
    JFR_SAMPLES,
    JFR_GC_ID,
    JFR_ID,
    /* Texts: */
    JFR_NAME,
    JFR_CAUSE,
    JFR_VALUE,
    JFR_STATE,
    JFR_JVM_VERSION,
    /* Threads and stacks: */
    JFR_THREAD,
    JFR_JAVA_NAME,
    JFR_OS_NAME,
    JFR_STACK_TRACE,
    JFR_TRUNCATED,
    JFR_FRAMES,
    JFR_METHOD,
    JFR_LINE_NUMBER,
    JFR_TYPE,
    JFR_DESCRIPTOR,
    JFR_OTHER_FIELD,
} JfrField;

#define JFR_END_OF_TIMES JFR_WEIGHT
#define JFR_END_OF_NUMBERS JFR_NAME
#define JFR_END_OF_TEXTS JFR_THREAD

static inline bool jfr_is_moment(JfrField field)
{
    return field == JFR_START_TIME || field == JFR_JVM_START_TIME;
}

/* A type of event that is used. */
typedef struct JfrKind JfrKind;

/* NULL for any other type. */
const JfrKind *jfr_kind_named(Str name);

/* All zero is an event with no fields. */
typedef struct {
    const JfrKind *kind;
    uint32_t present; /* one bit for each number that the event has */
    int64_t numbers[JFR_END_OF_NUMBERS];
    Str texts[JFR_END_OF_TEXTS];
    Str subject; /* for a setting, the type of event that it belongs to, if the form tells */
    uint32_t labels;
    JfrStack stack;
} JfrEvent;

static inline bool jfr_has_number(const JfrEvent *event, JfrField field)
{
    return event->present >> field & 1;
}

static inline void jfr_set_number(JfrEvent *event, JfrField field, int64_t number)
{
    event->numbers[field] = number;
    event->present |= 1U << field;
}

/* Start with `{.reading = reading}`. */
typedef struct {
    Reading *reading;
    bool is_rounded;             /* weights were printed to a few digits */
    uint64_t unused;             /* events of other types that have no stack */
    Names unread_types;          /* the types of those that have one, */
    VEC(uint64_t) unread_counts; /* and how many of each */
    uint64_t losses;
    JfrDepths depths;
    JfrGarbage garbage;
    FirstAllocations first_allocations;

    /* What the recording says of how it was made. */
    bool is_async_profiler, samples_wall, samples_counter, periods_vary;
    Buf period;                          /* of jdk.ExecutionSample, as the settings spell it */
    int64_t native_period_ns, uptime_ns; /* 0 when unknown */

    Buf name;
} JfrRecording;

/* A method as the JVM names it: "java/lang/String", "indexOf", "(II)I". */
typedef struct {
    Str type, name, descriptor;
} JfrMethod;

/* Uses an event that has a kind, or counts it as skipped. False on failure. */
bool jfr_add(JfrRecording *recording, const JfrEvent *event);

/* Counts an event of a type that is not used. One with a stack is counted under its type's name. */
void jfr_pass_over(JfrRecording *recording, Str type, bool has_stack);

/* Frees the recording. If `ok`, first adds its tables and caveats, and fails if it gave nothing. */
bool jfr_finish(JfrRecording *recording, bool ok);
