/* The durations in a PostgreSQL server log: stderr with any log_line_prefix, csvlog or jsonlog. */
#include <math.h>

#include "base/limits.h"
#include "base/number.h"
#include "base/words.h"
#include "decode/csv.h"
#include "decode/json.h"
#include "decode/json_document.h"
#include "formats/database/auto_explain.h"
#include "formats/database/plan_logged.h"
#include "formats/database/statement_log.h"

/* Columns of csvlog; later versions only add to the end. */
enum { CSV_TIME = 0, CSV_PID = 3, CSV_SEVERITY = 11, CSV_STATE = 12, CSV_MESSAGE = 13 };

/* More sessions than a server runs at once. */
#define SESSION_SLOTS 65536

#define LOG_ALL "Record again with log_min_duration_statement = 0."

typedef struct {
    uint64_t pid; /* 0 when the log does not show it */
    Str severity, text;
} Message;

/* Under log_statement, a statement is logged as it starts, and later its duration alone. */
typedef struct {
    uint64_t pid;
    Buf message;
} Started;

typedef struct {
    StatementLog log;
    Started *sessions; /* by pid, modulo SESSION_SLOTS */
    /* auto_explain times statements too. Its plans count only in a log that has no other times. */
    uint64_t plans, timed_calls;
    bool has_durations, has_inner_plans, follows_plan;
    LoggedPlans slowest_plans;
} ServerLog;

/* Takes what names a step, as in "execute S_1: ", and says whether that step is the call itself. */
static bool take_step(Str *text, bool *is_call)
{
    *is_call = !str_starts(*text, "parse ") && !str_starts(*text, "bind ") &&
               !str_starts(*text, "execute fetch from ");
    if (*is_call && !str_starts(*text, "statement:") && !str_starts(*text, "execute ") &&
        !str_starts(*text, "fastpath function call:"))
        return false;
    size_t colon = str_find(*text, STR(": "));
    *text = str_from(str_from(*text, colon), 2);
    return true;
}

static bool add_step(ServerLog *server, Statement entry, Str step)
{
    StatementLog *log = &server->log;
    if (!server->has_durations)
        statement_log_clear(log);
    server->has_durations = true;
    server->timed_calls += entry.calls > 0;
    if (!statement_log_add(log, entry))
        return false;
    log->preparations.at[log->last_row].parses += str_starts(step, "parse ");
    log->preparations.at[log->last_row].binds += str_starts(step, "bind ");
    return true;
}

static bool add_plan(ServerLog *server, Statement entry)
{
    server->plans++;
    server->follows_plan = true;
    if (!logged_plans_add(&server->slowest_plans, entry.query, entry.total_ms))
        skip_harmless(server->log.reading, "plans that are not whole, or are in YAML or XML");
    if (server->has_durations)
        return true;
    Buf query = {0};
    bool ok = true;
    if (auto_explain_query(entry.query, &query)) {
        entry.query = buf_str(&query);
        entry.calls = 1;
        ok = statement_log_add(&server->log, entry);
    } else {
        skip_record(server->log.reading, "plans that name no statement");
    }
    vec_free(&query);
    return ok;
}

static void note_plans(const ServerLog *server)
{
    Artifact *artifact = server->log.reading->artifact;
    if (server->has_durations && server->plans > 0)
        artifact_skip(artifact, (Skipped){STR("plans from auto_explain"), server->plans, 0, true});
    if (server->has_durations && server->plans > server->timed_calls && !server->has_inner_plans)
        artifact_caveat(artifact, CODE_PARTIAL_QUERY_LIST,
                        "auto_explain logged %s plans, but only the %s calls that passed "
                        "log_min_duration_statement are counted. " LOG_ALL,
                        spell_count((double)server->plans).text,
                        spell_count((double)server->timed_calls).text);
    if (!server->has_durations && server->has_inner_plans)
        artifact_caveat(artifact, CODE_NESTED_STATEMENTS,
                        "Some plans are of statements inside functions, or of parallel workers, so "
                        "their time is also in that of their callers. " LOG_ALL);
}

static bool read_duration(ServerLog *server, Str text, Str started)
{
    Reading *reading = server->log.reading;
    Statement entry = {.total_ms = statements_figure(str_take_word(&text)), .rows = NAN};
    if (isnan(entry.total_ms) || !str_is(str_take_word(&text), "ms")) {
        skip_record(reading, "durations that are not numbers");
        return true;
    }
    entry.query = str_trim(text).len > 0 ? str_trim_left(text) : started;
    Str step = entry.query;
    bool is_call;
    if (take_step(&entry.query, &is_call)) {
        entry.calls = is_call;
        return add_step(server, entry, step);
    }
    if (str_eat(&entry.query, "plan:"))
        return add_plan(server, entry);
    skip_record(reading, "durations that name no statement");
    return true;
}

