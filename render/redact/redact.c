/* Visits every text of the evidence, in an order that does not depend on how it was read. */
#include "redact/redact.h"

#include <math.h>

#include "base/sort.h"
#include "base/words.h"
#include "redact/scrub.h"

static const char *const kind_names[SECRET_KINDS] = {
    [SECRET_CREDENTIAL] = "credentials",
    [SECRET_HOME] = "home-directory names",
    [SECRET_LITERAL] = "literals in statements",
    [SECRET_MATCH] = "matches of --redact",
};

typedef struct {
    Scrubber scrubber;
    Arena *arena;    /* of the texts being visited */
    Buf plain_names; /* the records' texts that are not SQL, as they were, a line each */
} Redactor;

static void set_text(Redactor *redactor, Str *text, Str clean)
{
    if (clean.ptr != text->ptr)
        *text = arena_copy(redactor->arena, clean);
}

static void redact_text(Redactor *redactor, Str *text)
{
    set_text(redactor, text, scrub_text(&redactor->scrubber, *text));
}

static void redact_value(Redactor *redactor, Str name, Str *value)
{
    if (scrub_is_secret_name(&redactor->scrubber, name))
        set_text(redactor, value, scrub_credential(&redactor->scrubber, *value));
    else
        redact_text(redactor, value);
}

/* Analyses compute with these, so not even a user's pattern may change them. */
static bool is_computed_with(const Detail *detail)
{
    return words_equal("model|rate|role|relation|unit|work|extra-requests|generator-cpu|time|order",
                       detail->key);
}

/* A row's label may say that its cells are secret, so tables are not walked as other records are.
 */
static void redact_table(Redactor *redactor, Table *table)
{
    redact_text(redactor, &table->title);
    vec_each (column, &table->columns)
        redact_text(redactor, &column->name);
    for (size_t row = 0; row < table_rows(table); row++) {
        Str *label = &table_cell(table, row, 0)->text;
        for (size_t column = 1; column < table->columns.len; column++)
            if (isnan(table_cell(table, row, column)->number))
                redact_value(redactor, *label, &table_cell(table, row, column)->text);
        redact_text(redactor, label);
    }
}

/* Every text of a kind's records is redacted, unless its schema says that it holds no secret. */
static void redact_records(Redactor *redactor, Artifact *artifact, ArtifactKind kind)
{
    MemberWalk walk;
    for (members_start(&walk, artifact, artifact_member(kind)); members_next(&walk);) {
        if (walk.member->type != MEMBER_TEXT || walk.member->marks & NEVER_SECRET)
            continue;
        Str *text = &MEMBER_AT(Str, walk.record, walk.member);
        if (!(walk.member->marks & HOLDS_SQL)) {
            if (kind > KIND_QUERIES)
                buf_printf(&redactor->plain_names, "%.*s\n", STR_ARG(*text));
            redact_text(redactor, text);
        } else if (!str_starts(*text, "<")) {
            /* Angle brackets stand in for a text that the file lacks, and may hold the query id. */
            set_text(redactor, text,
                     scrub_statement(&redactor->scrubber, *text, sql_dialect(artifact->format)));
        }
    }
}

static void redact_excerpt(Redactor *redactor, Excerpt *excerpt)
{
    each_member (member, &excerpt_schema)
        if (member->type == MEMBER_TEXT && member->offset != offsetof(Excerpt, text))
            redact_text(redactor, &MEMBER_AT(Str, excerpt, member));
    set_text(redactor, &excerpt->text, scrub_code(&redactor->scrubber, excerpt->text));
}

