#include "redact/scrub.h"

#include "base/words.h"
#include "decode/sql_shape.h"

/* Most names are only words and paths. Without one of these, no credential rule but the last can
 * match. */
#define COMMAND_HINTS " |=|@|%|\"|'|hooks"

static ReadyRule make_ready(Scrubber *scrubber, const SecretRule *rule)
{
    return (ReadyRule){.rule = rule, .hints = hints_add(&scrubber->hints, rule->hints)};
}

bool scrubber_init(Scrubber *scrubber, const Strs *patterns, Error *err)
{
    *scrubber = (Scrubber){.err = err};
    scrubber->of_commands = hints_add(&scrubber->hints, COMMAND_HINTS);
    scrubber->home = make_ready(scrubber, &home_rule);
    for (size_t i = 0; i < credential_rule_count; i++)
        vec_push(&scrubber->credentials, make_ready(scrubber, &credential_rules[i]));
    bool ok = true;
    for (size_t i = 0; ok && i < patterns->len; i++) {
        Pattern *pattern = pattern_compile(patterns->at[i], "--redact", err);
        vec_push(&scrubber->patterns, pattern);
        ok = pattern != NULL;
    }
    scrubber->secret_name = pattern_compile(str_of(secret_name_pattern), "redaction", err);
    scrubber->comment = pattern_compile(str_of(comment_pattern), "redaction", err);
    scrubber->secret_column = pattern_compile(str_of(secret_column_pattern), "redaction", err);
    return ok && scrubber->secret_name && scrubber->comment && scrubber->secret_column;
}

void scrubber_free(Scrubber *scrubber)
{
    vec_each (rule, &scrubber->credentials)
        pattern_free(rule->pattern);
    vec_each (pattern, &scrubber->patterns)
        pattern_free(*pattern);
    pattern_free(scrubber->home.pattern);
    hints_free(&scrubber->hints);
    pattern_free(scrubber->secret_name);
    pattern_free(scrubber->comment);
    pattern_free(scrubber->secret_column);
    vec_free(&scrubber->credentials);
    vec_free(&scrubber->patterns);
    names_free(&scrubber->homes);
    names_free(&scrubber->matches);
    arena_free(&scrubber->results);
    vec_free(&scrubber->scratch);
}

static bool search(Scrubber *scrubber, Pattern *pattern, Str text, size_t from)
{
    PatternResult result = scrubber->failed ? PATTERN_MISS : pattern_search(pattern, text, from);
    if (result == PATTERN_TOO_COSTLY)
        scrubber->failed = !pattern_too_costly(pattern, scrubber->err);
    return result == PATTERN_HIT;
}

static void add_stand_in(Scrubber *scrubber, Str secret, SecretKind kind, Buf *out)
{
    uint64_t alias = 0;
    if (kind == SECRET_HOME)
        alias = names_intern(&scrubber->homes, secret);
    else if (kind == SECRET_MATCH)
        alias = names_intern(&scrubber->matches, secret) + scrubber->aliases_taken;
    buf_add(out, str_of(kind == SECRET_HOME ? REDACTED_USER : REDACTED_WORD));
    if (alias > 0)
        buf_printf(out, "_%llu", (unsigned long long)alias + 1);
    for (size_t i = 0; i < secret.len; i++)
        if (secret.ptr[i] == '\n')
            buf_add_char(out, '\n');
    scrubber->counts[kind]++;
}

static Str replace_all(Scrubber *scrubber, Pattern *pattern, Str text, SecretKind kind, Buf *out)
{
    size_t copied = 0;
    for (size_t from = 0; from < text.len && search(scrubber, pattern, text, from);) {
        Str secret = pattern_group(pattern, 0);
        if (!secret.ptr)
            break;
        size_t start = (size_t)(secret.ptr - text.ptr);
        from = start + secret.len + (secret.len == 0);
        if (secret.len == 0 || start < copied)
            continue;
        buf_add(out, str_from(str_head(text, start), copied));
        add_stand_in(scrubber, secret, kind, out);
        copied = from;
    }
    return str_from(text, copied);
}

/* Ends a text that was begun in `scratch`. */
static Str finish(Scrubber *scrubber, Str original, Str tail)
{
    if (tail.len == original.len)
        return original;
    buf_add(&scrubber->scratch, tail);
    Str result = buf_str(&scrubber->scratch);
    return str_equal(result, original) ? original : arena_copy(&scrubber->results, result);
}

static Str apply_rule(Scrubber *scrubber, Pattern *rule, Str text, SecretKind kind)
{
    scrubber->scratch.len = 0;
    return finish(scrubber, text, replace_all(scrubber, rule, text, kind, &scrubber->scratch));
}

/* The length of the stand-in that starts `text`, or 0. */
static size_t stand_in_length(Str text)
{
    Str rest = text;
    if (!str_eat(&rest, REDACTED_WORD))
        return 0;
    if (rest.len > 1 && rest.ptr[0] == '_' && is_digit(rest.ptr[1])) {
        rest = str_from(rest, 1);
        str_take_while(&rest, is_digit);
    }
    return text.len - rest.len;
}

