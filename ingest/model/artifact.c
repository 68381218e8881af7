#include "model/artifact.h"
#include "base/path.h"

static const struct {
    const char *name;
    Member member;
} kinds[KIND_COUNT] = {
    [KIND_PROFILE] = {"profile", {0}},
    [KIND_LOAD] = {"load", MEMBER(Artifact, load, RECORD, .schema = &load_run_schema)},
    [KIND_QUERIES] = {"queries", MEMBER(Artifact, queries, RECORD, .schema = &query_set_schema)},
    [KIND_BENCHMARKS] = {"benchmarks",
                         MEMBER(Artifact, benchmarks, RECORD, .schema = &benchmark_set_schema)},
    [KIND_PLAN] = {"plan", MEMBER(Artifact, plans, LIST, .schema = &plan_schema)},
    [KIND_TRACES] = {"traces", MEMBER(Artifact, traces, RECORD, .schema = &traces_schema)},
    [KIND_TABLE] = {"table", MEMBER(Artifact, tables, LIST, .schema = &table_schema)},
};

const Member artifact_excerpts =
    MEMBER(Artifact, excerpts, LIST, .schema = &excerpt_schema, .marks = NOT_IN_EVERY_RELEASE);

Artifact *artifact_new(Str path)
{
    Artifact *artifact = mem_new(Artifact, 1);
    artifact->path = artifact_keep(artifact, path);
    return artifact;
}

void artifact_free(Artifact *artifact)
{
    if (!artifact)
        return;
    profile_free(&artifact->profile);
    each_record_kind (kind)
        member_free(artifact, artifact_member(kind));
    member_free(artifact, &artifact_excerpts);
    vec_free(&artifact->provenance);
    vec_free(&artifact->caveats);
    vec_free(&artifact->skipped);
    arena_free(&artifact->arena);
    free(artifact);
}

Str artifact_file(const Artifact *artifact)
{
    Str file = artifact->path;
    const Detail *number = provenance_find(&artifact->provenance, STR("result"));
    if (number && number->origin == ORIGIN_FILE)
        path_take_result(&file);
    return file;
}

ArtifactKind artifact_kind(const Artifact *artifact)
{
    if (artifact->profile.metrics.len > 0)
        return KIND_PROFILE;
    each_record_kind (kind)
        if (!member_is_empty(artifact, artifact_member(kind)))
            return kind;
    return KIND_TABLE;
}

const char *artifact_kind_name(ArtifactKind kind)
{
    return kinds[kind].name;
}

const Member *artifact_member(ArtifactKind kind)
{
    return &kinds[kind].member;
}

void *artifact_record(Artifact *artifact, ArtifactKind kind)
{
    Records held = member_records(artifact, artifact_member(kind));
    return held.count > 0 ? held.first
                          : member_make_records(artifact, artifact_member(kind), 1).first;
}

Str artifact_keep(Artifact *artifact, Str text)
{
    Str copy = arena_copy(&artifact->arena, text);
    replace_nuls((char *)copy.ptr, copy.len);
    return copy;
}

LoadRun *artifact_load(Artifact *artifact)
{
    if (!artifact->load)
        ((LoadRun *)artifact_record(artifact, KIND_LOAD))->curve_error = 0;
    return artifact->load;
}

QuerySet *artifact_queries(Artifact *artifact)
{
    return artifact_record(artifact, KIND_QUERIES);
}

Table *artifact_add_table(Artifact *artifact, Str title)
{
    vec_push(&artifact->tables, (Table){.title = artifact_keep(artifact, title)});
    return vec_last(&artifact->tables);
}

Detail *artifact_set(Artifact *artifact, Str key, Str value, Origin origin)
{
    Detail *detail = provenance_find(&artifact->provenance, key);
    if (!detail) {
        vec_push(&artifact->provenance, (Detail){.key = artifact_keep(artifact, key)});
        detail = vec_last(&artifact->provenance);
    }
    *detail = (Detail){detail->key, artifact_keep(artifact, value), origin, STR("")};
    return detail;
}

void artifact_caveat(Artifact *artifact, Code code, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    Str text = arena_vprintf(&artifact->arena, format, args);
    va_end(args);
    caveats_add(&artifact->caveats, (Caveat){code_str(code), text});
}

void artifact_skip(Artifact *artifact, Skipped skipped)
{
    if (skipped.count == 0)
        return;
    vec_each (known, &artifact->skipped) {
        if (str_equal(known->reason, skipped.reason)) {
            known->count += skipped.count;
            if (skipped.first_line &&
                (!known->first_line || skipped.first_line < known->first_line))
                known->first_line = skipped.first_line;
            return;
        }
    }
    skipped.reason = artifact_keep(artifact, skipped.reason);
    vec_push(&artifact->skipped, skipped);
}

void caveats_add(Caveats *caveats, Caveat caveat)
{
    vec_each (known, caveats)
        if (str_equal(known->code, caveat.code) && str_equal(known->text, caveat.text))
            return;
    vec_push(caveats, caveat);
}

bool caveats_have(const Caveats *caveats, Code code)
{
    vec_each (caveat, caveats)
        if (str_is(caveat->code, code_name(code)))
            return true;
    return false;
}

Str first_stated(const Artifacts *files, const char *key)
{
    vec_each (file, files) {
        Str value = provenance_get(&(*file)->provenance, key);
        if (value.len > 0)
            return value;
    }
    return STR("");
}
