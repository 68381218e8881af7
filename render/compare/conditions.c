#include "compare/conditions.h"

#include "compare/reasons.h"
#include "runs/conditions.h"

/* An empty value is an unknown one. */
static void compare_condition(Comparison *comparison, const char *what, Str before, Str after,
                              Buf *differences)
{
    if (str_equal(before, after))
        return;
    if (before.len > 0 && after.len > 0) {
        buf_printf(differences, "The %s differs: “%.*s” before, “%.*s” after. ", what,
                   STR_ARG(before), STR_ARG(after));
        return;
    }
    Str known = before.len > 0 ? before : after;
    compare_caveat(comparison, CODE_CONDITION_UNSTATED,
                   compare_text(comparison,
                                "Only the %s side gives its %s (“%.*s”), so the two may differ. "
                                "State it for both in evidence.ini.",
                                side_name(before.len > 0 ? BEFORE : AFTER), what, STR_ARG(known)));
}

/* The runs of a group agree in all that they say, so what any of them knows holds for all. */
static LoadSetup group_setup(const Group *group)
{
    LoadSetup setup = load_setup_of(NULL);
    vec_each (run, &group->runs) {
        if (!run->load || !run_is_counted(group, run))
            continue;
        LoadSetup known = setup;
        setup = load_setup_of(run->load);
        if (setup.model == MODEL_UNKNOWN)
            setup.model = known.model;
        if (isnan(setup.rate))
            setup.rate = known.rate;
    }
    return setup;
}

/* An open test that keeps up achieves the rate that it was given, so that rate shows an unstated
 * target. */
static void compare_achieved_rates(Comparison *comparison)
{
    double rates[SIDE_COUNT];
    each_side (side) {
        Series series = load_series(comparison->groups[side], LOAD_MEASURE(MEASURE_RATE));
        rates[side] = series.median;
        series_free(&series);
    }
    if (fabs(rates[AFTER] / rates[BEFORE] - 1) > RATE_TOLERANCE)
        compare_caveat(
            comparison, CODE_RATES_DIFFER,
            compare_text(comparison,
                         "The service got %s requests a second before and %s after, and latency "
                         "depends on the load. State each side's target as `rate` in evidence.ini.",
                         spell_number(rates[BEFORE]).text, spell_number(rates[AFTER]).text));
}

static void compare_setups(Comparison *comparison, Buf *differences)
{
    LoadSetup setups[SIDE_COUNT];
    Str models[SIDE_COUNT];
    Str rates[SIDE_COUNT];
    each_side (side) {
        LoadSetup setup = setups[side] = group_setup(comparison->groups[side]);
        if (setup.tool.len == 0)
            return;
        models[side] = str_of(setup.model == MODEL_UNKNOWN ? "" : load_model_name(setup.model));
        rates[side] = isnan(setup.rate) ? STR("") : compare_text(comparison, "%.10g/s", setup.rate);
    }
    compare_condition(comparison, "load tool", setups[BEFORE].tool, setups[AFTER].tool,
                      differences);
    compare_condition(comparison, "arrival model", models[BEFORE], models[AFTER], differences);
    /* autocannon's rate is inferred to within a few requests. */
    bool guessed = setups[BEFORE].rate_is_guessed || setups[AFTER].rate_is_guessed;
    if (!guessed || !(fabs(setups[AFTER].rate / setups[BEFORE].rate - 1) <= RATE_TOLERANCE))
        compare_condition(comparison, "target rate", rates[BEFORE], rates[AFTER], differences);
    if (setups[BEFORE].model == MODEL_OPEN && isnan(setups[BEFORE].rate + setups[AFTER].rate))
        compare_achieved_rates(comparison);
    if (setups[BEFORE].adjusted != setups[AFTER].adjusted)
        buf_printf(differences,
                   "Only the %s side's percentiles are adjusted by autocannon's correction; run "
                   "both with -C. ",
                   side_name(setups[BEFORE].adjusted ? BEFORE : AFTER));
}

void compare_stated(Comparison *comparison, const char *key, Buf *differences)
{
    compare_condition(comparison, key, first_stated(&comparison->groups[BEFORE]->artifacts, key),
                      first_stated(&comparison->groups[AFTER]->artifacts, key), differences);
}

void compare_conditions(Comparison *comparison, Buf *differences)
{
    for (Condition condition = CONDITION_BUILD; condition < CONDITION_COUNT; condition++)
        compare_stated(comparison, condition_key(condition), differences);
    compare_setups(comparison, differences);
}
