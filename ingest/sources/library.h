/* The source files and source maps that a command may read: those below the folders of --source,
 * and the maps among its inputs. Files are found by walking those folders, never by opening a path
 * that a profile gives, so nothing outside them can be reached. */
#pragma once

#include "model/evidence.h"
#include "sources/source_map.h"

typedef struct LibraryFile {
    Str path;       /* to open it by */
    Str within;     /* its path below its folder, or as the input was named */
    size_t folder;  /* which --source it is under, from 1; 0 for an input */
    unsigned batch; /* of an input: the `batch` that it came with; 0 if it serves all */
    bool is_read;
    CodeText code;                /* once library_code has read it */
    SourceMap *map;               /* once library_map has */
    struct LibraryFile *namesake; /* the next with the same last part, less any compression */
} LibraryFile;

/* All zero is empty. One thread at a time may use it. */
typedef struct SourceLibrary {
    size_t folders;
    size_t favoured; /* the folder that wins when files fit equally well */
    unsigned batch;  /* a map among the inputs serves only the profiles gathered with it */
    bool has_maps;   /* some map may serve any profile */
    Names names;
    VEC(LibraryFile *) first_of_name;
    size_t entries;
    Arena arena;
} SourceLibrary;

/* Adds the files below `folder`, less hidden ones, node_modules, and links that lead outside. */
bool library_add_folder(SourceLibrary *library, const char *folder, Error *err);

/* Adds `path`, for the present `batch`, if it is a source map. Returns it, or NULL. */
LibraryFile *library_add_map(SourceLibrary *library, Str path);

/* The same for a map that may serve the profiles of any batch. */
void library_share_map(SourceLibrary *library, Str path);

/* The first of the files whose last part is `name`, or NULL. */
LibraryFile *library_named(const SourceLibrary *library, Str name);

/* Each reads the file once. NULL if it cannot be read; the first call then leaves the cause in
 * `err`. */
const CodeText *library_code(SourceLibrary *library, LibraryFile *file, Error *err);
const SourceMap *library_map(LibraryFile *file, Error *err);

/* How many last parts two paths share, with either kind of slash. `*is_whole` says whether those
 * are all the parts of one of them. */
size_t shared_ending(Str a, Str b, bool *is_whole);

/* Larger when `file` is likelier to belong to the capture at `path`: it lies nearer, its folders
 * are named alike, or it is in the favoured folder. */
size_t library_nearness(const SourceLibrary *library, const LibraryFile *file, Str path);

/* A script's address without its query and fragment, and with its %-escapes undone. */
Str script_path(Str address, Arena *arena);

void library_free(SourceLibrary *library);
