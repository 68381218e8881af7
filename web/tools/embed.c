/* Writes the C source that embeds web/ and templates/ in the program, so that building needs no
 * Node.
 *
 *     embed FILE... NAME=ENTRY.js... > assets.c
 *
 * NAME=ENTRY.js joins a module and those that it imports into one script. The modules share one
 * scope, so their top-level names must differ. Each import must be `import { a, b } from "./c.js";`
 * and each export an `export` before a declaration. Scripts and style sheets lose their indentation
 * and the comments that start a line, so no string in them may span lines. */
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MOST_MODULES 128
#define LONGEST_PATH 256
#define LONGEST_LINE 4096

typedef struct {
    char paths[MOST_MODULES][LONGEST_PATH];
    int count;
} Modules;

static _Noreturn void give_up(const char *path, const char *cause)
{
    fprintf(stderr, "embed: %s: %s\n", path, cause);
    exit(1);
}

static FILE *open_file(const char *path)
{
    FILE *file = fopen(path, "r");
    if (!file)
        give_up(path, "cannot open");
    return file;
}

static bool starts(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

static void emit(const char *text)
{
    fputs("    \"", stdout);
    for (const unsigned char *c = (const unsigned char *)text; *c; c++) {
        if (*c < ' ' || *c > '~' || strchr("\"\\?", *c))
            printf("\\%03o", *c);
        else
            putchar(*c);
    }
    fputs("\"\n", stdout);
}

static void emit_verbatim(const char *path)
{
    FILE *file = open_file(path);
    for (char line[LONGEST_LINE]; fgets(line, sizeof line, file);)
        emit(line);
    fclose(file);
}

/* The code on a line, without its indentation and leading comments. */
static const char *code_of(const char *line, bool *in_comment)
{
    for (;;) {
        line += strspn(line, " \t\n");
        if (!*in_comment && !starts(line, "/*"))
            return starts(line, "//") ? "" : line;
        const char *end = strstr(line, "*/");
        *in_comment = !end;
        if (!end)
            return "";
        line = end + 2;
    }
}

/* Imports come first in a module, so each is emitted before the code that needs it. */
// NOLINTNEXTLINE(misc-no-recursion): at most MOST_MODULES deep
static void emit_code(const char *path, Modules *seen)
{
    for (int i = 0; i < seen->count; i++)
        if (strcmp(seen->paths[i], path) == 0)
            return;
    if (seen->count == MOST_MODULES)
        give_up(path, "too many modules");
    snprintf(seen->paths[seen->count++], LONGEST_PATH, "%s", path);

    FILE *file = open_file(path);
    bool in_comment = false, in_import = false;
    for (char line[LONGEST_LINE]; fgets(line, sizeof line, file);) {
        const char *code = code_of(line, &in_comment), *from = strstr(code, "\"./");
        if (strstr(code, "</script") || strstr(code, "</style") || strstr(code, "]]>"))
            give_up(path, "holds text that would end its element");
        in_import |= starts(line, "import ");
        if (in_import && from) {
            char imported[LONGEST_PATH];
            snprintf(imported, sizeof imported, "web/%.*s", (int)strcspn(from + 3, "\""), from + 3);
            emit_code(imported, seen);
            in_import = false;
        } else if (!in_import && *code) {
            emit(starts(line, "export ") ? code + strlen("export ") : code);
        }
    }
    fclose(file);
}

static void emit_asset(const char *argument)
{
    static Modules seen;
    const char *entry = strchr(argument, '='), *extension = strrchr(argument, '.');
    seen.count = 0;
    if (entry) {
        emit("(() => {\n\"use strict\";\n");
        emit_code(entry + 1, &seen);
        emit("})();\n");
    } else if (extension && strcmp(extension, ".css") == 0) {
        emit_code(argument, &seen);
    } else {
        emit_verbatim(argument);
    }
}

int main(int argc, char **argv)
{
    puts("#include \"output/assets.h\"\n");
    for (int i = 1; i < argc; i++) {
        printf("static const char text_%d[] = \"\"\n", i);
        emit_asset(argv[i]);
        puts(";\n");
    }
    puts("const Asset assets[] = {");
    for (int i = 1; i < argc; i++)
        printf("    {\"%.*s\", {text_%d, sizeof text_%d - 1}},\n", (int)strcspn(argv[i], "="),
               argv[i], i, i);
    puts("};\n\nconst size_t asset_count = COUNT_OF(assets);");
    return fflush(stdout) != 0 || ferror(stdout);
}
