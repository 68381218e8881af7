/* What `report` writes, as HTML or as Markdown. */
#pragma once

#include "block/attachments.h"
#include "page/page.h"
#include "writeup/audit.h"

typedef struct {
    Evidence *evidence; /* canonical */
    const Filter *filter;
    Str title;                      /* empty for the write-up's own, or one made from the paths */
    Audit *audit;                   /* of the write-up; NULL when there is none */
    bool is_draft;                  /* stamps the write-up as a draft; it may then have errors */
    const Attachments *attachments; /* NULL when there are none */
    Medium medium;
} Report;

bool report_page_write(const Report *report, Out *file, Error *err);

/* Writes the page again from the evidence and the block of an earlier one. It tells of any
 * attachments, but does not hold them. */
bool report_page_rewrite(Evidence *evidence, const Block *block, Out *file, Error *err);
