/* The steps that `check` and `report` share: read a write-up and what it cites, then audit it. */
#pragma once

#include "cli/files/confine.h"
#include "cli/session.h"
#include "decode/files.h"
#include "writeup/suggest.h"

typedef struct {
    const char *path;
    Str folder;      /* of the write-up, with its slash */
    Buf original;    /* its text before redaction */
    WriteUp outline; /* that text, parsed */
    Confinement confinement;
    CitedFiles cited_files;
    Audit audit; /* its problems' columns are those of the original */
} Citing;

/* Whether a command-line input is Markdown, by its name. */
bool is_writeup_path(const char *path);

/* Reads the write-up at `path`, then `others` (the command's other inputs), then every cited file;
 * seals the session and audits. A problem in the write-up is no failure. Call citing_free whatever
 * the result, and before session_free. */
bool citing_run(Citing *citing, Session *session, const char *path, const Texts *others);
void citing_free(Citing *citing);

/* Gives the session the provenance that the write-up's `evidence` blocks state. */
bool citing_add_blocks(const Citing *citing, Session *session);

/* Reads a file or a folder on the write-up's behalf, and settles its provenance. */
bool citing_gather(Citing *citing, Session *session, const char *path, Artifacts *found);

/* The column, in the text before redaction, of the audited bytes from `from` to `to`. */
size_t citing_column(const Citing *citing, size_t from, size_t to);

/* Finds byte `at` of a line of the audited text in another form of that line, such as the one
 * before redaction, given that `len` bytes from there are the same. STR_NOWHERE if it cannot. */
size_t offset_in_variant(Str line, size_t at, size_t len, Str variant);
