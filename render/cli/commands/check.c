#include "cli/commands.h"
#include "cli/files/edit_writeup.h"
#include "cli/files/nearby_captures.h"
#include "cli/outfile.h"
#include "text/problems.h"

/* Corrects the mismatched values in the file, and sets `*count` to how many. */
static bool fix_file(Session *session, const Citing *citing, size_t *count)
{
    Edits edits = {0};
    vec_each (problem, &citing->audit.problems)
        if (problem->fix.len > 0)
            vec_push(&edits,
                     (Edit){problem->fix_from, problem->fix_to, problem->fix, .removes = true});
    Buf bytes = {0};
    bool ok = edits.len == 0 || edit_writeup(citing, &edits, &bytes, &session->err);
    vec_each (edit, &edits)
        *count += edit->is_made;
    ok = ok && (*count == 0 || outfile_write(citing->path, buf_str(&bytes), &session->err));
    size_t next = 0;
    vec_each (problem, &citing->audit.problems) {
        Str old =
            str_from(str_head(citing->audit.writeup.source, problem->fix_to), problem->fix_from);
        if (ok && problem->fix.len > 0 && next < edits.len && edits.at[next++].is_made)
            out_text(session->options->json ? &session->messages : &session->out,
                     "%s:%zu:%zu: fixed: %.*s is now %.*s\n", citing->path, problem->line,
                     problem->column, STR_ARG(old), STR_ARG(problem->fix));
    }
    vec_free(&edits);
    vec_free(&bytes);
    return ok;
}

typedef struct {
    Session *session;
    Texts writeups, others;
    JsonWriter json;
    size_t errors;
} Checking;

static void print_problems(Checking *checking, Citing *citing)
{
    Session *session = checking->session;
    citing_suggest(citing, session->options);
    checking->errors += citing->audit.errors;
    if (session->options->json)
        problems_write_json(&checking->json, citing->path, &citing->audit);
    else
        problems_write_text(&session->out, session->terminal, citing->path, &citing->audit);
}

/* Each write-up states its own provenance, so each reading has its own session. With `fixed`,
 * corrects the file if it can, and then prints nothing more. */
static bool check_once(Checking *checking, const char *path, size_t *fixed)
{
    Session own;
    Citing citing = {0};
    session_init(&own);
    bool ok = session_configure(&own, checking->session->options) &&
              citing_run(&citing, &own, path, &checking->others);
    if (!ok)
        checking->session->err = own.err;
    ok = ok && (!fixed || fix_file(checking->session, &citing, fixed));
    if (ok && (!fixed || *fixed == 0))
        print_problems(checking, &citing);
    out_flush(&own.messages);
    citing_free(&citing);
    session_free(&own);
    return ok;
}

static bool check_all(Checking *checking)
{
    Session *session = checking->session;
    vec_each (path, &checking->writeups) {
        size_t fixed = 0;
        if (session->options->fix && strcmp(*path, "-") == 0)
            return fail(&session->err, NOWHERE, "--fix needs a file, not standard input");
        if (!check_once(checking, *path, session->options->fix ? &fixed : NULL) ||
            (fixed > 0 && !check_once(checking, *path, NULL)))
            return false;
    }
    return true;
}

Status command_check(Session *session)
{
    Checking checking = {.session = session};
    const Texts *inputs = &session->options->inputs;
    vec_each (input, inputs) {
        bool is_writeup = is_writeup_path(*input) || (inputs->len == 1 && strcmp(*input, "-") == 0);
        Texts *list = is_writeup ? &checking.writeups : &checking.others;
        vec_push(list, *input);
    }
    /* The JSON is held back until every write-up has been read. */
    Out held = {0};
    checking.json.out = &held;
    emit_document(&checking.json);
    emit_array(&checking.json, "problems");
    bool ok = checking.writeups.len > 0
                  ? check_all(&checking)
                  : fail(&session->err, NOWHERE,
                         "check needs a write-up, a Markdown file whose name ends in .md");
    emit_end(&checking.json);
    emit_end(&checking.json);
    if (ok && session->options->json)
        out_trusted(&session->out, buf_str(&held.buf));
    vec_free(&checking.writeups);
    vec_free(&checking.others);
    vec_free(&held.buf);
    return !ok ? STATUS_ERROR : checking.errors > 0 ? STATUS_CHECK_FAILED : STATUS_DONE;
}
