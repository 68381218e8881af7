/* k6 tags each request, and a script names a part of its traffic by tags in a sub-metric, such as
 * http_req_duration{name:checkout}. A sub-metric of the tag `name` alone is an endpoint. Any other
 * is a slice, as a scenario and a group are. */
#pragma once

#include "decode/json.h"
#include "formats/load/record.h"
#include "model/endpoint_points.h"

/* Whether this is one of the three metrics that give an endpoint its figures. */
static inline bool k6_is_of_requests(Str metric)
{
    return str_is(metric, "http_req_duration") || str_is(metric, "http_req_failed") ||
           str_is(metric, "http_reqs");
}

/* For summaries: the row of a sub-metric, given the text between its braces. NULL for one that only
 * tells outcomes apart, as {status:200} does, and past BUDGET_ENDPOINTS. */
Endpoint *k6_submetric_row(Reading *reading, Str tags);

/* Until this is called, those rows are known by their tags. It names them, and removes those that
 * no request fell in, and those that would share a name, as their percentiles cannot be added. */
void k6_name_submetrics(Artifact *artifact);

/* Counts failures of the check called `name`, unless BUDGET_FAILED_CHECKS others came first. */
void k6_add_failed_check(Reading *reading, Str name, double failures);

typedef struct {
    size_t start, key_len, value_len; /* in `text` */
} K6Tag;

/* For points. All zero is empty. */
typedef struct {
    Buf text; /* the keys and values of the last point's tags */
    VEC(K6Tag) tags;
    Names declared; /* the sub-metrics that are slices */
    EndpointPoints endpoints, slices;
    Buf name;
} K6Tags;

/* Takes a point's object of tags, in place of the last point's. */
void k6_tags_read(K6Tags *tags, Json *json);
Str k6_tags_get(const K6Tags *tags, Str key);

/* Takes a declaration's list of sub-metrics. Only these make a slice of a script's own tags, whose
 * values may otherwise be anything, secrets included. */
void k6_tags_declare(K6Tags *tags, Json *json);

/* Counts the last point for its endpoint and its slices. An `ms` of NAN is a failure. */
void k6_tags_count(K6Tags *tags, double ms);

/* Gives the run its endpoints and slices, once its own figures are set. */
void k6_tags_finish(K6Tags *tags, Reading *reading);
void k6_tags_free(K6Tags *tags);
