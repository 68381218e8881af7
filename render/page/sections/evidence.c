#include "page/sections/evidence.h"

#include "base/number.h"
#include "base/utf8.h"
#include "base/version.h"
#include "page/appendices.h"
#include "runs/conditions.h"

/* What the footer of Markdown holds at the most. */
enum { FOOTER_FILES = 60, FOOTER_GROUPS = 8, FOOTER_COMMANDS = 4, FOOTER_COLUMNS = 160 };
enum { HASH_DIGITS = 16 };

/* The keys of the details on which two files or more all agree. */
static Names shared_keys(const Artifacts *artifacts)
{
    Names keys = {0};
    if (artifacts->len < 2)
        return keys;
    vec_each (detail, &artifacts->at[0]->provenance) {
        bool is_shared = true;
        vec_each (artifact, artifacts) {
            const Detail *theirs = provenance_find(&(*artifact)->provenance, detail->key);
            is_shared &= theirs && str_equal(theirs->value, detail->value);
        }
        if (is_shared)
            names_intern(&keys, detail->key);
    }
    return keys;
}

static void add_detail(Doc *doc, const Detail *detail)
{
    Node *term = doc_term(doc, NULL, detail->key);
    bool is_stated = detail->origin == ORIGIN_STATED;
    if (is_stated)
        term->first->tooltip = arena_printf(&doc->arena, "Stated in %.*s", STR_ARG(detail->source));
    if (str_is(detail->key, "command"))
        doc_say(doc, NULL, "`%.*s`%s", STR_ARG(detail->value), is_stated ? "*" : "");
    else
        doc_say(doc, NULL, "%.*s%s", STR_ARG(detail->value), is_stated ? "*" : "");
}

/* Gives either the details that have these keys, or the rest. */
static void describe_details(Doc *doc, const Artifact *artifact, const Names *keys, bool with)
{
    Node *terms = doc_open(doc, NODE_TERMS, "details");
    vec_each (detail, &artifact->provenance)
        if ((names_find(keys, detail->key) != NO_ID) == with)
            add_detail(doc, detail);
    doc_close(doc, terms);
}

static Str name_of(const Artifact *artifact)
{
    return str_is(artifact->path, "-") ? STR("standard input") : artifact->path;
}

static void add_file(Doc *doc, const Artifact *artifact, const Names *shared, Str remark)
{
    doc_open(doc, NODE_ROW, NULL);
    doc_open(doc, NODE_CELL, NULL);
    doc_add(doc, NODE_SPAN, "name", "%.*s", STR_ARG(name_of(artifact)));
    doc_remark(doc, "place",
               arena_printf(&doc->arena, "%.*s, %s", STR_ARG(artifact->format),
                            spell_bytes((double)artifact->size).text));
    doc_add(doc, NODE_CODE, "hash", "%.*s", STR_ARG(artifact->sha256));
    doc_open(doc, NODE_CELL, NULL);
    if (remark.len > 0)
        doc_add(doc, NODE_PARAGRAPH, NULL, "%.*s", STR_ARG(remark));
    describe_details(doc, artifact, shared, false);
    if (provenance_get(&artifact->provenance, "command").len == 0)
        doc_add(doc, NODE_PARAGRAPH, "quiet", "No command recorded.");
    vec_each (skipped, &artifact->skipped)
        doc_add(doc, NODE_PARAGRAPH, NULL, "Skipped %.*s: %s.", STR_ARG(skipped->reason),
                spell_count((double)skipped->count).text);
}

static Node *begin_table(Doc *doc)
{
    static const DocColumn columns[] = {
        {.title = "File and SHA-256", .names_row = true, .role = ""},
        {.title = "How it was made", .role = ""},
    };
    Node *table = doc_table(doc, "files", columns, COUNT_OF(columns));
    table->is_bare = true;
    return table;
}

static void begin_rows(Doc *doc, const char *kind, Str name)
{
    Node *row = doc_row(doc, NULL, "%s%.*s", kind, STR_ARG(name));
    row->place = ROW_HEADING;
    row->role = "run";
}

