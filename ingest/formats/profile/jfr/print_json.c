/* What `jfr print --json` writes: {"recording": {"events": [{"type", "values"}, ...]}}. */
#include "decode/json.h"
#include "formats/profile/jfr/names.h"
#include "formats/profile/jfr/print_tree.h"

/* Moves to the next value of the tree's current part. */
static bool next_value(Json *json, const JfrTree *tree, JfrField *field)
{
    Str key;
    *field = JFR_OTHER_FIELD;
    if (tree->part == JFR_IN_FRAMES)
        return json_item(json);
    if (!json_key(json, &key))
        return false;
    *field = jfr_field_named(key);
    return true;
}

static void read_values(Json *json, JfrTree *tree)
{
    json_object(json);
    while (!json->failed) {
        JfrField field;
        if (!next_value(json, tree, &field)) {
            if (tree->part == JFR_IN_EVENT || json->failed)
                return;
            jfr_tree_leave(tree);
            continue;
        }
        JsonType type = json_peek(json);
        if (type != JSON_OBJECT && type != JSON_ARRAY) {
            jfr_tree_value(tree, field, json_text(json));
        } else if (jfr_tree_enter(tree, field)) {
            if (tree->part == JFR_IN_FRAMES)
                json_array(json);
            else
                json_object(json);
        }
    }
}

static bool read_event(Json *json, JfrTree *tree)
{
    jfr_tree_start_event(tree);
    json_object(json);
    for (Str key; json_key(json, &key);) {
        if (str_is(key, "type"))
            jfr_tree_set_type(tree, json_string(json));
        else if (str_is(key, "values"))
            read_values(json, tree);
    }
    return json->failed || jfr_tree_end_event(tree);
}

/* Moves to the next member called `name` of the object that is open. */
static bool find_member(Json *json, const char *name)
{
    for (Str key; json_key(json, &key);)
        if (str_is(key, name))
            return true;
    return false;
}

static bool read_recording(Json *json, JfrTree *tree)
{
    for (json_object(json); find_member(json, "recording");)
        for (json_object(json); find_member(json, "events");)
            for (json_array(json); json_item(json);)
                if (!read_event(json, tree))
                    return false;
    return true;
}

static bool read_jfr_json(Reading *reading)
{
    JfrTree tree = {.recording = {.reading = reading, .depths.hides_cuts = true}};
    Json json;
    json_open(&json, reading->in);
    bool ok = read_recording(&json, &tree);
    while (ok && json_more(&json)) {
        if (*json.at == '{') {
            ok = read_recording(&json, &tree);
        } else {
            skip_harmless(reading, "lines below the capture");
            json_drop_line(&json);
        }
    }
    reading->cut_off = json.cut;
    bool is_whole = json_close(&json, ok ? reading->err : NULL);
    return jfr_tree_finish(&tree, ok && (is_whole || reading->cut_off));
}

static Match sniff_jfr_json(Str head)
{
    Str recording = json_member(str_head(head, 1024), "recording");
    return recording.ptr && json_has_key(recording, "events") ? MATCH_YES : MATCH_NO;
}

const Reader jfr_json_reader = {.name = "jfr-print-json",
                                .summary = "jfr print --json",
                                .sniff = sniff_jfr_json,
                                .read = read_jfr_json};
