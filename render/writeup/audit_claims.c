/* The second step of an audit: resolves each citation and compares its text with its fact. */
#include "base/path.h"
#include "sentence/traits.h"
#include "writeup/audit.h"
#include "writeup/cited_subject.h"
#include "writeup/passage.h"

static Problem *object(Audit *audit, const Claim *claim, Code code, Str text)
{
    Problem *problem = audit_error(audit, claim->part, code, "%.*s", STR_ARG(text));
    problem->claim = (size_t)(claim - audit->claims.at);
    return problem;
}

static const Cited *cited_at(Audit *audit, const Claim *claim, Str path)
{
    uint32_t place = cited_find(&audit->cited_files->cited, path, false);
    if (place == NO_ID) {
        object(audit, claim, CODE_NO_SUCH_FILE,
               STR("the citation needs a path before its #; ./ is the write-up's own folder"));
        return NULL;
    }
    const Cited *cited = &audit->cited_files->cited.at[place];
    if (cited->failure.len > 0) {
        object(audit, claim, CODE_NO_SUCH_FILE, cited->failure);
        return NULL;
    }
    return cited;
}

static const Group *group_at(Audit *audit, const Claim *claim, Str path)
{
    const Cited *cited = cited_at(audit, claim, path);
    if (!cited || cited->group)
        return cited ? cited->group : NULL;
    CitedRuns *runs = &audit->runs[cited - audit->cited_files->cited.at];
    if (!runs->group && runs->why.len == 0) {
        Error err;
        grouping_build_among(&runs->grouping, &cited->artifacts, &audit->evidence->artifacts);
        if (!(runs->group = grouping_only(&runs->grouping, cited->path.ptr, &err)))
            runs->why =
                arena_printf(&audit->arena, "%s%s%s", err.place, *err.place ? ": " : "", err.cause);
    }
    if (!runs->group)
        object(audit, claim, runs->grouping.groups.len > 1 ? CODE_AMBIGUOUS : CODE_NO_SUCH_FACT,
               runs->why);
    return runs->group;
}

/* Why the target cannot stand where it does; empty if it can. */
static Str misplacement(const Claim *claim, bool is_image)
{
    TargetKind kind = claim->target.kind;
    if (target_is_figure(kind) && !is_image)
        return STR("this is a figure; put ! before the link");
    if (!target_is_figure(kind) && is_image)
        return STR("this is a value, not a figure; remove the !, or show #flame, #sandwich, #top, "
                   "#latency, #queries or #summary");
    if (target_is_unmeasured(kind) && claim->path.len > 0)
        return STR("what was not measured has no path, as in [60 ms](#target); a load test's "
                   "target is #target-rate, and a provenance key is #stated");
    return STR("");
}

static void parse_claim(Audit *audit, Claim *claim)
{
    const Part *link = &audit->writeup.parts.at[claim->part];
    Str fragment = link->text;
    Buf why = {0};
    claim->path = percent_decode(str_take(&fragment, '#'), &audit->arena);
    claim->kind = link->kind == PART_IMAGE ? CLAIM_FIGURE : CLAIM_MEASURED;
    if (target_parse(&claim->target, fragment, link->title, &audit->arena, &why))
        buf_add(&why, misplacement(claim, link->kind == PART_IMAGE));
    claim->parsed = why.len == 0;
    if (!claim->parsed)
        object(audit, claim, CODE_NO_SUCH_FACT, buf_str(&why));
    vec_free(&why);
}

/* A fix is offered only where the source spells the old value just as the reader sees it. */
static void place_fix(const Audit *audit, const Passage *passage, const Agreement *agreement,
                      Problem *problem)
{
    if (agreement->fix.len == 0)
        return;
    Str old = str_from(str_head(buf_str(&passage->text), agreement->to), agreement->from);
    size_t from = passage_source(passage, &audit->writeup, agreement->from);
    if (!str_has_prefix(str_from(audit->writeup.source, from), old))
        return;
    problem->fix = agreement->fix;
    problem->fix_from = from;
    problem->fix_to = from + old.len;
}

