/* What a reader sees of a block or a link, as plain text that leads back to the source. */
#pragma once

#include "base/buf.h"
#include "writeup/parse.h"

typedef enum {
    PASSAGE_WHOLE, /* with code and the text of citations */
    PASSAGE_PROSE, /* code, addresses and citations each become one mark that is no word */
} PassageKind;

/* Where the text of one part starts in the passage. */
typedef struct {
    size_t offset, part;
} PassagePiece;

/* All zero is empty. */
typedef struct {
    Buf text;
    /* One for each part that added text; a mark's is the part that closes. */
    VEC(PassagePiece) pieces;
} Passage;

/* Replaces the passage with the text inside the part numbered `opening`. */
void passage_read(Passage *passage, const WriteUp *writeup, size_t opening, PassageKind kind);

/* The number of the part that byte `offset` of the passage, which must not be empty, came from. */
size_t passage_part(const Passage *passage, size_t offset);

/* The same byte's place in the source. */
size_t passage_source(const Passage *passage, const WriteUp *writeup, size_t offset);

/* Where the text of the part numbered `part`, or of the first after it with any, starts. */
size_t passage_offset(const Passage *passage, size_t part);

/* Whether a digit stands right before or after those bytes, or with only a point or a comma
 * between. */
bool passage_has_digit_beside(const Passage *passage, size_t from, size_t to);

void passage_free(Passage *passage);

/* Whether `part` opens a citation of a value, as opposed to a figure. */
bool opens_citation(const Part *part);