static void describe_group(Doc *doc, const Group *group)
{
    if (group->label.len > 0)
        doc_add(doc, NODE_HEADING, NULL, "%.*s", STR_ARG(group->label));
    Names shared = shared_keys(&group->artifacts);
    if (group->artifacts.len > 0)
        describe_details(doc, group->artifacts.at[0], &shared, true);
    Node *table = begin_table(doc);
    vec_each (run, &group->runs) {
        begin_rows(doc, run->role == ROLE_PROFILED ? "Profiled run: " : "Run: ", run->name);
        vec_each (artifact, &run->artifacts)
            add_file(doc, *artifact, &shared, STR(""));
    }
    size_t spanning = 0;
    vec_each (artifact, &group->artifacts) {
        if (group_run_of(group, *artifact))
            continue;
        if (spanning++ == 0)
            begin_rows(doc, "Spanning several runs", STR(""));
        add_file(doc, *artifact, &shared, STR(""));
    }
    doc_close(doc, table);
    names_free(&shared);
}

static void describe_left_out(Doc *doc, const Grouping *grouping)
{
    if (grouping->left_out.len == 0)
        return;
    doc_add(doc, NODE_HEADING, NULL, "Read, but left out of the figures");
    Node *table = begin_table(doc);
    vec_each (left, &grouping->left_out)
        add_file(doc, left->artifact, &(Names){0}, left->reason);
    doc_close(doc, table);
}

static void describe_relations(Doc *doc, const Grouping *const *groupings, size_t count)
{
    Names said = {0};
    for (size_t i = 0; i < count; i++)
        vec_each (related, &groupings[i]->relations)
            names_intern(&said, related->why);
    for (uint32_t i = 0; i < said.texts.len; i++)
        if (i < FOOTER_GROUPS || doc->medium == MEDIUM_HTML)
            doc_add(doc, NODE_PARAGRAPH, "aside", "%.*s", STR_ARG(names_text(&said, i)));
        else
            doc_leave_out(doc, "how further files relate");
    names_free(&said);
}

static void describe_ignored(Doc *doc, const Evidence *evidence)
{
    if (evidence->ignored.len == 0)
        return;
    doc_add(doc, NODE_HEADING, NULL, "Ignored");
    Node *list = doc_open(doc, NODE_LIST, "ignored");
    vec_each (ignored, &evidence->ignored) {
        doc_open(doc, NODE_ITEM, NULL);
        doc_add(doc, NODE_SPAN, "name", "%.*s", STR_ARG(ignored->path));
        doc_say(doc, NULL, ": %.*s", STR_ARG(ignored->reason));
    }
    doc_close(doc, list);
}

static bool has_stated(const Evidence *evidence)
{
    vec_each (artifact, &evidence->artifacts)
        vec_each (detail, &(*artifact)->provenance)
            if (detail->origin == ORIGIN_STATED)
                return true;
    return false;
}

static void say_redaction(Doc *doc, const Evidence *evidence)
{
    if (!evidence->is_redacted)
        doc_say(doc, NULL,
                "**Redaction was turned off (--no-redact), so this file may hold credentials and "
                "personal data.**");
    else if (evidence->redacted.len == 0)
        doc_say(doc, NULL, "Redaction found nothing to remove.");
    for (size_t i = 0; i < evidence->redacted.len; i++)
        doc_say(doc, NULL, "%s%.*s (%s)",
                i ? ", " : "Redacted: ", STR_ARG(evidence->redacted.at[i].what),
                spell_count((double)evidence->redacted.at[i].count).text);
    doc_say(doc, NULL, "%s", evidence->redacted.len ? "." : "");
}

static void describe_in_full(Doc *doc, const Evidence *evidence, const Grouping *const *groupings,
                             size_t count)
{
    for (size_t i = 0; i < count; i++) {
        vec_each (group, &groupings[i]->groups)
            describe_group(doc, group);
        describe_left_out(doc, groupings[i]);
    }
    describe_ignored(doc, evidence);
    doc_add(doc, NODE_PARAGRAPH, "aside", "%sHashes are of the original bytes. ",
            has_stated(evidence) ? "* Stated by whoever ran the test, not read from the file. "
                                 : "");
}

