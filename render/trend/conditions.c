#include "trend/conditions.h"

#include "runs/conditions.h"
#include "trend/tracks.h"

/* The ratio from which more requests a second are more load, unless they became faster. */
#define RAISED_RATIO 1.25

static LoadSetup setup_of(const TrendPoint *point)
{
    vec_each (file, &point->files)
        if ((*file)->load)
            return load_setup_of(*file);
    return load_setup_of(NULL);
}

/* What either point leaves unsaid is no change. */
static void compare(const char *what, Str before, Str after, Buf *text)
{
    if (before.len > 0 && after.len > 0 && !str_equal(before, after))
        buf_printf(text, "%sthe %s changed from “%.*s” to “%.*s”", text->len ? ", and " : "", what,
                   STR_BRIEF(before), STR_BRIEF(after));
}

static Str model_of(LoadSetup setup)
{
    return str_of(setup.model == MODEL_UNKNOWN ? "" : load_model_name(setup.model));
}

/* Many results record no target. Faster code raises the rate only by lowering latency. */
static void compare_achieved(const Trend *trend, size_t point, Buf *text)
{
    const Track *rate = trend_whole(trend, "rate"), *mean = trend_whole(trend, "mean");
    if (!rate || !mean)
        return;
    double before = track_level(rate, point - 1, point),
           after = track_level(rate, point, point + 1);
    double slowdown = track_level(mean, point, point + 1) / track_level(mean, point - 1, point);
    if (after > RAISED_RATIO * before && slowdown > 1 - RATE_TOLERANCE)
        compare("load", str_of(spell_value(&rate->measure, before).text),
                str_of(spell_value(&rate->measure, after).text), text);
}

bool describe_new_conditions(const Trend *trend, size_t point, Buf *text)
{
    const TrendPoint *before = &trend->points.at[point - 1], *after = before + 1;
    Buf changes = {0};
    for (Condition condition = CONDITION_BUILD; condition < CONDITION_COUNT; condition++) {
        const char *key = condition_key(condition);
        compare(key, first_stated(&before->files, key), first_stated(&after->files, key), &changes);
    }
    each_evidence_kind (kind)
        for (const char *const *key = (*kind)->conditions; key && *key; key++)
            compare(*key, first_stated(&before->files, *key), first_stated(&after->files, *key),
                    &changes);
    LoadSetup old = setup_of(before), new = setup_of(after);
    compare("number of connections", first_stated(&before->files, "connections"),
            first_stated(&after->files, "connections"), &changes);
    compare("load tool", old.tool, new.tool, &changes);
    compare("arrival model", model_of(old), model_of(new), &changes);
    if (fabs(new.rate / old.rate - 1) > RATE_TOLERANCE)
        compare("target rate", str_of(spell_number(old.rate).text),
                str_of(spell_number(new.rate).text), &changes);
    else if (isnan(new.rate / old.rate))
        compare_achieved(trend, point, &changes);
    bool differs = changes.len > 0;
    buf_add(text, buf_str(&changes));
    vec_free(&changes);
    return differs;
}
