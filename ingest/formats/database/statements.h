/* What the readers of database statistics and logs have in common. */
#pragma once

#include "decode/json_fields.h"
#include "formats/reader.h"

/* Gives the artifact its query set, and `tool` as the producer that the format implies. */
QuerySet *statements_begin(Reading *reading, const char *tool);

/* Fails, naming the limit, when no statement may be added to `count` others. */
bool statements_have_room(Reading *reading, size_t count);

/* Adds a caveat when even the fastest statement is slow enough to suggest that the server logged
 * only slow ones. `remedy` says how to log them all. */
void statements_note_threshold(Artifact *artifact, double fastest_ms, const char *remedy);

/* Adds a caveat for a MySQL log that holds one in `one_in` statements, which may be NAN. */
void statements_note_sampling(Artifact *artifact, double one_in);

#define MYSQL_LOG_ALL "Record again with long_query_time = 0."

#define DIGEST_NOT_BY_STATEMENT \
    "the digest is not grouped by statement; run pt-query-digest without --group-by"

/* Adds a caveat for what pt-query-digest's --limit left out, once the set's omitted figures are
 * filled in. */
void statements_note_digest_limit(Artifact *artifact);

/* Adds a caveat when so many rows suggest that a LIMIT cut the `source`: "table" or "view". */
void statements_note_round_count(Artifact *artifact, size_t rows, const char *source);

/* Fails for a second table that starts at `line`. */
bool statements_fail_second_table(Reading *reading, uint64_t line);

/* The rows that a MySQL statement returned or changed. Only some servers log `affected`, so it may
 * be NAN, and then so is the result for a statement that writes. */
double statements_mysql_rows(Str query, double sent, double affected);

/* True for a count or a time that a database could report. Sums of these stay finite. */
static inline bool is_plausible_figure(double figure)
{
    return figure >= 0 && figure < 1e19;
}

/* The member `key` of `json` if it is a plausible figure; else NAN. */
double statements_field(const cJSON *json, const char *key);

/* The plausible figure that `word` spells; NAN for any other text, such as "4.88k". */
double statements_figure(Str word);
