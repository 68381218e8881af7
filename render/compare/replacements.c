#include "compare/replacements.h"

#include "base/number.h"
#include "base/words.h"
#include "decode/sql.h"

/* Only the most important statements are paired, as every pair of them is looked at. */
#define MOST_PAIRED 200

/* The words of a statement, and the tables among them, in lower case. */
typedef struct {
    Names words, tables;
} Vocabulary;

static Vocabulary vocabulary_of(Str query)
{
    Vocabulary found = {0};
    Buf word = {0};
    bool is_table = false;
    while (query.len > 0) {
        SqlToken token = sql_take(&query, SQL_POSTGRES);
        if (token.kind != SQL_WORD && token.kind != SQL_QUOTED_NAME)
            continue;
        word.len = 0;
        for (size_t i = 0; i < token.text.len; i++)
            if (token.text.ptr[i] != '"')
                buf_add_char(&word, to_lower(token.text.ptr[i]));
        names_intern(&found.words, buf_str(&word));
        /* In schema.table, the table is the last name. */
        if (is_table && str_starts(query, "."))
            continue;
        if (is_table)
            names_intern(&found.tables, buf_str(&word));
        is_table = words_equal("from|join|into|update", buf_str(&word));
    }
    vec_free(&word);
    return found;
}

static size_t count_shared(const Names *a, const Names *b)
{
    size_t count = 0;
    vec_each (text, &a->texts)
        count += names_find(b, *text) != NO_ID;
    return count;
}

/* 0 unless both do the same, such as SELECT, to a table that they share. */
static double likeness(const Vocabulary *old, const Vocabulary *new)
{
    if (count_shared(&old->tables, &new->tables) == 0 ||
        !str_equal(old->words.texts.at[0], new->words.texts.at[0]))
        return 0;
    size_t shared = count_shared(&old->words, &new->words);
    return (double)shared / (double)(old->words.texts.len + new->words.texts.len - shared);
}

/* Moves the later of two rows to follow the earlier, with the removed one first. */
static void bring_together(StatementChange *rows, size_t removed, size_t added)
{
    size_t first = MIN(removed, added), last = MAX(removed, added);
    StatementChange pair[] = {rows[removed], rows[added]};
    memmove(rows + first + 2, rows + first + 1, (last - first - 1) * sizeof *rows);
    memcpy(rows + first, pair, sizeof pair);
}

void pair_replacements(StatementComparison *queries)
{
    StatementChange *rows = queries->statements.at;
    size_t count = MIN(queries->statements.len, MOST_PAIRED);
    for (size_t removed = 0; removed < count; removed++) {
        if (rows[removed].change != CHANGE_REMOVED || rows[removed].replaced_by.len > 0)
            continue;
        Vocabulary old = vocabulary_of(rows[removed].query);
        size_t best = count;
        double most = 0;
        for (size_t added = 0; added < count; added++) {
            if (rows[added].calls.before != 0 || !(rows[added].calls.after > 0) ||
                rows[added].replaces.len > 0)
                continue;
            Vocabulary new = vocabulary_of(rows[added].query);
            double alike = likeness(&old, &new);
            best = alike > most ? added : best;
            most = fmax(most, alike);
            names_free(&new.words);
            names_free(&new.tables);
        }
        names_free(&old.words);
        names_free(&old.tables);
        if (best == count)
            continue;
        rows[removed].replaced_by = rows[best].query;
        rows[best].replaces = rows[removed].query;
        bring_together(rows, removed, best);
    }
}
