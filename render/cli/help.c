#include "cli/help.h"

#include "formats/formats.h"

#define OPTION_COLUMN 26

const char help_purpose[] =
    "Turns profiles, load tests, benchmarks, traces and SQL statistics into "
    "one offline HTML report, with a citation behind every number.";

const char help_inputs[] = "An INPUT is a file, a folder, an archive, an earlier report, or - for "
                           "standard input, which is also read when there is no INPUT. Formats are "
                           "recognised by content, compressed or not.";

const char help_statuses[] = "Exit status: 0 done, 1 a check failed, 2 bad usage or unreadable "
                             "input, 3 --gate could not decide.";

static Terminal for_reading(Terminal terminal)
{
    if (terminal.width == 0 || terminal.width > 100)
        terminal.width = 100;
    return terminal;
}

static void heading(Out *out, Terminal terminal, const char *text)
{
    terminal_style(out, terminal, STYLE_BOLD);
    out_text(out, "\n%s\n", text);
    terminal_style(out, terminal, STYLE_PLAIN);
}

static void entry(Out *out, Terminal terminal, size_t column, Str term, const char *meaning)
{
    if (term.len + 4 > column)
        out_text(out, "  %.*s\n%*s", STR_ARG(term), (int)column, "");
    else
        out_text(out, "  %.*s%*s", STR_ARG(term), (int)(column - 2 - term.len), "");
    terminal_wrap(out, terminal, column, str_of(meaning));
}

void help_overview(Out *out, Terminal terminal)
{
    terminal = for_reading(terminal);
    out_text(out, "Usage: flamecite COMMAND [OPTION...] [INPUT...]\n\n");
    terminal_wrap(out, terminal, 0, str_of(help_purpose));
    heading(out, terminal, "Commands");
    for (size_t id = 0; id < COMMAND_COUNT; id++)
        entry(out, terminal, 12, str_of(commands[id].name), commands[id].summary);
    heading(out, terminal, "Examples");
    out_text(out, "  flamecite report prof/\n  flamecite diff before/ after/\n"
                  "  flamecite top --help\n  flamecite help formats\n  flamecite --version\n"
                  "  flamecite --generate man|bash|zsh|fish\n\n");
    terminal_wrap(out, terminal, 0, str_of(help_inputs));
    out_text(out, "\n");
    terminal_wrap(out, terminal, 0, str_of(help_statuses));
}

static void write_option(Out *out, Terminal terminal, const Option *option)
{
    Buf term = {0};
    if (option->letter)
        buf_printf(&term, "-%c, ", option->letter);
    buf_printf(&term, "--%s", option->name);
    if (option->value)
        buf_printf(&term, " %s", option->value);
    entry(out, terminal, OPTION_COLUMN, buf_str(&term), option->help);
    vec_free(&term);
}

void help_command(Out *out, Terminal terminal, CommandId id)
{
    const Command *command = &commands[id];
    terminal = for_reading(terminal);
    const char *lead = "Usage:";
    for (Str rest = str_of(command->usage); rest.len > 0; lead = "   or:") {
        Str usage = str_take(&rest, '\n');
        out_text(out, "%s flamecite %s %.*s\n", lead, command->name, STR_ARG(usage));
    }
    out_text(out, "\n%s.\n", command->summary);
    terminal_wrap(out, terminal, 0, str_of(command->details));
    heading(out, terminal, "Examples");
    for (Str rest = str_of(command->examples); rest.len > 0;) {
        Str line = str_take(&rest, '\n');
        terminal_style(out, terminal, str_starts(line, "#") ? STYLE_DIM : STYLE_PLAIN);
        out_text(out, "  %.*s\n", STR_ARG(line));
    }
    heading(out, terminal, "Options");
    for (size_t i = 0; i < option_count; i++)
        if (option_serves(&option_table[i], id))
            write_option(out, terminal, &option_table[i]);
}

void help_formats(Out *out, Terminal terminal)
{
    terminal = for_reading(terminal);
    out_text(out, "Formats are recognised by content. --format takes these names:\n\n");
    for (size_t i = 0; i < reader_count; i++)
        entry(out, terminal, OPTION_COLUMN, str_of(readers[i]->name), readers[i]->summary);
}
