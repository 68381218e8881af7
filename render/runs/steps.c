#include "runs/steps.h"

#include <math.h>

#include "base/number.h"
#include "base/path.h"
#include "runs/file_names.h"

/* The ratio between two rates from which they are steps. A schedule keeps repeats close together;
 * under an unknown model the rate may follow the service's speed. */
#define SCHEDULED_GAP 1.15
#define UNKNOWN_GAP 1.45

double load_offered_rate(const LoadRun *run)
{
    double started = run->iteration_rate * run->duration_s;
    started = isnan(started) ? run->requests : started;
    bool has_dropped = run->dropped > 0 && started > 0 && run->model != MODEL_CLOSED;
    return run->achieved_rate * (has_dropped ? 1 + run->dropped / started : 1);
}

/* A step is a folder, or a file, directly below the evidence.ini that states the relation. */
static Str stated_step(Relating *relating, const Candidate *file)
{
    Str source = provenance_find(&file->artifact->provenance, STR("relation"))->source;
    Str top = path_folder(source);
    if (!str_starts(str_basename(source), "evidence.ini") || !str_has_prefix(file->folder, top))
        top = relating->shared;
    Str below = str_from(file->folder, top.len);
    if (below.len > 0)
        return str_take(&below, '/');
    /* k6-2.json and cpu-2.prof are of one step. */
    Str rest = file->stem;
    for (Str word = take_name_word(&rest); word.len; word = take_name_word(&rest))
        if (is_digit(word.ptr[0]))
            return (Str){word.ptr, (size_t)(file->stem.ptr + file->stem.len - word.ptr)};
    return file->stem;
}

static bool key_by_unstated_rate(const Relating *relating, const Candidate *file, Buf *key)
{
    (void)relating;
    const Artifact *artifact = file->artifact;
    if (!artifact->load || artifact->load->model == MODEL_CLOSED ||
        !isnan(artifact->load->target_rate) || !(load_offered_rate(artifact->load) > 0) ||
        relation_stated(artifact) != RELATION_UNSTATED)
        return false;
    candidate_full_key(file, key);
    buf_add(key, load_setup_of(artifact).tool);
    return true;
}

static double rate_of(const Candidate *file)
{
    return load_offered_rate(file->artifact->load);
}

static int by_rate(const void *first, const void *second)
{
    const Candidate *a = *(Candidate *const *)first, *b = *(Candidate *const *)second;
    int order = ORDER(rate_of(a), rate_of(b));
    return order ? order : ORDER(a, b);
}

static bool is_next_step(const Candidate *lower, const Candidate *higher)
{
    bool is_scheduled = lower->artifact->load->model == MODEL_OPEN;
    return rate_of(higher) > rate_of(lower) * (is_scheduled ? SCHEDULED_GAP : UNKNOWN_GAP);
}

/* Files named as runs were meant as repeats, and the gate objects to their unlike rates. */
static bool are_named_as_runs(const Relating *relating, const Candidates *set)
{
    Buf first = {0}, other = {0};
    bool are_runs = true;
    vec_each (file, set) {
        Str rest = str_from((*file)->artifact->path, relating->shared.len);
        Buf *words = file == set->at ? &first : &other;
        words->len = 0;
        for (Str word = take_name_word(&rest); word.len; word = take_name_word(&rest))
            buf_add(words,
                    name_has(word, WORDS_REPEAT) && take_name_word(&rest).len ? STR("#") : word);
        are_runs &= file == set->at || str_equal(buf_str(&first), buf_str(&other));
    }
    vec_free(&first);
    vec_free(&other);
    return are_runs;
}

static void split_by_rate(Relating *relating, Candidates *set)
{
    vec_sort(set, by_rate);
    size_t gaps = 0;
    for (size_t i = 1; i < set->len; i++)
        gaps += is_next_step(set->at[i - 1], set->at[i]);
    if (gaps == 0)
        return;
    if (are_named_as_runs(relating, set)) {
        Str text = relating_text(
            relating,
            "%s and %s are taken as repeats, but were sent %s and %s requests a second, so they "
            "may be steps of a ramp. State relation = steps or relation = repeats in evidence.ini.",
            set->at[0]->artifact->path.ptr, (*vec_last(set))->artifact->path.ptr,
            spell_number(rate_of(set->at[0])).text, spell_number(rate_of(*vec_last(set))).text);
        vec_each (file, set)
            stand_in_note(candidate_stand_in(relating, *file), CODE_RELATION_UNCLEAR, text);
        return;
    }
    Str step = STR("");
    for (size_t i = 0; i < set->len; i++) {
        if (i == 0 || is_next_step(set->at[i - 1], set->at[i]))
            step = relating_text(relating, "about %s/s", spell_number(rate_of(set->at[i])).text);
        set->at[i]->conditions.of[CONDITION_STEP] = step;
    }
    relating_record(
        relating, RELATION_STEPS, set,
        STR("Load results whose rates are far apart are taken as steps, and never "
            "combined. If they are one test, state relation = repeats in evidence.ini."));
}

void find_stated_steps(Relating *relating)
{
    Candidates stated = {0};
    vec_each (file, &relating->files) {
        if (relation_stated(file->artifact) != RELATION_STEPS)
            continue;
        file->conditions.of[CONDITION_STEP] = stated_step(relating, file);
        vec_push(&stated, file);
    }
    if (stated.len > 1)
        relating_record(relating, RELATION_STEPS, &stated,
                        STR("Files with relation = steps are never combined."));
    vec_free(&stated);
}

void find_steps_of_rate(Relating *relating)
{
    relating_each_set(relating, key_by_unstated_rate, split_by_rate);
}
