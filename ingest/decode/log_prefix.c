#include "decode/log_prefix.h"

#define LINES_JUDGED 200
#define LONGEST_PART 256

typedef enum { PART_TIME, PART_SOURCE, PART_STREAM, PART_QUOTE, PART_STEP } Meaning;

/* In a shape, 9 is a digit, A a letter, and * any run of the marks that end a
 * time: its fraction and its zone. A final space also stands for the end of the line. */
static bool eat_shape(Str *text, const char *shape)
{
    Str rest = *text;
    for (; *shape; shape++) {
        char c = *(rest.len > 0 ? rest.ptr : "");
        if (*shape == '*') {
            str_take_among(&rest, DIGITS ".,:+-Z");
        } else if (*shape == '9' ? is_digit(c) : *shape == 'A' ? is_letter(c) : c == *shape) {
            rest = str_from(rest, 1);
        } else if (rest.len > 0 || shape[strspn(shape, " ")]) {
            return false;
        }
    }
    *text = rest;
    return true;
}

static bool is_in_name(char c)
{
    return is_identifier_or_dot(c) || c == '-';
}

/* docker compose: "k6-1  | ". A name that it has not numbered is padded with two spaces or more. */
static bool take_service(Str *line, Str *source)
{
    Str rest = *line, name = str_take_while(&rest, is_in_name), stem = name;
    size_t padding = str_take_among(&rest, " ").len;
    bool is_numbered =
        str_take_end_while(&stem, is_digit).len > 0 && (str_ends(stem, "-") || str_ends(stem, "_"));
    if (name.len == 0 || !is_letter(name.ptr[0]) || padding < (is_numbered ? 1 : 2) ||
        !eat_shape(&rest, "| "))
        return false;
    *source = name;
    *line = rest;
    return true;
}

/* kubectl logs --prefix: "[pod/shop-7d4b/k6] ". */
static bool take_pod(Str *line, Str *source)
{
    Str rest = *line;
    size_t end = str_find_char(str_head(rest, LONGEST_PART), ']');
    if (!str_starts(rest, "[pod/") || end == STR_NOWHERE)
        return false;
    rest = str_from(rest, end);
    if (!eat_shape(&rest, "] "))
        return false;
    *source = str_from(str_head(*line, end), 1);
    *line = rest;
    return true;
}

/* gh run view --log: the job and the step, each before a tab, and then a timestamp. Jobs follow one
 * another whole, so their lines need not be told apart. */
static bool take_job(Str *line, Str *source)
{
    (void)source;
    Str rest = str_head(*line, LONGEST_PART), all = rest;
    Str job = str_take(&rest, '\t'), step = str_take(&rest, '\t');
    if (job.len == 0 || step.len == 0)
        return false;
    str_eat(&rest, "\uFEFF");
    size_t len = all.len - rest.len;
    if (!eat_shape(&rest, "9999-99-99T99:99:99*") || !str_starts(rest, " "))
        return false;
    *line = str_from(*line, len);
    return true;
}

/* The first row that fits is taken, so the longer of two alike comes first. */
static const struct {
    Meaning meaning;
    const char *shape;
    bool (*take)(Str *line, Str *source);
} rows[] = {
    {PART_STEP, NULL, take_job},
    {PART_TIME, "9999-99-99T99:99:99* ", NULL},   /* GitHub, Azure, GitLab, docker and kubectl */
    {PART_TIME, "[9999-99-99T99:99:99*] ", NULL}, /* Jenkins */
    {PART_TIME, "[9999-99-99 99:99:99*] ", NULL},
    {PART_TIME, "9999-99-99 99:99:99* ", NULL},
    {PART_TIME, "AAA 99 99:99:99* ", NULL}, /* ts */
    {PART_TIME, "[99:99:99*] ", NULL},
    {PART_TIME, "99:99:99*  ", NULL},
    {PART_TIME, "99:99:99* ", NULL},
    {PART_STREAM, "99A ", NULL},      /* GitLab's number and kind of stream */
    {PART_STREAM, "stdAAA F ", NULL}, /* a Kubernetes node's log files */
    {PART_SOURCE, NULL, take_service},
    {PART_SOURCE, NULL, take_pod},
    {PART_QUOTE, "> > ", NULL},
    {PART_QUOTE, "> ", NULL},
};

