#include "model/evidence.h"

#include "base/limits.h"
#include "model/samples.h"

/* A profile alone, or a pair, is not worth the time that packing takes. */
#define FILES_LEFT_UNPACKED 2

void evidence_init(Evidence *evidence)
{
    *evidence = (Evidence){0};
    stacks_init(&evidence->stacks);
}

void evidence_free(Evidence *evidence)
{
    stacks_free(&evidence->stacks);
    vec_each (artifact, &evidence->artifacts)
        artifact_free(*artifact);
    vec_free(&evidence->artifacts);
    vec_free(&evidence->ignored);
    names_free(&evidence->ignored_paths);
    vec_free(&evidence->redacted);
    vec_free(&evidence->warnings);
    arena_free(&evidence->arena);
}

bool stacks_within_limits(const Stacks *stacks, Where where, Error *err)
{
    if (stacks->tree.nodes.len > LIMIT_STACK_NODES || stacks->frames.len > LIMIT_STACK_NODES ||
        stacks->label_sets.nodes.len > LIMIT_STACK_NODES)
        return fail(err, where, "more distinct stacks than the limit of %s tree nodes",
                    spell_count(LIMIT_STACK_NODES).text);
    if (stacks->names.bytes > LIMIT_NAME_BYTES)
        return fail(err, where, "more distinct names than the limit of %zu MiB",
                    LIMIT_NAME_BYTES >> 20);
    return true;
}

bool evidence_adopt(Evidence *evidence, Artifact *const *artifacts, size_t count, Stacks *stacks,
                    Error *err)
{
    if (evidence->stacks.names.texts.len == 1 && evidence->stacks.frames.len == 0) {
        stacks_free(&evidence->stacks);
        evidence->stacks = *stacks;
    } else {
        StacksMap map = stacks_merge(&evidence->stacks, stacks);
        for (size_t i = 0; i < count; i++)
            profile_remap(&artifacts[i]->profile, &map);
        stacks_map_free(&map);
        stacks_free(stacks);
    }
    *stacks = (Stacks){0};
    for (size_t i = 0; i < count; i++) {
        artifacts[i]->stacks = &evidence->stacks;
        vec_push(&evidence->artifacts, artifacts[i]);
        vec_each (metric, &artifacts[i]->profile.metrics)
            if (evidence->artifacts.len > FILES_LEFT_UNPACKED)
                samples_pack(metric);
    }
    return count == 0 ||
           stacks_within_limits(&evidence->stacks, where_file(artifacts[0]->path.ptr), err);
}

void evidence_ignore(Evidence *evidence, Ignored ignored)
{
    if (names_find(&evidence->ignored_paths, ignored.path) != NO_ID)
        return;
    ignored.path =
        names_text(&evidence->ignored_paths, names_intern(&evidence->ignored_paths, ignored.path));
    ignored.reason = arena_copy(&evidence->arena, ignored.reason);
    vec_push(&evidence->ignored, ignored);
}

void evidence_count_redacted(Evidence *evidence, Redacted redacted)
{
    vec_each (known, &evidence->redacted) {
        if (str_equal(known->what, redacted.what)) {
            known->count += redacted.count;
            return;
        }
    }
    vec_push(&evidence->redacted,
             (Redacted){arena_copy(&evidence->arena, redacted.what), redacted.count});
}

void evidence_warn(Evidence *evidence, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    Str warning = arena_vprintf(&evidence->arena, format, args);
    va_end(args);
    vec_each (known, &evidence->warnings)
        if (str_equal(*known, warning))
            return;
    vec_push(&evidence->warnings, warning);
}
