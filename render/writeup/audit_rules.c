/* The fourth step of an audit: advice must rest on a captured statement or frame. */
#include "base/number.h"
#include "base/pattern.h"
#include "writeup/audit.h"
#include "writeup/passage.h"

/* Bytes before a proposal in which a word may deny it. */
#define DENIAL_REACH 40

typedef enum { PROPOSAL, DEFINITION, DENIAL, ADVICE, NOT_ADVICE, TIER, CUE_COUNT } Cue;

#define INDEX \
    "(?:index|indexes|indices)\\b(?![./-]\\w| (?:page|route|view|file|scan|size|of|into)\\b)"

static const char *const cue_sources[CUE_COUNT] = {
    [PROPOSAL] =
        "(?i)\\b(?:(?:add(?:ing)?|creat(?:e|ing)|build(?:ing)?|introduc(?:e|ing)|needs?|"
        "propos(?:e|ing)|recommend|suggest|put|try|missing|lacks?|wants?)"
        "(?: [^\\s.;:!?]+){0,4}? " INDEX "|"
        "(?:an|new|composite|covering|partial) " INDEX " on\\b(?=[^.;]{0,80}\\b(?:would|will|"
        "should|could|may|might)\\b)|(?:should|must|needs? to) be indexed\\b|"
        "^index (?:on )?(?:the \\S+ column|\\w+[._(]\\w))",
    [DEFINITION] = "(?i)\\b(?:(?:create|add)\\s+(?:(?:unique|fulltext|nonclustered|clustered)\\s+)?"
                   "index\\b|add_index\\b|(?:create|ensure|add)Index\\s*\\()",
    [DENIAL] = "(?i)(?:\\b(?:no|not|never|without|nor|against|instead of|rather than)|n['’]t)\\b"
               "[^.;:,]*$",
    [ADVICE] = "(?i)\\broot[ -]causes?\\b|\\boptimi[sz](?:ations?|e)\\b",
    [NOT_ADVICE] =
        "(?i)\\b(?:not|never|ruled out|rejected|(?:before|after)(?: the)? optimi\\w+)\\b|"
        "n['’]t\\b",
    [TIER] = "(?i)^(?:(?:high|medium|low)(?:est)?(?:[ -](?:impact|priority|effort))?|quick wins|"
             "(?:short|medium|long)(?:er)?[ -]term|p[0-3]|later|now|next)$",
};

typedef struct {
    Audit *audit;
    Pattern *cues[CUE_COUNT];
    Passage passage;
    /* How many citations of each kind open before each part. */
    size_t *statements, *frames;
    Buf subjects; /* the names of the functions that are cited, each on a line */
} Rules;

static const Part *part_at(const Rules *rules, size_t place)
{
    return &rules->audit->writeup.parts.at[place];
}

static Str text_in(Rules *rules, size_t opening)
{
    passage_read(&rules->passage, &rules->audit->writeup, opening, PASSAGE_WHOLE);
    return buf_str(&rules->passage.text);
}

/* A citation that does not resolve counts too: it has its own error already. */
static bool cites_statement(const Claim *claim)
{
    if (claim->fact)
        return claim->fact->kind == &statement_kind;
    Measure measure;
    return kind_find_measure(&statement_kind, claim->target.name, NULL, &measure);
}

static void count_citations(Rules *rules)
{
    size_t parts = rules->audit->writeup.parts.len;
    rules->statements = mem_new(size_t, parts + 1);
    rules->frames = mem_new(size_t, parts + 1);
    vec_each (claim, &rules->audit->claims) {
        const Target *target = &claim->target;
        /* A plan is that of one statement, so it needs no title to name one. */
        bool of_plan = claim->fact && claim->fact->kind && claim->fact->kind->artifact == KIND_PLAN;
        bool of_statement = of_plan || cites_statement(claim);
        if (claim->fact && !of_statement &&
            pattern_finds(rules->cues[DEFINITION], claim->fact->subject))
            buf_printf(&rules->subjects, "%.*s\n", STR_ARG(claim->fact->subject));
        bool names_one = of_plan || target->title.len > 0 || target->id.len > 0;
        rules->statements[claim->part + 1] = names_one && of_statement;
        rules->frames[claim->part + 1] =
            names_one && (target_names_function(target->kind) || target->kind == TARGET_CELL ||
                          (claim->fact && claim->fact->kind && !of_statement));
    }
    for (size_t i = 1; i <= parts; i++) {
        rules->statements[i] += rules->statements[i - 1];
        rules->frames[i] += rules->frames[i - 1];
    }
}

/* The first heading after `place` of `level` or a higher rank, or the end. */
static size_t next_heading(const Rules *rules, size_t place, int level)
{
    for (place++; place < rules->audit->writeup.parts.len; place++) {
        const Part *part = part_at(rules, place);
        if (part->kind == PART_HEADING && !part->closes && part->number <= level)
            break;
    }
    return place;
}

/* The offset in `text` of a proposal that nothing denies, or STR_NOWHERE. */
static size_t find_proposal(Rules *rules, Cue cue, Str text)
{
    for (size_t at = 0; pattern_search(rules->cues[cue], text, at) == PATTERN_HIT;) {
        Str hit = pattern_group(rules->cues[cue], 0);
        size_t start = (size_t)(hit.ptr - text.ptr);
        at = start + hit.len;
        if (!pattern_finds(rules->cues[DENIAL],
                           str_from(str_head(text, at), start - MIN(start, DENIAL_REACH))))
            return start;
    }
    return STR_NOWHERE;
}

