/* The columns of a result that a database's client printed, with the cells of its last row. */
#pragma once

#include "base/arena.h"
#include "base/buf.h"

typedef struct {
    Str name;
    Buf cell;
    size_t width; /* in terminal columns, where only the layout shows where a cell ends */
    bool wrapped; /* the client broke the cell's last line only to fit the screen */
} ResultColumn;

/* A VEC that owns its names. All zero is empty. */
typedef struct {
    ResultColumn *at;
    size_t len, cap;
    Arena arena;
} ResultColumns;

/* Copies `name`, trimmed. False when there are `most` columns already. */
bool result_columns_add(ResultColumns *columns, Str name, size_t most);

void result_columns_free(ResultColumns *columns);
