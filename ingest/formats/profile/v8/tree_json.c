/* The half of tree.h that reads JSON. */
#include "formats/profile/v8/tree_json.h"

/* Inside `callFrame`, positions count from 0. Old profiles put them in the node, from 1. */
static void read_call_member(Json *json, Str key, V8CallFrame *call, int first)
{
    if (str_is(key, "functionName"))
        json_copy(json, &call->name);
    else if (str_is(key, "url"))
        json_copy(json, &call->url);
    else if (str_is(key, "lineNumber"))
        call->line = json_position(json, first);
    else if (str_is(key, "columnNumber"))
        call->column = json_position(json, first);
}

static uint32_t frame_of(V8Reader *reader, V8CallFrame *call)
{
    if (call->url.len == 0 && str_is(buf_str(&call->name), "(root)"))
        return NO_ID;
    size_t name_len = call->name.len;
    const uint32_t numbers[] = {(uint32_t)name_len, call->line, call->column};
    buf_add(&call->name, buf_str(&call->url));
    buf_add(&call->name, (Str){(const char *)numbers, sizeof numbers});
    Fingerprint key = fingerprint_of(call->name.at, call->name.len);
    uint32_t frame = memo_get(&reader->frames, key);
    if (frame != NO_ID)
        return frame;
    frame =
        builder_frame(reader->builder, (FrameInfo){.name = {call->name.at, name_len},
                                                   .file = buf_str(&call->url),
                                                   .start_line = call->line,
                                                   .start_column = call->column,
                                                   .flags = call->line      ? FUNCTION_JIT
                                                            : call->url.len ? 0
                                                                            : FUNCTION_RUNTIME});
    memo_put(&reader->frames, key, frame);
    return frame;
}

/* Most of a file is call frames that have come before, which one hash of their text tells. */
static uint32_t read_call_frame(V8Reader *reader, V8CallFrame *call)
{
    Json *json = reader->json;
    Str written = json_look_at_object(json);
    Fingerprint key = fingerprint_of(written.ptr, written.len);
    uint32_t frame = memo_get(&reader->frame_of_text, key);
    if (frame != NO_ID) {
        json_pass(json, written);
        return frame;
    }
    uint64_t end = json_offset(json) + written.len, line = json->in->line;
    json_object(json);
    for (Str name; json_key(json, &name);)
        read_call_member(json, name, call, 0);
    frame = frame_of(reader, call);
    if (frame != NO_ID && json_offset(json) == end && json->in->line == line && !json->failed)
        memo_cache(&reader->frame_of_text, key, frame);
    return frame;
}

static void clear_call(V8CallFrame *call)
{
    call->name.len = call->url.len = 0;
    call->line = call->column = 0;
}

static void open_node(V8Reader *reader, V8Tree *tree, size_t depth)
{
    if (depth == reader->open.len)
        vec_push(&reader->open, (V8OpenNode){0});
    V8OpenNode *open = &reader->open.at[depth];
    open->node = (uint32_t)tree->nodes.len;
    open->parent_id = V8_NO_ID;
    open->has_frame = false;
    clear_call(&open->call);
    json_has_room(reader->json, tree->nodes.len, "nodes");
    vec_push(&tree->nodes, (V8Node){.id = V8_NO_ID, .parent = depth > 0 ? open[-1].node : NO_ID});
    json_object(reader->json);
}

static void add_link(Json *json, V8Tree *tree, V8Link link)
{
    if (json_has_room(json, tree->links.len / 2, "nodes"))
        vec_push(&tree->links, link);
}

static void close_node(V8Reader *reader, V8Tree *tree, V8OpenNode *open)
{
    if (!open->has_frame)
        tree->nodes.at[open->node].frame = frame_of(reader, &open->call);
    if (open->parent_id != V8_NO_ID)
        add_link(reader->json, tree, (V8Link){open->parent_id, open->node, false});
}

/* Reads on in a list of children. True when a nested node comes next; false at the list's end. */
static bool find_nested_child(Json *json, V8Tree *tree, uint32_t parent)
{
    while (json_item(json)) {
        if (json_peek(json) == JSON_OBJECT)
            return true;
        add_link(json, tree, (V8Link){json_int(json), parent, true});
    }
    return false;
}

static void read_ticks(Json *json, V8Tree *tree, uint32_t node)
{
    for (json_array(json); json_item(json);) {
        V8Tick tick = {.node = node};
        json_object(json);
        for (Str key; json_key(json, &key);) {
            if (str_is(key, "line"))
                tick.line = json_position(json, 1);
            else if (str_is(key, "ticks"))
                tick.ticks = json_int(json);
        }
        if (tick.ticks > 0 && tick.ticks <= INT32_MAX &&
            json_has_room(json, tree->ticks.len, "position ticks"))
            vec_push(&tree->ticks, tick);
    }
}

/* Reads on in a node. True when a nested node comes next; false at the node's end. */
static bool read_members(V8Reader *reader, V8Tree *tree, V8OpenNode *open)
{
    Json *json = reader->json;
    for (Str key; json_key(json, &key);) {
        if (json_null(json))
            continue;
        if (str_is(key, "id")) {
            tree->nodes.at[open->node].id = json_int(json);
        } else if (str_is(key, "callFrame")) {
            clear_call(&open->call);
            tree->nodes.at[open->node].frame = read_call_frame(reader, &open->call);
            open->has_frame = true;
        } else if (str_is(key, "hitCount") || str_is(key, "selfSize")) {
            tree->nodes.at[open->node].weight = json_int(json);
            if (tree->nodes.at[open->node].weight < 0)
                json_fail(json, "a node's count or size is negative");
        } else if (str_is(key, "children")) {
            json_array(json);
            if (find_nested_child(json, tree, open->node))
                return true;
        } else if (str_is(key, "positionTicks")) {
            read_ticks(json, tree, open->node);
        } else if (str_is(key, "parent")) {
            open->parent_id = json_int(json);
        } else {
            read_call_member(json, key, &open->call, 1);
        }
    }
    return false;
}

void v8_read_node(V8Reader *reader, V8Tree *tree)
{
    size_t depth = 0;
    open_node(reader, tree, depth++);
    while (depth > 0) {
        V8OpenNode *open = &reader->open.at[depth - 1];
        if (read_members(reader, tree, open)) {
            open_node(reader, tree, depth++);
            continue;
        }
        close_node(reader, tree, open);
        if (--depth > 0 && find_nested_child(reader->json, tree, open[-1].node))
            open_node(reader, tree, depth++);
    }
}

void v8_read_nodes(V8Reader *reader, V8Tree *tree)
{
    for (json_array(reader->json); json_item(reader->json);)
        v8_read_node(reader, tree);
}

void v8_reader_free(V8Reader *reader)
{
    vec_each (open, &reader->open) {
        vec_free(&open->call.name);
        vec_free(&open->call.url);
    }
    vec_free(&reader->open);
    memo_free(&reader->frames);
    memo_free(&reader->frame_of_text);
}

Str v8_unwrapped(Str head)
{
    Str result = json_member(head, "result");
    Str profile = json_member(result.ptr ? result : head, "profile");
    return profile.ptr ? profile : head;
}

bool v8_profile_key(Json *json, size_t *depth, Str *key)
{
    for (bool enter = *depth == 0;;) {
        if (enter) {
            json_object(json);
            ++*depth;
        }
        while (!json_key(json, key))
            if (--*depth == 0)
                return false;
        enter =
            (str_is(*key, "result") || str_is(*key, "profile")) && json_peek(json) == JSON_OBJECT;
        if (!enter)
            return true;
    }
}
