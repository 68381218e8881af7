/* Tells a statement's literals from its structure, to mask them or to leave them out of a key. */
#include "decode/sql_shape.h"

typedef struct {
    Str rest;
    SqlDialect dialect;
    SqlToken last, second_last; /* not counting spaces and comments */
    bool in_order; /* within ORDER BY or GROUP BY, or MongoDB's sort, projection or join */
    size_t depth;  /* of parentheses, within that clause */
} Scanner;

static bool is_one_of(Str word, const char *list)
{
    for (Str rest = str_of(list); rest.len > 0;)
        if (str_equal_caseless(word, str_take(&rest, ' ')))
            return true;
    return false;
}

static Str unquoted(SqlToken token)
{
    if (token.kind != SQL_QUOTED_NAME)
        return token.text;
    return str_from(str_head(token.text, token.text.len - 1), 1);
}

static bool is_structure(const Scanner *scanner, SqlToken token)
{
    if (token.kind != SQL_NUMBER && token.kind != SQL_STRING)
        return false;
    bool is_small = token.kind == SQL_NUMBER && token.text.len <= 2;
    if (scanner->dialect != SQL_MONGO)
        return is_small && scanner->in_order && scanner->depth == 0 &&
               is_one_of(scanner->last.text, "by ,");
    return scanner->in_order && (is_small || is_one_of(unquoted(scanner->second_last),
                                                       "from localfield foreignfield as"));
}

static void follow_clause(Scanner *scanner, SqlToken token)
{
    Str text = unquoted(token);
    if (scanner->dialect == SQL_MONGO) {
        if (str_is(text, "{") || str_is(text, "}"))
            scanner->in_order = str_is(text, "{") &&
                                is_one_of(unquoted(scanner->second_last),
                                          "sort $sort projection $project fields hint $lookup");
    } else if (token.kind == SQL_WORD && str_is_caseless(text, "by")) {
        scanner->in_order = is_one_of(scanner->last.text, "order group");
        scanner->depth = 0;
    } else if (scanner->in_order && str_is(text, "(")) {
        scanner->depth++;
    } else if (scanner->in_order && scanner->depth > 0) {
        scanner->depth -= str_is(text, ")");
    } else if (scanner->in_order && is_one_of(text, ") ; limit having union select")) {
        scanner->in_order = false;
    }
}

/* The next token; a literal that is part of the structure comes as a word. */
static SqlToken scan(Scanner *scanner)
{
    SqlToken token = sql_take(&scanner->rest, scanner->dialect);
    if (token.kind == SQL_SPACE || token.kind == SQL_COMMENT)
        return token;
    if (is_structure(scanner, token))
        token.kind = SQL_WORD;
    follow_clause(scanner, token);
    scanner->second_last = scanner->last;
    scanner->last = token;
    return token;
}

/* Frameworks tag statements with comments such as user='ann'. An apostrophe leaves no way to pair
 * the quotes, so then all from the first to the last is masked. */
static size_t mask_comment(Str comment, Buf *masked)
{
    bool are_paired = str_count(comment, '\'') % 2 == 0;
    for (size_t count = 0;; count++) {
        size_t open = str_find_char(comment, '\'');
        Str inside = str_from(str_from(comment, open), 1);
        size_t close = (are_paired ? str_find_char : str_find_last_char)(inside, '\'');
        if (close == STR_NOWHERE) {
            buf_add(masked, comment);
            return count;
        }
        buf_add(masked, str_head(comment, open));
        buf_add_char(masked, '?');
        comment = str_from(inside, close + 1);
    }
}

size_t sql_mask(Str text, SqlDialect dialect, Buf *masked)
{
    size_t count = 0;
    for (Scanner scanner = {.rest = text, .dialect = dialect}; scanner.rest.len > 0;) {
        SqlToken token = scan(&scanner);
        bool is_literal = token.kind == SQL_STRING || token.kind == SQL_NUMBER;
        count += is_literal;
        if (token.kind == SQL_COMMENT)
            count += mask_comment(token.text, masked);
        else
            buf_add(masked, is_literal ? STR("?") : token.text);
    }
    return count;
}

/* A shape is its tokens, each followed by a space. */
static bool drop_end(Buf *shape, const char *end)
{
    bool is_there = str_ends(buf_str(shape), end);
    shape->len -= is_there ? strlen(end) : 0;
    return is_there;
}

static bool ends_in_one_of(Str shape, const char *list)
{
    Str tail = str_from(shape, shape.len > 16 ? shape.len - 16 : 0);
    return is_one_of(str_take_last_word(&tail), list);
}

static void add_value(Buf *shape)
{
    Str before = buf_str(shape);
    if (str_eat_end(&before, "- ") &&
        ends_in_one_of(before, "( [ , : = < > + * / select and or between then else"))
        shape->len = before.len;
    if (str_ends(buf_str(shape), "( ? , ") || str_ends(buf_str(shape), "[ ? , "))
        drop_end(shape, "? , ");
    buf_add(shape, STR("? "));
}

/* Drops the bracketed group that starts at `start` if it repeats the one before the comma, as the
 * rows of an INSERT do. */
static void drop_repeated_group(Buf *shape, size_t start)
{
    Str before = str_head(buf_str(shape), start), group = str_from(buf_str(shape), start);
    if (str_eat_end(&before, ", ") && before.len >= group.len &&
        str_equal(str_from(before, before.len - group.len), group))
        shape->len = before.len;
}

static bool is_value(const Scanner *scanner, SqlToken token)
{
    if (token.kind == SQL_WORD && token.text.len >= 4 && token.text.len <= 5)
        return is_one_of(token.text, "null true false") &&
               !is_one_of(scanner->second_last.text, "is not");
    return token.kind == SQL_STRING || token.kind == SQL_NUMBER || token.kind == SQL_PARAMETER;
}

static void add_token(Buf *shape, SqlToken token, SqlDialect dialect)
{
    Str text = unquoted(token);
    for (size_t i = 0; i < text.len; i++)
        buf_add_char(shape, (char)(dialect == SQL_MONGO ? text.ptr[i] : to_lower(text.ptr[i])));
    buf_add_char(shape, ' ');
}

void sql_fingerprint(Str text, SqlDialect dialect, Buf *shape)
{
    VEC(size_t) groups = {0};
    shape->len = 0;
    for (Scanner scanner = {.rest = text, .dialect = dialect}; scanner.rest.len > 0;) {
        SqlToken token = scan(&scanner);
        if (token.kind == SQL_SPACE || token.kind == SQL_COMMENT)
            continue;
        if (is_value(&scanner, token)) {
            add_value(shape);
            continue;
        }
        char c = (char)(token.kind == SQL_SYMBOL ? token.text.ptr[0] : ' ');
        if (c == '(' || c == '[' || c == '{')
            vec_push(&groups, shape->len);
        if (c == ')' && str_ends(buf_str(shape), "? + "))
            drop_end(shape, "+ "); /* pt-query-digest writes a list as (?+) */
        add_token(shape, token, dialect);
        if ((c == ')' || c == ']' || c == '}') && groups.len > 0)
            drop_repeated_group(shape, groups.at[--groups.len]);
    }
    drop_end(shape, "; ");
    vec_free(&groups);
}
