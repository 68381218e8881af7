#include "runs/conditions.h"

#include "base/path.h"
#include "base/words.h"
#include "runs/file_names.h"

/* Names that no one gives to repeats. A word counts only when a file of the same kind has
 * its opposite, so baseline.json and statements-after.csv stay together. */
static const struct {
    const char *word;
    int contrast, rank;
} contrasts[] = {
    {"before", 0, -1},   {"baseline", 0, -1}, {"old", 0, -1},      {"after", 0, 1},
    {"candidate", 0, 1}, {"new", 0, 1},       {"optimized", 0, 1}, {"optimised", 0, 1},
    {"fixed", 0, 1},     {"cold", 1, -1},     {"warm", 1, 1},
};

enum { CONTRAST_COUNT = 2 };

const char *condition_key(Condition condition)
{
    static const char *const keys[] = {"group", "subject", "step",    "commit",
                                       "build", "cache",   "dataset", "environment"};
    return keys[condition];
}

bool conditions_agree(const Conditions *a, const Conditions *b)
{
    for (int i = 0; i < CONDITION_COUNT; i++)
        if (a->of[i].len && b->of[i].len && !str_equal(a->of[i], b->of[i]))
            return false;
    return true;
}

bool conditions_within(const Conditions *part, const Conditions *whole)
{
    for (int i = 0; i < CONDITION_COUNT; i++)
        if (part->of[i].len && !str_equal(part->of[i], whole->of[i]))
            return false;
    return true;
}

void conditions_add_key(const Conditions *conditions, Buf *key)
{
    for (int i = 0; i < CONDITION_COUNT; i++) {
        buf_add(key, conditions->of[i]);
        buf_add_char(key, '\n');
    }
}

Str shared_folder(const Artifacts *artifacts)
{
    Str shared = artifacts->len ? path_folder(artifacts->at[0]->path) : STR("");
    vec_each (artifact, artifacts)
        while (!str_has_prefix((*artifact)->path, shared))
            shared = path_parent(shared);
    return shared;
}

int group_name_rank(Str name)
{
    for (size_t i = 0; i < COUNT_OF(contrasts); i++) {
        Str start = str_head(name, strlen(contrasts[i].word)), rest = str_from(name, start.len);
        Str ending = str_take_while(&rest, is_small_letter);
        if (str_is_caseless(start, contrasts[i].word) &&
            (ending.len == 0 || words_equal("er|ed|est", ending)))
            return contrasts[i].rank;
    }
    return 0;
}

Conditions stated_conditions(const Artifact *artifact)
{
    Conditions conditions;
    for (Condition i = 0; i < CONDITION_COUNT; i++)
        conditions.of[i] = provenance_get(&artifact->provenance, condition_key(i));
    conditions.of[CONDITION_STEP] = STR("");
    return conditions;
}

/* The row of the first word of a contrast in the file's path, or -1. */
static int contrast_word(const Artifact *artifact, size_t shared, int contrast)
{
    Str rest = str_from(artifact->path, shared);
    /* Heap profiles called "before" and "after" are the two ends of one run. */
    vec_each (metric, &artifact->profile.metrics)
        if (metric->info.snapshot)
            rest = path_folder(rest);
    for (Str word = take_name_word(&rest); word.len; word = take_name_word(&rest))
        for (int i = 0; i < (int)COUNT_OF(contrasts); i++)
            if (contrasts[i].contrast == contrast && str_is_caseless(word, contrasts[i].word) &&
                !str_starts(rest, "-up"))
                return i;
    return -1;
}

static bool is_contrasted(const Artifacts *artifacts, size_t shared, int contrast)
{
    unsigned first = 0; /* a bit for each kind of file */
    unsigned second = 0;
    vec_each (artifact, artifacts) {
        int row = contrast_word(*artifact, shared, contrast);
        if (row >= 0)
            *(contrasts[row].rank < 0 ? &first : &second) |= 1U << artifact_kind(*artifact);
    }
    return first & second;
}

Conditions *conditions_of_all(const Artifacts *artifacts, size_t shared, Arena *arena)
{
    Conditions *all = mem_new(Conditions, artifacts->len);
    for (size_t i = 0; i < artifacts->len; i++)
        all[i] = stated_conditions(artifacts->at[i]);
    for (int contrast = 0; contrast < CONTRAST_COUNT; contrast++) {
        if (!is_contrasted(artifacts, shared, contrast))
            continue;
        for (size_t i = 0; i < artifacts->len; i++) {
            int row = contrast_word(artifacts->at[i], shared, contrast);
            Str *name = &all[i].of[CONDITION_GROUP];
            if (row >= 0 && !provenance_find(&artifacts->at[i]->provenance, STR("group")))
                *name = arena_printf(arena, "%.*s%s%s", STR_ARG(*name), name->len ? " " : "",
                                     contrasts[row].word);
        }
    }
    return all;
}
