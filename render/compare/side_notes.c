#include "compare/side_notes.h"

#include "base/number.h"
#include "compare/missing_parts.h"
#include "compare/reasons.h"
#include "measure/load_caveats.h"
#include "runs/equal_figures.h"

static double relative_band(Values runs)
{
    return noise_band(runs) / fabs(median_of(runs.at, runs.len));
}

static double noise_of_profiles(const ProfileSide *side)
{
    Numbers totals = {0};
    vec_each (run, &side->runs)
        vec_push(&totals, (double)run->whole.weight);
    double band = relative_band((Values){totals.at, totals.len});
    vec_free(&totals);
    return band;
}

/* A subject's first measure is its time. Counts of allocations hardly vary, and would hide that. */
static double noise_of_subjects(const Comparison *comparison, Side side)
{
    Numbers bands = {0};
    const Subject *last = NULL;
    vec_each (change, &comparison->subjects) {
        if (!change->gated || change->subjects[side] == last)
            continue;
        last = change->subjects[side];
        if (isfinite(relative_band(change->shift.runs[side])))
            vec_push(&bands, relative_band(change->shift.runs[side]));
    }
    double typical = median_of(bands.at, bands.len);
    vec_free(&bands);
    return typical;
}

void compare_noise(Comparison *comparison)
{
    Noise *noise = &comparison->noise;
    each_side (side) {
        noise->of[side] = NAN;
        if (comparison->deciding) {
            noise->measure = comparison->deciding->name;
            noise->of[side] = relative_band(comparison->deciding->runs[side]);
        } else if (comparison->from_subjects) {
            noise->measure =
                compare_text(comparison, "a typical %s",
                             comparison->subjects.len > 0 ? comparison->subjects.at[0].kind->subject
                                                          : "subject");
            noise->of[side] = noise_of_subjects(comparison, side);
        } else if (comparison->profiles.present) {
            noise->measure = STR("the profile's total");
            noise->of[side] = noise_of_profiles(&comparison->profiles.sides[side]);
        }
    }
}

static Str spell_noise(double band, Arena *arena)
{
    if (!isfinite(band))
        return STR("an unknown amount");
    if (spell_share(band).text[0] == '<')
        return STR("less than 0.1%");
    return band < 1 ? arena_printf(arena, "±%s", spell_share(band).text)
                    : arena_printf(arena, "a factor of %s", spell_number(1 + band).text);
}

Str describe_noise_of_sides(const Comparison *comparison, Arena *arena)
{
    const Noise *noise = &comparison->noise;
    if (!isfinite(noise->of[BEFORE]) && !isfinite(noise->of[AFTER]))
        return STR("");
    return arena_printf(arena, "From run to run, %.*s varied by %s before and %s after.",
                        STR_ARG(noise->measure), spell_noise(noise->of[BEFORE], arena).ptr,
                        spell_noise(noise->of[AFTER], arena).ptr);
}

/* Large files are hashed only for a page, so their figures speak for their bytes. */
static bool have_same_bytes(const Artifact *a, const Artifact *b)
{
    if (a == b || (a->sha256.len > 0 && b->sha256.len > 0))
        return a == b || (str_equal(a->sha256, b->sha256) &&
                          str_equal(provenance_get(&a->provenance, "result"),
                                    provenance_get(&b->provenance, "result")));
    uint64_t digest = figures_digest(a);
    return digest != 0 && digest == figures_digest(b);
}

static uint64_t key_of(const Artifact *file)
{
    return file->size <= HASHED_FOR_DIFF ? hash_str(file->sha256) + file->size : file->size;
}

static void note_same_files(Comparison *comparison)
{
    const Artifacts *before = &comparison->groups[BEFORE]->artifacts;
    const Artifacts *after = &comparison->groups[AFTER]->artifacts;
    IdMap places = {0};
    for (size_t i = before->len; i-- > 0;)
        id_map_put(&places, key_of(before->at[i]), (uint32_t)i);
    const Artifact *first = NULL, *twin = NULL;
    size_t count = 0;
    vec_each (each, after) {
        uint32_t place = id_map_get(&places, key_of(*each));
        if (place == NO_ID ||
            !have_same_bytes(artifact_as_read(before->at[place]), artifact_as_read(*each)))
            continue;
        twin = first ? twin : before->at[place];
        first = first ? first : *each;
        count++;
    }
    id_map_free(&places);
    if (!first || comparison->options.two_columns)
        return;
    Str which = str_equal(first->path, twin->path)
                    ? compare_text(comparison, "%s is on both sides", first->path.ptr)
                    : compare_text(comparison, "%s has the same bytes as %s", first->path.ptr,
                                   twin->path.ptr);
    Str others = count > 1 ? compare_text(comparison, ", and so for %zu of the %zu files after",
                                          count, after->len)
                           : STR("");
    compare_caveat(comparison, CODE_SAME_FILES,
                   compare_text(comparison,
                                "%s%s. A file that is compared with itself shows nothing of the "
                                "change. Check that the after side was measured afresh.",
                                which.ptr, others.ptr));
}

/* The new code may well live at a new path, so this is no reason to refuse a verdict. */
static void note_unlike_tests(Comparison *comparison)
{
    const Artifacts *loads = comparison->loads;
    if (loads[BEFORE].len == 0 || loads[AFTER].len == 0)
        return;
    Str difference = load_difference(loads[BEFORE].at[0], loads[AFTER].at[0], &comparison->arena);
    if (difference.len > 0)
        compare_caveat(comparison, CODE_UNLIKE_RUNS,
                       compare_text(comparison,
                                    "The two sides differ in %s. Unless that is the change, they "
                                    "are different tests.",
                                    difference.ptr));
}

void compare_files(Comparison *comparison)
{
    Caveats doubts[SIDE_COUNT] = {{0}, {0}};
    each_side (side)
        note_unclear_parts(&comparison->profiles.sides[side].view.artifacts, &doubts[side]);
    compare_adopt_caveats(comparison, doubts);
    each_side (side)
        vec_free(&doubts[side]);
    note_same_files(comparison);
    note_fewer_parts(comparison);
    note_unlike_tests(comparison);
}
