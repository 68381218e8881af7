#include "cli/commands.h"
#include "cli/files/edit_writeup.h"
#include "cli/files/nearby_captures.h"
#include "cli/files/write_markdown.h"
#include "emit/json.h"

static bool is_cited(const Suggestion *suggestion)
{
    return suggestion->link.target.len > 0;
}

static void emit_link(JsonWriter *json, const Suggested *link)
{
    emit_text(json, "target", link->target);
    emit_optional(json, "title", link->title);
    emit_optional(json, "subject", link->subject);
}

static void emit_suggestion(JsonWriter *json, const Citing *citing, const Suggestion *suggestion)
{
    emit_object(on_new_line(json, 2), NULL);
    emit_number(json, "line", (double)writeup_line_at(&citing->audit.writeup, suggestion->from));
    emit_number(json, "column", (double)citing_column(citing, suggestion->from, suggestion->to));
    emit_text(json, "text", suggestion->text);
    if (is_cited(suggestion)) {
        emit_link(json, &suggestion->link);
    } else {
        emit_text(json, "reason", suggestion->reason);
        emit_array(json, "nearest");
        for (size_t i = 0; i < suggestion->nearest_count; i++) {
            emit_object(json, NULL);
            emit_link(json, &suggestion->nearest[i]);
            emit_optional(json, "value", suggestion->nearest[i].value);
            emit_end(json);
        }
        emit_end(json);
    }
    emit_end(json);
}

static void write_json(Out *out, const Citing *citing, const Suggestions *suggestions)
{
    JsonWriter *json = &(JsonWriter){.out = out};
    emit_document(json);
    for (int cited = 1; cited >= 0; cited--) {
        emit_array(on_new_line(json, 1), cited ? "citations" : "left");
        vec_each (suggestion, suggestions)
            if (is_cited(suggestion) == cited)
                emit_suggestion(json, citing, suggestion);
        emit_end(json);
    }
    emit_end(json);
}

static void write_text(Out *out, const Citing *citing, const Suggestions *suggestions)
{
    size_t cited = 0, marked = 0, unconfirmed = 0, left = 0;
    vec_each (suggestion, suggestions) {
        Str target = suggestion->link.target;
        marked += str_starts(target, "#");
        cited += is_cited(suggestion) && !str_starts(target, "#");
        unconfirmed += str_ends(target, "&unconfirmed");
        if (is_cited(suggestion))
            continue;
        Buf why = {0};
        suggestion_explain(suggestion, &why);
        out_text(out, "%s:%zu:%zu: left \"%.*s\": %s\n", citing->path,
                 writeup_line_at(&citing->audit.writeup, suggestion->from),
                 citing_column(citing, suggestion->from, suggestion->to),
                 STR_BRIEF(suggestion->text), buf_c_str(&why));
        vec_free(&why);
        left++;
    }
    out_text(out, "%s: %zu cited", citing->path, cited);
    if (unconfirmed > 0)
        out_text(out, " (%zu of them marked &unconfirmed, as diff would not confirm the change)",
                 unconfirmed);
    out_text(out, ", %zu marked as a goal, setting or guess, %zu left\n", marked, left);
}

static bool write_links(Session *session, Citing *citing, Suggestions *suggestions)
{
    Edits edits = {0};
    vec_each (suggestion, suggestions)
        if (is_cited(suggestion))
            vec_push(&edits, (Edit){suggestion->from, suggestion->to, STR("["),
                                    .after = arena_printf(&citing->audit.arena, "](%.*s)",
                                                          STR_ARG(suggestion->link.destination))});
    Buf bytes = {0};
    /* No other command may replace one of its inputs. */
    const Options *given = session->options;
    Options without_inputs = *given;
    without_inputs.inputs = (Texts){0};
    session->options = &without_inputs;
    bool ok = edits.len == 0 || (edit_writeup(citing, &edits, &bytes, &session->err) &&
                                 replace_writeup(session, citing->path, buf_str(&bytes), STR("")));
    session->options = given;
    size_t next = 0;
    vec_each (suggestion, suggestions)
        if (is_cited(suggestion) && next < edits.len && !edits.at[next++].is_made) {
            suggestion->nearest[suggestion->nearest_count++] = suggestion->link;
            suggestion->link = (Suggested){0};
            suggestion->reason =
                STR("its place in the stored file was not found, as its line may hold a secret");
        }
    vec_free(&edits);
    vec_free(&bytes);
    return ok;
}

Status command_cite(Session *session)
{
    const Options *options = session->options;
    if (options->inputs.len == 0 || !is_writeup_path(options->inputs.at[0])) {
        error_set(&session->err, NOWHERE,
                  "cite needs a write-up first, a Markdown file whose name ends in .md");
        return STATUS_ERROR;
    }
    Texts captures = {options->inputs.at + 1, options->inputs.len - 1, 0};
    /* The write-up is an input of the session that reads it, which so could not replace it. */
    Session reading;
    Citing citing = {0};
    Suggestions suggestions = {0};
    session_init(&reading);
    bool ok = session_configure(&reading, options) &&
              citing_run(&citing, &reading, options->inputs.at[0], &(Texts){0}) &&
              citing_find_citations(&citing, options, &captures, &suggestions, &reading.err);
    if (!ok)
        session->err = reading.err;
    out_flush(&reading.messages);
    ok = ok && (options->json || write_links(session, &citing, &suggestions));
    if (ok)
        (options->json ? write_json : write_text)(&session->out, &citing, &suggestions);
    vec_free(&suggestions);
    citing_free(&citing);
    session_free(&reading);
    return ok ? STATUS_DONE : STATUS_ERROR;
}
