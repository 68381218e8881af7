/* Callgrind's format, as chapter 3 of its manual gives it. Cachegrind writes a part of the same
 * format, and so do Xdebug and pyprof2calltree. */
#include "base/limits.h"
#include "base/number.h"
#include "base/words.h"
#include "decode/prompt.h"
#include "formats/profile/callgraph/callgrind_events.h"
#include "formats/profile/callgraph/estimate.h"

typedef enum { NAME_OBJECT, NAME_FILE, NAME_FUNCTION, NAME_KINDS } NameKind;

/* A function's object, file and name, by NameKind, in `Callgrind.names`. */
typedef struct {
    uint32_t of[NAME_KINDS];
} Key;

typedef struct {
    Reading *reading;
    CallGraph graph;
    Events events;
    Names names, keys;
    IdMap abbreviations[NAME_KINDS];
    size_t positions, line_position; /* a cost line starts with `positions` numbers */
    bool has_creator, by_callgrind;
    Str closing_key; /* of the line that ends a whole file; empty if its producer writes none */
    bool is_closed;

    Key here, callee;  /* `here` has the file of the lines, which may be inlined from another */
    uint32_t routine;  /* NO_ID before the first function */
    uint32_t frame;    /* of the routine in the present file; NO_ID until a line needs it */
    FrameInfo info;    /* of the routine */
    int64_t line;      /* positions may be given relative to the last */
    int64_t calls;     /* made by the next cost line; -1 when it holds a cost of its own */
    int64_t own_total; /* of the first event, since the last "totals:" */
} Callgrind;

static Match sniff(Str head)
{
    bool has_header = words_start("version:|creator:|desc:|events:|cmd:", head) &&
                      str_has(head, "\nfn=") &&
                      (str_starts(head, "events:") || str_has(head, "\nevents:"));
    return has_header || str_starts(head, "# callgrind format") ? MATCH_YES : MATCH_NO;
}

/* "(12) name" defines an abbreviation, and "(12)" uses it. */
static bool read_name(Callgrind *file, NameKind kind, Str text, uint32_t *name)
{
    Str rest = text;
    uint64_t number;
    bool is_numbered = str_eat(&rest, "(") && parse_u64(str_take_while(&rest, is_digit), &number) &&
                       str_eat(&rest, ")");
    text = str_trim(is_numbered ? rest : text);
    if (is_numbered && text.len == 0) {
        *name = id_map_get(&file->abbreviations[kind], number);
        return *name != NO_ID || fail_line(file->reading, "no earlier line gives this name");
    }
    *name =
        names_intern(&file->names, kind != NAME_FUNCTION && str_is(text, "???") ? STR("") : text);
    if (is_numbered)
        id_map_put(&file->abbreviations[kind], number, *name);
    return (file->names.bytes <= LIMIT_NAME_BYTES && file->names.texts.len <= LIMIT_GRAPH_COSTS &&
            file->abbreviations[kind].entries.len <= LIMIT_GRAPH_COSTS) ||
           fail_line(file->reading, "more names than the limit of %s, or of %zu MiB",
                     spell_count(LIMIT_GRAPH_COSTS).text, LIMIT_NAME_BYTES >> 20);
}

/* Callgrind calls a function that is already on the stack "name'2". Takes that mark off. */
static bool take_recursion_mark(Callgrind *file, Key *key)
{
    Str name = names_text(&file->names, key->of[NAME_FUNCTION]);
    if (!file->by_callgrind || str_take_end_while(&name, is_digit).len == 0 ||
        !str_eat_end(&name, "'") || str_has(name, "'"))
        return false;
    key->of[NAME_FUNCTION] = names_intern(&file->names, name);
    return true;
}

static FrameInfo describe(const Callgrind *file, Key key)
{
    Str name = names_text(&file->names, key.of[NAME_FUNCTION]);
    Str object = names_text(&file->names, key.of[NAME_OBJECT]);
    /* With --separate-callers a name goes on with its callers': "leaf'caller'main". */
    if (file->by_callgrind)
        name = str_take(&name, '\'');
    if (object.len > 0)
        return (FrameInfo){.name = name,
                           .file = object,
                           .flags = FUNCTION_MODULE |
                                    (str_is(name, "(below main)") ? FUNCTION_RUNTIME : 0)};
    return (FrameInfo){.name = name, .file = names_text(&file->names, key.of[NAME_FILE])};
}

static uint32_t routine_of(Callgrind *file, Key key)
{
    uint32_t id = names_intern(&file->keys, (Str){(const char *)&key, sizeof key});
    if (id == file->graph.routines.len) {
        graph_add_routine(&file->graph, builder_frame(file->reading->builder, describe(file, key)));
        file->graph.routines.at[id].is_root = true;
    }
    return id;
}

