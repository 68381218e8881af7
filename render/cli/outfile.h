/* An output file that appears whole or not at all, even after a signal or without memory. */
#pragma once

#include "base/error.h"
#include "emit/out.h"

typedef struct {
    Out out;
    const char *path;
    Buf target; /* `path` with symbolic links followed */
} OutFile;

/* One file may be open at a time. A device or a pipe is written directly. */
bool outfile_open(OutFile *file, const char *path, Error *err);

/* Puts the file in place, with the permissions of any file that it replaces. */
bool outfile_commit(OutFile *file, Error *err);

void outfile_discard(OutFile *file);

/* Opens, writes and commits. */
bool outfile_write(const char *path, Str bytes, Error *err);

/* Removes the unfinished file, if there is one. Safe in a signal handler. */
void outfile_abandon(void);