/* A user's pattern sees only the stretches between stand-ins, so that it never matches one. */
static Str apply_pattern(Scrubber *scrubber, Pattern *pattern, Str text)
{
    Buf *out = &scrubber->scratch;
    out->len = 0;
    for (Str rest = text; rest.len > 0;) {
        Str stretch = str_head(rest, str_find(rest, STR(REDACTED_WORD)));
        buf_add(out, replace_all(scrubber, pattern, stretch, SECRET_MATCH, out));
        rest = str_from(rest, stretch.len);
        buf_add(out, str_head(rest, stand_in_length(rest)));
        rest = str_from(rest, stand_in_length(rest));
    }
    return finish(scrubber, text, STR(""));
}

/* `has` is what hints_in gives for `text`. */
static size_t first_rule_for(const Scrubber *scrubber, Str text, HintSet has)
{
    return has & scrubber->of_commands && words_within(COMMAND_HINTS, text)
               ? 0
               : credential_rule_count - 1;
}

/* Whether `text` holds a hint of the rule, which is then compiled. */
static bool may_match(Scrubber *scrubber, ReadyRule *ready, Str text, HintSet has)
{
    if (!(has & ready->hints) || !words_within(ready->rule->hints, text))
        return false;
    if (!ready->pattern)
        ready->pattern = pattern_compile(str_of(ready->rule->pattern), "redaction", scrubber->err);
    scrubber->failed |= !ready->pattern;
    return !scrubber->failed;
}

static Str apply_credential_rules(Scrubber *scrubber, Str text)
{
    HintSet has = hints_in(&scrubber->hints, text);
    for (size_t i = first_rule_for(scrubber, text, has); i < credential_rule_count; i++) {
        ReadyRule *rule = &scrubber->credentials.at[i];
        if (may_match(scrubber, rule, text, has)) {
            text = apply_rule(scrubber, rule->pattern, text, SECRET_CREDENTIAL);
            has = hints_in(&scrubber->hints, text);
        }
    }
    return text;
}

static Str scrub_names(Scrubber *scrubber, Str text)
{
    vec_each (pattern, &scrubber->patterns)
        text = apply_pattern(scrubber, *pattern, text);
    if (may_match(scrubber, &scrubber->home, text, hints_in(&scrubber->hints, text)))
        text = apply_rule(scrubber, scrubber->home.pattern, text, SECRET_HOME);
    return scrubber->failed ? STR("") : text;
}

Str scrub_comment(Scrubber *scrubber, Str comment)
{
    comment = apply_credential_rules(scrubber, comment);
    /* An optimiser's hint names tables and indexes. */
    return str_starts(comment, "/*+")
               ? comment
               : apply_rule(scrubber, scrubber->comment, comment, SECRET_LITERAL);
}

/* In a statement, token = t.token is no credential; only its comments can hold one. */
Str scrub_statement(Scrubber *scrubber, Str text, SqlDialect dialect)
{
    Buf masked = {0}, clean = {0};
    scrubber->counts[SECRET_LITERAL] += sql_mask(text, dialect, &masked);
    for (Str rest = buf_str(&masked); rest.len > 0;) {
        SqlToken token = sql_take(&rest, dialect);
        buf_add(&clean,
                token.kind == SQL_COMMENT ? scrub_comment(scrubber, token.text) : token.text);
    }
    if (!str_equal(buf_str(&clean), text))
        text = arena_copy(&scrubber->results, buf_str(&clean));
    vec_free(&masked);
    vec_free(&clean);
    return scrub_names(scrubber, text);
}

/* Tracers name a span, or label a sample, after the statement that it ran. */
static bool is_statement(Str text)
{
    return ((str_starts(text, "SELECT ") && str_has(text, " FROM ")) ||
            str_starts(text, "INSERT INTO ") || str_starts(text, "DELETE FROM ") ||
            (str_starts(text, "UPDATE ") && str_has(text, " SET "))) &&
           !str_has(text, "\n");
}

Str scrub_text(Scrubber *scrubber, Str text)
{
    if (is_statement(text))
        return scrub_statement(scrubber, text, SQL_POSTGRES);
    return scrub_names(scrubber, apply_credential_rules(scrubber, text));
}

Str scrub_credential(Scrubber *scrubber, Str text)
{
    if (text.len == 0 || stand_in_length(text) == text.len)
        return text;
    scrubber->scratch.len = 0;
    add_stand_in(scrubber, text, SECRET_CREDENTIAL, &scrubber->scratch);
    return finish(scrubber, text, STR(""));
}

static bool matches(Scrubber *scrubber, ReadyRule *rule, Str text, HintSet has)
{
    return may_match(scrubber, rule, text, has) && search(scrubber, rule->pattern, text, 0);
}

bool scrub_may_change(Scrubber *scrubber, Str text)
{
    HintSet has = hints_in(&scrubber->hints, text);
    for (size_t i = first_rule_for(scrubber, text, has); i < credential_rule_count; i++)
        if (matches(scrubber, &scrubber->credentials.at[i], text, has))
            return true;
    vec_each (pattern, &scrubber->patterns)
        if (search(scrubber, *pattern, text, 0))
            return true;
    return is_statement(text) || matches(scrubber, &scrubber->home, text, has);
}

bool scrub_is_secret_column(Scrubber *scrubber, Str heading)
{
    return search(scrubber, scrubber->secret_column, heading, 0);
}

bool scrub_is_secret_name(Scrubber *scrubber, Str name)
{
    return search(scrubber, scrubber->secret_name, name, 0);
}