static void redact_artifact(Redactor *redactor, Artifact *artifact)
{
    redactor->arena = &artifact->arena;
    redact_text(redactor, &artifact->path);
    vec_each (detail, &artifact->provenance) {
        if (!is_computed_with(detail))
            redact_value(redactor, detail->key, &detail->value);
        redact_text(redactor, &detail->source);
    }
    vec_each (caveat, &artifact->caveats)
        redact_text(redactor, &caveat->text);
    vec_each (skipped, &artifact->skipped)
        redact_text(redactor, &skipped->reason);
    vec_each (metric, &artifact->profile.metrics)
        redact_text(redactor, &metric->info.name);
    vec_each (excerpt, &artifact->excerpts)
        redact_excerpt(redactor, excerpt);
    vec_each (table, &artifact->tables)
        redact_table(redactor, table);
    each_record_kind (kind)
        if (kind != KIND_TABLE)
            redact_records(redactor, artifact, kind);
}

static bool has_fixed_meaning(Str name)
{
    return str_is(name, NO_STACK_NAME) || str_is(name, LABEL_IDLE) || str_is(name, LABEL_THREAD) ||
           str_is(name, LABEL_PID) || str_is(name, LABEL_TID);
}

static void redact_stacks(Scrubber *scrubber, Stacks *stacks)
{
    Names *names = &stacks->names;
    vec_each (label, &stacks->labels)
        if (scrub_is_secret_name(scrubber, names_text(names, label->key)))
            names_replace(names, label->value,
                          scrub_credential(scrubber, names_text(names, label->value)));

    /* Ids depend on which thread read first, and aliases must not. */
    Ids suspects = {0};
    for (uint32_t id = 0; id < names->texts.len; id++)
        if (scrub_may_change(scrubber, names_text(names, id)))
            vec_push(&suspects, id);
    sort_ids(suspects.at, suspects.len, names_compare, names);
    vec_each (id, &suspects) {
        Str name = names_text(names, *id);
        if (!has_fixed_meaning(name))
            names_replace(names, *id, scrub_text(scrubber, name));
    }
    vec_free(&suspects);
}

static void redact_writeup(Redactor *redactor, const Evidence *evidence, Buf *writeup)
{
    SqlDialect dialect = SQL_POSTGRES;
    vec_each (artifact, &evidence->artifacts)
        if ((*artifact)->queries)
            dialect = sql_dialect((*artifact)->format);
    Str clean = scrub_writeup(&redactor->scrubber, buf_str(writeup), dialect,
                              buf_str(&redactor->plain_names));
    writeup->len = 0;
    buf_add(writeup, clean);
}

static void redact_all(Redactor *redactor, Evidence *evidence, Buf *writeup)
{
    vec_each (earlier, &evidence->redacted)
        if (str_is(earlier->what, kind_names[SECRET_MATCH]))
            redactor->scrubber.aliases_taken = earlier->count;
    redact_stacks(&redactor->scrubber, &evidence->stacks);
    vec_each (artifact, &evidence->artifacts)
        redact_artifact(redactor, *artifact);
    redactor->arena = &evidence->arena;
    vec_each (ignored, &evidence->ignored) {
        redact_text(redactor, &ignored->path);
        redact_text(redactor, &ignored->reason);
    }
    vec_each (warning, &evidence->warnings)
        redact_text(redactor, warning);
    if (writeup)
        redact_writeup(redactor, evidence, writeup);
    const uint64_t *counts = redactor->scrubber.counts;
    for (SecretKind kind = 0; kind < SECRET_KINDS; kind++)
        if (counts[kind] > 0)
            evidence_count_redacted(evidence, (Redacted){str_of(kind_names[kind]), counts[kind]});
}

bool evidence_redact(Evidence *evidence, const Strs *patterns, Buf *writeup, Error *err)
{
    Redactor redactor = {0};
    bool ok = scrubber_init(&redactor.scrubber, patterns, err);
    if (ok)
        redact_all(&redactor, evidence, writeup);
    evidence->is_redacted = ok && !redactor.scrubber.failed;
    scrubber_free(&redactor.scrubber);
    vec_free(&redactor.plain_names);
    return evidence->is_redacted;
}
