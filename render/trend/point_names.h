/* The names of the points that files belong to. */
#pragma once

#include "model/artifact.h"

/* How paths are cut into the names of points. */
typedef struct {
    size_t shared;      /* the length of the folders that all paths start with */
    size_t depth;       /* the parts of the path that count */
    bool joins_repeats; /* "run-2" is no part of a name */
    bool is_mixed;      /* files of several sorts share a point by their number */
} Naming;

Naming choose_naming(const Artifacts *files);

/* The file's commit, or else the name that its path gives. */
Str point_name_of(const Artifact *file, Naming naming, Arena *arena);
Str name_from_path(const Artifact *file, Naming naming, Arena *arena);

/* How many points the files would make as commits. */
size_t count_commits(const Artifacts *files);

/* Where a file came from: the report that held it, or else its path. */
Str origin_of(const Artifact *file);

/* Whether two files hold the same sort of thing, so that they cannot complete each other. */
bool are_of_one_sort(const Artifact *a, const Artifact *b);

/* "07" of "cpu-07", which k6-07.json shares. */
Str numbered_end(Str stem);
