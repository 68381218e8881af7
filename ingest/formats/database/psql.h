/* One result table as psql prints it, a row at a time: aligned or wrapped in any border and line
 * style, unaligned, CSV, and the expanded form of each. */
#pragma once

#include "formats/database/result_columns.h"

/* PostgreSQL allows no more in a result. */
#define PSQL_MOST_COLUMNS 1664

typedef enum { PSQL_ALIGNED, PSQL_UNALIGNED, PSQL_CSV } PsqlLayout;

typedef enum {
    PSQL_ROW,
    PSQL_BROKEN, /* text within the table that is no whole row */
    PSQL_END,
} PsqlStep;

typedef struct {
    PsqlLayout layout;
    bool expanded;
    ResultColumns columns;

    /* Only CSV quotes its cells, so the caller sets these before it takes a row. */
    size_t text_column;   /* the one that may hold separators and line ends */
    size_t number_column; /* one that always holds a number */

    uint64_t line; /* how many lines lie above the last row, from the table's start */
    bool cut_off;  /* the text ended within a row */
    bool has_footer;
    uint64_t footer_rows; /* as "(14 rows)" states */
    Str rest;             /* the unread text */

    Str separator;       /* empty under border 0 */
    Str frame;           /* what stands at both ends of a line under border 2 */
    const char *counted; /* `line` is counted up to here */
} PsqlTable;

/* Reads the header of a table that starts `text` and has a column whose name passes `is_wanted`.
 * `text` must outlive the table. Free its columns whatever the result. */
bool psql_open(PsqlTable *table, Str text, bool (*is_wanted)(Str name));

/* Fills the cells of the next row. */
PsqlStep psql_next(PsqlTable *table);
