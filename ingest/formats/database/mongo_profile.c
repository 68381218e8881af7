/* MongoDB's system.profile collection as JSON: one document after another or an array of them, in
 * relaxed or canonical Extended JSON. A statement reads `find shop.orders {filter: {id: 7}}`. */
#include <math.h>

#include "base/limits.h"
#include "base/words.h"
#include "decode/json.h"
#include "formats/database/statement_log.h"

/* The collection holds 1 MiB unless it was made larger. An export of this size may have filled it.
 */
#define NEARLY_FULL KIB(700)

/* What a command says about its session or its delivery, and the documents that it inserts. */
static const char left_out[] =
    "lsid|txnNumber|autocommit|startTransaction|readConcern|writeConcern|cursor|batchSize|"
    "singleBatch|maxTimeMS|comment|ordered|apiVersion|apiStrict|shardVersion|databaseVersion|"
    "documents|$db|$clusterTime|$readPreference|$client|$configTime|$topologyTime|$audit|"
    "clientOperationKey|mayBypassWriteBlocking";

/* Canonical Extended JSON wraps a number as {"$numberInt": "7"}. */
static const cJSON *unwrapped(const cJSON *node)
{
    const cJSON *inner = cJSON_IsObject(node) ? node->child : NULL;
    return inner && str_starts(field_key(inner), "$number") && !isnan(field_number(inner, NULL))
               ? inner
               : NULL;
}

static double figure_of(const cJSON *entry, const char *key)
{
    const cJSON *node = field_of(entry, key), *inner = unwrapped(node);
    return statements_field(inner ? inner : node, NULL);
}

static void add_quoted(Buf *text, Str value)
{
    buf_add_char(text, '"');
    for (size_t i = 0; i < value.len; i++) {
        if (value.ptr[i] == '"' || value.ptr[i] == '\\')
            buf_add_char(text, '\\');
        buf_add_char(text, value.ptr[i]);
    }
    buf_add_char(text, '"');
}

static bool is_in_bare_key(char c)
{
    return is_identifier_byte(c) || c == '$';
}

static void add_key(Buf *text, Str key)
{
    if (str_all(key, is_in_bare_key) && !is_digit(key.ptr[0]))
        buf_add(text, key);
    else
        add_quoted(text, key);
    buf_add(text, STR(": "));
}

/* Adds a value, or only the opening bracket of one that holds others, and then gives true. */
static bool add_start(Buf *text, const cJSON *node)
{
    if (unwrapped(node))
        buf_printf(text, "%.15g", field_number(unwrapped(node), NULL));
    else if (cJSON_IsNumber(node))
        buf_printf(text, "%.15g", node->valuedouble);
    else if (cJSON_IsString(node))
        add_quoted(text, field_text(node, NULL));
    else if (cJSON_IsObject(node) || cJSON_IsArray(node))
        buf_add_char(text, cJSON_IsObject(node) ? '{' : '[');
    else
        buf_add(text, str_of(cJSON_IsNull(node) ? "null" : cJSON_IsTrue(node) ? "true" : "false"));
    return !unwrapped(node) && (cJSON_IsObject(node) || cJSON_IsArray(node));
}

/* Adds the members of `command` from `node` on, as an object. */
static void add_arguments(Buf *text, const cJSON *command, const cJSON *node)
{
    VEC(const cJSON *) open = {0};
    vec_push(&open, command);
    buf_add_char(text, '{');
    for (bool is_first = true; open.len > 0;) {
        if (!node) {
            const cJSON *closed = open.at[--open.len];
            buf_add_char(text, cJSON_IsArray(closed) ? ']' : '}');
            node = open.len > 0 ? closed->next : NULL;
            is_first = false;
        } else if (open.len == 1 && words_equal(left_out, field_key(node))) {
            node = node->next;
        } else {
            buf_add(text, is_first ? STR("") : STR(", "));
            if (node->string)
                add_key(text, field_key(node));
            is_first = add_start(text, node);
            if (is_first)
                vec_push(&open, node);
            node = is_first ? node->child : node->next;
        }
    }
    vec_free(&open);
}

