/* Splits a statement into tokens. */
#include "decode/sql.h"

SqlDialect sql_dialect(Str format)
{
    if (str_starts(format, "mongo"))
        return SQL_MONGO;
    /* A reader of traces has already masked what is MySQL's. */
    if (str_starts(format, "otlp") || str_starts(format, "jaeger"))
        return SQL_POSTGRES;
    return str_starts(format, "pgss") || str_starts(format, "postgres") ? SQL_POSTGRES : SQL_MYSQL;
}

static bool is_in_tag(char c)
{
    return is_identifier_byte(c) || is_beyond_ascii(c);
}

static bool is_in_word(char c)
{
    return is_in_tag(c) || c == '$';
}

static char byte_at(Str text, size_t at)
{
    return (char)(at < text.len ? text.ptr[at] : '\0');
}

/* Moves past a quoted text, in which a doubled quote stands for one. */
static void pass_quoted(Str *rest, bool has_escapes)
{
    char quote = rest->ptr[0];
    size_t at = 1;
    for (; at < rest->len; at++) {
        char c = rest->ptr[at];
        if ((has_escapes && c == '\\') || (c == quote && byte_at(*rest, at + 1) == quote))
            at++;
        else if (c == quote)
            break;
    }
    *rest = str_from(*rest, at + 1);
}

/* Only PostgreSQL nests its comments. */
static void pass_block_comment(Str *rest, bool nests)
{
    *rest = str_from(*rest, 2);
    for (size_t depth = 1; depth > 0 && rest->len > 0;) {
        if (str_eat(rest, "*/"))
            depth--;
        else if (nests && str_eat(rest, "/*"))
            depth++;
        else
            *rest = str_from(*rest, 1);
    }
}

static bool pass_comment(Str *rest, SqlDialect dialect)
{
    bool is_mysql = dialect == SQL_MYSQL;
    /* MySQL runs what stands in a comment that opens with a version, so that is read as code. */
    if (is_mysql && (str_eat(rest, "/*!") || str_eat(rest, "/*M!"))) {
        str_take_while(rest, is_digit);
    } else if (str_starts(*rest, "/*")) {
        pass_block_comment(rest, !is_mysql);
    } else if ((str_starts(*rest, "--") && (!is_mysql || is_space(byte_at(*rest, 2)))) ||
               (is_mysql && rest->ptr[0] == '#')) {
        *rest = str_from(*rest, str_find_char(*rest, '\n'));
    } else {
        return false;
    }
    return true;
}

static bool pass_dollar_quoted(Str *rest)
{
    Str body = str_from(*rest, 1);
    str_take_while(&body, is_in_tag);
    if (!str_eat(&body, "$"))
        return false;
    Str tag = str_head(*rest, rest->len - body.len);
    *rest = str_from(str_from(body, str_find(body, tag)), tag.len);
    return true;
}

static SqlKind pass_number(Str *rest, SqlDialect dialect)
{
    if (str_eat(rest, "0x") || str_eat(rest, "0X") || str_eat(rest, "0b") || str_eat(rest, "0o")) {
        str_take_while(rest, is_in_tag);
        return SQL_NUMBER;
    }
    str_take_among(rest, DIGITS "._");
    size_t sign = byte_at(*rest, 1) == '-' || byte_at(*rest, 1) == '+';
    if (to_lower(byte_at(*rest, 0)) == 'e' && is_digit(byte_at(*rest, 1 + sign))) {
        *rest = str_from(*rest, 1 + sign);
        str_take_while(rest, is_digit);
    }
    /* MySQL lets a name start with a digit. */
    return dialect == SQL_MYSQL && str_take_while(rest, is_in_word).len > 0 ? SQL_WORD : SQL_NUMBER;
}

static SqlKind pass_word(Str *rest, SqlDialect dialect)
{
    Str word = str_take_while(rest, is_in_word);
    char letter = to_lower(word.ptr[0]);
    if (word.len > 1 || !str_starts(*rest, "'") || !strchr("benx", letter))
        return SQL_WORD;
    pass_quoted(rest, letter == 'e' || dialect != SQL_POSTGRES);
    return SQL_STRING;
}

/* A key, or a reference to a field such as "$items.price". */
static bool is_mongo_name(Str quoted, Str after)
{
    Str path = str_from(str_head(quoted, quoted.len - 1), 1);
    bool is_reference = (str_eat(&path, "$$") || str_eat(&path, "$")) &&
                        str_all(path, is_identifier_or_dot) && !is_digit(path.ptr[0]);
    return is_reference || str_starts(str_trim_left(after), ":");
}

static SqlKind pass_quotes(Str *rest, SqlDialect dialect)
{
    Str start = *rest;
    char quote = rest->ptr[0];
    pass_quoted(rest, dialect != SQL_POSTGRES && quote != '`');
    bool is_name = dialect == SQL_MONGO
                       ? is_mongo_name(str_head(start, start.len - rest->len), *rest)
                       : quote == '"' && dialect == SQL_POSTGRES;
    return is_name || quote == '`' ? SQL_QUOTED_NAME : SQL_STRING;
}

static SqlKind pass_token(Str *rest, SqlDialect dialect)
{
    char c = rest->ptr[0], next = byte_at(*rest, 1);
    if (str_take_while(rest, is_space).len > 0)
        return SQL_SPACE;
    if (c == '\'' || c == '"' || (c == '`' && dialect != SQL_POSTGRES))
        return pass_quotes(rest, dialect);
    if (is_digit(c) || (c == '.' && is_digit(next)))
        return pass_number(rest, dialect);
    if (c == '?' || (c == '$' && is_digit(next))) {
        *rest = str_from(*rest, 1);
        if (c == '$')
            str_take_while(rest, is_digit);
        return SQL_PARAMETER;
    }
    if (c == '$' && dialect == SQL_POSTGRES && pass_dollar_quoted(rest))
        return SQL_STRING;
    if (is_in_word(c))
        return pass_word(rest, dialect);
    if (dialect != SQL_MONGO && pass_comment(rest, dialect))
        return SQL_COMMENT;
    *rest = str_from(*rest, 1);
    return SQL_SYMBOL;
}

SqlToken sql_take(Str *rest, SqlDialect dialect)
{
    Str start = *rest;
    SqlKind kind = pass_token(rest, dialect);
    return (SqlToken){kind, str_head(start, start.len - rest->len)};
}
