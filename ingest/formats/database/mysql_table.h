/* One result as the mysql client prints it, a row at a time: in a box, with tabs, or as \G does.
 * CSV, as graphical clients save it, is read too. */
#pragma once

#include "formats/database/result_columns.h"

typedef enum { MYSQL_BOX, MYSQL_SEPARATED, MYSQL_VERTICAL } MysqlLayout;

typedef struct {
    MysqlLayout layout;
    char separator;
    ResultColumns columns;
    size_t filled; /* how many cells the last row has; a line of other text has none */
    uint64_t line; /* how many lines lie above the last row, from the table's start */
    Str rest;
    const char *counted; /* `line` is counted up to here */
} MysqlTable;

/* Reads the names of the columns from the start of `text`, which must outlive the table. Free
 * the columns afterwards. */
void mysql_table_open(MysqlTable *table, Str text);

/* Fills the cells of the next row. False at the end. */
bool mysql_table_next(MysqlTable *table);
