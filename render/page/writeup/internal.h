/* What the files that write a write-up share. Private to this folder. */
#pragma once

#include "page/page.h"
#include "writeup/audit.h"

typedef struct {
    Page *page;
    const Audit *audit;
    const Part *parts; /* of its write-up */
    Ids by_part;       /* the problems, in order of their parts */
    size_t remarked;   /* how many of those have been shown under their blocks */
    size_t embedded;   /* bytes of images so far */
    size_t link_depth; /* links cannot nest */
    cJSON *claims;     /* for the data block */
    size_t claim_count;
    int heading_shift;   /* the page has the only heading of level one */
    Out glosses;         /* for the margin of the current block */
    bool has_margin;     /* the current block has one */
    Names caveats_named; /* in the margin so far */
    Names slugs;
    Ids slug_uses;
} Typesetter;

/* What follows a setting in Markdown: they are many, and the word would drown the text. */
#define SETTING_MARK "†"

/* A heading as its reader sees it, with empty citations filled in. */
Str heading_text(const Audit *audit, size_t opening, Arena *arena);

/* The write-up less the block numbered `left_out`: as HTML, and for Markdown. */
void typeset_blocks(Typesetter *setter, size_t left_out);
void describe_writeup(Typesetter *setter, size_t left_out);

/* The words that follow a claim which is not plainly measured, such as "estimate"; returns how
 * many. */
#define MOST_MARKS 3
size_t claim_marks(const Claim *claim, const char *marks[MOST_MARKS]);

/* Whether a block has anything to show besides its figures. */
bool shows_text(const Typesetter *setter, size_t opening);

/* Writes the text, spans and claims inside the part numbered `opening`; figures are left out. */
void typeset_spans(Typesetter *setter, size_t opening);

/* The number of a citation's note, which is added if it is new. */
size_t note_of_claim(Typesetter *setter, const Claim *claim);

/* The two ends of a citation. */
void typeset_claim_start(Typesetter *setter, const Claim *claim);
void typeset_claim_end(Typesetter *setter, const Claim *claim);

/* A figure, with its caption. */
void typeset_figure(Typesetter *setter, const Claim *claim);

/* Gives the waivers and errors of the parts before `end` that have not been shown yet. */
void typeset_remarks(Typesetter *setter, size_t end);

/* The place in `by_part` of the first problem at or after a part. */
size_t first_problem_from(const Typesetter *setter, size_t part);

static inline const Problem *problem_at(const Typesetter *setter, size_t place)
{
    return place < setter->by_part.len ? &setter->audit->problems.at[setter->by_part.at[place]]
                                       : NULL;
}

/* Ids from a write-up start with this, so that they cannot take the place of the page's own. */
#define WRITEUP_ID "w-"
