#include "formats/profile/viewers/speedscope_file.h"

#include "base/limits.h"
#include "formats/annotations.h"

typedef struct {
    Speedscope *file;
    Builder *builder;
    Json json;
    Ids stack;
    Memo known_stacks; /* spares a repeated stack its walk through `paths` */
    size_t held;
    uint32_t closed_early; /* a caller that was closed before its callee, or NO_ID */
    uint32_t owed_close;   /* that callee */
} Parser;

static Str take_text(Parser *parser, size_t limit)
{
    Str text = json_text(&parser->json);
    if (text.len > limit)
        json_fail(&parser->json, "a name is longer than the limit of %zu KiB", limit >> 10);
    json_hold(&parser->json, &parser->held, text.len);
    return arena_copy(&parser->file->arena, text);
}

/* Keeps as many decimal places as fit. dotnet-trace writes some numbers as strings. */
static Decimal take_amount(Json *json)
{
    Str text = json_text(json);
    Decimal amount = {0};
    for (int places = BUDGET_WEIGHT_PLACES; places >= 0; places--)
        if (parse_decimal(text, places, &amount))
            return amount;
    json_fail(json, "expected a weight or a time that fits 64 bits, found `%.*s`", STR_BRIEF(text));
    return amount;
}

static uint32_t take_frame_index(Json *json)
{
    int64_t index = json_int(json);
    if (index >= 0 && index < LIMIT_STACK_NODES)
        return (uint32_t)index;
    json_fail(json, "there is no frame %lld", (long long)index);
    return 0;
}

static void read_frame(Parser *parser)
{
    Json *json = &parser->json;
    FrameInfo frame = {0};
    uint32_t column = 0;
    bool is_ours = false, line_is_start = false;
    json_object(json);
    for (Str key; json_key(json, &key);) {
        if (str_is(key, "name")) {
            frame.name = take_text(parser, LIMIT_NAME);
        } else if (str_is(key, "file")) {
            frame.file = take_text(parser, LIMIT_NAME);
        } else if (str_is(key, "line")) {
            frame.line = json_position(json, 1);
        } else if (str_is(key, "col")) {
            column = json_position(json, 1);
        } else if (str_is(key, "source")) {
            frame.source = take_text(parser, LIMIT_NAME);
        } else if (str_is(key, "startLine")) {
            frame.start_line = json_position(json, 1);
        } else if (str_is(key, "annotations")) {
            Str annotations = json_text(json);
            annotations_to_frame(annotations, &frame);
            line_is_start = annotations_have(annotations, ANNOTATION_LINE_IS_START);
            is_ours = true;
        }
    }
    /* `line` is the line being run for py-spy and rbspy. In what came from V8, which has columns
     * and unnamed functions, it is where the function starts. */
    bool is_anonymous = frame.name.len == 0 || str_is(frame.name, "(anonymous)");
    if (!is_ours && (column > 0 || is_anonymous)) {
        frame.flags = is_anonymous ? FUNCTION_ANONYMOUS : 0;
        frame.start_column = column;
        line_is_start = true;
    }
    if (line_is_start) {
        frame.start_line = frame.line;
        frame.line = 0;
    }
    json_hold(json, &parser->held, sizeof frame);
    vec_push(&parser->file->frames, frame);
}

static void read_shared(Parser *parser)
{
    Json *json = &parser->json;
    json_object(json);
    for (Str key; json_key(json, &key);) {
        if (!str_is(key, "frames"))
            continue;
        json_array(json);
        while (json_item(json) && json_has_room(json, parser->file->frames.len, "frames"))
            read_frame(parser);
    }
}

static uint32_t read_stack(Parser *parser)
{
    Json *json = &parser->json;
    Ids *frames = &parser->stack;
    frames->len = 0;
    vec_reserve(frames, 1);
    for (json_array(json); json_item(json) && json_has_room(json, frames->len, "frames");)
        vec_push(frames, take_frame_index(json));
    Fingerprint key = fingerprint_of(frames->at, frames->len * sizeof *frames->at);
    uint32_t node = memo_get(&parser->known_stacks, key);
    if (node != NO_ID)
        return node;
    node = TRIE_ROOT;
    vec_each (frame, frames)
        node = trie_child(&parser->file->paths, node, *frame);
    memo_put(&parser->known_stacks, key, node);
    return node;
}

