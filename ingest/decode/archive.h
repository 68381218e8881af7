/* Zip and tar archives, unpacked into memory by libarchive. decode/files.h gives them paths. */
#pragma once

#include "base/buf.h"
#include "base/error.h"
#include "base/names.h"

typedef enum { FILE_MISSING, FILE_REGULAR, FILE_FOLDER, FILE_OTHER } FileKind;

typedef struct Archive Archive;

typedef struct {
    FileKind kind;
    Buf bytes;
    uint32_t first, next; /* a folder's first entry, and the next beside this one; or NO_ID */
    Archive *inner;       /* not owned: set once a member has been opened as an archive itself */
} ArchiveEntry;

struct Archive {
    Names paths;               /* "run-1/k6.txt"; the first is the empty path of the top folder */
    VEC(ArchiveEntry) entries; /* one for each path */
    bool failed;               /* then it holds nothing */
    Error error;
};

/* What the archives of one command have unpacked, which LIMIT_UNPACKED bounds. */
typedef struct {
    uint64_t bytes, entries;
} Unpacked;

/* Unpacks `bytes` if their `ptr` is set, and else the file at `path`. Never NULL. */
Archive *archive_unpack(const char *path, Str bytes, Unpacked *unpacked);

void archive_discard(Archive *archive);

/* Whether these first 512 bytes of a file, once decompressed, start a zip or a tar archive. */
bool archive_sniff(Str head);
