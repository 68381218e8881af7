#include "cli/manual.h"

#include "base/version.h"
#include "cli/help.h"
#include "formats/formats.h"

/* An option that this many commands take is described once, apart from them. */
#define SHARED_BY 6

static const char closing_sections[] =
    ".SH FILES\n"
    ".TP\n.I evidence.ini\n"
    "Says how the captures in its folder and those below were made:\n"
    "the command, the arrival model and the conditions.\n"
    ".SH ENVIRONMENT\n"
    ".TP\n.B NO_COLOR\nUnless empty, turns colour off, as does TERM=dumb.\n"
    ".TP\n.B COLUMNS\nThe width to fit tables and help to, instead of the terminal's.\n"
    ".SH SEE ALSO\n"
    ".BR perf\\-script (1),\n.BR jfr (1)\n"
    ".PP\nThe full manual is in\n.I share/doc/flamecite\nunder the prefix of the installation.\n";

/* Keeps the characters that a user would type from becoming their typographic cousins. */
static void write_text(Out *out, Str text)
{
    if (str_starts(text, "."))
        out_text(out, "\\&");
    for (size_t i = 0; i < text.len; i++) {
        if (text.ptr[i] == '-')
            out_text(out, "\\-");
        else if (text.ptr[i] == '\\')
            out_text(out, "\\e");
        else if (text.ptr[i] == '\'')
            out_text(out, "\\(aq");
        else
            out_trusted(out, (Str){text.ptr + i, 1});
    }
}

static void write_line(Out *out, Str text)
{
    write_text(out, text);
    out_text(out, "\n");
}

static void write_paragraph(Out *out, const char *text)
{
    out_text(out, ".PP\n");
    write_line(out, str_of(text));
}

static bool is_shared(const Option *option)
{
    return __builtin_popcount(option->commands) >= SHARED_BY;
}

static void write_option(Out *out, const Option *option)
{
    out_text(out, ".TP\n");
    if (option->letter)
        out_text(out, "\\fB\\-%c\\fR, ", option->letter);
    out_text(out, "\\fB\\-\\-");
    write_text(out, str_of(option->name));
    if (option->value) {
        out_text(out, "\\fR \\fI");
        write_text(out, str_of(option->value));
    }
    out_text(out, "\\fR\n");
    write_text(out, str_of(option->help));
    out_text(out, ".\n");
    if (option->kind == VALUE_TEXTS || option->kind == VALUE_STRS)
        out_text(out, "May be repeated.\n");
}

static void write_shared_option(Out *out, const Option *option)
{
    write_option(out, option);
    bool is_excepting = false;
    for (CommandId id = 0; id < COMMAND_COUNT; id++) {
        if (!option_serves(option, id)) {
            out_text(out, "%s%s", is_excepting ? ", " : "Not for ", commands[id].name);
            is_excepting = true;
        }
    }
    if (is_excepting)
        out_text(out, ".\n");
}

static void write_synopsis(Out *out)
{
    out_text(out, ".SH SYNOPSIS\n.nf\n");
    for (const Command *command = commands; command < commands + COMMAND_COUNT; command++) {
        for (Str rest = str_of(command->usage); rest.len > 0;) {
            out_text(out, "\\fBflamecite %s\\fR ", command->name);
            write_line(out, str_take(&rest, '\n'));
        }
    }
    out_text(out, "\\fBflamecite help\\fR [COMMAND|formats]\n"
                  "\\fBflamecite \\-\\-generate\\fR man|bash|zsh|fish\n"
                  "\\fBflamecite \\-\\-version\\fR\n.fi\n");
}

static void write_command(Out *out, CommandId id)
{
    const Command *command = &commands[id];
    out_text(out, ".SS %s\n", command->name);
    write_text(out, str_of(command->summary));
    out_text(out, ".\n");
    write_line(out, str_of(command->details));
    out_text(out, ".PP\n.RS 2\n.nf\n");
    for (Str rest = str_of(command->examples); rest.len > 0;)
        write_line(out, str_take(&rest, '\n'));
    out_text(out, ".fi\n.RE\n");
    for (const Option *option = option_table; option < option_table + option_count; option++)
        if (option_serves(option, id) && !is_shared(option))
            write_option(out, option);
}

void manual_write(Out *out)
{
    out_text(out, ".TH FLAMECITE 1 \"\" \"flamecite " FLAMECITE_VERSION "\" \"User Commands\"\n"
                  ".nh\n.ad l\n"
                  ".SH NAME\nflamecite \\- performance reports that cite every number\n");
    write_synopsis(out);
    out_text(out, ".SH DESCRIPTION\n");
    write_line(out, str_of(help_purpose));
    write_paragraph(out, help_inputs);
    write_paragraph(out, help_statuses);
    out_text(out, ".SH COMMANDS\n");
    for (CommandId id = 0; id < COMMAND_COUNT; id++)
        write_command(out, id);
    out_text(out, ".SH SHARED OPTIONS\n"
                  "A PATTERN is an unanchored PCRE2 pattern. Options are never abbreviated.\n");
    for (const Option *option = option_table; option < option_table + option_count; option++)
        if (is_shared(option))
            write_shared_option(out, option);
    out_text(out, ".SH FORMATS\n");
    for (size_t i = 0; i < reader_count; i++) {
        out_text(out, ".TP 20\n.B ");
        write_line(out, str_of(readers[i]->name));
        write_line(out, str_of(readers[i]->summary));
    }
    out_trusted(out, str_of(closing_sections));
}
