#include "base/words.h"

static bool fits(Str word, Str text, bool at_start, bool at_end)
{
    if (word.len > text.len)
        return false;
    if (at_start)
        return word.ptr[0] == text.ptr[0] && (!at_end || word.len == text.len) &&
               str_has_prefix(text, word);
    return at_end ? word.ptr[0] == text.ptr[text.len - word.len] &&
                        str_equal(str_from(text, text.len - word.len), word)
                  : str_find(text, word) != STR_NOWHERE;
}

/* Lists are long, so this looks only at the words that start as the text does. */
static bool any_starts(const char *words, Str text, bool is_whole)
{
    if (text.len == 0 || text.ptr[0] == '\0')
        return false;
    const char next[] = {'|', text.ptr[0], '\0'};
    for (const char *word = words;; word++) {
        size_t len = 0;
        while (word[len] && word[len] != '|' && len < text.len && word[len] == text.ptr[len])
            len++;
        if (len > 0 && (!word[len] || word[len] == '|') && (!is_whole || len == text.len))
            return true;
        if (!(word = strstr(word, next)))
            return false;
    }
}

bool words_start(const char *words, Str text)
{
    return any_starts(words, text, false);
}

bool words_within(const char *words, Str text)
{
    for (Str rest = str_of(words); text.len > 0 && rest.len > 0;)
        if (fits(str_take(&rest, '|'), text, false, false))
            return true;
    return false;
}

bool words_equal(const char *words, Str text)
{
    return any_starts(words, text, true);
}

bool words_match(const char *words, Str text)
{
    for (Str rest = str_of(words); text.len > 0 && rest.len > 0;) {
        Str word = str_take(&rest, '|');
        bool at_start = str_eat(&word, "^"), at_end = str_eat_end(&word, "$");
        if (fits(word, text, at_start, at_end))
            return true;
    }
    return false;
}