static bool has_room(Parser *parser, size_t count)
{
    return json_has_room(&parser->json, count, "samples") &&
           json_has_room(&parser->json, parser->file->paths.nodes.len, "distinct calls");
}

static long double value_of(Decimal amount)
{
    return (long double)amount.digits / (long double)power_of_ten(amount.places);
}

#define NOT_INNERMOST "an event closes frame %u, which is not the innermost open one"

/* dotnet-trace may close a method just before its leaf, at the same instant. Each event ends the
 * innermost frame, so such a pair has the right effect. */
static void check_close(Parser *parser, const SpeedscopeProfile *profile, uint32_t open,
                        uint32_t frame, Decimal at)
{
    const TrieNode *nodes = parser->file->paths.nodes.at;
    if (parser->closed_early != NO_ID) {
        if (frame != parser->owed_close || value_of(at) != value_of(*vec_last(&profile->amounts)))
            json_fail(&parser->json, NOT_INNERMOST, parser->closed_early);
        parser->closed_early = NO_ID;
    } else if (nodes[open].value != frame) {
        if (open == TRIE_ROOT || nodes[nodes[open].parent].value != frame)
            json_fail(&parser->json, NOT_INNERMOST, frame);
        parser->closed_early = frame;
        parser->owed_close = nodes[open].value;
    }
}

static void read_event(Parser *parser, SpeedscopeProfile *profile)
{
    Json *json = &parser->json;
    Trie *paths = &parser->file->paths;
    Decimal at = {.places = -1};
    uint32_t frame = NO_ID;
    char type = 0;
    json_object(json);
    for (Str key; json_key(json, &key);) {
        if (str_is(key, "at")) {
            at = take_amount(json);
        } else if (str_is(key, "frame")) {
            frame = take_frame_index(json);
        } else if (str_is(key, "type")) {
            Str text = json_string(json);
            type = (char)(text.len == 1 ? text.ptr[0] : 0);
        }
    }
    uint32_t open = profile->stacks.len > 0 ? *vec_last(&profile->stacks) : TRIE_ROOT;
    if (at.places < 0 || frame == NO_ID || (type != 'O' && type != 'C'))
        json_fail(json, "an event needs `at`, `frame` and a `type` of O or C");
    else if (profile->amounts.len > 0 && value_of(at) < value_of(*vec_last(&profile->amounts)))
        json_fail(json, "an event is earlier than the one before it, so the calls do not nest");
    else if (type == 'C')
        check_close(parser, profile, open, frame, at);
    else if (parser->closed_early != NO_ID)
        json_fail(json, NOT_INNERMOST, parser->closed_early);
    if (json->failed)
        return;
    vec_push(&profile->stacks,
             type == 'O' ? trie_child(paths, open, frame) : paths->nodes.at[open].parent);
    vec_push(&profile->amounts, at);
}

static void read_additions(Parser *parser, SpeedscopeProfile *profile)
{
    Json *json = &parser->json;
    json_object(json);
    for (Str key; json_key(json, &key);) {
        if (str_is(key, "metric"))
            profile->metric = take_text(parser, LIMIT_METRIC_NAME);
        else if (str_is(key, "unit"))
            profile->metric_unit = take_text(parser, LIMIT_METRIC_NAME);
        else if (str_is(key, "annotations"))
            profile->annotations = take_text(parser, LIMIT_METRIC_NAME);
        else if (str_is(key, "counts"))
            json_integers(json, 0, &profile->counts);
        else if (str_is(key, "labelSets"))
            json_integers(json, 0, &profile->label_sets);
    }
}

