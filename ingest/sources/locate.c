#include "sources/locate.h"

#include "base/number.h"
#include "base/words.h"

/* Decorators, annotations or a return type may stand between a function's start and its name. */
#define LINES_TO_NAME 6

/* How far a function is followed, in lines, and how much of each line is read. */
#define LONGEST_FUNCTION 5000
#define LONGEST_LINE 1000

static Str line_start(const CodeText *code, size_t number)
{
    return str_head(code_line(code, number), LONGEST_LINE);
}

/* Removes the parameters or type arguments that end a name. */
static void eat_brackets(Str *name, char open, char close)
{
    size_t depth = 0;
    for (size_t i = name->len; i-- > 1 && name->ptr[name->len - 1] == close;) {
        depth += name->ptr[i] == close;
        if (name->ptr[i] == open && --depth == 0) {
            name->len = i;
            return;
        }
    }
}

Str declared_name(Str name)
{
    static const char made_up[] =
        "(anonymous)|lambda|{closure|block in |block (|<init>|<clinit>|-range|$$";
    if ((words_within(made_up, name) && !str_has(name, "lambda_")) || str_ends(name, ".init") ||
        find_whole_word(name, STR("operator")) != STR_NOWHERE)
        return STR("");
    str_eat_end(&name, " [c function]");
    str_eat_end(&name, " const");
    eat_brackets(&name, '(', ')');
    eat_brackets(&name, '[', ']');
    if (!str_ends(name, ".<locals>") && !str_starts(name, "<"))
        eat_brackets(&name, '<', '>');
    if (!str_eat_end(&name, "?") && !str_eat_end(&name, "!"))
        str_eat_end(&name, "=");
    Str word = str_take_end_while(&name, is_name_byte), stem = word;
    bool is_numbered = str_take_end_while(&stem, is_digit).len > 0;
    bool is_go_closure = stem.len == 0 || words_equal("func|gowrap|deferwrap", stem);
    return is_numbered && is_go_closure && str_ends(name, ".") ? STR("") : word;
}

static bool is_comment(Str text)
{
    return words_start("//|#|/*|* ", text);
}

/* A function ends at its closing bracket or `end`, or before the next line that is indented no
 * further than it. */
static uint32_t last_line(const CodeText *code, uint32_t first)
{
    Str head = line_start(code, first);
    size_t indent = str_take_among(&head, " \t").len;
    uint32_t last = first;
    for (uint32_t at = first + 1; at <= code->starts.len && at - first < LONGEST_FUNCTION; at++) {
        Str text = line_start(code, at);
        size_t depth = str_take_among(&text, " \t").len;
        text = str_trim_right(text);
        Str rest = text, word = str_take_while(&rest, is_name_byte);
        bool is_label = word.len > 0 && str_is(rest, ":") && !str_is(word, "else");
        if (text.len == 0 || (depth <= indent && (is_comment(text) || is_label)))
            continue;
        bool closes = is_among(text.ptr[0], "})]") || str_is(word, "end");
        bool goes_on = str_starts(text, "{") || words_equal("rescue|ensure|where", word) ||
                       (closes && (str_ends(text, "{") || str_ends(text, ":")));
        if (depth <= indent && !goes_on)
            return closes && depth == indent ? at : last;
        last = at;
    }
    return last;
}

/* Go puts a package before some names: "runtime·memmove" in assembly, and "reflect_growslice" for a
 * function that is linked under another name. */
static bool follows_package(Str text, Str word)
{
    size_t at = word.len > 0 ? str_find(text, word) : STR_NOWHERE;
    Str before = str_head(text, at), after = str_from(str_from(text, at), word.len);
    return (str_ends(before, "·") || (str_starts(text, "func ") && str_ends(before, "_"))) &&
           after.len > 0 && !is_name_byte(after.ptr[0]);
}

static bool names_it(const CodeText *code, uint32_t line, Str word)
{
    Str text = str_trim_left(line_start(code, line));
    return (!is_comment(text) || str_starts(text, "#define") ||
            is_name_byte(text.ptr[text.len > 1])) &&
           (find_whole_word(text, word) != STR_NOWHERE || follows_package(text, word));
}

/* The weight sampled from line `first` to `last`, as a share of all; 1 when none was sampled. */
static double share_within(const Sought *sought, size_t first, size_t last)
{
    double all = 0, within = 0;
    vec_each (sampled, &sought->sampled) {
        all += sampled->weight;
        within += sampled->line >= first && sampled->line <= last ? sampled->weight : 0;
    }
    return all > 0 ? within / all : 1;
}

