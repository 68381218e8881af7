/* What psql's wide and expanded tables have in common. Private to the psql_ files. */
#pragma once

#include "formats/database/psql.h"

/* True for a line drawn across a table, in ASCII or with box characters. */
bool psql_is_rule(Str line);

/* Removes a vertical line from the start of `text` and returns it; else the empty text. */
Str psql_take_bar(Str *text);

/* The first vertical line in `text`; else the empty text. */
Str psql_find_bar(Str text);

/* `line` without the table's frame. */
Str psql_unframe(const PsqlTable *table, Str line);

/* Notes the row count if `line` is a footer such as "(14 rows)", in any language. */
bool psql_read_footer(PsqlTable *table, Str line);

/* Adds a column; false when there are too many. */
bool psql_add_column(PsqlTable *table, Str name);

/* Adds a further line of an aligned cell, minding the marks that psql puts in its margins. */
void psql_continue_cell(ResultColumn *column, Str piece);

/* The rest of the table is a row that the end of the text cut short. */
PsqlStep psql_cut_off(PsqlTable *table);
