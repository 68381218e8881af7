/* pt-query-digest's report. The profile has each statement's time to 0.1 ms, and the block below it
 * has the text; a block's own figures are rounded ("1s"), so they serve only without a profile. */
#include <math.h>

#include "base/limits.h"
#include "base/number.h"
#include "base/time_unit.h"
#include "formats/database/statement_log.h"

typedef enum { IN_HEADER, IN_PROFILE, IN_BLOCK, IN_SQL, ELSEWHERE } Part;

typedef struct {
    Reading *reading;
    QuerySet *set;
    Part part;
    IdMap by_rank, in_profile;
    size_t blocks, rounded; /* how many were read, and how many gave the time of their statement */
    bool has_profile, has_other_grouping, is_sampled;
    double one_in;                    /* under log_slow_rate_limit; NAN when unknown */
    double fastest_ms, calls, unique; /* from the header */

    /* The block being read: */
    uint32_t row;
    double rows_sent, rows_affected;
    Buf sql;
} Digest;

static bool is_block_title(Str line)
{
    return str_starts(line, "# Query ") && str_has(line, " concurrency, ID 0x");
}

static Match sniff(Str head)
{
    head = str_head(head, KIB(2));
    Str line = str_take(&head, '\n');
    bool is_header = (str_starts(line, "# ") && str_has(line, " user time, ")) ||
                     str_starts(line, "# Rate limits apply") ||
                     (str_starts(line, "# Overall: ") && str_has(line, " unique"));
    bool is_profile =
        str_starts(line, "# Profile") && str_starts(str_trim_left(head), "# Rank Query");
    return is_header || is_profile || is_block_title(line) ||
                   str_starts(line, "# No events processed.")
               ? MATCH_YES
               : MATCH_NO;
}

/* A figure without a unit is in seconds. */
static double time_ms(Str word)
{
    Str figure = word, unit = str_take_end_while(&figure, is_letter);
    int places = time_unit_places(unit.len > 0 ? unit : STR("s"));
    return places < 3 ? NAN
                      : round(statements_figure(figure) * (double)power_of_ten(places - 3)) / 1e3;
}

static bool refuse_second_report(Digest *digest)
{
    return fail_line(digest->reading,
                     "a second digest starts here, and adding them could count calls twice; save "
                     "each in its own file");
}

static bool add_statement(Digest *digest, uint64_t rank, Statement statement)
{
    if (!statements_have_room(digest->reading, digest->set->statements.len))
        return false;
    digest->row = (uint32_t)digest->set->statements.len;
    id_map_put(&digest->by_rank, rank, digest->row);
    vec_push(&digest->set->statements, statement);
    return true;
}

/* --report-format may put the profile below the blocks, whose rounded times it then replaces. */
static bool add_profile_row(Digest *digest, uint64_t rank, Statement listed)
{
    Artifact *artifact = digest->reading->artifact;
    uint32_t row = id_map_get(&digest->by_rank, rank);
    Statement *known = row == NO_ID ? NULL : &digest->set->statements.at[row];
    if (id_map_get(&digest->in_profile, rank) != NO_ID ||
        (known &&
         !str_has_prefix(known->id, str_take_while(&(Str){listed.id.ptr, listed.id.len}, is_hex))))
        return refuse_second_report(digest);
    id_map_put(&digest->in_profile, rank, 0);
    digest->has_profile = true;
    if (!known) {
        listed.query = artifact_keep(artifact, listed.query);
        listed.id = artifact_keep(artifact, listed.id);
        return add_statement(digest, rank, listed);
    }
    digest->rounded -= isnan(known->total_ms) ? 0 : 1;
    known->calls = listed.calls;
    known->total_ms = listed.total_ms;
    return true;
}

