/* Parts of paths, by their text alone. A folder is empty or ends in a slash. */
#pragma once

#include "base/arena.h"

/* `path` without its last part. */
Str path_folder(Str path);

/* The folder that holds `folder`; empty at the top. */
Str path_parent(Str folder);

/* Whether `path` is `tree`, which may end in a slash, or lies below it. */
bool path_is_within(Str path, Str tree);

/* Whether `path` is relative, has no empty, "." or ".." part, and holds no NUL. */
bool path_stays_inside(Str path);

/* Where `path` leads from the absolute `folder`, with "." and ".." worked out and no final slash;
 * the top is the empty text. */
Str path_resolve(Str folder, Str path, Arena *arena);

/* How many folders `path` climbs above its start, at the most. */
size_t path_climb(Str path);

/* Removes the "@2" that names the second result of a file, and gives the number; else 0. */
size_t path_take_result(Str *path);

/* Removes a final ".gz", ".zst", ".xz", ".bz2" or ".lz4". */
bool path_eat_compression(Str *path);

/* What follows the last point in the last part of `path`; else empty. */
Str path_extension(Str path);

/* The last part of `path` without its extension and that of its compression. */
Str path_stem(Str path);

/* Whether `glob` matches the end of `path`, in whole parts, with or without an ending such as
 * ".gz" or "@2". */
bool path_matches(Str path, Str glob);

/* Takes the next glob from a list that commas or spaces separate; empty at the end. */
Str take_glob(Str *list);

/* Takes the next run of letters, or of digits without its leading zeros; "k6" is one word. */
Str take_name_word(Str *rest);

/* As str_compare, but digits compare as numbers, so that run-2 comes before run-10. */
int compare_naturally(Str a, Str b);

/* Undoes the "%5B" escapes of an address, but not those of control characters. */
Str percent_decode(Str text, Arena *arena);