static void read_profile_member(Parser *parser, Str key, SpeedscopeProfile *profile)
{
    Json *json = &parser->json;
    bool is_events = str_is(key, "events");
    if (profile->evented ? is_events || str_is(key, "samples") || str_is(key, "weights")
                         : is_events && profile->stacks.len + profile->amounts.len > 0) {
        json_fail(json, "a profile has both events and samples, or events twice");
    } else if (is_events) {
        profile->evented = true;
        for (json_array(json); json_item(json) && has_room(parser, profile->stacks.len);)
            read_event(parser, profile);
    } else if (str_is(key, "samples")) {
        for (json_array(json); json_item(json) && has_room(parser, profile->stacks.len);)
            vec_push(&profile->stacks, read_stack(parser));
    } else if (str_is(key, "weights")) {
        for (json_array(json); json_item(json) && has_room(parser, profile->amounts.len);)
            vec_push(&profile->amounts, take_amount(json));
    } else if (str_is(key, "name")) {
        profile->name = take_text(parser, LIMIT_NAME);
    } else if (str_is(key, "unit")) {
        profile->unit = take_text(parser, LIMIT_METRIC_NAME);
    } else if (str_is(key, "startValue")) {
        profile->start = take_amount(json);
    } else if (str_is(key, "flamecite")) {
        read_additions(parser, profile);
    }
}

static void read_profile(Parser *parser)
{
    Json *json = &parser->json;
    SpeedscopeProfile profile = {0};
    json_object(json);
    for (Str key; json_key(json, &key);)
        if (!json_null(json))
            read_profile_member(parser, key, &profile);
    /* rbspy 0.18 gave each process the weights of all of them together. */
    if (profile.stacks.len != profile.amounts.len)
        json_fail(json,
                  "the profile \"%.*s\" has %zu samples but %zu weights, and nothing says which "
                  "weight is whose",
                  STR_BRIEF(profile.name), profile.stacks.len, profile.amounts.len);
    else if (profile.evented && profile.stacks.len > 0 && *vec_last(&profile.stacks) != TRIE_ROOT)
        json_fail(json, "the profile \"%.*s\" opens frames that it never closes",
                  STR_BRIEF(profile.name));
    size_t numbers = profile.counts.len + profile.label_sets.len;
    json_hold(json, &parser->held,
              sizeof profile + profile.stacks.len * (sizeof(uint32_t) + sizeof(Decimal)) +
                  numbers * sizeof(int64_t));
    vec_push(&parser->file->profiles, profile);
}

static void read_label_sets(Parser *parser)
{
    Json *json = &parser->json;
    Ids *sets = &parser->file->label_sets;
    for (json_array(json); json_item(json) && json_has_room(json, sets->len, "label sets");) {
        uint32_t set = NO_LABELS;
        json_object(json);
        for (Str key; json_key(json, &key);)
            set = builder_label(parser->builder, set, key, json_text(json));
        vec_push(sets, set);
    }
}

static void read_file_additions(Parser *parser)
{
    Json *json = &parser->json;
    json_object(json);
    for (Str key; json_key(json, &key);) {
        if (str_is(key, "labelSets"))
            read_label_sets(parser);
        else if (str_is(key, "durationNanos"))
            parser->file->duration_ns = json_int(json);
    }
}

bool speedscope_parse(Speedscope *file, Reading *reading)
{
    *file = (Speedscope){0};
    trie_init(&file->paths);
    Parser parser = {.closed_early = NO_ID, .file = file, .builder = reading->builder};
    Json *json = &parser.json;
    json_open(json, reading->in);
    json_object(json);
    for (Str key; json_key(json, &key);) {
        if (str_is(key, "shared"))
            read_shared(&parser);
        else if (str_is(key, "name"))
            file->name = take_text(&parser, LIMIT_NAME);
        else if (str_is(key, "exporter"))
            file->exporter = take_text(&parser, LIMIT_NAME);
        else if (str_is(key, "flamecite"))
            read_file_additions(&parser);
        else if (str_is(key, "profiles"))
            for (json_array(json); json_item(json) && has_room(&parser, file->profiles.len);)
                read_profile(&parser);
    }
    vec_free(&parser.stack);
    memo_free(&parser.known_stacks);
    return json_file_close(json, reading);
}

void speedscope_free(Speedscope *file)
{
    vec_each (profile, &file->profiles) {
        vec_free(&profile->stacks);
        vec_free(&profile->amounts);
        vec_free(&profile->counts);
        vec_free(&profile->label_sets);
    }
    vec_free(&file->profiles);
    vec_free(&file->frames);
    vec_free(&file->label_sets);
    trie_free(&file->paths);
    arena_free(&file->arena);
}
