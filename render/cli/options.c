#include "cli/options.h"

#include <math.h>

#include "base/number.h"
#include "base/time_unit.h"

#define MOST_JOBS 256

typedef struct {
    Options *options;
    char **next, **end;
    Error *err;
} Parser;

static bool is_option(const char *argument)
{
    return argument[0] == '-' && argument[1] != '\0';
}

/* A number without a unit is in seconds. */
static bool parse_time(Str text, int64_t *ns)
{
    Str number = text;
    while (number.len > 0 && !is_digit(number.ptr[number.len - 1]) && !str_ends(number, "."))
        number.len--;
    TimeUnit unit = time_unit_named(number.len < text.len ? str_from(text, number.len) : STR("s"));
    return unit.factor > 0 && parse_scaled(number, unit.places, ns) &&
           checked_multiply(ns, unit.factor) && *ns >= 0;
}

static bool is_choice(const char *choices, Str value)
{
    for (Str rest = str_of(choices); rest.len > 0;)
        if (str_equal(str_take(&rest, '|'), value))
            return true;
    return !strchr(choices, '|');
}

static bool expected(const Parser *parser, const Option *option, const char *what, Str found)
{
    return fail(parser->err, NOWHERE, "--%s takes %s, not \"%.*s\"", option->name, what,
                STR_BRIEF(found));
}

static bool store_number(const Parser *parser, const Option *option, Str value, double *field)
{
    Str digits = value;
    if (strcmp(option->value, "PERCENT") == 0)
        str_eat_end(&digits, "%");
    bool is_whole = option->kind == VALUE_WHOLE;
    if (!parse_double(digits, field) || *field < 0 || *field > 1e9 ||
        (is_whole && *field != floor(*field)))
        return expected(parser, option,
                        is_whole ? "a whole number, 0 or more" : "a number, 0 or more", value);
    return true;
}

static bool store(Parser *parser, const Option *option, const char *text)
{
    void *field = (char *)parser->options + option->offset;
    Str value = str_of(text);
    if (!is_choice(option->value, value))
        return expected(parser, option, option->value, value);
    if (strcmp(option->value, "KEY=VALUE") == 0 && !str_has(value, "="))
        return expected(parser, option, option->value, value);
    if (option->kind == VALUE_NUMBER || option->kind == VALUE_WHOLE)
        return store_number(parser, option, value, field);
    if (option->kind == VALUE_TIME)
        return parse_time(value, field) ||
               expected(parser, option, "a time such as 1.5s or 200ms", value);
    if (option->kind == VALUE_TEXT)
        *(const char **)field = text;
    else if (option->kind == VALUE_STR)
        *(Str *)field = value;
    else if (option->kind == VALUE_STRS)
        vec_push((Strs *)field, value);
    else
        vec_push((Texts *)field, text);
    while (option->kind == VALUE_INPUTS && parser->next < parser->end && !is_option(*parser->next))
        vec_push((Texts *)field, *parser->next++);
    return true;
}

static bool unknown_option(const Parser *parser, Str typed)
{
    const char *command = commands[parser->options->command].name;
    Str name = str_from(typed, str_starts(typed, "--") ? 2 : 1);
    const Option *nearest = NULL;
    size_t least = 3;
    for (const Option *option = option_table; option < option_table + option_count; option++) {
        size_t distance = name.len > 2 && str_has_prefix(str_of(option->name), name)
                              ? 0
                              : str_distance(name, str_of(option->name));
        if (option_serves(option, parser->options->command) && name.len > 2 && distance < least) {
            nearest = option;
            least = distance;
        }
    }
    if (nearest)
        return fail(parser->err, NOWHERE, "%s has no option %.*s; did you mean --%s?", command,
                    STR_BRIEF(typed), nearest->name);
    return fail(parser->err, NOWHERE, "%s has no option %.*s; see \"flamecite %s --help\"", command,
                STR_BRIEF(typed), command);
}

static bool parse_option(Parser *parser, const char *argument)
{
    bool is_long = argument[1] == '-';
    Str typed = {argument, is_long ? strcspn(argument, "=") : 2};
    const char *value = argument[typed.len] ? argument + typed.len + is_long : NULL;
    const Option *option = option_table;
    while (option < option_table + option_count &&
           !(option_serves(option, parser->options->command) &&
             (is_long ? str_is(str_from(typed, 2), option->name) : option->letter == argument[1])))
        option++;
    if (option == option_table + option_count || (!is_long && value && option->kind == VALUE_NONE))
        return unknown_option(parser, is_long ? typed : str_of(argument));
    if (option->kind == VALUE_NONE) {
        *(bool *)((char *)parser->options + option->offset) = true;
        return !value || fail(parser->err, NOWHERE, "--%s takes no value", option->name);
    }
    if (!value &&
        (parser->next == parser->end || (option->kind == VALUE_INPUTS && is_option(*parser->next))))
        return fail(parser->err, NOWHERE, "%.*s needs a value: %s", STR_ARG(typed), option->value);
    return store(parser, option, value ? value : *parser->next++);
}

static bool check_together(Options *options, Error *err)
{
    Filter *filter = &options->filter;
    filter->has_since = filter->since_ns >= 0;
    filter->has_until = filter->until_ns >= 0;
    if (filter->has_until && filter->until_ns <= MAX(filter->since_ns, 0))
        return fail(err, NOWHERE, "--until must be later than --since, and than 0");
    if (options->jobs < 1 || options->jobs > MOST_JOBS)
        return fail(err, NOWHERE, "--jobs takes a number from 1 to %d", MOST_JOBS);
    if (options->no_redact && options->redact.len > 0)
        return fail(err, NOWHERE, "--redact and --no-redact cannot be used together");
    Str address = str_of(options->source_url);
    if (options->source_url &&
        (!(str_starts(address, "https://") || str_starts(address, "http://")) ||
         !(str_has(address, "{path}") || str_has(address, "{file}"))))
        return fail(err, NOWHERE,
                    "--source-url takes a web address with {path} in it, such as "
                    "'https://example.com/shop/blob/main/{path}#L{line}'");
    if (options->output && !options->output[0])
        return fail(err, NOWHERE, "-o needs a name");
    return true;
}

bool options_parse(Options *options, CommandId command, int argc, char **argv, Error *err)
{
    *options = (Options){.command = command, .filter = {.since_ns = -1, .until_ns = -1}};
    for (const Option *option = option_table; option < option_table + option_count; option++)
        if (option->kind == VALUE_NUMBER || option->kind == VALUE_WHOLE)
            *(double *)((char *)options + option->offset) = NAN;
    Parser parser = {options, argv, argv + argc, err};
    for (bool options_ended = false; parser.next < parser.end;) {
        const char *argument = *parser.next++;
        bool is_plain = options_ended || !is_option(argument);
        if (is_plain && command == COMMAND_SHOW && !options->pattern)
            options->pattern = argument;
        else if (is_plain)
            vec_push(&options->inputs, argument);
        else if (strcmp(argument, "--") == 0)
            options_ended = true;
        else if (!parse_option(&parser, argument))
            return false;
    }
    return check_together(options, err);
}

void options_free(Options *options)
{
    Texts *lists[] = {&options->inputs, &options->sets,  &options->redact, &options->before,
                      &options->after,  &options->waive, &options->sources};
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        vec_free(lists[i]);
    filter_free(&options->filter);
}

size_t options_limit(const Options *options, size_t usual)
{
    if (isnan(options->limit))
        return usual;
    return options->limit > 0 ? (size_t)options->limit : SIZE_MAX;
}
