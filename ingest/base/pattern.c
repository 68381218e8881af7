#include "base/pattern.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>
#include <stdio.h>

#include "base/limits.h"
#include "base/mem.h"

/* Memory for backtracking, in the JIT's stack or the interpreter's heap. */
#define BACKTRACK_KIB 16384

struct Pattern {
    pcre2_code *code;
    pcre2_match_data *match;
    pcre2_match_context *context;
    pcre2_jit_stack *stack;
    Str subject;
    char role[64];
};

Pattern *pattern_compile(Str source, const char *role, Error *err)
{
    int problem;
    PCRE2_SIZE offset;
    pcre2_code *code = pcre2_compile((PCRE2_SPTR)(source.len ? source.ptr : ""), source.len,
                                     PCRE2_UTF | PCRE2_MATCH_INVALID_UTF, &problem, &offset, NULL);
    if (!code) {
        PCRE2_UCHAR message[160];
        pcre2_get_error_message(problem, message, sizeof message);
        error_set(err, NOWHERE, "%s: bad pattern \"%.*s\": %s at character %zu", role,
                  STR_BRIEF(source), (const char *)message, (size_t)offset + 1);
        return NULL;
    }
    Pattern *pattern = mem_new(Pattern, 1);
    pattern->code = code;
    pattern->match = pcre2_match_data_create_from_pattern(code, NULL);
    pattern->context = pcre2_match_context_create(NULL);
    if (!pattern->match || !pattern->context)
        mem_exhausted();
    pcre2_set_match_limit(pattern->context, LIMIT_PATTERN_WORK);
    pcre2_set_heap_limit(pattern->context, BACKTRACK_KIB);
    /* Where there is no JIT, pcre2_match interprets the pattern instead. */
    pcre2_jit_compile(code, PCRE2_JIT_COMPLETE);
    snprintf(pattern->role, sizeof pattern->role, "%s", role);
    return pattern;
}

Pattern *pattern_fixed(const char *source)
{
    Error err;
    Pattern *pattern = pattern_compile(str_of(source), "a built-in pattern", &err);
    if (!pattern)
        mem_exhausted();
    return pattern;
}

static int match(Pattern *pattern, size_t from)
{
    return pcre2_match(pattern->code, (PCRE2_SPTR)pattern->subject.ptr, pattern->subject.len, from,
                       0, pattern->match, pattern->context);
}

PatternResult pattern_search(Pattern *pattern, Str text, size_t from)
{
    if (from > text.len)
        return PATTERN_MISS;
    pattern->subject = text.len ? text : STR("");
    int result = match(pattern, from);
    if (result == PCRE2_ERROR_JIT_STACKLIMIT && !pattern->stack) {
        pattern->stack = pcre2_jit_stack_create(KIB(64), KIB(BACKTRACK_KIB), NULL);
        pcre2_jit_stack_assign(pattern->context, NULL, pattern->stack);
        result = match(pattern, from);
    }
    if (result >= 0)
        return PATTERN_HIT;
    return result == PCRE2_ERROR_NOMATCH ? PATTERN_MISS : PATTERN_TOO_COSTLY;
}

Str pattern_group(const Pattern *pattern, unsigned number)
{
    if (number >= pcre2_get_ovector_count(pattern->match))
        return (Str){0};
    const PCRE2_SIZE *span = pcre2_get_ovector_pointer(pattern->match) + 2 * (size_t)number;
    if (span[0] == PCRE2_UNSET || span[1] < span[0])
        return (Str){0};
    return (Str){pattern->subject.ptr + span[0], span[1] - span[0]};
}

bool pattern_too_costly(const Pattern *pattern, Error *err)
{
    return fail(err, NOWHERE,
                "%s: the pattern passes the limit of %d steps for one match; simplify its "
                "nested repetition",
                pattern->role, LIMIT_PATTERN_WORK);
}

bool pattern_test(Pattern *pattern, Str text, bool *hit, Error *err)
{
    PatternResult result = pattern_search(pattern, text, 0);
    *hit = result == PATTERN_HIT;
    return result != PATTERN_TOO_COSTLY || pattern_too_costly(pattern, err);
}

void pattern_free(Pattern *pattern)
{
    if (!pattern)
        return;
    pcre2_jit_stack_free(pattern->stack);
    pcre2_match_context_free(pattern->context);
    pcre2_match_data_free(pattern->match);
    pcre2_code_free(pattern->code);
    free(pattern);
}
