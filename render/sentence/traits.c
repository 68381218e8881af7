#include "sentence/traits.h"

/* A fact with the first senses is also named by words of the second, and bears those of the third.
 */
static const struct {
    Senses has, implies, tolerates;
} kinships[] = {
    {OF_LATENCY, OF_TIME, PER_REQUEST | PER_CALL | OF_WALL},
    {OF_CPU, OF_TIME, 0},
    {OF_WALL, OF_TIME, OF_LATENCY | OF_CPU | OF_LOCKS},
    {OF_LOCKS | OF_BLOCKED, 0, OF_LOCKS | OF_BLOCKED | OF_GOROUTINES},
    {OF_DATABASE, 0, OF_LATENCY | OF_CALLS},
    {OF_CALLS | OF_ROWS | OF_LOOPS | OF_BLOCKS, 0, OF_DATABASE},
    {OF_LOOPS, OF_CALLS, 0},
    {OF_DROPPED, 0, OF_REQUESTS},
    {OF_REQUESTS, 0, OF_CALLS | OF_RATE},
    {OF_INSTRUCTIONS, 0, OF_CPU},
};

WordRole side_of_path(const Vocabulary *vocabulary, Str path, bool only_plain)
{
    WordRole side = WORD_OTHER;
    while (path.len > 0) {
        Str gap = str_take_while(&path, is_not_letter), word = str_take_while(&path, is_letter);
        const Meaning *meaning = vocabulary_find(vocabulary, word);
        bool is_whole_name =
            (gap.len == 0 || str_ends(gap, "/")) && (path.len == 0 || strchr("/.", path.ptr[0]));
        if (!meaning || (meaning->role != WORD_BEFORE && meaning->role != WORD_AFTER) ||
            (meaning->is_weak && only_plain && !(is_whole_name && is_side_label(word))))
            continue;
        if (side != WORD_OTHER && side != meaning->role)
            return WORD_OTHER;
        side = meaning->role;
    }
    return side;
}

static const MetricInfo *metric_of(const Fact *fact)
{
    if (fact->view)
        return &fact->view->metric;
    return fact->comparison && !fact->kind && fact->comparison->profiles.present
               ? &fact->comparison->profiles.metric
               : NULL;
}

static void add_title(const Vocabulary *vocabulary, Str title, Traits *traits, Arena *arena)
{
    const Paragraph *paragraph = paragraph_read(vocabulary, title, NULL, arena);
    for (const Word *word = paragraph->words; word < paragraph->words + paragraph->count; word++) {
        if (word->means.statistic != NO_STATISTIC)
            traits->statistic = word->means.statistic;
        /* "Least latency" is no lowest run, but it is a latency. */
        traits->senses |= word->means.statistic != NO_STATISTIC ? OF_LATENCY : word->means.senses;
    }
}

Traits fact_traits(const Vocabulary *vocabulary, const Fact *fact, Str path, Arena *arena)
{
    Traits traits = {fact, .subject = fact->subject,
                     .is_own_cost = fact->view && str_starts(fact->what, "Own "),
                     .side = fact->is_change ? WORD_OTHER : side_of_path(vocabulary, path, false)};
    /* The names that a remainder leaves out say nothing of what it measures. */
    add_title(vocabulary, str_head(fact->what, str_find(fact->what, STR(", outside "))), &traits,
              arena);
    const MetricInfo *metric = metric_of(fact);
    if (metric && !(traits.senses & (OF_IDLE | OF_DURATION)))
        add_title(vocabulary, str_of(spell_measure(metric).text), &traits, arena);
    if (metric && !(traits.senses & (OF_IDLE | OF_DURATION)))
        traits.senses |= OF_SAMPLES | (str_is(metric->unit, UNIT_NANOSECONDS) ? OF_TIME : 0);
    if (fact->kind && fact->kind->subject) {
        Traits of_kind = {0};
        add_title(vocabulary, str_of(fact->kind->source), &of_kind, arena);
        traits.tolerated |= of_kind.senses & ~OF_CALLS;
    }
    /* What does not add up over a run is of one call or request already. */
    if (fact->kind && !fact->measure.is_total && !(traits.senses & (PER_CALL | PER_REQUEST)) &&
        !(traits.senses & (OF_REQUESTS | OF_ERRORS | OF_DROPPED)))
        traits.tolerated |= PER_CALL | PER_REQUEST;
    /* A function's own cost, unlike its self cost, includes the libraries that it calls. */
    if (!(traits.senses & ONLY_SELF) || traits.is_own_cost)
        traits.tolerated |= WITH_CALLEES;
    /* A benchmark's or a node's time is the time of whatever it does. */
    if ((traits.senses & THINGS) == OF_TIME && !metric)
        traits.tolerated |= OF_LATENCY | OF_DATABASE | OF_CPU | OF_LOCKS | PER_CALL;
    /* Bare samples may be of anything. */
    if ((traits.senses & THINGS & ~(OF_SAMPLES | (metric ? OF_TIME : 0))) == 0)
        traits.tolerated |= traits.senses & OF_TIME ? THINGS & ~(OF_ALLOCATED | OF_LIVE) : THINGS;
    for (size_t i = 0; i < COUNT_OF(kinships); i++) {
        bool is_kin = traits.senses & kinships[i].has;
        traits.senses |= is_kin ? kinships[i].implies : 0;
        traits.tolerated |= is_kin ? kinships[i].tolerates : 0;
    }
    return traits;
}
