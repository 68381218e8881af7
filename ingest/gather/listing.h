/* Finds the files that a command's inputs stand for. */
#pragma once

#include "decode/files.h"
#include "model/evidence.h"

typedef struct {
    Str path;      /* followed by a NUL */
    bool is_named; /* given directly, not found in a folder */
    bool is_sized; /* a regular file, not a pipe */
    uint64_t size;
    size_t result; /* if not 0, only this one of the file's results is wanted */
} Listed;

typedef VEC(Listed) Listing;

/* Appends `input`, or the files below it in order of path. Hidden files and evidence.ini are passed
 * over; other things that cannot be captures go to `evidence->ignored`. Paths are in its arena. */
bool list_input(Listing *listing, const char *input, Evidence *evidence, Error *err);

/* Whether `path` is a folder, or a zip or tar archive, which is read as one. */
bool input_is_folder(const char *path);

/* Absolute and without links, and for a folder with a final slash. The empty path is the working
 * directory. Gives the empty text, with errno set, when there is no such file. */
Str input_real_path(Str path, Arena *arena);

/* Whether `path` has one of Markdown's extensions, in any case. */
bool is_markdown_name(Str path);
