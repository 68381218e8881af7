#include "verify/compare_capture.h"

#include <math.h>

#include "base/buf.h"
#include "model/samples.h"
#include "redact/secrets.h"

/* The patterns of --redact are not stored, so a text that shows redaction stands for any text. */
static bool shows_redaction(Str text)
{
    return str_has(text, REDACTED_WORD) || str_has(text, REDACTED_USER);
}

/* Two values are equal when they are described alike. A list is described by its length. */
static void describe_value(const void *record, const Member *member, Buf *text)
{
    text->len = 0;
    if (member->type == MEMBER_TEXT) {
        buf_printf(text, "\"%.*s\"", STR_ARG(MEMBER_AT(Str, record, member)));
    } else if (member->type == MEMBER_FLAG) {
        buf_add(text, MEMBER_AT(bool, record, member) ? STR("true") : STR("false"));
    } else if (member->type == MEMBER_COUNT) {
        buf_printf(text, "%llu", (unsigned long long)MEMBER_AT(uint64_t, record, member));
    } else if (member->type == MEMBER_CHOICE) {
        buf_add(text, str_of(member->choices[MEMBER_AT(unsigned, record, member)]));
    } else if (member->type == MEMBER_NUMBER && isfinite(MEMBER_AT(double, record, member))) {
        buf_add(text, str_of(spell_exactly(MEMBER_AT(double, record, member)).text));
    } else if (member->type == MEMBER_NUMBER || member_is_empty(record, member)) {
        buf_add(text, STR("missing"));
    } else if (member->type == MEMBER_NUMBERS) {
        vec_each (number, &MEMBER_AT(Numbers, record, member))
            buf_printf(text, "%s%s", text->len ? ", " : "", spell_exactly(*number).text);
    } else if (member->type == MEMBER_LIST) {
        buf_printf(text, "a list of %zu", member_records(record, member).count);
    } else {
        buf_add(text, STR("present"));
    }
}

static bool is_exempt(const void *held, const void *again, const Member *member)
{
    return member->marks & SET_BY_PROVENANCE ||
           (member->marks & LENT_BY_OTHER_FORM && member_is_empty(again, member)) ||
           (member->marks & NOT_IN_EVERY_RELEASE && member_is_empty(held, member)) ||
           (member->type == MEMBER_TEXT && shows_redaction(MEMBER_AT(Str, held, member)));
}

static bool fail_at(const MemberWalk *walk, Str was, Str is, Error *why)
{
    Buf where = {0};
    for (const MemberLevel *level = walk->levels; level <= walk->levels + walk->depth; level++) {
        if (level > walk->levels && level[-1].member->type == MEMBER_LIST)
            buf_printf(&where, "[%zu]", level->index);
        buf_printf(&where, "%s%s", where.len ? "." : "", level->member->key);
    }
    error_set(why, NOWHERE, "%s is %.*s in the report and %.*s in the file", buf_c_str(&where),
              STR_BRIEF(was), STR_BRIEF(is));
    vec_free(&where);
    return false;
}

/* The two walks keep in step for as long as the lists are equally long. */
static bool members_agree(const Artifact *held, const Artifact *again, const Member *member,
                          Error *why)
{
    Buf was = {0}, is = {0};
    MemberWalk a, b;
    members_start(&a, held, member);
    members_start(&b, again, member);
    bool agree = true;
    while (agree && members_next(&a) && members_next(&b)) {
        a.skip = b.skip = is_exempt(a.record, b.record, a.member);
        describe_value(a.record, a.member, &was);
        describe_value(b.record, b.member, &is);
        agree = a.skip || str_equal(buf_str(&was), buf_str(&is)) ||
                fail_at(&a, buf_str(&was), buf_str(&is), why);
    }
    vec_free(&was);
    vec_free(&is);
    return agree;
}

static bool records_agree(const Artifact *held, const Artifact *again, Error *why)
{
    each_record_kind (kind)
        if (!members_agree(held, again, artifact_member(kind), why))
            return false;
    /* A report holds the duration as a double. */
    double was = (double)held->profile.duration_ns, is = (double)again->profile.duration_ns;
    return was == is ||
           fail(why, NOWHERE, "duration_ns is %.0f in the report and %.0f in the file", was, is);
}