/* The conditions that a group's files share, and their distinct commands. */
static void describe_how_made(Doc *doc, const Group *group, Str label)
{
    Node *conditions = doc_open(doc, NODE_PARAGRAPH, NULL);
    if (label.len > 0)
        doc_say(doc, NULL, "**%.*s**", STR_ARG(label));
    Names shared = shared_keys(&group->artifacts);
    const char *parting = label.len > 0 ? ": " : "Conditions: ";
    for (Condition condition = CONDITION_COMMIT; condition < CONDITION_COUNT; condition++) {
        Str key = str_of(condition_key(condition));
        const Detail *detail = provenance_find(&group->artifacts.at[0]->provenance, key);
        if (!detail || (group->artifacts.len > 1 && names_find(&shared, key) == NO_ID))
            continue;
        doc_say(doc, NULL, "%s%.*s ", parting, STR_ARG(key));
        doc_code_line(doc, detail->value, FOOTER_COLUMNS);
        parting = ", ";
    }
    doc_close(doc, conditions);
    names_free(&shared);
    Names commands = {0};
    vec_each (artifact, &group->artifacts)
        if (provenance_get(&(*artifact)->provenance, "command").len > 0)
            names_intern(&commands, provenance_get(&(*artifact)->provenance, "command"));
    Node *list = doc_open(doc, NODE_LIST, NULL);
    for (uint32_t i = 0; i < commands.texts.len && i < FOOTER_COMMANDS; i++) {
        doc_open(doc, NODE_ITEM, NULL);
        doc_code_line(doc, names_text(&commands, i), FOOTER_COLUMNS);
    }
    if (commands.texts.len > FOOTER_COMMANDS)
        doc_leave_out(doc, "further commands");
    doc_close(doc, list);
    names_free(&commands);
}

static bool is_left_out(const Artifact *artifact, const Grouping *const *groupings, size_t count)
{
    for (size_t i = 0; i < count; i++)
        vec_each (left, &groupings[i]->left_out)
            if (left->artifact == artifact)
                return true;
    return false;
}

static void describe_briefly(Doc *doc, const Evidence *evidence, const Grouping *const *groupings,
                             size_t count, bool has_sides)
{
    size_t groups = 0;
    for (size_t i = 0; i < count; i++)
        vec_each (group, &groupings[i]->groups)
            if (group->artifacts.len > 0 && groups++ < FOOTER_GROUPS)
                describe_how_made(
                    doc, group, has_sides ? (i == 0 ? STR("Before") : STR("After")) : group->label);
    if (groups > FOOTER_GROUPS)
        doc_leave_out(doc, "further commands");
    const Artifacts *files = &evidence->artifacts;
    Out hashes = {0};
    for (size_t i = 0; i < files->len && i < FOOTER_FILES; i++) {
        Str name = name_of(files->at[i]), end = utf8_tail(name, FOOTER_COLUMNS);
        out_text(&hashes, "%.*s  %s%.*s%s\n", STR_ARG(str_head(files->at[i]->sha256, HASH_DIGITS)),
                 end.len < name.len ? "…" : "", STR_ARG(end),
                 is_left_out(files->at[i], groupings, count) ? "  (left out of the figures)" : "");
    }
    if (files->len > FOOTER_FILES)
        out_text(&hashes, "and %zu more\n", files->len - FOOTER_FILES);
    if (files->len > 0)
        doc_leaf(doc, NODE_CODE_BLOCK, buf_str(&hashes.buf))->detail = STR("text");
    vec_free(&hashes.buf);
    if (evidence->ignored.len > 0)
        doc_leave_out(doc, "the list of files that were ignored");
    doc_add(doc, NODE_PARAGRAPH, "aside",
            "Written by flamecite %s. Each hash starts the SHA-256 of the file’s original bytes. ",
            FLAMECITE_VERSION);
}

void evidence_section(Page *page, const Grouping *const *groupings, size_t count,
                      bool is_comparison)
{
    Doc *doc = &page->doc;
    bool is_page = doc->medium == MEDIUM_HTML;
    Node *section = appendix_open(doc, "evidence", NULL, "Evidence",
                                  "Every file, with its hash and how it was made");
    section->keep = KEEP_ALWAYS;
    describe_relations(doc, groupings, count);
    if (is_page)
        describe_in_full(doc, page->evidence, groupings, count);
    else
        describe_briefly(doc, page->evidence, groupings, count,
                         is_comparison && count == SIDE_COUNT);
    say_redaction(doc, page->evidence);
    doc_close(doc, section);
}