bool log_prefix_take(const LogPrefix *prefix, Str *line, Str *source)
{
    Str rest = *line, named = STR("");
    for (size_t i = 0; i < prefix->count; i++) {
        size_t row = prefix->parts[i];
        if (!(rows[row].shape ? eat_shape(&rest, rows[row].shape) : rows[row].take(&rest, &named)))
            return false;
    }
    *line = rest;
    *source = named;
    return true;
}

/* PostgreSQL starts its own lines with a time and a zone, or with a time and a process. */
static bool continues_server_prefix(Str rest)
{
    return str_has(str_head(rest, LONGEST_PART), "LOG: ") && !is_digit(rest.ptr[0]);
}

/* A prompt or a runner's message may lack the prefix, so three lines in four are enough. */
static bool fits(const LogPrefix *prefix, Str head)
{
    size_t lines = 0, prefixed = 0;
    Meaning last = rows[prefix->parts[prefix->count - 1]].meaning;
    while (head.len > 0 && lines < LINES_JUDGED) {
        Str line = str_take(&head, '\n'), source;
        if (str_trim(line).len == 0)
            continue;
        lines++;
        bool is_iso = str_find_char(str_head(line, 12), 'T') != STR_NOWHERE;
        if (!log_prefix_take(prefix, &line, &source))
            continue;
        if (prefix->count == 1 && last == PART_TIME && !is_iso && continues_server_prefix(line))
            return false;
        prefixed++;
    }
    return prefixed > 0 && prefixed * 4 >= lines * 3;
}

static bool has_meaning(const LogPrefix *prefix, Meaning meaning)
{
    for (size_t i = 0; i < prefix->count; i++)
        if (rows[prefix->parts[i]].meaning == meaning)
            return true;
    return false;
}

static bool may_follow(const LogPrefix *prefix, size_t row)
{
    Meaning meaning = rows[row].meaning;
    if (meaning == PART_STREAM && !has_meaning(prefix, PART_TIME))
        return false;
    /* After a log's timestamp or name, only one in the ISO form is not the tool's own. */
    if (meaning == PART_TIME && prefix->count > 0)
        return str_starts(str_of(rows[row].shape), "9999-99-99T");
    return !has_meaning(prefix, meaning);
}

LogPrefix log_prefix_guess(Str head)
{
    LogPrefix prefix = {0};
    for (size_t row = 0; row < COUNT_OF(rows) && prefix.count < MOST_PREFIX_PARTS;) {
        LogPrefix longer = prefix;
        longer.parts[longer.count++] = (unsigned char)row;
        bool grows = may_follow(&prefix, row) && fits(&longer, head);
        prefix = grows ? longer : prefix;
        row = grows ? 0 : row + 1;
    }
    return prefix;
}

LogPrefix log_prefix_before_source(LogPrefix prefix)
{
    size_t count = 0;
    while (count < prefix.count && rows[prefix.parts[count]].meaning != PART_SOURCE)
        count++;
    prefix.count = count;
    return prefix;
}

void log_prefix_sources(const LogPrefix *prefix, Str head, Names *sources)
{
    while (head.len > 0 && has_meaning(prefix, PART_SOURCE)) {
        Str line = str_take(&head, '\n'), source;
        if (log_prefix_take(prefix, &line, &source))
            names_intern(sources, source);
    }
}

void log_prefix_describe(const LogPrefix *prefix, Buf *text)
{
    static const char *const words[] = {
        [PART_TIME] = "a timestamp",       [PART_SOURCE] = "a container's name",
        [PART_STREAM] = "a stream's name", [PART_QUOTE] = "a quote mark",
        [PART_STEP] = "a job's name",
    };
    for (size_t i = 0; i < prefix->count; i++) {
        if (i > 0)
            buf_add(text, i + 1 == prefix->count ? STR(" and ") : STR(", "));
        buf_add(text, str_of(words[rows[prefix->parts[i]].meaning]));
    }
}
