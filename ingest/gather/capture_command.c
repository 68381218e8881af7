#include "gather/capture_command.h"

#include <math.h>

#include "base/arena.h"
#include "base/number.h"

typedef VEC(Str) Words;

static bool ends_command(char c)
{
    return c == ';' || c == '|' || c == '&';
}

static bool is_quote(char c)
{
    return c == '"' || c == '\'';
}

/* Takes one shell word, with any quotes that it has, or one separator. */
static Str take_shell_word(Str *rest)
{
    *rest = str_trim_left(*rest);
    size_t len = 0;
    char quote = 0;
    for (; len < rest->len; len++) {
        char c = rest->ptr[len];
        if (!quote && (is_space(c) || ends_command(c)))
            break;
        if (c == quote)
            quote = 0;
        else if (!quote && is_quote(c))
            quote = c;
    }
    Str word = str_head(*rest, MAX(len, 1));
    *rest = str_from(*rest, word.len);
    return word;
}

/* The arguments up to the end of the command, less autocannon's `--warmup [ -c 2 ]`. */
static Words take_arguments(Str rest)
{
    Words words = {0};
    bool bracketed = false;
    for (Str word = take_shell_word(&rest); word.len; word = take_shell_word(&rest)) {
        /* An unquoted URL may hold an ampersand; a separator is followed by a space or its twin. */
        bool within_url = word.ptr[0] == '&' && rest.len && is_letter(rest.ptr[0]);
        if (ends_command(word.ptr[0]) && !within_url)
            break;
        bracketed |= word.ptr[0] == '[';
        if (!bracketed)
            vec_push(&words, word);
        bracketed &= !str_ends(word, "]");
    }
    return words;
}

/* Finds `-R 5`, `-R5`, `-R=5`, `--rate 5` or `--rate=5`; the last one wins. */
static bool find_option(const Words *words, const char *letter, const char *name, Str *value)
{
    bool found = false;
    for (size_t i = 0; i < words->len; i++) {
        Str word = words->at[i];
        bool is_long = name && str_eat(&word, name);
        if (!is_long && !(letter && str_eat(&word, letter)))
            continue;
        bool joined = str_eat(&word, "=") || (!is_long && word.len && !is_letter(word.ptr[0]));
        if (word.len && !joined)
            continue;
        *value = joined || i + 1 == words->len ? word : words->at[i + 1];
        found = true;
    }
    return found;
}

static bool has_option(const Words *words, const char *letter, const char *name)
{
    Str value;
    return find_option(words, letter, name, &value);
}

/* `absent` without the option; NAN when its value is no number, as with $RATE. wrk2 takes "2k". */
static double option_number(const Words *words, const char *letter, const char *name, double absent)
{
    Str value;
    if (!find_option(words, letter, name, &value))
        return absent;
    str_take_while(&value, is_quote);
    str_take_end_while(&value, is_quote);
    double scale = str_eat_end(&value, "k") || str_eat_end(&value, "K") ? 1000 : 1;
    double number;
    return parse_double(value, &number) && number >= 0 && number < 1e12 ? number * scale : NAN;
}

static void set_load(CommandFacts *facts, LoadModel with_rate, double rate)
{
    facts->model = rate == 0 ? MODEL_CLOSED : with_rate;
    facts->rate = rate == 0 ? NAN : rate;
}

/* The executor is in the script, unless one of these options replaces its scenarios. */
static void read_k6(const Words *words, CommandFacts *facts)
{
    if (has_option(words, "-d", "--duration") || has_option(words, "-i", "--iterations") ||
        has_option(words, "-s", "--stage"))
        facts->model = MODEL_CLOSED;
}

static void read_oha(const Words *words, CommandFacts *facts)
{
    bool corrected = has_option(words, NULL, "--latency-correction");
    set_load(facts, corrected ? MODEL_OPEN : MODEL_PACED, option_number(words, "-q", NULL, 0));
}

static void read_wrk(const Words *words, CommandFacts *facts)
{
    set_load(facts, MODEL_OPEN, option_number(words, "-R", "--rate", 0));
    if (facts->model == MODEL_OPEN)
        facts->tool = STR("wrk2");
}

/* -q limits each worker, of which there are 50 by default. */
static void read_hey(const Words *words, CommandFacts *facts)
{
    double each = option_number(words, "-q", "--q", 0);
    set_load(facts, MODEL_CLOSED, each * option_number(words, "-c", "--c", 50));
}

/* autocannon lets one-letter flags be joined, as in -Cl or -lR 200; only the last takes a value. */
static Words split_joined_flags(const Words *words, Arena *arena)
{
    Words split = {0};
    vec_each (word, words) {
        Str rest = *word;
        Str letters = str_eat(&rest, "-") ? str_take_while(&rest, is_letter) : STR("");
        if (letters.len == 0)
            vec_push(&split, *word);
        for (size_t i = 0; i < letters.len; i++)
            vec_push(&split, arena_printf(arena, "-%c%.*s", letters.ptr[i],
                                          STR_ARG(i + 1 == letters.len ? rest : STR(""))));
    }
    return split;
}

