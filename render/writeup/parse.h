/* A Markdown write-up as a flat list of parts, each with its exact place in the source. No caller
 * needs to know cmark-gfm. */
#pragma once

#include "base/arena.h"
#include "base/error.h"
#include "base/mem.h"

typedef enum {
    /* Blocks that hold blocks. */
    PART_QUOTE,
    PART_LIST,
    PART_ITEM,
    PART_TABLE,
    PART_ROW,
    PART_FOOTNOTE,
    /* Blocks that hold text. */
    PART_PARAGRAPH,
    PART_HEADING,
    PART_CELL,
    PART_HTML_BLOCK,
    /* Spans. */
    PART_EMPHASIS,
    PART_STRONG,
    PART_STRUCK,
    PART_LINK,
    PART_IMAGE,
    /* Parts that hold nothing, and so have no closing part. */
    PART_CODE_BLOCK,
    PART_RULE,
    PART_TEXT, /* as it stands in the source, or one escape or entity */
    PART_CODE,
    PART_TAG, /* raw HTML */
    PART_COMMENT,
    PART_SOFT_BREAK,
    PART_HARD_BREAK,
    PART_FOOTNOTE_MARK,
} PartKind;

typedef struct {
    PartKind kind;
    bool closes;   /* it ends the part numbered `match` */
    size_t match;  /* the part that closes or opens it; itself when it holds nothing */
    size_t at;     /* its first byte in the source */
    Str text;      /* its characters; a link's or an image's destination; a footnote's number */
    Str title;     /* of a link or an image; a code block's info string */
    int number;    /* a heading's level; an ordered list's first number, or -1 for bullets */
    char align;    /* of a cell: 'l', 'c', 'r' or 0 */
    bool is_head;  /* a row or a cell of a table's heading */
    bool is_tight; /* a paragraph in a list without blank lines */
    bool is_bare;  /* a link that is only an address */
    bool is_task, is_done;
} Part;

typedef struct {
    Str source; /* not owned */
    VEC(Part) parts;
    VEC(size_t) lines; /* where each line starts */
    Arena arena;
} WriteUp;

/* `source` has LF line ends and must outlive the WriteUp. Fails past LIMIT_WRITEUP_PARTS, and
 * when it is not text. YAML front matter yields no parts. Call writeup_free whatever the result. */
bool writeup_parse(WriteUp *writeup, Str source, const char *path, Error *err);
void writeup_free(WriteUp *writeup);

static inline bool part_holds_text(PartKind kind)
{
    return kind >= PART_PARAGRAPH && kind <= PART_HTML_BLOCK;
}

/* Whether the part is a fenced `evidence` block, which states provenance. */
static inline bool is_evidence_block(const Part *part)
{
    return part->kind == PART_CODE_BLOCK && str_is(str_trim(part->title), "evidence");
}

/* The line that holds byte `at`, from 1. */
size_t writeup_line_at(const WriteUp *writeup, size_t at);

/* The text of a line, without its end. */
Str writeup_line(const WriteUp *writeup, size_t line);
