#include "text/top.h"

#include "base/number.h"
#include "causes/charges.h"
#include "cli/commands.h"

#define USUAL_LIMIT 20

Status command_top(Session *session)
{
    const Options *options = session->options;
    View view;
    bool ok = session_read_view(session, &view);
    if (ok) {
        Str sort = str_of(options->sort);
        Top top = {.view = &view, .ranking = str_is(sort, "total") ? RANK_TOTAL : RANK_SELF};
        Charges charges = {0};
        uint8_t *kinds = NULL;
        if (str_is(sort, "own")) {
            kinds = code_kinds(view.stacks, &options->filter, view.marks);
            charges_build(&charges, &view, kinds);
            vec_each (owner, &charges.owners)
                vec_push(&top.functions, *owner);
            top.own = charges.own;
        } else {
            rank_functions(&view, top.ranking, &top.functions);
        }
        size_t limit = options_limit(options, USUAL_LIMIT);
        top.unlisted = top.functions.len - MIN(limit, top.functions.len);
        top.functions.len -= top.unlisted;
        if (options->json)
            top_write_json(&session->out, &top);
        else
            top_write_text(&session->out, session->terminal, &top);
        vec_free(&top.functions);
        charges_free(&charges);
        free(kinds);
    }
    view_free(&view);
    return ok ? STATUS_DONE : STATUS_ERROR;
}
