#include "runs/file_names.h"

#include "base/path.h"

/* A generated id, such as a hash or the end of a pod's name, is at least this long. */
#define SHORTEST_ID 5

static const char *const word_sets[] = {
    [WORDS_REPEAT] = "run repeat rep trial try attempt round iteration iter",
    [WORDS_PART] = "pod host worker instance replica shard pid thread container machine",
    [WORDS_START] = "start begin beginning initial pre",
    [WORDS_END] = "end stop final finish post",
    [WORDS_SIDE] = "before baseline old after candidate new optimized optimised fixed cold warm "
                   "warmup up profiled measured",
    [WORDS_ORDINAL] = "first second third fourth fifth last one two three four five again copy",
    [WORDS_METRIC] = "offcpu off cpu wall alloc allocs allocation allocations heap mem memory live "
                     "lock locks mutex block contention cycles instructions faults misses "
                     "goroutine goroutines exceptions oncpu offcputime wallclock walltime malloc "
                     "leak leaks bytes inuse io wakeups pagefaults",
    [WORDS_OCCASION] =
        "monday tuesday wednesday thursday friday saturday sunday mon tue wed thu fri sat sun "
        "january february march april may june july august september october november december "
        "jan feb mar apr jun jul aug sep oct nov dec today yesterday tonight morning afternoon "
        "evening night day week "
        "host machine runner agent pod instance vm box laptop desktop",
};

static Str find_word(Str word, WordSet set)
{
    for (Str rest = str_of(word_sets[set]); word.len > 1 && rest.len > 0;) {
        Str known = str_take(&rest, ' ');
        if (str_equal_caseless(word, known))
            return known;
    }
    return STR("");
}

Str name_word_in(Str name, WordSet set)
{
    for (Str word = take_name_word(&name); word.len; word = take_name_word(&name)) {
        Str known = find_word(word, set);
        /* The first word of a name in camel case, as in "allocProfile". */
        if (known.len == 0 && set == WORDS_METRIC)
            known = find_word(str_take_while(&word, is_small_letter), set);
        if (known.len > 0)
            return known;
    }
    return STR("");
}

static bool is_in_token(char c)
{
    return is_letter_or_digit(c) || is_beyond_ascii(c);
}

static bool is_between_tokens(char c)
{
    return !is_in_token(c);
}

/* Letters and digits take turns in an id, while a word such as "run12" changes only once. */
static bool is_generated_id(Str token)
{
    size_t turns = 0;
    for (size_t i = 1; i < token.len; i++)
        turns += is_digit(token.ptr[i]) != is_digit(token.ptr[i - 1]);
    return token.len >= SHORTEST_ID && !str_starts(token, "k6") &&
           (turns >= 2 || (turns == 1 && str_all(token, is_hex)));
}

/* Kubernetes ends a pod's name with a hash and five more characters, none of them a vowel. */
static bool is_of_pod_names(char c)
{
    return is_among(c, "bcdfghjklmnpqrstvwxz2456789");
}

static bool eat_pod_suffix(Str token, Str *rest)
{
    Str after = *rest;
    if (token.len < 8 || token.len > 10 || !str_all(token, is_of_pod_names) ||
        !str_eat(&after, "-") || str_take_while(&after, is_of_pod_names).len != 5)
        return false;
    *rest = after;
    return true;
}

static bool says_nothing(Str word)
{
    static const WordSet sets[] = {WORDS_REPEAT, WORDS_SIDE, WORDS_ORDINAL};
    for (size_t i = 0; i < COUNT_OF(sets); i++)
        if (find_word(word, sets[i]).len > 0)
            return true;
    return word.len < 2;
}

static void add_word(Str word, size_t start, Buf *words)
{
    if (words->len > start)
        buf_add_char(words, '-');
    buf_add(words, word);
}

void name_add_subject(Str name, Buf *subject)
{
    size_t start = subject->len;
    while (name.len > 0) {
        str_take_while(&name, is_between_tokens);
        Str token = str_take_while(&name, is_in_token);
        if (eat_pod_suffix(token, &name) || is_generated_id(token))
            continue;
        while (token.len > 0) {
            Str word = str_eat(&token, "k6") ? STR("k6") : str_take_while(&token, is_not_digit);
            if (!says_nothing(word))
                add_word(word, start, subject);
            str_take_while(&token, is_digit);
        }
    }
}

void name_add_without_ends(Str name, Buf *words)
{
    size_t start = words->len;
    for (Str word = take_name_word(&name); word.len; word = take_name_word(&name))
        if (!name_has(word, WORDS_START) && !name_has(word, WORDS_END) &&
            !name_has(word, WORDS_SIDE))
            add_word(word, start, words);
}

Str folder_name(Str folder)
{
    str_eat_end(&folder, "/");
    return str_basename(folder);
}

void folder_add_family(Str folder, Buf *key)
{
    buf_add(key, path_parent(folder));
    buf_add(key, name_word_in(folder_name(folder), WORDS_SIDE));
    name_add_subject(folder_name(folder), key);
}

Str path_beyond(Str path, Str other)
{
    return str_from(path, path_folder(str_head(path, str_common_prefix(path, other))).len);
}

bool node_name_parse(Str stem, NodeName *name)
{
    if (!str_eat(&stem, "CPU.") && !str_eat(&stem, "Heap."))
        return false;
    Str fields[5];
    for (size_t i = 0; i < COUNT_OF(fields); i++) {
        fields[i] = str_take(&stem, '.');
        if (!str_all(fields[i], is_digit))
            return false;
    }
    *name = (NodeName){fields[2], fields[3]};
    return true;
}