/* "#  3 0x40BE12AF...  0.2123 10.6%  25 0.0085  0.00 SELECT orders" */
static bool read_profile_row(Digest *digest, Str line)
{
    Str rank_word = str_take_word(&line), id = str_take_word(&line);
    uint64_t rank = 0;
    if (!str_eat(&id, "0x") || !(str_is(rank_word, "MISC") || parse_u64(rank_word, &rank)))
        return true;
    if (id.len == 0) {
        digest->has_other_grouping = true;
        digest->part = ELSEWHERE;
        return true;
    }
    double total_ms = time_ms(str_take_word(&line));
    str_take_word(&line);
    double calls = statements_figure(str_take_word(&line));
    bool is_whole = str_take_word(&line).len > 0;
    str_take_among(&line, DIGITS ". ");
    if (!is_whole || isnan(calls) || isnan(total_ms)) {
        skip_record(digest->reading, "rows of the profile whose figures are not numbers");
    } else if (str_is(rank_word, "MISC")) {
        str_eat(&line, "<");
        digest->set->omitted_statements = statements_figure(str_take_word(&line));
        digest->set->omitted_calls = calls;
        digest->set->omitted_ms = total_ms;
    } else {
        return add_profile_row(digest, rank,
                               (Statement){.query = str_trim(line),
                                           .id = id,
                                           .calls = calls,
                                           .total_ms = total_ms,
                                           .rows = NAN});
    }
    return true;
}

static void end_block(Digest *digest)
{
    if (digest->part != IN_BLOCK && digest->part != IN_SQL)
        return;
    Statement *statement = &digest->set->statements.at[digest->row];
    Str sql = str_trim(buf_str(&digest->sql));
    str_eat_end(&sql, "\\G");
    if (sql.len > 0)
        statement->query = artifact_keep(digest->reading->artifact, sql);
    statement->rows =
        statements_mysql_rows(statement->query, digest->rows_sent, digest->rows_affected);
    digest->part = ELSEWHERE;
}

/* "# Query 3: 0 QPS, 0x concurrency, ID 0x40BE12AFCEFE25518AEFB56325FD7437 at byte 279200" */
static bool start_block(Digest *digest, Str title)
{
    str_eat(&title, "# Query ");
    uint64_t rank;
    if (!parse_u64(str_take(&title, ':'), &rank))
        return fail_line(digest->reading, "expected the rank of a query");
    digest->row = id_map_get(&digest->by_rank, rank);
    if (digest->row == NO_ID &&
        !add_statement(digest, rank, (Statement){STR("<no text>"), STR(""), NAN, NAN, NAN, NULL}))
        return false;
    if (++digest->blocks > digest->set->statements.len)
        return refuse_second_report(digest);
    title = str_from(title, str_find(title, STR("ID 0x")));
    str_eat(&title, "ID 0x");
    digest->set->statements.at[digest->row].id =
        artifact_keep(digest->reading->artifact, str_take_while(&title, is_hex));
    digest->part = IN_BLOCK;
    digest->rows_sent = digest->rows_affected = NAN;
    digest->sql.len = 0;
    return true;
}

/* The columns are a percentage, the total, the least and the most. An abbreviated total is still
 * known exactly when every call had the same figure. */
static double total_of(Str columns, double calls)
{
    str_take_word(&columns);
    double total = statements_figure(str_take_word(&columns)),
           least = statements_figure(str_take_word(&columns));
    return isnan(total) && least == statements_figure(str_take_word(&columns)) ? least * calls
                                                                               : total;
}

static void read_block_figures(Digest *digest, Str line)
{
    Statement *statement = &digest->set->statements.at[digest->row];
    if (str_eat(&line, "# Rows sent ")) {
        digest->rows_sent = total_of(line, statement->calls);
    } else if (str_eat(&line, "# Rows affecte ")) {
        digest->rows_affected = total_of(line, statement->calls);
    } else if (str_eat(&line, "# rate limit ")) { /* "query:100" */
        str_take(&line, ':');
        digest->one_in = statements_figure(str_trim(line));
    } else if (str_eat(&line, "# Count ") && isnan(statement->calls)) {
        statement->calls = total_of(line, NAN);
    } else if (str_eat(&line, "# Exec time ") && isnan(statement->total_ms)) {
        str_take_word(&line);
        statement->total_ms = time_ms(str_take_word(&line));
        digest->rounded += isnan(statement->total_ms) ? 0 : 1;
    }
}

/* Under --no-vertical-format, no \G ends the statement. */
static bool read_sql(Digest *digest, Str line)
{
    if (str_starts(line, "# Converted for EXPLAIN") || str_starts(line, "# ****")) {
        end_block(digest);
        return true;
    }
    digest->part = IN_SQL;
    bool ok = statement_log_extend(digest->reading, &digest->sql, line);
    if (str_ends(str_trim_right(line), "\\G"))
        end_block(digest);
    return ok;
}

