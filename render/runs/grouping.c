/* Sorts files into runs, and runs into groups. */
#include <math.h>

#include "base/map.h"
#include "base/number.h"
#include "runs/duplicates.h"
#include "runs/pairing.h"
#include "runs/parts.h"
#include "runs/runs.h"
#include "runs/snapshots.h"
#include "runs/steps.h"
#include "runs/subjects.h"

typedef struct {
    Conditions conditions;
    LoadSetup setup;
    Ids runs;
} Draft;

typedef VEC(Draft) Drafts;

/* What is unknown contradicts nothing. autocannon's rate is inferred to within a few requests. */
static bool setups_agree(const LoadSetup *a, const LoadSetup *b)
{
    double slack = a->rate_is_guessed || b->rate_is_guessed ? 0.05 * a->rate : 0;
    return str_equal(a->tool, b->tool) &&
           (a->adjusted == b->adjusted || !a->has_latency || !b->has_latency) &&
           (a->model == b->model || a->model == MODEL_UNKNOWN || b->model == MODEL_UNKNOWN) &&
           !(fabs(a->rate - b->rate) > slack);
}

static bool conditions_equal(const Conditions *a, const Conditions *b)
{
    return conditions_within(a, b) && conditions_within(b, a);
}

enum { MOST_UNKNOWNS = 3 };

static int unknowns_in(const LoadSetup *setup)
{
    return (setup->model == MODEL_UNKNOWN) + (isnan(setup->rate) != 0) + !setup->has_latency;
}

/* A run of which less is known joins a group only when no other would suit it as well. */
static void add_to_draft(Drafts *drafts, const PairedRuns *runs, uint32_t id)
{
    const PairedRun *paired = &runs->at[id];
    LoadSetup setup = load_setup_of(paired->run.load);
    Draft *found = NULL;
    size_t count = 0;
    vec_each (draft, drafts) {
        if (!conditions_equal(&draft->conditions, &paired->conditions) ||
            !setups_agree(&draft->setup, &setup))
            continue;
        bool is_alike = unknowns_in(&draft->setup) == unknowns_in(&setup);
        found = draft;
        count = is_alike ? 1 : count + 1;
        if (is_alike)
            break;
    }
    if (count != 1) {
        vec_push(drafts, (Draft){.conditions = paired->conditions, .setup = setup});
        found = vec_last(drafts);
    }
    if (found->setup.model == MODEL_UNKNOWN)
        found->setup.model = setup.model;
    if (isnan(found->setup.rate))
        found->setup.rate = setup.rate;
    vec_push(&found->runs, id);
}

static bool differ_only_in_subject(const Draft *a, const Draft *b)
{
    Conditions first = a->conditions, second = b->conditions;
    bool differ = !str_equal(first.of[CONDITION_SUBJECT], second.of[CONDITION_SUBJECT]);
    first.of[CONDITION_SUBJECT] = second.of[CONDITION_SUBJECT] = STR("");
    return differ && conditions_agree(&first, &second);
}

/* The one group of load runs that a run without a load result can belong to, or NULL. */
static Draft *only_host(const Drafts *drafts, const Conditions *conditions)
{
    Draft *host = NULL;
    vec_each (draft, drafts) {
        if (draft->setup.tool.len == 0 || !conditions_within(conditions, &draft->conditions))
            continue;
        if (host && !differ_only_in_subject(host, draft))
            return NULL;
        host = host ? host : draft;
    }
    return host;
}

static void draft_groups(Drafts *drafts, const PairedRuns *runs)
{
    for (int unknowns = 0; unknowns <= MOST_UNKNOWNS; unknowns++) {
        for (uint32_t id = 0; id < runs->len; id++) {
            const Run *run = &runs->at[id].run;
            LoadSetup setup = load_setup_of(run->load);
            if (run->load && run->role != ROLE_WARMUP && unknowns_in(&setup) == unknowns)
                add_to_draft(drafts, runs, id);
        }
    }
    for (uint32_t id = 0; id < runs->len; id++) {
        if (runs->at[id].run.load || runs->at[id].run.role == ROLE_WARMUP)
            continue;
        Draft *host = only_host(drafts, &runs->at[id].conditions);
        if (host)
            vec_push(&host->runs, id);
        else
            add_to_draft(drafts, runs, id);
    }
}

