#include "page/title.h"

#include "base/number.h"
#include "facts/quantity.h"
#include "runs/conditions.h"

/* A title names this many things at the most. */
#define MOST_NAMED 3

Str as_heading(Arena *arena, Str name)
{
    if (name.len == 0 || !is_letter(*name.ptr) || is_capital(*name.ptr) || str_has(name, ".") ||
        str_has(name, "_"))
        return arena_copy(arena, name);
    return arena_printf(arena, "%c%.*s", *name.ptr - 'a' + 'A', STR_ARG(str_from(name, 1)));
}

static Str profiles_measure(Page *page, const View *view)
{
    Spelled measure = view ? spell_view_measure(view) : (Spelled){"samples"};
    bool is_vague = is_one_of(str_of(measure.text), "samples weight");
    return arena_printf(&page->arena, "%s", is_vague ? "hot code" : measure.text);
}

static Str what_was_measured(Page *page, const View *view)
{
    static const struct {
        ArtifactKind kind;
        const char *name;
    } kinds[] = {
        {KIND_LOAD, "latency"},  {KIND_BENCHMARKS, "benchmarks"}, {KIND_PROFILE, NULL},
        {KIND_TRACES, "traces"}, {KIND_QUERIES, "queries"},       {KIND_PLAN, "query plans"},
    };
    bool present[KIND_COUNT] = {0};
    vec_each (artifact, &page->evidence->artifacts)
        present[(*artifact)->traces ? KIND_TRACES : artifact_kind(*artifact)] = true;
    Str names[MOST_NAMED] = {STR("recorded tables")};
    size_t count = 0;
    for (size_t i = 0; i < COUNT_OF(kinds) && count < MOST_NAMED; i++)
        if (present[kinds[i].kind])
            names[count++] = kinds[i].name ? str_of(kinds[i].name) : profiles_measure(page, view);
    Buf text = {0};
    for (size_t i = 0; i < MAX(count, 1); i++)
        buf_printf(&text, "%s%.*s",
                   i == 0          ? ""
                   : i + 1 < count ? ", "
                                   : " and ",
                   STR_ARG(names[i]));
    Str kept = as_heading(&page->arena, buf_str(&text));
    vec_free(&text);
    return kept;
}

/* The name of the only file, or of the folder that holds them all; may be empty. */
static Str place_of(const Artifacts *artifacts)
{
    Str shared = artifacts->len ? artifacts->at[0]->path : STR("");
    vec_each (artifact, artifacts)
        if (!str_equal(shared, (*artifact)->path)) {
            shared = shared_folder(artifacts);
            break;
        }
    str_eat_end(&shared, "/");
    Str name = str_basename(shared);
    return is_one_of(name, "- . ..") ? STR("") : name;
}

Str report_title(Page *page, const View *view)
{
    Str what = what_was_measured(page, view), place = place_of(&page->evidence->artifacts);
    return place.len > 0 ? arena_printf(&page->arena, "%s: %.*s", what.ptr, STR_ARG(place)) : what;
}

Str diff_title(Page *page, const View *view)
{
    return arena_printf(&page->arena, "%s, before and after", what_was_measured(page, view).ptr);
}
