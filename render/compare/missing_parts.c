#include "compare/missing_parts.h"

/* Parts that a sentence names. */
#define NAMED_PARTS 6

/* Gives the profiles of the side's run that has the fewest, and returns that run or NULL. */
static const Run *smallest_run(const Comparison *comparison, Side side, Artifacts *parts)
{
    const Group *group = comparison->groups[side];
    const Artifacts *profiles = &comparison->profiles.sides[side].view.artifacts;
    size_t *counts = mem_new(size_t, group->runs.len);
    vec_each (profile, profiles) {
        const Run *run = group_run_of(group, *profile);
        if (run)
            counts[run - group->runs.at]++;
    }
    const Run *smallest = NULL;
    for (size_t i = 0; i < group->runs.len; i++)
        if (counts[i] > 0 && (!smallest || counts[i] < counts[smallest - group->runs.at]))
            smallest = &group->runs.at[i];
    free(counts);
    vec_each (profile, profiles)
        if (smallest && group_run_of(group, *profile) == smallest)
            vec_push(parts, *profile);
    return smallest;
}

/* A profile that is alone in its run is no part, and goes by its path. */
static Str list_parts(Comparison *comparison, const Artifacts *parts)
{
    Buf text = {0};
    for (size_t i = 0; i < parts->len && i < NAMED_PARTS; i++) {
        Str name = artifact_part(parts->at[i]);
        buf_add(&text, i > 0 ? STR(", ") : STR(""));
        buf_add(&text, name.len > 0 ? name : parts->at[i]->path);
    }
    if (parts->len > NAMED_PARTS)
        buf_printf(&text, " and %zu more", parts->len - NAMED_PARTS);
    Str list = arena_copy(&comparison->arena, buf_str(&text));
    vec_free(&text);
    return list;
}

static Str describe_fewer_parts(Comparison *comparison)
{
    if (!comparison->profiles.present)
        return STR("");
    Artifacts before = {0}, after = {0};
    smallest_run(comparison, BEFORE, &before);
    const Run *run = smallest_run(comparison, AFTER, &after);
    Str text = STR("");
    if (run && after.len < before.len && artifact_part(before.at[0]).len > 0)
        text = compare_text(comparison,
                            "Every run before has at least %zu parts (%s), but the run of %s has "
                            "%zu (%s). A part that was not recorded looks like a saving.",
                            before.len, list_parts(comparison, &before).ptr, after.at[0]->path.ptr,
                            after.len, list_parts(comparison, &after).ptr);
    vec_free(&before);
    vec_free(&after);
    return text;
}

static bool work_is_known(const Comparison *comparison)
{
    Basis basis = comparison->profiles.net_basis;
    return basis == BASIS_REQUEST || basis == BASIS_WORK;
}

void note_fewer_parts(Comparison *comparison)
{
    Str text = work_is_known(comparison) ? describe_fewer_parts(comparison) : STR("");
    if (text.len > 0)
        compare_caveat(comparison, CODE_ONE_SIDED, text);
}

Breach find_missing_part(Comparison *comparison)
{
    Str text = work_is_known(comparison) ? STR("") : describe_fewer_parts(comparison);
    if (text.len == 0)
        return NO_BREACH;
    return (Breach){text, STR("The after side lacks some of the parts that the before side has."),
                    STR("Add the missing profiles. If fewer parts did the work, add load results "
                        "or state `work = N` in the provenance.")};
}
