#include "fuzz/workspace.h"

#include <ftw.h>
#include <stdio.h>
#include <sys/stat.h>

#include "base/hash.h"
#include "base/path.h"
#include "base/utf8.h"
#include "cli/commands.h"
#include "cli/files/read_writeup.h"

static Buf top;

_Noreturn void broken_rule(const char *rule, Str output)
{
    printf("broken rule: %s\n%.*s\n", rule, STR_ARG(str_head(output, 2000)));
    fflush(stdout);
    abort();
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status, (void)kind, (void)place;
    return remove(path);
}

bool workspace_remove(const char *path)
{
    Buf full = {0};
    buf_printf(&full, "%s%s", buf_c_str(&top), path);
    bool is_removed = nftw(buf_c_str(&full), remove_entry, 8, FTW_DEPTH | FTW_PHYS) == 0;
    vec_free(&full);
    return is_removed;
}

static void remove_all(void)
{
    workspace_remove("");
}

static void put(const char *path, Str bytes)
{
    Buf full = {0};
    buf_add(&full, buf_str(&top));
    for (const char *c = path; *c; buf_add_char(&full, *c++))
        if (*c == '/')
            mkdir(buf_c_str(&full), 0700);
    FILE *file = fopen(buf_c_str(&full), "wb");
    if (!file || fwrite(bytes.ptr, 1, bytes.len, file) != bytes.len || fclose(file) != 0)
        broken_rule("the scratch folder takes files", buf_str(&full));
    vec_free(&full);
}

static void copy(Arena *arena, Str from, Str to, const char *name)
{
    Buf bytes = {0};
    Error err;
    const char *source = arena_printf(arena, "samples/orders%.*s/%s", STR_ARG(from), name).ptr;
    if (!read_file_bytes(source, SIZE_MAX, &bytes, &err))
        broken_rule("the working directory is the project's root", str_of(source));
    put(arena_printf(arena, "%.*s/%s", STR_ARG(to), name).ptr, buf_str(&bytes));
    vec_free(&bytes);
}

/* The sample's own profiles would take most of each run's time. */
static void put_run(Arena *arena, Str from, Str to, int weight)
{
    copy(arena, from, to, "k6.json");
    copy(arena, from, to, "queries.csv");
    put(arena_printf(arena, "%.*s/cpu.folded", STR_ARG(to)).ptr,
        arena_printf(arena, "main;serializeOrder %d\nmain;writev 300\n(garbage collector) 9\n",
                     weight));
}

static void prepare(void)
{
    if (top.len > 0)
        return;
    buf_printf(&top, "%s/flamecite-fuzz-XXXXXX", getenv("TMPDIR") ? getenv("TMPDIR") : "/tmp");
    if (!mkdtemp((char *)buf_c_str(&top)) || atexit(remove_all) != 0)
        broken_rule("a scratch folder can be made", buf_str(&top));
    Arena arena = {0};
    for (int side = 0; side < 2; side++) {
        Str folder = str_of(side == 0 ? "/before" : "/after");
        copy(&arena, folder, folder, "evidence.ini");
        for (int run = 1; run <= 3; run++) {
            Str path = arena_printf(&arena, "%s/run-%d", folder.ptr, run);
            put_run(&arena, path, path, 900 - 700 * side + run);
        }
    }
    put_run(&arena, STR("/after/run-1"), STR("/stated"), 500);
    arena_free(&arena);
}

void workspace_put(const char *path, Str bytes)
{
    prepare();
    put(path, bytes);
}

/* nftw hands its callback nothing of the caller's. */
static struct {
    Str folder;
    uint64_t hash;
} outside;

static int hash_entry(const char *full, const struct stat *status, int kind, struct FTW *place)
{
    (void)kind, (void)place;
    Str path = str_from(str_of(full), top.len);
    if (!path_is_within(path, outside.folder) && !path_is_within(outside.folder, path))
        outside.hash += hash_number(hash_str(path) + status->st_ino + (uint64_t)status->st_size);
    return 0;
}