/* A command is named by its first key. An update or a removal has only its arguments, and before
 * MongoDB 3.6 those of most operations stood under "query". */
static void describe(Buf *text, const cJSON *entry)
{
    const cJSON *command = field_object(entry, "originatingCommand");
    command = command ? command : field_object(entry, "command");
    command = command ? command : field_object(entry, "query");
    const cJSON *first = field_first(command, NULL);
    Str verb = field_text(entry, "op"), space = field_text(entry, "ns");
    Str collection = space;
    str_take(&collection, '.');
    if (first && !str_starts(field_key(first), "$") &&
        (str_is(verb, "command") || str_equal(field_text(first, NULL), collection))) {
        verb = field_key(first);
        first = first->next;
    }
    text->len = 0;
    buf_printf(text, "%.*s %.*s ", STR_ARG(verb), STR_ARG(space));
    add_arguments(text, command, first);
}

static double rows_of(const cJSON *entry)
{
    static const char *const keys[] = {"nreturned", "nModified", "ndeleted", "ninserted"};
    double rows = NAN;
    for (size_t i = 0; i < COUNT_OF(keys) && isnan(rows); i++)
        rows = figure_of(entry, keys[i]);
    return rows;
}

static bool read_entry(StatementLog *log, const cJSON *entry, Buf *text)
{
    double millis = figure_of(entry, "millis");
    if (isnan(millis) || field_text(entry, "op").len == 0) {
        skip_record(log->reading, "documents without op and millis");
        return true;
    }
    describe(text, entry);
    bool is_further_batch = field_object(entry, "originatingCommand") != NULL;
    return statement_log_add(log, (Statement){.query = buf_str(text),
                                              .calls = !is_further_batch,
                                              .total_ms = millis,
                                              .rows = rows_of(entry)});
}

static void note_gaps(const StatementLog *log)
{
    Artifact *artifact = log->reading->artifact;
    if (log->fastest_ms < 1)
        artifact_caveat(artifact, CODE_ROUNDED_TIMES,
                        "MongoDB records whole milliseconds, so an operation that took less adds "
                        "nothing to the time. Judge fast statements by their calls.");
    if (input_offset(log->reading->in) > NEARLY_FULL)
        artifact_caveat(artifact, CODE_PARTIAL_QUERY_LIST,
                        "system.profile keeps only its last 1 MiB unless it was made larger, so "
                        "earlier operations may be missing. Create it with a larger size.");
}

static bool read_profile(Reading *reading)
{
    StatementLog log = statement_log_begin(reading, "mongodb", SQL_MONGO);
    Documents documents = {.in = reading->in};
    Buf text = {0};
    bool ok = true;
    for (cJSON *root; ok && (root = documents_next(&documents, reading->err));) {
        if (cJSON_IsArray(root)) {
            field_each (entry, root, NULL)
                ok = ok && read_entry(&log, entry, &text);
        } else {
            ok = read_entry(&log, root, &text);
        }
        cJSON_Delete(root);
    }
    ok = ok && statement_log_documents_end(reading, &documents);
    note_gaps(&log);
    statement_log_end(&log, "Record again after db.setProfilingLevel(2).");
    vec_free(&text);
    return ok;
}

static Match sniff(Str head)
{
    head = str_trim_left(head);
    str_eat(&head, "[");
    return json_has_key(head, "op") && json_has_key(head, "ns") && json_has_key(head, "millis")
               ? MATCH_YES
               : MATCH_NO;
}

const Reader mongo_profile_reader = {
    .name = "mongo-profile",
    .summary = "MongoDB's system.profile collection, exported as JSON",
    .sniff = sniff,
    .read = read_profile,
};
