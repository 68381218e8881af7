/* The text of a source file, by line, and the words of code in any usual language. */
#pragma once

#include "base/map.h"
#include "base/str.h"

/* All zero is an empty file. */
typedef struct {
    Str text;
    Ids starts; /* the offset of each line */
} CodeText;

/* `text` must outlive the result, whose `starts` are for vec_free. */
CodeText code_text(Str text);

/* A line, counted from 1, without its line end; empty if there is none. */
Str code_line(const CodeText *code, size_t number);

/* The offset in `text` of a line and a column, both from 0, with columns in UTF-16 units as
 * JavaScript counts them. STR_NOWHERE if there is no such place. */
size_t code_offset(const CodeText *code, uint32_t line, uint32_t column);

static inline bool is_name_byte(char c)
{
    return is_identifier_byte(c) || c == '$' || is_beyond_ascii(c);
}

/* The offset of `word` where no letter or digit adjoins it, or STR_NOWHERE. */
size_t find_whole_word(Str text, Str word);
