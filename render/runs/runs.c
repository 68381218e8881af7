#include "runs/runs.h"

#include <math.h>

#include "base/buf.h"

LoadSetup load_setup_of(const Artifact *load)
{
    if (!load || !load->load)
        return (LoadSetup){.rate = NAN};
    Str tool = provenance_get(&load->provenance, "tool");
    const Detail *rate = provenance_find(&load->provenance, STR("rate"));
    tool = str_take_until(&tool, "@ \t");
    return (LoadSetup){tool.len ? tool : load->format,
                       load->load->model,
                       load->load->target_rate,
                       rate && rate->origin == ORIGIN_INFERRED && rate->source.len == 0,
                       load->load->adjusted,
                       load->load->percentiles.len > 0};
}

bool run_has_profile(const Run *run)
{
    vec_each (artifact, &run->artifacts)
        if (artifact_kind(*artifact) == KIND_PROFILE)
            return true;
    return false;
}

void group_index_runs(Group *group)
{
    id_map_free(&group->run_of);
    for (uint32_t place = 0; place < group->runs.len; place++)
        vec_each (artifact, &group->runs.at[place].artifacts)
            id_map_put(&group->run_of, (uintptr_t)artifact_as_read(*artifact), place);
}

static void remove_file(Artifacts *artifacts, const Artifact *file)
{
    size_t kept = 0;
    vec_each (artifact, artifacts)
        if (artifact_as_read(*artifact) != file)
            artifacts->at[kept++] = *artifact;
    artifacts->len = kept;
}

void group_leave_out(Grouping *grouping, Group *group, Artifact *file, Str reason)
{
    size_t kept = 0;
    remove_file(&group->artifacts, file);
    vec_each (run, &group->runs) {
        remove_file(&run->artifacts, file);
        if (run->artifacts.len > 0)
            group->runs.at[kept++] = *run;
        else
            vec_free(&run->artifacts);
    }
    group->runs.len = kept;
    group_index_runs(group);
    vec_push(&grouping->left_out, (LeftOut){file, reason, true});
}

void grouping_free(Grouping *grouping)
{
    vec_each (group, &grouping->groups) {
        vec_each (run, &group->runs)
            vec_free(&run->artifacts);
        vec_free(&group->runs);
        id_map_free(&group->run_of);
        vec_free(&group->artifacts);
    }
    vec_free(&grouping->groups);
    vec_free(&grouping->left_out);
    vec_free(&grouping->left_out_files);
    vec_free(&grouping->all_loads);
    vec_each (related, &grouping->relations)
        vec_free(&related->files);
    vec_free(&grouping->relations);
    stand_ins_free(&grouping->stand_ins);
    arena_free(&grouping->arena);
}

void grouping_first_subjects(const Grouping *grouping, Groups *groups)
{
    vec_each (group, &grouping->groups)
        if (!group->is_later_subject)
            vec_push(groups, group);
}

const Group *group_of_subject(const Group *group, Str subject)
{
    while (group && !str_equal(group->subject, subject))
        group = group->next_subject;
    return group;
}

const Group *grouping_only(const Grouping *grouping, const char *what, Error *err)
{
    size_t count = 0;
    vec_each (group, &grouping->groups)
        count += !group->is_later_subject;
    if (count == 1)
        return &grouping->groups.at[0];
    if (grouping->groups.len == 0) {
        error_set(err, NOWHERE, "nothing in %s counts: %s", what,
                  grouping->left_out.len ? "every run is a warm-up" : "there is no capture");
        return NULL;
    }
    Buf labels = {0};
    vec_each (group, &grouping->groups)
        buf_printf(&labels, "%s%.*s (%s)", labels.len ? "; " : "", STR_ARG(group->label),
                   group->artifacts.at[0]->path.ptr);
    error_set(err, NOWHERE,
              "the runs in %s form %zu groups, which cannot be combined; name the files or the "
              "folder of one: %s",
              what, grouping->groups.len, buf_c_str(&labels));
    vec_free(&labels);
    return NULL;
}

bool group_has_load(const Group *group)
{
    vec_each (run, &group->runs)
        if (run->load)
            return true;
    return false;
}

const Run *group_run_of(const Group *group, const Artifact *artifact)
{
    uint32_t place = id_map_get(&group->run_of, (uintptr_t)artifact_as_read(artifact));
    return place == NO_ID ? NULL : &group->runs.at[place];
}
