/* The page that `report` writes. */
#pragma once

#include "output/page.h"

typedef struct {
    Evidence *evidence; /* canonical */
    const Filter *filter;
    Str title; /* empty for one made from the paths */
} Report;

bool report_page_write(const Report *report, Out *file, Error *err);

/* Writes the page again from the evidence and the block of an earlier one. */
bool report_page_rewrite(Evidence *evidence, const Block *block, Out *file, Error *err);