static bool read_message(ServerLog *server, Message message)
{
    Started *session = &server->sessions[message.pid % SESSION_SLOTS];
    Str text = message.text, statement = text;
    bool is_log = str_is(message.severity, "LOG"), is_call;
    server->has_inner_plans |= server->follows_plan && str_is(message.severity, "CONTEXT");
    server->follows_plan = false;
    if (is_log && str_eat(&text, "duration: ")) {
        Str started = session->pid == message.pid ? buf_str(&session->message) : STR("");
        bool ok = read_duration(server, text, started);
        /* auto_explain writes its plan between a statement and that one's duration. */
        if (!server->follows_plan)
            vec_free(&session->message);
        return ok;
    }
    if (is_log && message.pid != 0 && take_step(&statement, &is_call)) {
        session->pid = message.pid;
        session->message.len = 0;
        buf_add(&session->message, text);
    } else if (str_is(message.severity, "ERROR")) {
        vec_free(&session->message);
        skip_harmless(server->log.reading, "errors, whose statements have no duration");
    } else {
        skip_harmless(server->log.reading, "other messages");
    }
    return true;
}

/* The default prefix, and most others, show the process as "[123]". */
static uint64_t pid_in(Str prefix)
{
    uint64_t pid;
    for (str_take(&prefix, '['); prefix.len > 0; str_take(&prefix, '['))
        if (parse_u64(str_take_while(&prefix, is_digit), &pid))
            return pid;
    return 0;
}

static bool is_severity(Str word)
{
    return words_equal("LOG|ERROR|FATAL|WARNING|NOTICE|DETAIL|HINT|CONTEXT|STATEMENT", word);
}

/* Whatever the prefix, a message starts at the first severity, which two spaces follow. A web
 * console shows only one. */
static bool split_line(Str line, Message *message)
{
    for (size_t at = 0, gap; (gap = str_find(str_from(line, at), STR(": "))) != STR_NOWHERE;) {
        Str prefix = str_head(line, at + gap);
        at += gap + 2;
        Str severity = str_take_end_while(&prefix, is_capital), text = str_from(line, at);
        if (severity.len < 3 || !(str_eat(&text, " ") || is_severity(severity)))
            continue;
        if (str_ends(severity, "LOG"))
            severity = STR("LOG");
        str_eat(&text, "00000: "); /* log_error_verbosity = verbose */
        *message = (Message){pid_in(prefix), severity, text};
        return true;
    }
    return false;
}

/* The server starts each further line with a tab, which syslog spells #011. A collector such as
 * Docker's may put a prefix of its own before it. */
static bool take_continuation(Str *line)
{
    Message message;
    if (str_eat(line, "\t") || str_starts(*line, "    "))
        return true;
    size_t tab = str_find_char(*line, '\t'), spelled = str_find(*line, STR("#011"));
    if (MIN(tab, spelled) == STR_NOWHERE || split_line(*line, &message))
        return false;
    *line = str_from(*line, tab < spelled ? tab + 1 : spelled + 4);
    return true;
}

static bool read_lines(ServerLog *server, Str lines)
{
    Message message;
    if (split_line(lines, &message))
        return read_message(server, message);
    if (str_has(lines, "duration:"))
        skip_record(server->log.reading, "durations in lines without a severity");
    else if (lines.len > 0)
        skip_harmless(server->log.reading, "other messages");
    return true;
}

static bool read_stderr(ServerLog *server)
{
    Reading *reading = server->log.reading;
    Buf lines = {0};
    bool ok = true;
    for (Str line; ok && input_line(reading->in, &line);) {
        if (str_trim(line).len == 0)
            continue;
        if (!take_continuation(&line)) {
            ok = read_lines(server, buf_str(&lines));
            lines.len = 0;
        }
        ok = ok && statement_log_extend(reading, &lines, line);
    }
    /* Editors drop the last line end too, so a whole duration is kept; only its text may be short.
     */
    Str last = buf_str(&lines);
    reading->cut_off = str_has(last, "duration:") && !str_has(last, " ms");
    ok = ok && (reading->cut_off || read_lines(server, last));
    vec_free(&lines);
    return ok;
}

/* False unless `record` has the columns of csvlog. `message` then points into `fields`. */
static bool split_record(Str record, char separator, Buf fields[CSV_MESSAGE + 1], Message *message)
{
    for (size_t i = 0; i <= CSV_MESSAGE; i++)
        if (csv_take_field(&record, separator, &fields[i]) != CSV_MORE && i < CSV_MESSAGE)
            return false;
    *message = (Message){0, buf_str(&fields[CSV_SEVERITY]), buf_str(&fields[CSV_MESSAGE])};
    parse_u64(buf_str(&fields[CSV_PID]), &message->pid);
    return fields[CSV_TIME].len > 0 && is_digit(fields[CSV_TIME].at[0]) &&
           str_has(buf_str(&fields[CSV_TIME]), ":") && fields[CSV_STATE].len <= 5 &&
           str_all(message->severity, is_capital);
}

