/* Annotated source: a function's lines with the cost of each, in any medium. */
#pragma once

#include "doc/say.h"
#include "lines/lines.h"

typedef enum {
    SOURCE_BRIEF,    /* a short function whole, else its first line and those around its hottest */
    SOURCE_OR_LINES, /* all of it; without source, the costs of its lines alone */
} SourceExtent;

/* Adds the function's source, or says that it is stale. False if there was nothing to add. */
bool describe_source(Doc *doc, const View *view, uint32_t function, SourceExtent extent);

/* The brief listing under a finding. `line` is where its own cost is highest, or 0; a call to other
 * own code may be hotter. */
void describe_source_around(Doc *doc, const View *view, uint32_t function, uint32_t line);

/* Adds "file:line", as a link if --source-url gives one. */
void describe_source_place(Doc *doc, const View *view, uint32_t function, Str path, uint32_t line);

/* Appends a line of code as it is shown: tabs as spaces, less `indent` columns, and cut if long. */
void add_code_line(Buf *shown, Str text, size_t indent);

/* The columns of white space that a line starts with; SIZE_MAX for a blank one. */
size_t indent_of(Str text);
