#include "cli/completions.h"

#include "cli/options.h"
#include "formats/formats.h"

#define GENERATED "man bash zsh fish"

/* What to offer as an option's value. */
typedef enum { OFFER_NOTHING, OFFER_WORDS, OFFER_FILES, OFFER_FOLDERS } Offer;

static Offer offer_for(const Option *option)
{
    Str value = str_of(option->value);
    if (str_has(value, "|") || str_is(value, "FORMAT"))
        return OFFER_WORDS;
    if (str_is(value, "FILE") || option->kind == VALUE_INPUTS)
        return OFFER_FILES;
    return str_is(value, "DIR") ? OFFER_FOLDERS : OFFER_NOTHING;
}

static void write_words(Out *out, const Option *option)
{
    if (str_is(str_of(option->value), "FORMAT")) {
        for (size_t i = 0; i < reader_count; i++)
            out_text(out, "%s%s", i ? " " : "", readers[i]->name);
        return;
    }
    const char *gap = "";
    for (Str rest = str_of(option->value); rest.len > 0; gap = " ") {
        Str word = str_take(&rest, '|');
        out_text(out, "%s%.*s", gap, STR_ARG(word));
    }
}

/* The names of the commands in `chosen`, a bit for each, with `gap` between them. */
static void write_commands(Out *out, unsigned chosen, const char *gap)
{
    const char *before = "";
    for (CommandId id = 0; id < COMMAND_COUNT; id++) {
        if (chosen >> id & 1) {
            out_text(out, "%s%s", before, commands[id].name);
            before = gap;
        }
    }
}

/* Text for between single quotes, with a backslash before each byte of `special`. */
static void write_quoted(Out *out, const char *text, const char *special)
{
    for (; *text; text++) {
        if (strchr(special, *text))
            out_text(out, "\\");
        out_trusted(out, *text == '\'' ? STR("'\\''") : (Str){text, 1});
    }
}

static void bash_value(Out *out, const Option *option)
{
    /* Options of one name differ only where one of them serves a single command. */
    bool is_for_one = __builtin_popcount(option->commands) == 1;
    const char *command = is_for_one ? commands[__builtin_ctz(option->commands)].name : "*";
    out_text(out, "    %s:--%s", command, option->name);
    if (option->letter)
        out_text(out, " | %s:-%c", command, option->letter);
    out_text(out, ") ");
    Offer offer = offer_for(option);
    if (offer == OFFER_WORDS) {
        out_text(out, "words='");
        write_words(out, option);
        out_text(out, "' ");
    } else if (offer == OFFER_FILES) {
        out_text(out, "return ");
    } else if (offer == OFFER_FOLDERS) {
        out_text(out, "compopt -o dirnames 2>/dev/null ");
    }
    out_text(out, ";;\n");
}

void completions_bash(Out *out)
{
    out_text(out, "# bash completion for flamecite\n"
                  "_flamecite() {\n"
                  "    local word=$2 previous=$3 words=\n"
                  "    [[ $previous == = ]] && previous=${COMP_WORDS[COMP_CWORD - 2]}\n"
                  "    ((COMP_CWORD == 1)) && previous=\n"
                  "    COMPREPLY=()\n"
                  "    case ${COMP_WORDS[1]}:$previous in\n"
                  "    -*:) words='--help --version --generate' ;;\n"
                  "    *:) words='");
    write_commands(out, ~0U, " ");
    out_text(out, " help' ;;\n    help:help) words='");
    write_commands(out, ~0U, " ");
    out_text(out, " formats' ;;\n    --generate:--generate) words='" GENERATED "' ;;\n");
    for (const Option *option = option_table; option < option_table + option_count; option++)
        if (option->value && __builtin_popcount(option->commands) == 1)
            bash_value(out, option);
    for (const Option *option = option_table; option < option_table + option_count; option++)
        if (option->value && __builtin_popcount(option->commands) > 1)
            bash_value(out, option);
    for (CommandId id = 0; id < COMMAND_COUNT; id++) {
        out_text(out, "    %s:*)\n        [[ $word == -* ]] || return\n        words='",
                 commands[id].name);
        for (const Option *option = option_table; option < option_table + option_count; option++)
            if (option_serves(option, id))
                out_text(out, " --%s", option->name);
        out_text(out, "' ;;\n");
    }
    out_text(out, "    esac\n"
                  "    compopt +o default 2>/dev/null\n"
                  "    COMPREPLY=($(compgen -W \"$words\" -- \"$word\"))\n"
                  "}\n"
                  "complete -o default -F _flamecite flamecite\n");
}

