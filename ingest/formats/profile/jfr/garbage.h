/* The garbage collections of a JFR recording, which become two tables and a timeline's pauses. */
#pragma once

#include "formats/reader.h"

typedef struct {
    int64_t id;
    Str collector, cause;
    int64_t total_ns, longest_ns; /* of its pauses */
} JfrCollection;

typedef struct {
    uint64_t count;
    int64_t total_ns, longest_ns;
} JfrCollector;

/* A collection may run mostly beside the program; only its pauses say when that stood still. */
typedef struct {
    int64_t start_ns, duration_ns;
} JfrPause;

/* All zero holds none. */
typedef struct {
    Table collections;
    Names names;
    VEC(JfrCollector) collectors; /* by name */
    VEC(JfrPause) pauses;
} JfrGarbage;

bool jfr_garbage_add(JfrGarbage *garbage, Reading *reading, JfrCollection collection);
void jfr_garbage_add_pause(JfrGarbage *garbage, JfrPause pause);

/* Gives the artifact its tables and the profile its pauses, once every sample has been added. */
void jfr_garbage_settle(JfrGarbage *garbage, Reading *reading);

void jfr_garbage_free(JfrGarbage *garbage);
