/* Removes secrets from one text at a time, and counts them. Private to redaction. */
#pragma once

#include "base/names.h"
#include "base/pattern.h"
#include "decode/sql.h"
#include "measure/filter.h"
#include "redact/hints.h"
#include "redact/secrets.h"

typedef enum {
    SECRET_CREDENTIAL,
    SECRET_HOME,
    SECRET_LITERAL,
    SECRET_MATCH, /* of --redact */
    SECRET_KINDS,
} SecretKind;

/* Few rules are ever needed, so `pattern` is compiled when a text first holds a hint. */
typedef struct {
    const SecretRule *rule;
    HintSet hints;
    Pattern *pattern;
} ReadyRule;

typedef struct {
    uint64_t counts[SECRET_KINDS];
    uint64_t aliases_taken; /* numbers up to this one may be in use in an earlier report */
    bool failed;            /* a pattern cost too much; every text is then left out */
    Error *err;

    VEC(ReadyRule) credentials;
    ReadyRule home;
    Hints hints;
    HintSet of_commands; /* the bits of COMMAND_HINTS */
    VEC(Pattern *) patterns;
    Pattern *secret_name, *comment, *secret_column;
    Names homes, matches; /* the position of each gives its alias */
    Arena results;
    Buf scratch;
} Scrubber;

/* Call scrubber_free whatever the result. `err` also takes any later failure. */
bool scrubber_init(Scrubber *scrubber, const Strs *patterns, Error *err);
void scrubber_free(Scrubber *scrubber);

/* Each gives `text` itself if it holds no secret, or else a text that lasts as long as the
 * scrubber and has as many lines. Aliases are numbered in the order of the calls. */
Str scrub_text(Scrubber *scrubber, Str text);
Str scrub_statement(Scrubber *scrubber, Str text, SqlDialect dialect);

/* For Markdown, whose SQL is in `dialect`. A title that is a part of `plain_names` is no SQL. */
Str scrub_writeup(Scrubber *scrubber, Str text, SqlDialect dialect, Str plain_names);

/* For source code: also the literals that are assigned to the names of credentials. */
Str scrub_code(Scrubber *scrubber, Str text);

/* For a comment of a statement, with its marks. */
Str scrub_comment(Scrubber *scrubber, Str comment);

/* The stand-in for a whole text that is a credential. */
Str scrub_credential(Scrubber *scrubber, Str text);

/* False when scrub_text would leave `text` as it is. Counts nothing. */
bool scrub_may_change(Scrubber *scrubber, Str text);

/* Whether the cells under `heading` in a table of a write-up are credentials. */
bool scrub_is_secret_column(Scrubber *scrubber, Str heading);

/* Whether a value stored under `name` is a credential. */
bool scrub_is_secret_name(Scrubber *scrubber, Str name);