/* -r limits each connection, of which there are 10 by default; it overrides -R. */
static void read_autocannon(const Words *typed, CommandFacts *facts)
{
    Arena arena = {0};
    Words split = split_joined_flags(typed, &arena);
    const Words *words = &split;
    double each = option_number(words, "-r", "--connectionRate", 0);
    double rate = each != 0 ? each * option_number(words, "-c", "--connections", 10)
                            : option_number(words, "-R", "--overallRate", 0);
    set_load(facts, MODEL_PACED, rate);
    facts->adjusted = rate != 0 && !has_option(words, "-C", "--ignoreCoordinatedOmission");
    vec_free(&split);
    arena_free(&arena);
}

typedef struct {
    const char *word, *name; /* as it is typed, and as it is known if that differs */
    ArtifactKind kind;
    const char *mode;
    void (*read)(const Words *words, CommandFacts *facts);
} Tool;

#define LOAD_TOOL(word, read)             \
    {                                     \
        word, NULL, KIND_LOAD, NULL, read \
    }
#define SAMPLER(word, name)                        \
    {                                              \
        word, name, KIND_PROFILE, "sampling", NULL \
    }
#define TRACER(word)                                      \
    {                                                     \
        word, NULL, KIND_PROFILE, "instrumentation", NULL \
    }

static const Tool tools[] = {
    LOAD_TOOL("k6", read_k6),
    LOAD_TOOL("oha", read_oha),
    LOAD_TOOL("wrk", read_wrk),
    LOAD_TOOL("wrk2", read_wrk),
    LOAD_TOOL("hey", read_hey),
    LOAD_TOOL("ab", NULL),
    LOAD_TOOL("locust", NULL),
    LOAD_TOOL("jmeter", NULL),
    LOAD_TOOL("autocannon", read_autocannon),
    SAMPLER("perf", NULL),
    SAMPLER("node", NULL),
    SAMPLER("deno", NULL),
    SAMPLER("bun", NULL),
    SAMPLER("0x", NULL),
    SAMPLER("py-spy", NULL),
    SAMPLER("pyinstrument", NULL),
    SAMPLER("austin", NULL),
    SAMPLER("rbspy", NULL),
    SAMPLER("stackprof", NULL),
    SAMPLER("samply", NULL),
    SAMPLER("dotnet-trace", NULL),
    SAMPLER("asprof", "async-profiler"),
    SAMPLER("profiler.sh", "async-profiler"),
    SAMPLER("jfr", NULL),
    SAMPLER("JFR.start", "jfr"),
    SAMPLER("-XX:StartFlightRecording", "jfr"),
    SAMPLER("pprof", NULL),
    TRACER("cProfile"),
    TRACER("viztracer"),
    TRACER("valgrind"),
    TRACER("uftrace"),
    {"hyperfine", NULL, KIND_BENCHMARKS, NULL, NULL},
    {"psql", "postgresql", KIND_QUERIES, NULL, NULL},
    {"pt-query-digest", NULL, KIND_QUERIES, NULL, NULL},
};

/* Also finds "./wrk", "k6.exe", "autocannon@8.0.0" and the image "grafana/k6:1.2.3". */
static const Tool *tool_named(Str word, Str *version)
{
    if (str_has(word, "://"))
        return NULL;
    Str name = word.ptr[0] == '-' ? word : str_basename(word);
    str_eat_end(&name, ".exe");
    for (size_t i = 0; i < COUNT_OF(tools); i++) {
        Str rest = name;
        if (!str_eat(&rest, tools[i].word))
            continue;
        if (rest.len && !str_eat(&rest, "@") && !str_eat(&rest, ":") &&
            !(word.ptr[0] == '-' && str_eat(&rest, "=")))
            continue;
        *version = rest.len && is_digit(rest.ptr[0]) ? rest : STR("");
        return &tools[i];
    }
    return NULL;
}

static CommandFacts facts_of(const Tool *tool, Str version, Str arguments)
{
    CommandFacts facts = {.tool = str_of(tool->name ? tool->name : tool->word),
                          .version = version,
                          .kind = tool->kind,
                          .rate = NAN,
                          .mode = tool->mode};
    if (tool->read) {
        Words words = take_arguments(arguments);
        tool->read(&words, &facts);
        vec_free(&words);
    }
    return facts;
}

CommandFacts command_facts(Str command, ArtifactKind wanted)
{
    CommandFacts first = {.rate = NAN};
    for (Str word = take_shell_word(&command); word.len; word = take_shell_word(&command)) {
        Str version;
        const Tool *tool = tool_named(word, &version);
        if (tool && tool->kind == wanted)
            return facts_of(tool, version, command);
        if (tool && first.tool.len == 0)
            first = facts_of(tool, version, command);
    }
    return first;
}