static bool enter_function(Callgrind *file)
{
    if (file->graph.width == 0)
        return fail_line(file->reading, "expected an \"events:\" line before the first function");
    take_recursion_mark(file, &file->here);
    file->routine = routine_of(file, file->here);
    file->info = describe(file, file->here);
    return true;
}

static bool read_assignment(Callgrind *file, Str key, Str value)
{
    static const struct {
        const char *key;
        NameKind kind;
    } keys[] = {{"fn", NAME_FUNCTION}, {"fl", NAME_FILE},      {"fi", NAME_FILE},
                {"fe", NAME_FILE},     {"ob", NAME_OBJECT},    {"cfn", NAME_FUNCTION},
                {"cfi", NAME_FILE},    {"cfl", NAME_FILE},     {"cob", NAME_OBJECT},
                {"jfi", NAME_FILE},    {"jfn", NAME_FUNCTION}, {"frfn", NAME_FUNCTION}};
    if (str_is(key, "calls"))
        return (parse_i64(str_take_word(&value), &file->calls) && file->calls >= 0) ||
               fail_line(file->reading, "expected a number of calls");
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        if (!str_is(key, keys[i].key))
            continue;
        Key unused, *named = key.len == 2        ? &file->here
                             : key.ptr[0] == 'c' ? &file->callee
                                                 : &unused;
        if (key.len == 2)
            file->frame = NO_ID;
        return read_name(file, keys[i].kind, value, &named->of[keys[i].kind]) &&
               (!str_is(key, "fn") || enter_function(file));
    }
    if (!str_is(key, "jump") && !str_is(key, "jcnd"))
        skip_record(file->reading, "lines that are not of callgrind's format");
    return true;
}

static bool read_line_number(Callgrind *file, Str word)
{
    int64_t number;
    if (str_is(word, "*"))
        return true;
    if (!parse_i64(word, &number) || number > UINT32_MAX || number < -(int64_t)UINT32_MAX)
        return fail_line(file->reading, "expected a line number, found \"%.*s\"", STR_BRIEF(word));
    number += is_digit(word.ptr[0]) ? 0 : file->line;
    file->line = number < 0 || number > UINT32_MAX ? 0 : number;
    return true;
}

/* Completes `site` as a call. Gives false when the call is recursive, and so costs nothing more. */
static bool add_call(Callgrind *file, Site *site)
{
    Key key = file->callee;
    for (size_t kind = 0; kind < NAME_KINDS; kind++)
        if (key.of[kind] == NO_ID)
            key.of[kind] = file->here.of[kind];
    file->callee.of[NAME_OBJECT] = file->callee.of[NAME_FILE] = NO_ID;
    bool is_recursive = take_recursion_mark(file, &key);
    site->callee = routine_of(file, key);
    is_recursive |= site->callee == site->routine;
    Routine *callee = &file->graph.routines.at[site->callee];
    if (!checked_add(&callee->calls, file->calls))
        callee->calls = INT64_MAX;
    callee->is_root &= is_recursive;
    file->calls = -1;
    return !is_recursive;
}

static bool read_costs(Callgrind *file, Str text)
{
    Builder *builder = file->reading->builder;
    if (file->routine == NO_ID)
        return fail_line(file->reading, "expected \"fn=\" before the first cost");
    for (size_t i = 0; i < file->positions; i++) {
        Str word = str_take_word(&text);
        if (i == file->line_position && !read_line_number(file, word))
            return false;
    }
    if (file->frame == NO_ID) {
        file->info.source = names_text(&file->names, file->here.of[NAME_FILE]);
        file->frame = builder_frame(builder, file->info);
    }
    Site site = {file->routine, builder_frame_at(builder, file->frame, (uint32_t)file->line),
                 NO_ID};
    bool counts = file->calls < 0 || add_call(file, &site);
    int64_t *costs = graph_site_costs(&file->graph, site);
    int64_t *totals = site.callee == NO_ID ? NULL : graph_totals(&file->graph, site.callee);
    size_t event = 0;
    for (Str word; counts && (word = str_take_word(&text)).len > 0; event++) {
        int64_t cost = 0;
        if (event == file->graph.width)
            return fail_line(file->reading, "holds more costs than \"events:\" names");
        if (!str_is(word, ".") && (!parse_i64(word, &cost) || cost < 0))
            return fail_line(file->reading, "expected a cost, found \"%.*s\"", STR_BRIEF(word));
        if ((!totals && event == 0 && !checked_add(&file->own_total, cost)) ||
            !checked_multiply(&cost, file->events.factors.at[event]) ||
            !checked_add(&costs[event], cost) || (totals && !checked_add(&totals[event], cost)))
            return fail_line(file->reading, "the costs add up to more than the limit of 2^63");
    }
    return !builder->failed;
}