/* A hash for each stack and each set of labels, which does not depend on ids. */
typedef struct {
    uint64_t *stacks, *label_sets;
} Hashes;

/* Every name that is redacted, or that the report lacks and so may have redacted, hashes alike. */
static Hashes hashes_of(const Stacks *stacks, const Names *in_report)
{
    uint64_t *names = mem_new(uint64_t, stacks->names.texts.len);
    for (uint32_t id = 0; id < stacks->names.texts.len; id++) {
        Str name = stacks_text(stacks, id);
        if (!shows_redaction(name) && names_find(in_report, name) != NO_ID)
            names[id] = hash_str(name);
    }
    Hashes hashes = {mem_new(uint64_t, stacks->tree.nodes.len),
                     mem_new(uint64_t, stacks->label_sets.nodes.len)};
    for (uint32_t node = 1; node < stacks->tree.nodes.len; node++) {
        const Function *function = &stacks->functions.at[stack_frame(stacks, node)->function];
        uint64_t above = hashes.stacks[stacks->tree.nodes.at[node].parent];
        hashes.stacks[node] = hash_number(above + 1) + names[function->name];
    }
    for (uint32_t node = 1; node < stacks->label_sets.nodes.len; node++) {
        TrieNode set = stacks->label_sets.nodes.at[node];
        Label label = stacks->labels.at[set.value];
        hashes.label_sets[node] = hashes.label_sets[set.parent] +
                                  hash_number(hash_number(names[label.key]) + names[label.value]);
    }
    free(names);
    return hashes;
}

/* A weighted sum, so it is the same however the samples are split into rows. */
static uint64_t digest(const Metric *metric, Hashes hashes, bool of_counts)
{
    uint64_t sum = 0;
    each_sample (sample, metric) {
        uint64_t hash =
            hash_number(hashes.stacks[sample->stack]) + hashes.label_sets[sample->labels];
        sum += (hash_number(hash) | 1) * (uint64_t)(of_counts ? sample->count : sample->weight);
    }
    return sum;
}

static bool metrics_agree(const Metric *held, Hashes held_hashes, const Metric *again,
                          Hashes again_hashes, Error *why)
{
    if (held->weight != again->weight || held->info.places != again->info.places)
        return fail(why, NOWHERE, "the total of %.*s is %s in the report and %s in the file",
                    STR_BRIEF(held->info.name), spell_decimal(held->weight, held->info.places).text,
                    spell_decimal(again->weight, again->info.places).text);
    if (digest(held, held_hashes, false) != digest(again, again_hashes, false) ||
        (held->info.counted &&
         digest(held, held_hashes, true) != digest(again, again_hashes, true)))
        return fail(why, NOWHERE, "the stacks of %.*s differ", STR_BRIEF(held->info.name));
    return true;
}

bool capture_agrees(const Evidence *saved, const Artifact *held, const Evidence *fresh,
                    const Artifact *again, Error *why)
{
    const Profile *was = &held->profile, *is = &again->profile;
    /* This last metric only weighs two others, and not every release gives it. */
    bool gains_joined = profile_metric(is, STR(METRIC_JAVA_AND_NATIVE)) &&
                        !profile_metric(was, STR(METRIC_JAVA_AND_NATIVE));
    if (was->metrics.len + gains_joined != is->metrics.len)
        return fail(why, NOWHERE, "the report has %zu metric%s and the file %zu", was->metrics.len,
                    plural((double)was->metrics.len), is->metrics.len);
    bool agree = records_agree(held, again, why);
    if (!agree || was->metrics.len == 0)
        return agree;
    Hashes a = hashes_of(&saved->stacks, &saved->stacks.names);
    Hashes b = hashes_of(&fresh->stacks, &saved->stacks.names);
    for (size_t i = 0; agree && i < was->metrics.len; i++)
        agree = metrics_agree(&was->metrics.at[i], a, &is->metrics.at[i], b, why);
    free(a.stacks);
    free(a.label_sets);
    free(b.stacks);
    free(b.label_sets);
    return agree;
}