static void compare_text(Audit *audit, Claim *claim, const Passage *passage)
{
    if (str_trim(claim->text).len == 0) {
        claim->text = wording_fill(claim->fact, claim->around, &audit->arena);
        claim->filled = true;
    }
    Agreement agreement = wording_check(claim->fact, claim->text, claim->around, &audit->arena);
    claim->dimension = agreement.dimension;
    if (claim->filled && (!agreement.agrees || wording_fill_clashes(claim->fact, claim->around)))
        object(audit, claim, CODE_MISMATCH,
               arena_printf(&audit->arena, "the unit after the link does not fit the value, %.*s",
                            STR_ARG(claim->text)));
    else if (calls_a_total_each(claim->fact, claim->dimension, claim->text, claim->around))
        object(audit, claim, CODE_MISMATCH,
               STR("the link cites a total, not a figure for each request or call; reword it, or "
                   "use &per=request, #per-call or #response-bytes"));
    else if (!agreement.agrees)
        place_fix(audit, passage, &agreement, object(audit, claim, CODE_MISMATCH, agreement.why));
    else if (claim->touches_digit)
        object(audit, claim, CODE_MISMATCH,
               STR("a digit stands right beside the link, and would read as part of its value"));
}

/* Whether a title only repeats what the fact is, as a tooltip such as "k6 p95 latency" does. */
static bool is_tooltip(Audit *audit, const Claim *claim, const Fact *whole)
{
    const Paragraph *title =
        paragraph_read(&audit->vocabulary, str_head(claim->target.title, 200), NULL, &audit->arena);
    Traits traits = fact_traits(&audit->vocabulary, whole, claim->path, &audit->arena);
    bool describes = false;
    for (const Word *word = title->words; word < title->words + title->count; word++) {
        const Meaning *means = &word->means;
        bool is_known = means->role > WORD_NAME || means->role == WORD_NUMBER ||
                        str_find(whole->method, word->text) != STR_NOWHERE ||
                        str_find(claim->path, word->text) != STR_NOWHERE;
        if (!is_known || (means->statistic > 0 && means->statistic != traits.statistic &&
                          (means->senses & OF_LATENCY)))
            return false;
        describes |= (means->senses & traits.senses) || means->statistic != NO_STATISTIC ||
                     word_is_side(word) || means->role < WORD_MEASURE;
    }
    return describes;
}

/* A title that the fact cannot use may name what the author meant, so it is never passed over. */
static const Fact *resolve_titled(Audit *audit, Claim *claim)
{
    const Fact *fact = fact_resolve(&audit->facts, claim->group, claim->before, &claim->target);
    Target untitled = claim->target;
    untitled.title = STR("");
    bool is_unused = !target_takes_title(untitled.kind);
    if (claim->target.title.len > 0 &&
        (is_unused || (fact->failure == CODE_NO_SUCH_FACT && untitled.kind == TARGET_MEASURE))) {
        const Fact *whole = fact_resolve(&audit->facts, claim->group, claim->before, &untitled);
        bool is_harmless =
            !whole->failure && whole->subject.len == 0 && is_tooltip(audit, claim, whole);
        if (is_harmless || (is_unused && !whole->failure)) {
            object(
                audit, claim, CODE_NO_SUCH_FACT,
                arena_printf(
                    &audit->arena,
                    "#%.*s is of the whole here, and cannot use the title \"%.*s\"; remove it%s",
                    STR_ARG(untitled.name), STR_BRIEF(claim->target.title),
                    whole->view && !is_harmless ? ", or cite a function with #self or #total" : ""))
                ->is_warning = is_harmless;
            return is_harmless ? whole : NULL;
        }
    }
    return fact;
}

