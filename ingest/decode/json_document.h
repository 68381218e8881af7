/* Small JSON documents, parsed whole into cJSON trees. Each may hold LIMIT_DOCUMENT bytes; large
 * JSON belongs to decode/json.h. Lines before or after a document that are not JSON, such as a
 * prompt, are passed over. The Input must be text, and its `line` is kept right. */
#pragma once

#include "decode/input.h"
#include "decode/json_fields.h"

/* Reads one document, to be given to cJSON_Delete, and stops at the next result if another follows.
 * NULL on failure, which includes a document that is cut off. */
cJSON *document_read(Input *in, Error *err);

/* Objects or arrays in a row, on one line each or on many. Start with `{.in = in}`. */
typedef struct {
    Input *in;
    uint64_t line;        /* where the last document began */
    uint64_t other_lines; /* how many lines that are not JSON have been passed over */
    bool failed;
    bool cut_off; /* the failure is that the input ends within a document */
} Documents;

/* The next document, to be given to cJSON_Delete. NULL at the end, and on failure. */
cJSON *documents_next(Documents *documents, Error *err);
