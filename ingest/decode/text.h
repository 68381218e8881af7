/* Turns text as people save it into plain UTF-8 with LF line ends, a block at a time. */
#pragma once

#include "base/buf.h"

typedef enum { ENCODING_UTF8, ENCODING_UTF16_LE, ENCODING_UTF16_BE } Encoding;

/* Tells the encoding from a file's first bytes; `*mark` is the length of its byte order mark. */
Encoding text_encoding(Str head, size_t *mark);

/* What one block of UTF-16 leaves for the next. All zero at the start. */
typedef struct {
    bool has_half;
    unsigned char half;
    uint32_t high_surrogate;
} Utf16State;

void text_from_utf16(Utf16State *state, Encoding encoding, Str bytes, Buf *utf8);

/* Where one block ended, for the next. CLEAN_PLAIN at the start. */
typedef enum { CLEAN_PLAIN, CLEAN_AFTER_CR, CLEAN_ESCAPE, CLEAN_CSI, CLEAN_OSC } CleanState;

/* Removes terminal escape sequences and turns CRLF and CR into LF, in place. Returns the new
 * length. */
size_t text_clean(CleanState *state, char *bytes, size_t len);
