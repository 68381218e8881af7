#include "text/show.h"

#include "base/number.h"
#include "base/pattern.h"
#include "cli/commands.h"
#include "facts/nearest.h"
#include "measure/hot.h"

#define USUAL_LIMIT 5

/* A whole name needs no escaping, so it is tried as plain text first. */
static bool choose_functions(const View *view, Str wanted, Ids *chosen, Error *err)
{
    Ids ranked = {0};
    Nearest nearest = {.wanted = wanted};
    rank_functions(view, RANK_TOTAL, &ranked);
    vec_each (function, &ranked)
        if (str_equal(function_name(view->stacks, *function), wanted))
            vec_push(chosen, *function);
    Pattern *pattern = chosen->len == 0 ? pattern_compile(wanted, "PATTERN", err) : NULL;
    bool ok = chosen->len > 0 || pattern;
    for (size_t i = 0; pattern && ok && i < ranked.len; i++) {
        Str name = function_name(view->stacks, ranked.at[i]);
        bool hit = str_find(name, wanted) != STR_NOWHERE;
        ok = hit || pattern_test(pattern, name, &hit, err);
        if (hit)
            vec_push(chosen, ranked.at[i]);
        nearest_offer(&nearest, name);
    }
    if (ok && chosen->len == 0) {
        Buf names = {0};
        nearest_list(&nearest, &names);
        ok = fail(err, NOWHERE, "no sampled function matches \"%.*s\"%s%s", STR_BRIEF(wanted),
                  names.len ? "; the nearest are " : "", buf_c_str(&names));
        vec_free(&names);
    }
    pattern_free(pattern);
    vec_free(&ranked);
    return ok;
}

Status command_show(Session *session)
{
    const Options *options = session->options;
    if (!options->pattern) {
        error_set(&session->err, NOWHERE,
                  "show needs a function's name or a pattern, then the inputs; see \"flamecite "
                  "show --help\"");
        return STATUS_ERROR;
    }
    View view;
    Show show = {.view = &view, .has_source = options->sources.len > 0};
    bool ok = session_read_view(session, &view) &&
              choose_functions(&view, str_of(options->pattern), &show.functions, &session->err);
    if (ok) {
        size_t limit = options_limit(options, options->json ? SIZE_MAX : USUAL_LIMIT);
        show.unlisted = show.functions.len - MIN(limit, show.functions.len);
        show.functions.len -= show.unlisted;
        if (options->json)
            show_write_json(&session->out, &show);
        else
            show_write_text(&session->out, session->terminal, &show);
    }
    vec_free(&show.functions);
    view_free(&view);
    return ok ? STATUS_DONE : STATUS_ERROR;
}
