/* Finds the measurements in running text: durations, shares, rates, sizes, speed-ups and counts of
 * what captures measure. Dates, versions, ports, status codes and names are left alone. */
#pragma once

#include "base/mem.h"
#include "facts/quantity.h"

typedef struct Scanner Scanner;

typedef struct {
    size_t from, to; /* bytes of the text; a range such as "20-25 ms" is one measurement */
    bool doubtful;   /* worth a warning, not an error */
} Mention;

typedef VEC(Mention) Mentions;

Scanner *scanner_new(void);
void scanner_free(Scanner *scanner);

/* Replaces the contents of `found` with the measurements in `text`, in order. */
void scan_text(Scanner *scanner, Str text, Mentions *found);

/* The same for a table's cell, where a bare number is a measurement if the heading of its column
 * or of its row says so. */
void scan_cell(Scanner *scanner, Str text, Str column, Str row, Mentions *found);