/* V8 gives the column of the parameters. It may take the name from an assignment far above. */
static bool has_parameters_at(const CodeText *code, const Sought *sought)
{
    size_t at = code_offset(code, sought->line - 1, sought->column - 1);
    Str text = str_head(str_from(code->text, at), LONGEST_LINE);
    if (str_starts(text, "(") || str_starts(text, "async") || str_starts(text, "class"))
        return true;
    return str_take_while(&text, is_name_byte).len > 0 && str_starts(str_trim_left(text), "=>");
}

static Located locate_at_start(const CodeText *code, const Sought *sought, Str word)
{
    Located located = {NOT_THERE, sought->line, 0, sought->line};
    uint32_t named = sought->line;
    if (sought->column && !sought->is_mapped) {
        if (has_parameters_at(code, sought) && word.len == 0)
            located.presence = FOUND_UNCHECKED;
        else if (names_it(code, named, word) || names_it(code, named - 1, word) ||
                 names_it(code, named, STR("constructor")))
            located.presence = has_parameters_at(code, sought) ? FOUND : NOT_THERE;
    } else {
        while (named - sought->line < LINES_TO_NAME && !names_it(code, named, word) &&
               str_starts(str_trim_left(line_start(code, named)), "@"))
            named++;
        if (names_it(code, named, word) || names_it(code, named, STR("constructor")))
            located.presence = FOUND;
        else if (word.len == 0)
            located.presence = FOUND_UNCHECKED;
    }
    located.last = last_line(code, named);
    return located;
}

/* Without a start line, the function is the nearest block above that bears its name and holds its
 * hottest line. A call of it opens no block, unless it is in a condition. */
static Located locate_above(const CodeText *code, const Sought *sought, Str word, uint32_t hottest)
{
    Located located = {NOT_THERE, 0, 0, hottest};
    size_t least_indent = SIZE_MAX, tries = 0;
    for (uint32_t at = hottest; at > 0 && hottest - at < LONGEST_FUNCTION && tries < 20; at--) {
        Str text = line_start(code, at);
        size_t indent = str_take_among(&text, " \t").len;
        if (indent >= least_indent || !names_it(code, at, word))
            continue;
        tries++;
        uint32_t last = last_line(code, at);
        bool is_class = find_whole_word(text, STR("class")) != STR_NOWHERE;
        /* Namesakes in one file are one function to the profile, so a block may hold less. */
        bool holds = last >= hottest && (last > at || share_within(sought, at, last) > 0.5);
        if (holds && !(is_class && located.first)) {
            located = (Located){FOUND, at, last, hottest};
            least_indent = indent;
        }
    }
    return located;
}

Located locate_function(const CodeText *code, const Sought *sought)
{
    Str word = declared_name(sought->name);
    const SampledLine *hottest = sought->sampled.at;
    vec_each (sampled, &sought->sampled)
        hottest = sampled->weight > hottest->weight ? sampled : hottest;
    uint32_t expected = sought->line ? sought->line : hottest ? hottest->line : 1;
    /* V8 may give a function the lines of another file's code that it inlined. */
    bool trusts_lines = !sought->column && sought->sampled.len > 0;
    if (trusts_lines && share_within(sought, 1, code->starts.len) < 0.5)
        expected = MAX(expected, vec_last(&sought->sampled)->line);
    if (expected > code->starts.len)
        return (Located){FILE_TOO_SHORT, 0, 0, expected};
    /* So far along a minified line there is nothing to show, and counting columns would be slow. */
    if (sought->column > LONGEST_LINE)
        return (Located){code_line(code, sought->line).len >= sought->column ? FOUND_UNCHECKED
                                                                             : NOT_THERE,
                         0, 0, expected};
    bool is_top_level = word.len == 0 && sought->line == 1 && sought->column <= 1;
    if (is_top_level || (word.len == 0 && !sought->line))
        return (Located){FOUND_UNCHECKED, 0, 0, expected};
    Located located =
        sought->line ? locate_at_start(code, sought, word) : (Located){.presence = NOT_THERE};
    /* Some compilers start a function at its opening brace, or at its first statement. */
    if (located.presence == NOT_THERE && !sought->column) {
        Located above = locate_above(code, sought, word, expected);
        bool is_brace = str_is(str_trim(line_start(code, sought->line)), "{");
        if (!sought->line || (is_brace && above.presence == FOUND))
            return above;
    }
    return located;
}