/* Labels are made of these: the conditions, then the load's tool, model, rate and correction. */
enum { TRAIT_TOOL = CONDITION_COUNT, TRAIT_MODEL, TRAIT_RATE, TRAIT_ADJUSTED, TRAIT_COUNT };

static Str trait_of(const Draft *draft, int trait, Arena *arena)
{
    const LoadSetup *setup = &draft->setup;
    if (trait < CONDITION_COUNT) {
        Str value = draft->conditions.of[trait];
        if (trait < CONDITION_COMMIT)
            return value;
        return arena_printf(arena, "%s %.*s", condition_key((Condition)trait),
                            STR_ARG(value.len ? value : STR("not stated")));
    }
    if (trait == TRAIT_TOOL)
        return setup->tool;
    if (trait == TRAIT_MODEL && setup->tool.len)
        return arena_printf(arena, "%s model", load_model_name(setup->model));
    if (trait == TRAIT_RATE && !isnan(setup->rate))
        return arena_printf(arena, "rate %s/s", spell_number(setup->rate).text);
    return trait == TRAIT_ADJUSTED && setup->adjusted ? STR("adjusted percentiles") : STR("");
}

static void label_groups(Grouping *grouping, const Drafts *drafts)
{
    Arena *arena = &grouping->arena;
    Str *values = mem_new(Str, drafts->len);
    for (int trait = 0; trait < TRAIT_COUNT; trait++) {
        bool differs = false;
        const Str *first = NULL;
        for (size_t i = 0; i < drafts->len; i++) {
            values[i] = trait_of(&drafts->at[i], trait, arena);
            if (trait >= CONDITION_COUNT && drafts->at[i].setup.tool.len == 0)
                continue;
            first = first ? first : &values[i];
            differs |= !str_equal(values[i], *first);
        }
        for (size_t i = 0; differs && i < drafts->len; i++) {
            Str *label = &grouping->groups.at[i].label;
            *label = arena_printf(arena, "%.*s%s%.*s", STR_ARG(*label),
                                  label->len && values[i].len ? ", " : "", STR_ARG(values[i]));
        }
    }
    vec_each (group, &grouping->groups)
        if (drafts->len > 1 && group->label.len == 0)
            group->label = STR("other files");
    free(values);
}

static int by_id(const void *a, const void *b)
{
    return ORDER(*(const uint32_t *)a, *(const uint32_t *)b);
}

static void add_group(Grouping *grouping, Draft *draft, PairedRuns *runs)
{
    vec_sort(&draft->runs, by_id);
    Group group = {.all_loads = grouping->all_loads,
                   .subject = draft->conditions.of[CONDITION_SUBJECT]};
    vec_each (id, &draft->runs) {
        Run *run = &runs->at[*id].run;
        vec_each (artifact, &run->artifacts)
            vec_push(&group.artifacts, *artifact);
        /* Statistics beside several load results are no run of their own. */
        if (run->load || draft->setup.tool.len == 0 || run_has_profile(run)) {
            vec_push(&group.runs, *run);
            run->artifacts = (Artifacts){0};
        }
    }
    group_index_runs(&group);
    vec_push(&grouping->groups, group);
}

