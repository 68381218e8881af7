#include "facts/target.h"

#include "base/number.h"
#include "base/path.h"
#include "base/utf8.h"
#include "facts/quantity.h"

#define PROFILE_OPTIONS "metric thread idle "

/* By TargetKind. */
static const struct {
    const char *name, *options;
    const char *title; /* what the title names, if it must have one */
} kinds[] = {
    {"self", PROFILE_OPTIONS "file id line per of vs unconfirmed", "the function"},
    {"total", PROFILE_OPTIONS "file id line per of vs unconfirmed", "the function"},
    {"own", PROFILE_OPTIONS "file id in per of vs unconfirmed", "the function"},
    {"part", PROFILE_OPTIONS "in per of vs unconfirmed", NULL},
    {"sum", PROFILE_OPTIONS "per of vs unconfirmed", NULL},
    {"samples", PROFILE_OPTIONS "of vs unconfirmed", NULL},
    {"idle", PROFILE_OPTIONS "of vs unconfirmed", NULL},
    {"remainder", PROFILE_OPTIONS "per of vs unconfirmed", NULL},
    {"budget", "in vs unconfirmed", NULL},
    {"duration", "metric of vs unconfirmed", NULL},
    {"runs", "", NULL},
    {"verdict", PROFILE_OPTIONS "vs", NULL},
    {"cell", "column id of vs unconfirmed", "the row"},
    {"stated", "file", "the provenance key"},
    {"growth", "id", NULL},
    {"knee", "", NULL},
    {"held", "", NULL},
    {"step", "id", NULL},
    {"step-at", "id", NULL},
    {"drift", "id", NULL},
    {"flame", PROFILE_OPTIONS "vs", NULL},
    {"sandwich", PROFILE_OPTIONS "file id vs", "the function"},
    {"source", PROFILE_OPTIONS "file id vs", "the function"},
    {"top", PROFILE_OPTIONS "vs", NULL},
    {"latency", "vs", NULL},
    {"queries", "vs", NULL},
    {"plan", "vs", NULL},
    {"trend", "", NULL},
    {"summary", "vs", NULL},
    {"target", "", NULL},
    {"estimate", "", NULL},
    {"setting", "", NULL},
    {"external", "", "the source"},
    {"", NULL, NULL},
};

static const struct {
    const char *name, *choices;
    size_t offset;
} options[] = {
    {"vs", NULL, offsetof(Target, vs)},
    {"of", "band min max", offsetof(Target, of)},
    {"metric", NULL, offsetof(Target, metric)},
    {"thread", NULL, offsetof(Target, thread)},
    {"idle", "keep", offsetof(Target, idle)},
    {"file", NULL, offsetof(Target, file)},
    {"id", NULL, offsetof(Target, id)},
    {"column", NULL, offsetof(Target, column)},
    {"per", "request run", offsetof(Target, per)},
    {"subject", NULL, offsetof(Target, subject)},
    {"line", NULL, offsetof(Target, line)},
    {"in", NULL, offsetof(Target, in)},
};

/* The options that a measure takes in any kind of evidence that has it; NULL if none has. */
static const char *measure_options(Str name)
{
    static const char *const lists[] = {NULL, "of vs unconfirmed", "id of vs unconfirmed",
                                        "id per of vs unconfirmed"};
    size_t most = 0;
    Arena arena = {0};
    Measure measure;
    each_evidence_kind (kind)
        if (kind_find_measure(*kind, name, &arena, &measure))
            most = MAX(most, measure.per_request ? 3U : (*kind)->subject ? 2U : 1U);
    arena_free(&arena);
    return lists[most];
}

TargetKind target_kind_named(Str name)
{
    TargetKind kind = 0;
    while (kind < TARGET_MEASURE && !str_is(name, kinds[kind].name))
        kind++;
    return kind;
}

/* The options that the target called `name` takes; NULL if there is no such target. */
static const char *options_of(Str name)
{
    TargetKind kind = target_kind_named(name);
    return kind == TARGET_MEASURE ? measure_options(name) : kinds[kind].options;
}

void explain_unknown_fact(Nearest *nearest, Buf *why)
{
    for (Str percentiles = STR("p50 p95 p99"); percentiles.len > 0;)
        nearest_offer(nearest, str_take(&percentiles, ' '));
    each_evidence_kind (kind)
        for (const Measure *measure = (*kind)->measures; measure && measure->name; measure++)
            nearest_offer(nearest, str_of(measure->name));
    for (TargetKind kind = 0; kind < TARGET_MEASURE; kind++)
        nearest_offer(nearest, str_of(kinds[kind].name));
    buf_printf(why, "there is no fact called \"%.*s\"; the nearest are ",
               STR_BRIEF(nearest->wanted));
    nearest_list(nearest, why);
}

