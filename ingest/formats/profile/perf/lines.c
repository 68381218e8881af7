#include "formats/profile/perf/lines.h"

#include "base/number.h"
#include "model/profile.h"

/* perf pads these fields, which tells them from numbers in a thread's name or in arguments. */
#define PERIOD_WIDTH 10
#define ADDRESS_WIDTH 16

static Str between(const char *start, const char *end)
{
    return (Str){start, (size_t)(end - start)};
}

/* Locales with a decimal comma reach perf's timestamps in some builds. */
static bool parse_timestamp(Str word, int64_t *time)
{
    if (!str_eat_end(&word, ":"))
        return false;
    Str fraction = str_take_end_while(&word, is_digit);
    if (fraction.len < 3 || fraction.len > 9 ||
        (!str_eat_end(&word, ".") && !str_eat_end(&word, ",")))
        return false;
    int64_t part;
    return str_all(word, is_digit) && parse_i64(word, time) && parse_i64(fraction, &part) &&
           checked_multiply(time, 1000000000) &&
           checked_add(time, part * power_of_ten(9 - (int)fraction.len));
}

static bool is_id(Str word)
{
    return str_is(word, "-1") || str_all(word, is_digit);
}

static bool is_ids(Str word)
{
    Str first = str_take(&word, '/');
    return is_id(first) && (word.len == 0 || is_id(word));
}

static bool is_cpu(Str word)
{
    return str_eat(&word, "[") && str_eat_end(&word, "]") && is_id(word);
}

static void take_period_and_event(Str rest, PerfHeader *header)
{
    Str after = rest;
    Str word = str_take_word(&after);
    Str beyond = after;
    Str next = str_take_word(&beyond);
    bool is_address =
        !str_ends(next, ":") && word.len > 0 && word.ptr + word.len - rest.ptr >= ADDRESS_WIDTH;
    if (!is_address && str_all(word, is_digit) && parse_i64(word, &header->period)) {
        rest = between(word.ptr + word.len, rest.ptr + rest.len);
        word = next;
    }
    if (word.len > 0 && (str_ends(word, ":") || str_starts(word, "PERF_RECORD_"))) {
        rest = between(word.ptr + word.len, rest.ptr + rest.len);
        str_eat_end(&word, ":");
        header->event = word;
    }
    header->rest = rest;
}

static bool parse_timed(Str line, PerfHeader *header)
{
    for (Str rest = line, word; (word = str_take_word(&rest)).len > 0;) {
        int64_t time;
        if (!parse_timestamp(word, &time))
            continue;
        header->time = time;
        header->who = between(line.ptr, word.ptr);
        take_period_and_event(between(word.ptr + word.len, line.ptr + line.len), header);
        return true;
    }
    return false;
}

static bool parse_untimed(Str line, PerfHeader *header)
{
    Str previous = {0};
    for (Str rest = line, word; (word = str_take_word(&rest)).len > 0; previous = word) {
        if (!str_ends(word, ":") || !is_letter(word.ptr[0]) ||
            !(is_ids(previous) || is_cpu(previous)))
            continue;
        Str before = str_trim_right(between(line.ptr, previous.ptr));
        bool is_period = str_all(previous, is_digit) &&
                         previous.ptr + previous.len - (before.ptr + before.len) > PERIOD_WIDTH;
        header->who = is_period ? before : between(line.ptr, word.ptr);
        take_period_and_event(between(is_period ? previous.ptr : word.ptr, line.ptr + line.len),
                              header);
        return true;
    }
    return false;
}

static bool is_misc_flag(char c)
{
    return c != '\0' && strchr("KUHGgMESp", c);
}

/* -F +misc puts flags such as "U" after the ids, and +tod then a date and a time of day. */
static Str without_extra_fields(Str who)
{
    Str rest = who;
    if (str_has(str_take_last_word(&rest), ":")) {
        Str date = str_take_last_word(&rest);
        if (date.len == 10 && date.ptr[4] == '-' && date.ptr[7] == '-' && is_digit(date.ptr[0]))
            who = str_trim_right(rest);
    }
    rest = who;
    if (!str_all(str_take_last_word(&rest), is_misc_flag))
        return who;
    Str shorter = str_trim_right(rest), before = str_take_last_word(&rest);
    return is_ids(before) || is_cpu(before) ? shorter : who;
}

bool perf_parse_header(Str line, PerfHeader *header)
{
    *header = (PerfHeader){.who = line, .time = NO_TIME, .period = -1};
    bool sure = parse_timed(line, header) || parse_untimed(line, header);
    Str who = header->who = without_extra_fields(str_trim(header->who));
    if (is_cpu(str_take_last_word(&who)))
        header->who = str_trim_right(who);
    return sure;
}

PerfThread perf_parse_thread(Str who)
{
    Str command = who;
    Str ids = str_take_last_word(&command);
    if (!is_ids(ids))
        return (PerfThread){.command = who};
    Str first = str_take(&ids, '/');
    return (PerfThread){str_trim_right(command), ids.len ? first : STR(""), ids.len ? ids : first};
}

