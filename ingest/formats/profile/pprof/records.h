/* The Sample records of a pprof profile, taken apart but still naming locations by id. That needs
 * no other table, so a second thread can do it while the locations are read. */
#pragma once

#include "formats/profile/pprof/file.h"

/* Location ids from here on stand for the ids in `large_ids`, in order. */
#define PPROF_LARGE_IDS (UINT32_C(1) << 31)

typedef struct {
    uint32_t callers; /* a node of `callers` */
    uint32_t leaf;    /* a location id, or NO_ID for a sample that has no stack */
    uint32_t labels;  /* in `label_lists`, or NO_ID */
    uint32_t byte;    /* where it is in the file */
} PprofRecord;

/* Records often differ only in their leaf or labels, so each list of callers is held once. */
typedef struct {
    VEC(PprofRecord) rows;
    Buf values;        /* as varints, one for each column of each row */
    Trie callers;      /* of location ids, outermost first; nodes come in the order of the rows */
    Names label_lists; /* each is the label fields of a record, as they are written */
    IdMap large_ids;
    bool failed;
    Error error;
} PprofRecords;

/* Leaves any failure in `records`, and changes nothing in `file`. */
void pprof_records_read(PprofRecords *records, const Pprof *file);
void pprof_records_free(PprofRecords *records);

/* The id that the file gives a location of a record. */
static inline uint64_t pprof_location_id(const PprofRecords *records, uint32_t id)
{
    return id < PPROF_LARGE_IDS ? id : records->large_ids.entries.at[id - PPROF_LARGE_IDS].key;
}
