/* What `jfr print` writes by default: blocks of `field = value` lines. */
#include "base/limits.h"
#include "base/number.h"
#include "formats/profile/jfr/names.h"
#include "formats/profile/jfr/print_values.h"

#define DAY_NS INT64_C(86400000000000)

typedef struct {
    JfrRecording recording;
    Memo known_frames;
    Ids frames;
    Buf type, texts[JFR_END_OF_TEXTS];
    int64_t last_time, days_passed;
} Printout;

static bool is_in_type_name(char c)
{
    return is_identifier_or_dot(c) || c == '$' || is_beyond_ascii(c);
}

static bool opens_event(Str line, Str *type)
{
    *type = str_trim_right(line);
    return str_eat_end(type, " {") && str_all(*type, is_in_type_name);
}

/* "shop.Shop.serve(long) line: 15"; a native method has no line. */
static uint32_t frame_of(Printout *printout, Str text)
{
    Fingerprint key = fingerprint_of(text.ptr, text.len);
    uint32_t frame = memo_get(&printout->known_frames, key);
    if (frame != NO_ID)
        return frame;
    Str name = text;
    int64_t line = 0;
    if (!parse_i64(str_take_last_word(&name), &line) || !str_is(str_take_last_word(&name), "line:"))
        name = text;
    /* A frame from async-profiler may have no class. */
    str_eat(&name, ".");
    frame = jfr_spelled_frame(&printout->recording, str_trim(name), line);
    memo_put(&printout->known_frames, key, frame);
    return frame;
}

static void read_stack(Printout *printout, JfrEvent *event)
{
    Reading *reading = printout->recording.reading;
    Ids *frames = &printout->frames;
    frames->len = 0;
    for (Str line; input_line(reading->in, &line) && !str_is(line = str_trim(line), "]");) {
        if (str_is(line, "..."))
            event->stack.cut = JFR_CUT_BY_EITHER;
        else if (line.len > 0 && frames->len <= LIMIT_STACK_DEPTH && !reading->in->line_is_open)
            vec_push(frames, frame_of(printout, line));
    }
    event->stack.id = builder_stack(reading->builder, frames->at, frames->len);
    event->stack.depth = (uint32_t)frames->len;
}

/* Quotes within the text are not escaped, and a thread has "(javaThreadId = 26)" after it. */
static Str unquoted(Str value)
{
    return str_eat(&value, "\"") ? str_head(value, str_find_last_char(value, '"')) : STR("");
}

/* JDK 11 prints no date, but events come in order, so a large step back is midnight. */
static void pass_midnight(Printout *printout, int64_t *time)
{
    const int64_t most_days = 10000;
    if (*time < 0 || *time >= DAY_NS)
        return;
    if (*time < printout->last_time - DAY_NS / 2 && printout->days_passed < most_days)
        printout->days_passed++;
    printout->last_time = *time;
    *time += printout->days_passed * DAY_NS;
}

/* --exact prints whole bytes, and seconds to nine places. */
static bool is_rounded(JfrField field, Str value)
{
    if (jfr_is_moment(field) || field > JFR_SIZE || str_ends(value, " bytes"))
        return false;
    return !str_eat_end(&value, " s") ||
           (!str_is(value, "0") && str_take_end_while(&value, is_digit).len != 9);
}

static void read_field(Printout *printout, JfrEvent *event, JfrField field, Str value)
{
    if (field < JFR_END_OF_NUMBERS) {
        event->present &= ~(1U << field);
        jfr_parse_number(event, field, value);
        printout->recording.is_rounded |= is_rounded(field, value);
        if (field == JFR_START_TIME && jfr_has_number(event, field))
            pass_midnight(printout, &event->numbers[field]);
    } else if (field < JFR_END_OF_TEXTS) {
        printout->texts[field].len = 0;
        buf_add(&printout->texts[field], unquoted(value));
        event->texts[field] = buf_str(&printout->texts[field]);
    } else if (field == JFR_THREAD) {
        event->labels = jfr_thread(&printout->recording, unquoted(value), STR(""));
    } else if (field == JFR_STACK_TRACE && str_is(value, "[")) {
        read_stack(printout, event);
    }
}

static JfrEvent start_event(Printout *printout, Str type)
{
    printout->type.len = 0;
    buf_add(&printout->type, type);
    /* A duration of zero is not printed. */
    return (JfrEvent){.kind = jfr_kind_named(type), .present = 1U << JFR_DURATION};
}

static bool read_event(Printout *printout, Str type)
{
    Reading *reading = printout->recording.reading;
    JfrEvent event = start_event(printout, type);
    bool has_stack = false;
    for (Str line; input_line(reading->in, &line);) {
        line = str_trim_right(line);
        if (str_is(line, "}")) {
            if (!event.kind)
                jfr_pass_over(&printout->recording, buf_str(&printout->type), has_stack);
            return !event.kind || jfr_add(&printout->recording, &event);
        }
        if (opens_event(line, &type)) {
            skip_record(reading, "events with no end");
            event = start_event(printout, type);
            has_stack = false;
        } else if (!event.kind) {
            has_stack |= str_is(line, "  stackTrace = [");
        } else if (str_eat(&line, "  ")) {
            JfrField field = jfr_field_named(str_take(&line, ' '));
            if (str_eat(&line, "= "))
                read_field(printout, &event, field, line);
        }
    }
    reading->cut_off = true;
    return true;
}

static bool read_jfr_text(Reading *reading)
{
    Printout printout = {.recording = {.reading = reading, .depths.hides_cuts = true}};
    bool ok = true;
    for (Str line, type; ok && input_line(reading->in, &line);) {
        if (opens_event(line, &type))
            ok = read_event(&printout, type);
        else if (str_is(line, "}"))
            skip_record(reading, "events with no start");
        else if (reading->in->line_is_open && str_starts(line, "jdk."))
            reading->cut_off = true;
        else if (str_trim(line).len > 0)
            skip_harmless(reading, "lines outside any event");
    }
    memo_free(&printout.known_frames);
    vec_free(&printout.frames);
    vec_free(&printout.type);
    for (size_t i = 0; i < COUNT_OF(printout.texts); i++)
        vec_free(&printout.texts[i]);
    return jfr_finish(&printout.recording, ok);
}

static Match sniff_jfr_text(Str head)
{
    Str type;
    return opens_event(str_take(&head, '\n'), &type) && str_starts(head, "  startTime = ")
               ? MATCH_YES
               : MATCH_NO;
}

const Reader jfr_text_reader = {.name = "jfr-print-text",
                                .summary = "jfr print",
                                .sniff = sniff_jfr_text,
                                .read = read_jfr_text};
