/* A write-up on a page: as HTML, with each citation a link to a numbered note, or as Markdown
 * with the values filled in. */
#pragma once

#include "page/page.h"
#include "writeup/audit.h"

/* The text of the level-one heading that the write-up starts with; empty when there is none. */
Str writeup_title(const Audit *audit, Arena *arena);

void describe_draft_stamp(Page *page, const Audit *audit);

/* How many claims there are of each kind. */
void describe_claim_counts(Page *page, const Audit *audit);

/* The verdict that the write-up cites, else that on the first two paths that it compares; nothing
 * if it compares none. */
void describe_writeup_verdict(Page *page, Audit *audit);

/* Gives the write-up's claims the first note numbers, so that they count up from 1 as it is read.
 * Call it before describing anything that stands above the write-up. */
void number_writeup_notes(Page *page, const Audit *audit);

/* The write-up as a section, less any first heading that reads as `title`. Also stores it, with its
 * claims, in the page's block. The audit must outlive the page. */
void writeup_section(Page *page, Audit *audit, Str title);