static bool read_line(Digest *digest, Str line)
{
    bool is_profile = str_is(str_trim(line), "# Profile");
    if (is_profile || is_block_title(line) || str_starts(line, "# Item ") ||
        str_starts(line, "# Prepared statements") || str_starts(line, "# ######")) {
        end_block(digest);
        digest->has_other_grouping |= str_starts(line, "# Item ");
        digest->part = is_profile ? IN_PROFILE : ELSEWHERE;
        return !is_block_title(line) || start_block(digest, line);
    }
    if (digest->part == IN_HEADER && str_eat(&line, "# Exec time ")) {
        str_take_word(&line);
        digest->fastest_ms = time_ms(str_take_word(&line));
    } else if (digest->part == IN_HEADER && str_eat(&line, "# Overall: ")) {
        digest->calls = statements_figure(str_take_word(&line));
        str_take(&line, ',');
        digest->unique = statements_figure(str_take_word(&line));
    } else if (digest->part == IN_HEADER && str_starts(line, "# Rate limits apply")) {
        digest->is_sampled = true;
    } else if (digest->part == IN_PROFILE && str_eat(&line, "#")) {
        return read_profile_row(digest, line);
    } else if (digest->part == IN_BLOCK && str_starts(line, "#")) {
        read_block_figures(digest, line);
    } else if (digest->part == IN_SQL || (digest->part == IN_BLOCK && str_trim(line).len > 0)) {
        return read_sql(digest, line);
    }
    return true;
}

static bool is_cut_off(const Digest *digest)
{
    size_t count = digest->set->statements.len;
    double calls = 0;
    vec_each (statement, &digest->set->statements)
        calls += statement->calls;
    /* The header may count a unique statement that has no call. */
    bool lacks_rows = digest->has_profile && isnan(digest->set->omitted_calls) &&
                      digest->unique > (double)count && calls != digest->calls;
    bool lacks_blocks = digest->part == IN_BLOCK || (digest->blocks > 0 && digest->blocks < count);
    return lacks_rows || lacks_blocks ||
           (digest->part != ELSEWHERE && count > 0 && digest->reading->in->line_is_open);
}

static void note_gaps(Digest *digest)
{
    Artifact *artifact = digest->reading->artifact;
    QuerySet *set = digest->set;
    if (digest->has_profile && isnan(set->omitted_calls) && !digest->reading->cut_off)
        set->omitted_statements = set->omitted_calls = set->omitted_ms = 0;
    if (set->statements.len == 0)
        artifact_caveat(artifact, CODE_PARTIAL_QUERY_LIST,
                        "The digest lists no statement. Check that slow_query_log is on. %s",
                        MYSQL_LOG_ALL);
    else if (!digest->has_profile)
        artifact_caveat(artifact, CODE_PARTIAL_QUERY_LIST,
                        "Without its profile, the digest does not say what --limit left out. Run "
                        "pt-query-digest again without --report-format.");
    if (digest->rounded > 0)
        artifact_caveat(artifact, CODE_ROUNDED_TIMES,
                        "Times that the digest's profile lacks are rounded to a whole unit, such "
                        "as 1s. Use pt-query-digest --output json.");
    if (digest->one_in > 1 || (digest->is_sampled && digest->one_in != 1))
        statements_note_sampling(artifact, digest->one_in);
    statements_note_digest_limit(artifact);
    statements_note_threshold(artifact, digest->fastest_ms, MYSQL_LOG_ALL);
}

static bool read_digest(Reading *reading)
{
    Digest digest = {reading,           statements_begin(reading, "pt-query-digest"),
                     .fastest_ms = NAN, .calls = NAN,
                     .unique = NAN,     .one_in = NAN};
    bool ok = true, is_empty = false;
    for (Str line; ok && input_line(reading->in, &line);) {
        is_empty |= str_starts(line, "# No events processed.");
        ok = read_line(&digest, line);
    }
    size_t count = digest.set->statements.len;
    reading->cut_off = is_cut_off(&digest);
    end_block(&digest);
    if (ok && count == 0 && digest.has_other_grouping)
        ok = fail_file(reading, DIGEST_NOT_BY_STATEMENT);
    else if (ok && count == 0 && !is_empty)
        ok = fail_line(reading, "the digest ends before its first statement; save it again");
    note_gaps(&digest);
    id_map_free(&digest.by_rank);
    id_map_free(&digest.in_profile);
    vec_free(&digest.sql);
    return ok;
}

const Reader pt_text_reader = {
    .name = "pt-query-digest-text",
    .summary = "pt-query-digest's report",
    .sniff = sniff,
    .read = read_digest,
};
