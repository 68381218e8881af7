#include "page/graph_paths.h"

#include "block/fields.h"
#include "runs/conditions.h"

static size_t count_profiles(const Artifacts *artifacts, Str metric)
{
    size_t count = 0;
    vec_each (artifact, artifacts)
        count += profile_metric(&(*artifact)->profile, metric) != NULL;
    return count;
}

static bool holds_just(const Artifacts *cited, const Artifacts *profiles, Str metric)
{
    size_t found = 0;
    vec_each (profile, profiles)
        vec_each (artifact, cited)
            found += *artifact == *profile;
    return found == profiles->len && count_profiles(cited, metric) == found;
}

static Str path_for(const Artifacts *profiles, Str metric, const CitedFiles *cited_files)
{
    Str path = profiles->len == 1 ? profiles->at[0]->path : shared_folder(profiles);
    if (cited_files) {
        vec_each (cited, &cited_files->cited)
            if (holds_just(&cited->artifacts, profiles, metric))
                return cited->path;
        Str folder = cited_files->folder;
        str_eat(&folder, "./");
        str_eat(&path, folder.ptr);
    }
    return path.len > 0 ? path : STR("./");
}

static void cite_side(const Page *page, cJSON *side, const CitedFiles *cited_files)
{
    if (!side || field_of(side, "cite"))
        return;
    Str metric = field_text(side, "metric");
    Artifacts all = {0}, profiles = {0};
    const cJSON *run;
    cJSON_ArrayForEach(run, field_of(side, "runs"))
        page_artifacts_from_ids(page->evidence, field_of(run, "artifacts"), &all);
    vec_each (artifact, &all)
        if (profile_metric(&(*artifact)->profile, metric))
            vec_push(&profiles, *artifact);
    if (profiles.len > 0)
        field_put_text(side, "cite", path_for(&profiles, metric, cited_files));
    vec_free(&all);
    vec_free(&profiles);
}

void cite_graphs(Page *page, const CitedFiles *cited_files)
{
    for (cJSON *graph = cJSON_GetObjectItem(page->manifest, "graphs")->child; graph;
         graph = graph->next) {
        cite_side(page, graph, cited_files);
        cite_side(page, cJSON_GetObjectItem(graph, "diff"), cited_files);
    }
}