/* One argument of _arguments, for the long form or the short. */
static void zsh_option(Out *out, const Option *option, bool is_short)
{
    bool repeats = option->kind == VALUE_TEXTS || option->kind == VALUE_STRS;
    out_text(out, " \\\n        '%s", repeats ? "*" : "");
    if (is_short)
        out_text(out, "-%c%s[", option->letter, option->value ? "+" : "");
    else
        out_text(out, "--%s%s[", option->name, option->value ? "=" : "");
    write_quoted(out, option->help, "[]\\");
    out_text(out, "]");
    if (option->value) {
        out_text(out, ":");
        write_quoted(out, option->value, ":");
        Offer offer = offer_for(option);
        if (offer == OFFER_WORDS) {
            out_text(out, ":(");
            write_words(out, option);
            out_text(out, ")");
        } else {
            out_text(out, ":%s",
                     offer == OFFER_FILES     ? "_files"
                     : offer == OFFER_FOLDERS ? "_files -/"
                                              : " ");
        }
    }
    out_text(out, "'");
}

void completions_zsh(Out *out)
{
    out_text(out, "#compdef flamecite\n\nlocal -a choices=(\n");
    for (CommandId id = 0; id < COMMAND_COUNT; id++) {
        out_text(out, "    '%s:", commands[id].name);
        write_quoted(out, commands[id].summary, "");
        out_text(out, "'\n");
    }
    out_text(out, ")\n"
                  "if ((CURRENT == 2)); then\n"
                  "    choices+=('help:Explain a command, or list the formats')\n"
                  "    [[ $PREFIX == -* ]] && choices=(--help --version --generate)\n"
                  "    _describe command choices\n"
                  "    return\n"
                  "fi\n\n"
                  "shift words\n((CURRENT--))\ncase $words[1] in\n"
                  "help)\n"
                  "    choices+=('formats:List the formats')\n"
                  "    _describe topic choices ;;\n"
                  "--generate)\n    _values file " GENERATED " ;;\n");
    for (CommandId id = 0; id < COMMAND_COUNT; id++) {
        out_text(out, "%s)\n    _arguments -S '*:input:_files'", commands[id].name);
        for (const Option *option = option_table; option < option_table + option_count; option++) {
            if (option_serves(option, id))
                zsh_option(out, option, false);
            if (option_serves(option, id) && option->letter)
                zsh_option(out, option, true);
        }
        out_text(out, " ;;\n");
    }
    out_text(out, "esac\n");
}

static void fish_description(Out *out, const char *text)
{
    out_text(out, " -d '");
    write_quoted(out, text, "\\");
    out_text(out, "'\n");
}

static void fish_option(Out *out, const Option *option)
{
    out_text(out, "complete -c flamecite -n '__flamecite_command ");
    write_commands(out, option->commands, " ");
    out_text(out, "' -l %s", option->name);
    if (option->letter)
        out_text(out, " -s %c", option->letter);
    Offer offer = offer_for(option);
    if (option->value)
        out_text(out, " %s", offer == OFFER_FILES ? "-r" : "-x");
    if (offer == OFFER_FOLDERS)
        out_text(out, " -a '(__fish_complete_directories)'");
    if (offer == OFFER_WORDS) {
        out_text(out, " -a '");
        write_words(out, option);
        out_text(out, "'");
    }
    fish_description(out, option->help);
}

void completions_fish(Out *out)
{
    out_text(out, "# fish completion for flamecite\n"
                  "function __flamecite_command\n"
                  "    set -l words (commandline -opc) none\n"
                  "    contains -- $words[2] $argv\n"
                  "end\n\n"
                  "complete -c flamecite -n '__flamecite_command none' -f -a help\n"
                  "complete -c flamecite -n '__flamecite_command none' -l help\n"
                  "complete -c flamecite -n '__flamecite_command none' -l version\n"
                  "complete -c flamecite -n '__flamecite_command none --generate' -l generate"
                  " -x -a '" GENERATED "'\n"
                  "complete -c flamecite -n '__flamecite_command help' -f -a formats\n");
    for (CommandId id = 0; id < COMMAND_COUNT; id++) {
        out_text(out, "complete -c flamecite -n '__flamecite_command none help' -f -a %s",
                 commands[id].name);
        fish_description(out, commands[id].summary);
    }
    for (const Option *option = option_table; option < option_table + option_count; option++)
        fish_option(out, option);
}