/* Sets aside the copies, and fills `kept` with the rest. */
static void leave_out_copies(Grouping *grouping, const Artifacts *artifacts, Artifacts *kept)
{
    Artifacts distinct = {0};
    IdMap seen = {0};
    vec_each (artifact, artifacts) {
        if (id_map_get(&seen, (uintptr_t)*artifact) != NO_ID)
            continue;
        id_map_put(&seen, (uintptr_t)*artifact, 0);
        vec_push(&distinct, *artifact);
    }
    Copy *copies = find_copies(&distinct);
    for (size_t i = 0; i < distinct.len; i++) {
        Artifact *artifact = distinct.at[i];
        Artifact *original = copies[i].original;
        if (artifact->load && (original || !copies[i].why))
            vec_push(&grouping->all_loads, (LoadForm){artifact, original ? original : artifact});
        if (!copies[i].why) {
            vec_push(kept, artifact);
            continue;
        }
        Str reason =
            original ? arena_printf(&grouping->arena, "%s %s", copies[i].why, original->path.ptr)
                     : str_of(copies[i].why);
        vec_push(&grouping->left_out, (LeftOut){artifact, reason, false});
    }
    free(copies);
    id_map_free(&seen);
    vec_free(&distinct);
}

/* Chains each group to the first before it that lacks its subject and is otherwise alike. */
static void link_subjects(Grouping *grouping, const Drafts *drafts)
{
    Group *groups = grouping->groups.at;
    for (size_t first = 0; first < drafts->len; first++) {
        if (groups[first].subject.len == 0 || groups[first].is_later_subject)
            continue;
        Group *last = &groups[first];
        for (size_t i = first + 1; i < drafts->len; i++) {
            if (groups[i].subject.len == 0 || groups[i].is_later_subject ||
                !differ_only_in_subject(&drafts->at[first], &drafts->at[i]) ||
                group_of_subject(&groups[first], groups[i].subject))
                continue;
            groups[i].is_later_subject = true;
            last->next_subject = &groups[i];
            last = &groups[i];
        }
    }
}

static void relate_and_pair(Grouping *grouping, const Artifacts *artifacts, const Artifacts *all,
                            PairedRuns *runs)
{
    Artifacts kept = {0};
    Relating relating;
    leave_out_copies(grouping, artifacts, &kept);
    relating_init(&relating, grouping, &kept);
    relating_set_others(&relating, artifacts, all);
    find_named_metrics(&relating);
    find_stated_steps(&relating);
    find_snapshots_in_folders(&relating);
    find_parts(&relating);
    find_subjects(&relating);
    find_steps_of_rate(&relating);
    pair_into_runs(&relating, runs);
    relating_free(&relating);
    vec_free(&kept);
}

static void form_groups(Grouping *grouping, PairedRuns *runs)
{
    Drafts drafts = {0};
    Drafts ordered = {0};
    draft_groups(&drafts, runs);
    for (int rank = -1; rank <= 1; rank++)
        vec_each (draft, &drafts)
            if (group_name_rank(draft->conditions.of[CONDITION_GROUP]) == rank)
                vec_push(&ordered, *draft);
    vec_each (draft, &ordered) {
        add_group(grouping, draft, runs);
        vec_free(&draft->runs);
    }
    label_groups(grouping, &ordered);
    link_subjects(grouping, &ordered);
    vec_free(&ordered);
    vec_free(&drafts);
}

void grouping_build_among(Grouping *grouping, const Artifacts *artifacts, const Artifacts *all)
{
    *grouping = (Grouping){0};
    PairedRuns runs = {0};
    Artifacts warm_ups = {0};
    relate_and_pair(grouping, artifacts, all, &runs);
    form_groups(grouping, &runs);
    vec_each (paired, &runs) {
        if (paired->run.role == ROLE_WARMUP)
            vec_each (artifact, &paired->run.artifacts)
                vec_push(&warm_ups, artifact_as_read(*artifact));
        vec_free(&paired->run.artifacts);
    }
    vec_each (file, &warm_ups)
        vec_push(&grouping->left_out, (LeftOut){*file, STR("is part of a warm-up"), false});
    vec_each (group, &grouping->groups)
        find_snapshots_across_runs(grouping, group, &warm_ups);
    vec_each (left, &grouping->left_out)
        vec_push(&grouping->left_out_files, left->artifact);
    vec_each (group, &grouping->groups)
        group->left_out = grouping->left_out_files;
    vec_free(&warm_ups);
    vec_free(&runs);
}

void grouping_build(Grouping *grouping, const Artifacts *artifacts)
{
    grouping_build_among(grouping, artifacts, NULL);
}
