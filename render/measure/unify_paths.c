#include "measure/unify_paths.h"

#include "measure/match.h"
#include "model/samples.h"
#include "runs/runs.h"

typedef struct {
    Stacks *stacks;
    const uint32_t *function_map;
    uint32_t *renamed; /* by stack: the same stack of matched functions; NO_ID until it is made */
    Ids pending;
} Renaming;

static uint32_t renamed_frame(Renaming *to, uint32_t stack)
{
    Frame frame = *stack_frame(to->stacks, stack);
    const Function *functions = to->stacks->functions.at;
    uint32_t match = to->function_map[frame.function];
    if (functions[match].line == functions[frame.function].line)
        frame.function = match;
    return stacks_frame(to->stacks, frame);
}

static void rename_stack(Sample *sample, void *context)
{
    Renaming *to = context;
    uint32_t stack = sample->stack;
    Trie *tree = &to->stacks->tree;
    for (; to->renamed[stack] == NO_ID; stack = tree->nodes.at[stack].parent)
        vec_push(&to->pending, stack);
    uint32_t node = to->renamed[stack];
    while (to->pending.len > 0) {
        stack = to->pending.at[--to->pending.len];
        node = to->renamed[stack] = trie_child(tree, node, renamed_frame(to, stack));
    }
    sample->stack = node;
}

static void match_metric(Stacks *stacks, const Artifacts *artifacts, Str name)
{
    const Artifacts none = {0};
    Matching matching = matching_build(stacks, (MatchSide[]){{artifacts, name}, {&none, name}});
    if (matching.merges) {
        Renaming to = {stacks, matching.map, ids_unset(stacks->tree.nodes.len), {0}};
        to.renamed[TRIE_ROOT] = TRIE_ROOT;
        vec_each (artifact, artifacts)
            vec_each (metric, &(*artifact)->profile.metrics)
                if (str_equal(metric->info.name, name))
                    samples_edit(metric, rename_stack, &to);
        vec_free(&to.pending);
        free(to.renamed);
    }
    matching_free(&matching);
}

static void match_files(Stacks *stacks, const Artifacts *files)
{
    Names seen = {0};
    Names repeated = {0};
    vec_each (artifact, files) {
        vec_each (metric, &(*artifact)->profile.metrics) {
            bool is_repeat = names_find(&seen, metric->info.name) != NO_ID;
            names_intern(is_repeat ? &repeated : &seen, metric->info.name);
        }
    }
    vec_each (name, &repeated.texts)
        match_metric(stacks, files, *name);
    names_free(&repeated);
    names_free(&seen);
}

/* A snapshot that is only subtracted must keep the same stacks as the one that counts. */
static void match_group(Stacks *stacks, const Group *group)
{
    Artifacts files = {0};
    vec_each (artifact, &group->artifacts) {
        Artifact *since = (*artifact)->stand_in ? (*artifact)->stand_in->since : NULL;
        if (since && !group_run_of(group, since))
            vec_push(&files, since);
        vec_push(&files, artifact_as_read(*artifact));
    }
    match_files(stacks, &files);
    vec_free(&files);
}

bool evidence_match_repeats(Evidence *evidence, Error *err)
{
    Grouping grouping;
    grouping_build(&grouping, &evidence->artifacts);
    vec_each (group, &grouping.groups)
        match_group(&evidence->stacks, group);
    grouping_free(&grouping);
    return stacks_within_limits(&evidence->stacks, NOWHERE, err);
}