static bool read_positions(Callgrind *file, Str value)
{
    file->line_position = SIZE_MAX;
    file->positions = 0;
    for (Str word; (word = str_take_word(&value)).len > 0; file->positions++)
        if (str_is(word, "line"))
            file->line_position = file->positions;
    return (file->positions > 0 && file->positions <= 3) ||
           fail_line(file->reading, "expected positions such as \"instr line\"");
}

static bool check_totals(Callgrind *file, Str value)
{
    int64_t stated, found = file->own_total;
    file->own_total = 0;
    if (!file->by_callgrind || !parse_i64(str_take_word(&value), &stated) || stated == found)
        return true;
    return fail_line(file->reading, "the total is %s, but the lines above add up to %s",
                     spell_decimal(stated, 0).text, spell_decimal(found, 0).text);
}

static bool read_header(Callgrind *file, Str key, Str value)
{
    Artifact *artifact = file->reading->artifact;
    file->is_closed |= str_equal(key, file->closing_key);
    if (str_is(key, "creator")) {
        file->has_creator = true;
        file->by_callgrind = str_starts(value, "callgrind");
        file->closing_key = file->by_callgrind            ? STR("totals")
                            : str_starts(value, "xdebug") ? STR("summary")
                                                          : STR("");
        Str tool = value;
        if (str_eat(&tool, "callgrind-"))
            value = arena_printf(&artifact->arena, "callgrind@%.*s", STR_BRIEF(tool));
        artifact_set(artifact, STR("tool"), value, ORIGIN_FILE);
    } else if (str_is(key, "cmd")) {
        /* Only cachegrind names its command and not itself. */
        if (!file->has_creator)
            file->closing_key = STR("summary");
        artifact_set(artifact, STR("command"), value, ORIGIN_FILE);
    } else if (str_is(key, "positions")) {
        return read_positions(file, value);
    } else if (str_is(key, "totals")) {
        return check_totals(file, value);
    } else if (str_is(key, "events")) {
        file->is_closed = false;
        if (!events_read(&file->events, value, file->reading))
            return false;
        file->graph.width = file->events.metrics.len;
    }
    return true;
}

static bool read_line(Callgrind *file, Str line)
{
    if (line.len == 0 || line.ptr[0] == '#')
        return true;
    if (is_digit(line.ptr[0]) || is_among(line.ptr[0], "+-*"))
        return read_costs(file, line);
    Str whole = line, key = str_take_while(&line, is_letter);
    if (str_eat(&line, "="))
        return read_assignment(file, key, line);
    if (str_eat(&line, ":"))
        return read_header(file, key, str_trim(line));
    if (is_prompt(whole) || is_runner_line(whole))
        skip_harmless(file->reading, "shell prompts");
    else
        skip_record(file->reading, "lines that are not of callgrind's format");
    return true;
}

static bool lacks_its_end(const Callgrind *file)
{
    return file->closing_key.len > 0 && !file->is_closed;
}

static bool read_lines(Callgrind *file)
{
    Reading *reading = file->reading;
    for (Str line; input_line(reading->in, &line);) {
        /* Half of a number would read as a smaller one. */
        if (reading->in->line_is_open && lacks_its_end(file) &&
            !str_has_prefix(line, file->closing_key))
            break;
        if (!read_line(file, str_trim(line)))
            return false;
        if (graph_is_too_large(&file->graph))
            return fail_line(reading, "more costs than the limit of %s",
                             spell_count(LIMIT_GRAPH_COSTS).text);
    }
    reading->cut_off = lacks_its_end(file);
    return file->graph.sites.len > 0 ||
           fail_file(reading, "holds no costs; check that collection was switched on");
}

static bool read_callgrind(Reading *reading)
{
    Callgrind file = {.reading = reading,
                      .positions = 1,
                      .callee = {{NO_ID, NO_ID, NO_ID}},
                      .routine = NO_ID,
                      .frame = NO_ID,
                      .calls = -1};
    names_intern(&file.names, STR(""));
    bool ok = read_lines(&file) && estimate_stacks(reading, &file.graph, file.events.metrics.at);
    graph_free(&file.graph);
    events_free(&file.events);
    names_free(&file.names);
    names_free(&file.keys);
    for (size_t kind = 0; kind < NAME_KINDS; kind++)
        id_map_free(&file.abbreviations[kind]);
    return ok;
}

const Reader callgrind_reader = {.name = "callgrind",
                                 .summary = "callgrind, cachegrind and Xdebug profiles",
                                 .sniff = sniff,
                                 .read = read_callgrind};