/* NULL after objecting to the claim's paths or title. */
static const Fact *fact_of(Audit *audit, Claim *claim)
{
    if (target_is_of_series(claim->target.kind)) {
        const Cited *cited = cited_at(audit, claim, claim->path);
        return cited ? fact_resolve_trend(&audit->facts, &cited->artifacts, &claim->target) : NULL;
    }
    bool compares = claim->target.vs.len > 0;
    claim->group = group_at(audit, claim, claim->path);
    claim->before = compares ? group_at(audit, claim, claim->target.vs) : NULL;
    if (!claim->group || (compares && !claim->before))
        return NULL;
    Buf why = {0};
    Code code =
        choose_cited_subject(&audit->facts, &claim->target, &claim->group, &claim->before, &why);
    if (code != CODE_NONE)
        object(audit, claim, code, buf_str(&why));
    vec_free(&why);
    if (code != CODE_NONE)
        return NULL;
    return resolve_titled(audit, claim);
}

static void resolve_claim(Audit *audit, Claim *claim, const Passage *passage)
{
    const Fact *fact = fact_of(audit, claim);
    if (!fact)
        return;
    if (fact->failure) {
        object(audit, claim, fact->failure, fact->why);
        return;
    }
    claim->fact = fact;
    if (claim->kind == CLAIM_FIGURE)
        return;
    claim->kind = fact->is_stated        ? CLAIM_STATED
                  : fact->is_unconfirmed ? CLAIM_UNCONFIRMED
                                         : CLAIM_MEASURED;
    vec_each (objection, &fact->objections)
        object(audit, claim, objection->code, objection->text)->waived = objection->waived;
    compare_text(audit, claim, passage);
}

static void check_claim(Audit *audit, Claim *claim, Passage *passage)
{
    passage_read(passage, &audit->writeup, claim->part, PASSAGE_WHOLE);
    claim->text = arena_copy(&audit->arena, buf_str(&passage->text));
    if (!claim->parsed)
        return;
    if (!target_is_unmeasured(claim->target.kind)) {
        resolve_claim(audit, claim, passage);
        return;
    }
    claim->kind = CLAIM_TARGET + (claim->target.kind - TARGET_GOAL);
    if (str_trim(claim->text).len == 0)
        object(audit, claim, CODE_NO_SUCH_FACT,
               STR("nothing was measured that could fill this link; write the value in it"));
}

/* Adds the claim's function, and those of its &plus=, unless they are `seen`. */
static void note_functions(Audit *audit, const Claim *claim, Ids *cited, IdMap *seen)
{
    Target part = claim->target;
    part.plus = part.file = part.id = STR("");
    Str rest = claim->target.plus;
    for (const Fact *fact = claim->fact; fact && fact->function != NO_ID;) {
        if (id_map_get(seen, fact->function) == NO_ID) {
            id_map_put(seen, fact->function, 0);
            vec_push(cited, fact->function);
        }
        part.title = str_take(&rest, '\n');
        fact = part.title.len > 0 ? fact_resolve(&audit->facts, claim->group, NULL, &part) : NULL;
    }
}

/* A remainder waits for the rest of its section, which decides what it is the remainder of. */
static void check_section(Audit *audit, Claim *claims, size_t count, Passage *passage)
{
    Ids cited = {0};
    IdMap seen = {0};
    for (Claim *claim = claims; claim < claims + count; claim++) {
        if (claim->target.kind == TARGET_REMAINDER)
            continue;
        check_claim(audit, claim, passage);
        note_functions(audit, claim, &cited, &seen);
    }
    for (Claim *claim = claims; claim < claims + count; claim++)
        if (claim->target.kind == TARGET_REMAINDER) {
            claim->target.cited = &cited;
            check_claim(audit, claim, passage);
            claim->target.cited = NULL;
        }
    vec_free(&cited);
    id_map_free(&seen);
}

void audit_check_claims(Audit *audit)
{
    vec_each (claim, &audit->claims)
        parse_claim(audit, claim);
    Passage passage = {0};
    for (size_t first = 0, end = 0; first < audit->claims.len; first = end) {
        while (end < audit->claims.len &&
               audit->claims.at[end].section == audit->claims.at[first].section)
            end++;
        check_section(audit, &audit->claims.at[first], end - first, &passage);
    }
    passage_free(&passage);
}