uint64_t workspace_hash_outside(const char *folder)
{
    outside.folder = str_of(folder);
    outside.hash = 0;
    nftw(buf_c_str(&top), hash_entry, 8, FTW_PHYS);
    return outside.hash;
}

static void check_text(Str text)
{
    for (Str rest = text; rest.len > 0;) {
        Str from = rest;
        uint32_t code = utf8_take(&rest);
        if ((is_control(code) && code != '\n' && code != '\t') ||
            (code == UTF8_REPLACEMENT && from.len - rest.len == 1))
            broken_rule("text is clean UTF-8", from);
    }
}

static void check_json(Str text)
{
    cJSON *json = cJSON_ParseWithLength(text.ptr, text.len);
    if (!json)
        broken_rule("JSON parses", text);
    cJSON_Delete(json);
}

static void check_outcome(const Session *session, Status status)
{
    const Options *options = session->options;
    Str printed = buf_str(&session->out.buf);
    check_text(buf_str(&session->messages.buf));
    if (status == STATUS_ERROR) {
        if (!session->err.cause[0])
            broken_rule("a failure has a cause", printed);
        return;
    }
    if (options->command != COMMAND_CONVERT)
        check_text(printed);
    if (options->json || str_is(str_of(options->to), "speedscope"))
        check_json(printed);
}

typedef VEC(char *) Words;

static CommandId split(const char *line, Specimen specimen, Arena *arena, Words *words)
{
    Str rest = str_of(line), name = str_take_word(&rest);
    CommandId command = 0;
    while (!str_is(name, commands[command].name))
        command++;
    Str more = arena_printf(arena, "%.*s%s%s%s%s", STR_ARG(rest),
                            command == COMMAND_REPORT || command == COMMAND_CONVERT ? " -o -" : "",
                            command == COMMAND_EXTRACT ? "" : " --jobs 1",
                            specimen.format && !str_has(rest, " /") ? " --format " : "",
                            specimen.format && !str_has(rest, " /") ? specimen.format : "");
    while (more.len > 0) {
        Str word = str_take_word(&more);
        word = str_is(word, "$") ? str_of(specimen.path) : word;
        Str folder = str_starts(word, "/") ? buf_str(&top) : STR("");
        vec_push(words,
                 (char *)arena_printf(arena, "%.*s%.*s", STR_ARG(folder), STR_ARG(word)).ptr);
    }
    return command;
}

/* Gives the exit status, and leaves what was printed, or the failure, in `printed`. */
static Status run(const char *line, Specimen specimen, Buf *printed)
{
    Arena arena = {0};
    Words words = {0};
    Options options = {0};
    Session session;
    session_init(&session);
    session.out = session.messages = (Out){0};
    session.terminal = (Terminal){.width = 80};
    CommandId command = split(line, specimen, &arena, &words);
    if (!options_parse(&options, command, (int)words.len, words.at, &session.err) ||
        !session_configure(&session, &options))
        broken_rule("the command line is sound", str_of(session.err.cause));
    Status status = command_run(&session);
    check_outcome(&session, status);
    buf_add(printed,
            status == STATUS_ERROR ? str_of(session.err.cause) : buf_str(&session.out.buf));
    session_free(&session);
    options_free(&options);
    vec_free(&words);
    arena_free(&arena);
    return status;
}

bool workspace_run(const char *line, Specimen specimen)
{
    Buf printed = {0};
    prepare();
    Status status = run(line, specimen, &printed);
    if (status == STATUS_DONE && str_starts(str_of(line), "report")) {
        put("/new.html", buf_str(&printed));
        printed.len = 0;
        if (run("verify $", (Specimen){"/new.html", NULL}, &printed) != STATUS_DONE)
            broken_rule("a new report verifies", buf_str(&printed));
    }
    vec_free(&printed);
    return status != STATUS_ERROR;
}