static void free_fields(Buf fields[CSV_MESSAGE + 1])
{
    for (size_t i = 0; i <= CSV_MESSAGE; i++)
        vec_free(&fields[i]);
}

/* What separates the columns if `line` starts a csvlog record, or else 0. */
static char csv_separator(Str line)
{
    Buf fields[CSV_MESSAGE + 1] = {0};
    Message message;
    const char *separator = ",;\t";
    while (*separator && !split_record(line, *separator, fields, &message))
        separator++;
    free_fields(fields);
    return *separator;
}

static bool read_csv(ServerLog *server, char separator)
{
    Reading *reading = server->log.reading;
    Buf record = {0}, fields[CSV_MESSAGE + 1] = {0};
    bool ok = true, in_quotes = false;
    for (Str line; ok && input_line(reading->in, &line);) {
        in_quotes ^= str_count(line, '"') % 2 == 1;
        ok = statement_log_extend(reading, &record, line);
        if (!ok || in_quotes || record.len == 0)
            continue;
        Message message;
        if (split_record(buf_str(&record), separator, fields, &message))
            ok = read_message(server, message);
        else if (!is_digit(record.at[0]) && record.at[0] != '"')
            skip_harmless(reading, "other messages");
        else if (reading->in->line_is_open)
            reading->cut_off = true;
        else
            skip_record(reading, "lines that are not whole records");
        record.len = 0;
    }
    reading->cut_off |= in_quotes;
    vec_free(&record);
    free_fields(fields);
    return ok;
}

static bool read_json(ServerLog *server)
{
    Reading *reading = server->log.reading;
    Documents documents = {.in = reading->in};
    bool ok = true;
    for (cJSON *record; ok && (record = documents_next(&documents, reading->err));) {
        /* CloudNativePG puts csvlog's columns under "record". */
        const cJSON *inner = field_object(record, "record"), *fields = inner ? inner : record;
        int64_t pid = 0;
        round_to_i64(field_number(fields, inner ? "process_id" : "pid"), &pid);
        ok = read_message(server, (Message){(uint64_t)pid, field_text(fields, "error_severity"),
                                            field_text(fields, "message")});
        cJSON_Delete(record);
    }
    return ok && statement_log_documents_end(reading, &documents);
}

static Str first_line(Str head)
{
    head = str_head(head, KIB(4));
    return str_take(&head, '\n');
}

static bool is_json(Str line)
{
    if (json_has_key(line, "record"))
        return str_has(line, "\"error_severity\"") && str_has(line, "\"log_time\"");
    return json_has_key(line, "error_severity") && json_has_key(line, "timestamp");
}

static Match sniff(Str head)
{
    Str line = first_line(head);
    Message message;
    if (is_json(line) || csv_separator(line))
        return MATCH_YES;
    if (!split_line(line, &message))
        return MATCH_NO;
    if (str_has(head, "LOG:  duration: ") || str_has(head, "LOG: duration: ") ||
        str_has(head, " 00000: duration: "))
        return MATCH_YES;
    return str_has(line, "LOG:  ") && str_is(message.severity, "LOG") ? MATCH_MAYBE : MATCH_NO;
}

static bool read_server_log(Reading *reading)
{
    ServerLog server = {.log = statement_log_begin(reading, "postgresql", SQL_POSTGRES),
                        .sessions = mem_new(Started, SESSION_SLOTS)};
    Str line = first_line(input_peek(reading->in, KIB(4)));
    char separator = csv_separator(line);
    bool has_json = is_json(line);
    if (has_json || separator)
        reading->artifact->format = str_of(has_json ? "postgres-jsonlog" : "postgres-csvlog");
    bool ok = has_json    ? read_json(&server)
              : separator ? read_csv(&server, separator)
                          : read_stderr(&server);
    note_plans(&server);
    logged_plans_end(&server.slowest_plans, reading->artifact);
    statement_log_end(&server.log, LOG_ALL);
    for (size_t i = 0; i < SESSION_SLOTS; i++)
        vec_free(&server.sessions[i].message);
    free(server.sessions);
    return ok;
}

const Reader postgres_log_reader = {
    .name = "postgres-log",
    .summary = "a PostgreSQL log with log_min_duration_statement",
    .dialects = "postgres-csvlog postgres-jsonlog",
    .sniff = sniff,
    .read = read_server_log,
};
