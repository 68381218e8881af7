/* A scratch folder of small captures, and commands run on it within this process. It is made on
 * first use and removed at exit. Paths that start with a slash are within it:
 *
 *     /before, /after  three runs each: load results, statements and profiles
 *     /stated          one such run, with no evidence.ini */
#pragma once

#include "base/str.h"

/* What "$" in a command line stands for, and its --format or NULL. */
typedef struct {
    const char *path, *format;
} Specimen;

void workspace_put(const char *path, Str bytes);

/* Removes a file, or a folder with all that it holds. False if there was none. */
bool workspace_remove(const char *path);

/* Changes when a file outside `folder` is made, replaced or removed. */
uint64_t workspace_hash_outside(const char *folder);

/* Runs a command line, whose words are separated by spaces, and checks what it printed. False
 * if it refused its input. */
bool workspace_run(const char *line, Specimen specimen);

_Noreturn void broken_rule(const char *rule, Str output);