/* Whether `offset` of the passage is in code that names a cited function, as `add_index` may. */
static bool is_in_cited_name(const Rules *rules, size_t offset)
{
    const Part *part = part_at(rules, passage_part(&rules->passage, offset));
    Str name = part->text;
    str_eat_end(&name, "…");
    return part->kind == PART_CODE && str_find(buf_str(&rules->subjects), name) != STR_NOWHERE;
}

/* Where in the source the block proposes an index, or STR_NOWHERE. */
static size_t proposal_in(Rules *rules, size_t place)
{
    const WriteUp *writeup = &rules->audit->writeup;
    const Part *part = part_at(rules, place);
    if (part->kind == PART_CODE_BLOCK) {
        size_t at = find_proposal(rules, DEFINITION, part->text);
        if (at == STR_NOWHERE)
            return at;
        /* The source holds the same words, after a fence and any indentation. */
        Str words = str_from(part->text, at), rest = str_from(writeup->source, part->at);
        size_t again = str_find(rest, str_take(&words, '\n'));
        return part->at + (again == STR_NOWHERE ? 0 : again);
    }
    if (!part_holds_text(part->kind) || part->closes)
        return STR_NOWHERE;
    Str text = text_in(rules, place);
    size_t at = find_proposal(rules, PROPOSAL, text);
    at = at == STR_NOWHERE ? find_proposal(rules, DEFINITION, text) : at;
    if (at == STR_NOWHERE || is_in_cited_name(rules, at))
        return STR_NOWHERE;
    return passage_source(&rules->passage, writeup, at);
}

static void check_indexes(Rules *rules, size_t from, size_t to)
{
    for (size_t place = from; place < to && rules->statements[to] == rules->statements[from];
         place++) {
        size_t at = proposal_in(rules, place);
        if (at == STR_NOWHERE)
            continue;
        Problem *problem = audit_error(
            rules->audit, place, CODE_INDEX_WITHOUT_QUERY,
            "an index is proposed, but this section cites no captured statement; cite the one "
            "that it would serve, as in [](PATH#time \"FROM orders\")");
        problem->from = at;
        problem->to = at + 1;
        return;
    }
}

static void check_item(Rules *rules, size_t from, size_t to)
{
    IdMap named = {0};
    for (size_t place = from; place < to; place++) {
        Claim *claim = audit_claim_at(rules->audit, place);
        if (claim && claim->fact && id_map_get(&named, claim->fact->function) == NO_ID) {
            id_map_put(&named, claim->fact->function, 0);
            claim->locates = claim->fact->location.file.len > 0;
        }
    }
    id_map_free(&named);
    if (rules->statements[to] == rules->statements[from] &&
        rules->frames[to] == rules->frames[from])
        audit_error(rules->audit, from, CODE_ADVICE_WITHOUT_FRAME,
                    "this advice cites neither a frame nor a statement; add one, as in "
                    "[](PATH#total \"function\") or [](PATH#time \"FROM orders\")");
}

/* The items of a section are those of its outermost lists, and the rows of its tables. */
static void check_items(Rules *rules, size_t from, size_t to)
{
    for (size_t place = from; place < to; place++) {
        const Part *part = part_at(rules, place);
        if (part->closes || (part->kind != PART_ITEM && (part->kind != PART_ROW || part->is_head)))
            continue;
        check_item(rules, place, part->match);
        place = part->match;
    }
}

static void check_sections(Rules *rules)
{
    size_t end = rules->audit->writeup.parts.len, first = next_heading(rules, SIZE_MAX, 6);
    check_indexes(rules, 0, first);
    /* The levels of the headings that are in force; 0 for none. */
    int advice = 0, exempt = 0, item = 0;
    for (size_t place = first, next; place < end; place = next) {
        next = next_heading(rules, place, 6);
        int level = part_at(rules, place)->number;
        advice = level <= advice ? 0 : advice;
        exempt = level <= exempt ? 0 : exempt;
        item = level <= item ? 0 : item;
        Str heading = text_in(rules, place);
        bool advises = pattern_finds(rules->cues[ADVICE], heading),
             denies = pattern_finds(rules->cues[NOT_ADVICE], heading);
        bool is_title =
            place == first && next < end && next_heading(rules, place, level) == end && level == 1;
        if (!exempt && denies && !is_title && (advises || advice || str_has(heading, "uled out")))
            exempt = level;
        if (exempt)
            continue;
        if (advice && !item && !pattern_finds(rules->cues[TIER], heading)) {
            item = level;
            check_item(rules, place, next_heading(rules, place, level));
        } else if (!item && !denies && (advises || advice)) {
            check_items(rules, place, next);
            advice = advice || is_title ? advice : level;
        }
        check_indexes(rules, place, next);
    }
}

void audit_apply_rules(Audit *audit)
{
    Rules rules = {.audit = audit};
    for (size_t i = 0; i < CUE_COUNT; i++)
        rules.cues[i] = pattern_fixed(cue_sources[i]);
    count_citations(&rules);
    check_sections(&rules);
    for (size_t i = 0; i < CUE_COUNT; i++)
        pattern_free(rules.cues[i]);
    passage_free(&rules.passage);
    vec_free(&rules.subjects);
    free(rules.statements);
    free(rules.frames);
}