static bool parse_option(Target *target, const char *allowed, Str option, Arena *arena, Buf *why)
{
    Str key = str_take(&option, '='), value = percent_decode(option, arena);
    if (str_is(key, "unconfirmed") && value.len == 0 && is_one_of(key, allowed))
        return target->unconfirmed = true;
    bool has_subject = target->kind == TARGET_SELF || target->kind == TARGET_TOTAL ||
                       target->kind == TARGET_MEASURE;
    if (str_is(key, "plus") && value.len > 0 && has_subject) {
        target->plus = arena_printf(arena, "%.*s%.*s\n", STR_ARG(target->plus), STR_ARG(value));
        return true;
    }
    bool is_allowed =
        is_one_of(key, allowed) || (str_is(key, "subject") && !target_is_unmeasured(target->kind) &&
                                    !target_is_of_series(target->kind));
    for (size_t i = 0; i < COUNT_OF(options); i++) {
        if (!str_is(key, options[i].name) || !is_allowed)
            continue;
        Str *field = (Str *)((char *)target + options[i].offset);
        const char *choices = options[i].choices;
        if (field->len > 0)
            buf_printf(why, "&%s is given twice", options[i].name);
        else if (choices && !is_one_of(value, choices))
            buf_printf(why, "&%s= takes one of: %s", options[i].name, choices);
        else if (value.len == 0)
            buf_printf(why, "&%s= needs a value", options[i].name);
        *field = value;
        return why->len == 0;
    }
    buf_printf(why, "#%.*s has no option \"%.*s\"; it takes %s%s", STR_BRIEF(target->name),
               STR_BRIEF(key), *allowed ? "these: " : "none", allowed);
    return false;
}

bool target_parse(Target *target, Str fragment, Str title, Arena *arena, Buf *why)
{
    *target = (Target){.name = str_take(&fragment, '&'), .title = title, .function = NO_ID};
    target->kind = target_kind_named(target->name);
    const char *allowed = options_of(target->name);
    /* A subject may have measures with its tool's own names, which only the files can tell. */
    if (!allowed && title.len > 0) {
        target->name = percent_decode(target->name, arena);
        allowed = "id of vs unconfirmed";
    }
    if (!allowed) {
        explain_unknown_fact(&(Nearest){.wanted = target->name}, why);
        return false;
    }
    while (fragment.len > 0)
        if (!parse_option(target, allowed, str_take(&fragment, '&'), arena, why))
            return false;
    if (kinds[target->kind].title && str_trim(title).len == 0)
        buf_printf(why, "#%.*s needs a title that names %s, as in (...#%.*s \"name\")",
                   STR_ARG(target->name), kinds[target->kind].title, STR_ARG(target->name));
    else if (target->kind == TARGET_VERDICT && target->vs.len == 0)
        buf_printf(why, "#verdict needs a baseline; add &vs=PATH");
    else if (target->unconfirmed && target->vs.len == 0)
        buf_printf(why, "&unconfirmed marks a change; add &vs=PATH");
    else if (target->line.len > 0 && !str_all(target->line, is_digit))
        buf_printf(why, "&line= takes the number of a line");
    else if (target->line.len > 0 && target->vs.len > 0)
        buf_printf(why, "an edit moves lines, so &line= takes no &vs=; cite the line on each side");
    else if (target->plus.len > 0 && target->vs.len + target->of.len + target->line.len > 0)
        buf_printf(why, "&plus= adds the values of one side; cite it without &vs=, &of= or &line=");
    else if (str_is_caseless(target->per, "run") &&
             (target->kind == TARGET_MEASURE || target->vs.len + target->of.len > 0))
        buf_printf(why, "&per=run divides the pooled profiles of one side; every other value is of "
                        "one run already");
    else if (target->of.len > 0 && target->vs.len > 0)
        buf_printf(why, "&of= describes the runs of one side; cite it without &vs=");
    return why->len == 0;
}

bool target_takes_title(TargetKind kind)
{
    return kind == TARGET_MEASURE || target_is_of_series(kind) || target_is_figure(kind) ||
           target_is_unmeasured(kind) || kinds[kind].title;
}

LinkKind link_kind(Str destination, bool is_image)
{
    Str rest = destination, scheme = str_take_until(&rest, ":/#?");
    if (str_starts(rest, ":"))
        return is_one_of(scheme, "http https mailto") ? LINK_PLAIN : LINK_UNSAFE;
    Str start = str_trim_left(destination);
    if (start.len > 1 && strchr("/\\", start.ptr[0]) && strchr("/\\", start.ptr[1]))
        return LINK_UNSAFE;

    Str fragment = destination, path = str_take(&fragment, '#');
    Str name = str_take(&fragment, '&'), extension = path_extension(path);
    bool known = options_of(name) != NULL;
    if (is_image)
        return known || (name.len > 0 && !is_one_of(extension, "svg png")) ? LINK_CITATION
                                                                           : LINK_PICTURE;
    if (path.len == 0)
        return target_is_unmeasured(target_kind_named(name)) ? LINK_CITATION : LINK_PLAIN;
    bool is_line = name.len > 1 && name.ptr[0] == 'L' && is_digit(name.ptr[1]);
    if (name.len == 0 || is_line || is_one_of(extension, "md markdown rst adoc pdf"))
        return LINK_PLAIN;
    return known || !is_one_of(extension, "html htm") ? LINK_CITATION : LINK_PLAIN;
}

void link_encode(Str path, Buf *text)
{
    while (path.len > 0) {
        Str start = path;
        uint32_t code = utf8_take(&path);
        bool is_plain = code < 0x80
                            ? code > ' ' && !strchr("\"#%&():<>\\`|", (int)code) && code != 0x7F
                            : code != UTF8_REPLACEMENT && !is_control(code);
        for (const char *byte = start.ptr; byte < start.ptr + (start.len - path.len); byte++)
            if (is_plain)
                buf_add_char(text, *byte);
            else
                buf_printf(text, "%%%02X", (unsigned char)*byte);
    }
}