bool perf_is_frame(Str line)
{
    line = str_trim_left(line);
    return str_take_while(&line, is_hex).len > 0 && (line.len == 0 || is_space(line.ptr[0]));
}

bool perf_is_unindented_frame(Str line)
{
    if (!perf_is_frame(line) || str_ends(line, ")"))
        return perf_is_frame(line);
    /* A thread may be called "dd" or "cc1", but then its id, its CPU or its event follows. */
    Str address = str_take_word(&line), symbol = str_take_word(&line);
    return !str_all(address, is_letter) && symbol.len > 0 && !is_ids(symbol) && !is_cpu(symbol) &&
           !str_ends(symbol, ":");
}

bool perf_is_unindented_source(Str line)
{
    str_eat_end(&line, " (inlined)");
    if (str_has(line, " "))
        return false;
    if (str_eat_end(&line, "]"))
        return str_take_end_while(&line, is_hex).len > 0 && str_eat_end(&line, "[") && line.len > 0;
    /* "kworker/0:1" is a thread. */
    return str_take_end_while(&line, is_digit).len > 0 && str_eat_end(&line, ":") && line.len > 0 &&
           (str_has(line, ".") || !is_digit(line.ptr[line.len - 1]));
}

/* Where the parenthesis opens that `text` ends by closing, or STR_NOWHERE. */
static size_t find_opening(Str text)
{
    size_t open = str_find_last_char(text, '(');
    if (str_find_char(str_from(str_head(text, text.len - 1), open), ')') == STR_NOWHERE)
        return open;
    open = text.len;
    for (size_t depth = 0; open-- > 0;) {
        depth += text.ptr[open] == ')';
        if (text.ptr[open] == '(' && --depth == 0)
            break;
    }
    return open;
}

/* Modules and symbols both hold parentheses, so this matches them from the right. */
static Str take_module(Str *text)
{
    if (!str_ends(*text, ")"))
        return STR("");
    size_t open = find_opening(*text);
    if (open == STR_NOWHERE)
        open = str_find_last(*text, STR(" (/")) + 1;
    else if (open > 0 && text->ptr[open - 1] != ' ')
        return STR("");
    if (text->ptr[open] != '(')
        return STR("");
    Str module = {text->ptr + open + 1, text->len - open - 2};
    *text = str_trim_right(str_head(*text, open));
    return module;
}

static void read_source(Str text, PerfFrame *frame)
{
    text = str_trim(text);
    frame->inlined |= str_eat_end(&text, " (inlined)");
    uint64_t line;
    if (parse_u64(str_take_end_while(&text, is_digit), &line) && str_eat_end(&text, ":") &&
        line > 0 && line <= UINT32_MAX && !str_is(text, "??")) {
        frame->source = text;
        frame->line = (uint32_t)line;
    }
}

PerfFrame perf_parse_frame(Str line, Str source_line)
{
    PerfFrame frame = {.address = str_take_word(&line)};
    line = str_trim(line);
    frame.module = take_module(&line);
    if (str_is(frame.module, "inlined")) {
        frame.inlined = true;
        frame.module = STR("");
    }
    Str bare = line;
    bool has_offset = str_take_end_while(&bare, is_hex).len > 0 && str_eat_end(&bare, "+0x");
    frame.symbol = has_offset ? bare : line;
    if (frame.symbol.len == 0)
        frame.symbol = STR("[unknown]");
    if (source_line.len > 0)
        read_source(source_line, &frame);
    return frame;
}

Str perf_header_frame(const PerfHeader *header)
{
    Str rest = header->rest;
    const char *end = rest.ptr;
    for (Str word; (word = str_take_word(&rest)).len > 0; end = word.ptr + word.len) {
        bool is_padded = word.ptr + word.len - end > ADDRESS_WIDTH;
        bool has_module = end == header->rest.ptr && str_ends(str_trim_right(rest), ")");
        if (str_all(word, is_hex) && (is_padded || has_module))
            return between(word.ptr, header->rest.ptr + header->rest.len);
    }
    return STR("");
}

bool perf_is_high_address(Str address)
{
    return address.len == ADDRESS_WIDTH && str_starts(address, "ffff");
}

static bool is_kernel(const PerfFrame *frame)
{
    Str base = str_basename(frame->module);
    return str_starts(base, "[kernel") || str_starts(base, "[guest.kernel") ||
           str_starts(base, "vmlinux") || str_ends(base, ".ko") || str_has(base, ".ko.") ||
           (perf_is_high_address(frame->address) && !str_is(frame->module, "[unknown]") &&
            !str_is(frame->module, "[vsyscall]"));
}

FrameInfo perf_frame_info(const PerfFrame *frame)
{
    uint32_t flags = frame->module.len ? FUNCTION_MODULE : 0;
    return (FrameInfo){.name = frame->symbol,
                       .file = frame->module,
                       .source = frame->source,
                       .line = frame->line,
                       .flags = is_kernel(frame) ? flags | FUNCTION_KERNEL : flags};
}
