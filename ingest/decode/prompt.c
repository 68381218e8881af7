#include "decode/prompt.h"

#include "base/words.h"

#define LONGEST_PROMPT 120

/* What stands before the sign: nothing, "ann@box:~", "(venv) [ann@box shop]", "bash-5.1", "~/shop",
 * "PS C:\shop". */
static bool is_place(Str text)
{
    return text.len == 0 || str_has(text, "@") || str_starts(text, "bash-") ||
           str_starts(text, "sh-") || str_starts(text, "~") || str_starts(text, "PS ") ||
           (str_starts(text, "/") && str_ends(text, " ")) || str_starts(str_from(text, 1), ":\\");
}

/* A function may be called $, and be followed by its place or its weight. */
static bool is_command(Str text)
{
    return text.len == 0 || is_letter(text.ptr[0]) || strchr("./~", text.ptr[0]);
}

bool is_runner_line(Str line)
{
    if (str_starts(line, "##[") || str_starts(line, "::endgroup::"))
        return true;
    str_eat_end(&line, ".");
    if (str_take_end_while(&line, is_digit).len == 0 || !str_eat_end(&line, " "))
        return false;
    return words_match("exit code$|exit code:$|exit status$|with code$|with status$|] Error$",
                       line) &&
           !str_has(line, ";");
}

bool is_prompt(Str line)
{
    if (str_starts(line, "\u279C ") || str_starts(line, "\u276F ") ||
        str_starts(line, "Last login: "))
        return true;
    for (size_t at = 0; at < line.len && at < LONGEST_PROMPT && line.ptr[at] != ';'; at++) {
        char c = line.ptr[at];
        Str place = str_head(line, at), command = str_from(line, at + 1);
        bool is_windows = c == '>' && str_starts(str_from(place, 1), ":\\");
        /* Elsewhere, > ends a template's arguments. */
        bool is_sign = c == '>' ? !str_has(place, "<") : c == '$' || c == '%' || c == '#';
        if (is_sign && (is_windows || command.len == 0 || command.ptr[0] == ' '))
            return is_place(place) && is_command(str_trim(command));
    }
    return false;
}
