/* The slots that say what one path holds. */
#include "draft/internal.h"
#include "runs/conditions.h"

#define LISTED_FUNCTIONS 8
#define LISTED_STATEMENTS 5
#define LISTED_ROWS 5
#define LISTED_TABLES 3
#define LISTED_RUNS 20

static bool say_latency(Drafter *drafter)
{
    Doc *doc = drafter->doc;
    Spelled name = draft_latency(drafter);
    if (!doc_say(doc, NULL, "The %s latency is {%s}", name.text, name.text))
        return false;
    doc_say(doc, NULL, " at {rate}");
    doc_say(doc, NULL, ".\n");
    doc_say(doc, NULL, "That is the median of the runs, which lie within {%s&of=band} of it.\n",
            name.text);
    return true;
}

void draft_symptom(Drafter *drafter)
{
    Doc *doc = drafter->doc;
    if (!say_latency(drafter))
        doc_say(doc, NULL, "The load ran at {rate}.\n");
    doc_say(doc, NULL, "Of a run's {requests} requests, {errors} failed.\n");
    const Fact *whole = doc_fact(doc, NULL, "sum");
    if (whole) {
        if (!doc_say(doc, NULL, "The profiled cost of a request is {sum&per=request}"))
            doc_say(doc, NULL, "The profiled cost is {sum} in all");
        doc_say(doc, &(Topic){.name = whole->view->metric.name}, ", in the metric {name}.\n");
    }
    if (!doc_say(doc, NULL,
                 "Each request sends {per-request} queries, which take {time&per=request} in the "
                 "database.\n") &&
        !doc_say(doc, NULL, "The database ran {calls} queries, which took {time}.\n"))
        doc_say(doc, NULL, "The database ran {calls} queries.\n");
    draft_objections(doc, draft_latency(drafter).text, "a latency");
}

/* What was assumed of files that are not plain repeats. A doubt's text may hold rates, which would
 * need citations, so it goes in a comment. */
static void list_relations(Doc *doc)
{
    Caveats caveats = {0};
    const Artifacts *files = &doc->path.group->artifacts;
    note_unclear_parts(files, &caveats);
    vec_each (file, files)
        vec_each (caveat, &(*file)->caveats)
            if (str_starts(caveat->code, code_name(CODE_RELATION)))
                caveats_add(&caveats, *caveat);
    vec_each (caveat, &caveats) {
        if (code_named(caveat->code) == CODE_RELATION) {
            doc_item(doc, NULL, "%.*s", STR_ARG(caveat->text));
            continue;
        }
        doc_item(doc, NULL, "The runs are taken as repeats, though they may not be. ");
        draft_comment(doc, caveat->text);
    }
    vec_free(&caveats);
}

void draft_conditions(Drafter *drafter)
{
    Doc *doc = drafter->doc;
    const char *unstated[CONDITION_COUNT];
    size_t count = 0;
    Node *list = doc_open(doc, NODE_LIST, NULL);
    for (Condition condition = CONDITION_COMMIT; condition < CONDITION_COUNT; condition++) {
        const char *key = condition_key(condition);
        if (!doc_item(doc, &(Topic){.title = str_of(key)}, "%c%s: {stated}", key[0] - 'a' + 'A',
                      key + 1))
            unstated[count++] = key;
    }
    doc_item(doc, NULL, "Target rate: {target-rate}");
    doc_item(doc, NULL, "Length of a run: {duration}");
    doc_item(doc, NULL, "Runs: {runs}");
    list_relations(doc);
    doc_close(doc, list);
    if (count == 0)
        return;
    Node *prompt = draft_prompt(doc);
    doc_say(doc, NULL, "State these in `evidence.ini`, beside the captures: ");
    for (size_t i = 0; i < count; i++)
        doc_say(doc, NULL, "`%s`%s", unstated[i], i + 1 < count ? ", " : ".");
    doc_close(doc, prompt);
}

static void write_load_cells(Doc *doc, const char *tail)
{
    const char *const facts[] = {"p50", tail, "max", "rate", "errors"};
    for (size_t i = 0; i < COUNT_OF(facts); i++)
        doc_add(doc, NODE_CELL, NULL, "{%s?}", facts[i]);
}

/* A run is cited by its load file, which the draft's own path holds. */
static void write_run(Drafter *drafter, const Run *run, const char *tail)
{
    Doc *doc = drafter->doc;
    CitedPath whole = doc->path;
    const Artifacts *files = &drafter->draft->evidence->artifacts;
    size_t place = 0;
    while (files->at[place] != artifact_as_read(run->load))
        place++;
    if (drafter->draft->files[place].group || whole.group->runs.len > 1)
        doc->path = drafter->draft->files[place];
    if (doc->path.group) {
        doc_row(doc, &(Topic){.name = doc->path.path}, "{name}");
        write_load_cells(doc, tail);
    }
    doc->path = whole;
}

void draft_load(Drafter *drafter)
{
    Doc *doc = drafter->doc;
    const Group *group = doc->path.group;
    if (!group_has_load(group))
        return;
    Spelled latency = draft_latency(drafter);
    const char *tail = strcmp(latency.text, "p50") == 0 ? "mean" : latency.text;
    const DocColumn columns[] = {
        {.title = "Run"},
        {.title = "p50", .numeric = true},
        {.title = tail, .numeric = true},
        {.title = "Slowest", .numeric = true},
        {.title = "Rate", .numeric = true},
        {.title = "Failed requests", .numeric = true},
    };
    Node *table = doc_table(doc, NULL, columns, COUNT_OF(columns));
    size_t counted = 0;
    vec_each (run, &group->runs)
        if (run_is_counted(group, run) && counted++ < LISTED_RUNS)
            write_run(drafter, run, tail);
    if (counted > 1) {
        doc_row(doc, NULL, "Median%s", counted > LISTED_RUNS ? ", with the runs not listed" : "")
            ->place = ROW_FOOT;
        write_load_cells(doc, tail);
    }
    doc_close(doc, table);
}

static void write_table(Drafter *drafter, const Table *table)
{
    Doc *doc = drafter->doc;
    size_t column = 1;
    while (column < table->columns.len && table->columns.at[column].unit.len == 0)
        column++;
    if (column >= table->columns.len || table_rows(table) == 0)
        return;
    Reference cell = {0};
    reference_add_option(&cell, "column", writable_part(table->columns.at[column].name),
                         &drafter->facts.arena);
    reference_add_option(&cell, "id", writable_part(table->title), &drafter->facts.arena);
    doc_open(doc, NODE_PARAGRAPH, NULL);
    doc_say(doc, &(Topic){.name = table->title, .place = table->columns.at[column].name},
            "The first rows of {name}{place}:");
    Node *list = doc_open(doc, NODE_LIST, NULL);
    for (size_t row = 0; row < table_rows(table) && row < LISTED_ROWS; row++) {
        Str label = table_cell(table, row, 0)->text;
        doc_item(doc,
                 &(Topic){.name = label, .title = writable_part(label), .options = cell.options},
                 "{name}: {cell?}");
    }
    doc_close(doc, list);
}

/* Repeats hold the same tables, and a cell is their median. */
static void write_tables(Drafter *drafter)
{
    Doc *doc = drafter->doc;
    Names titles = {0};
    vec_each (file, &doc->path.group->artifacts)
        vec_each (table, &(*file)->tables) {
            size_t known = titles.texts.len;
            if (artifact_kind(*file) == KIND_TABLE && known < LISTED_TABLES &&
                names_intern(&titles, table->title) == known)
                write_table(drafter, table);
        }
    names_free(&titles);
}

static void write_hot_functions(Doc *doc, const View *view)
{
    static const DocColumn columns[] = {{.title = "Function"},
                                        {.title = "Self", .numeric = true},
                                        {.title = "Total", .numeric = true}};
    Ids ranked = {0};
    rank_functions(view, RANK_SELF, &ranked);
    doc_say(doc, NULL, "{flame|Where the cost is}");
    Node *table = doc_table(doc, NULL, columns, COUNT_OF(columns));
    for (size_t i = 0; i < ranked.len && i < LISTED_FUNCTIONS; i++) {
        Topic topic;
        if (view->functions[ranked.at[i]].self.weight == 0)
            continue;
        if (doc_function(doc, "total", ranked.at[i], &topic))
            doc_row(doc, &topic, "{name}{place} | {self?} | {total?}");
        else
            doc_row(doc, &topic, "{name} | – | –");
    }
    doc_close(doc, table);
    vec_free(&ranked);
}

void draft_profile(Drafter *drafter)
{
    const View *view = draft_view(drafter);
    if (view)
        write_hot_functions(drafter->doc, view);
    write_tables(drafter);
}

void draft_statements(Drafter *drafter)
{
    Doc *doc = drafter->doc;
    static const DocColumn columns[] = {
        {.title = "Statement"},
        {.title = "Time", .numeric = true},
        {.title = "Calls", .numeric = true},
        {.title = "Calls per request", .numeric = true},
    };
    const QuerySummary *figures = facts_queries(&drafter->facts, doc->path.group);
    bool divides = doc_fact(doc, NULL, "per-request");
    Node *table = doc_table(doc, NULL, columns, COUNT_OF(columns) - !divides);
    for (size_t i = 0; i < figures->statements.len && i < LISTED_STATEMENTS; i++) {
        Topic topic;
        if (doc_statement(doc, "calls", &figures->statements.at[i], &topic))
            doc_row(doc, &topic, "{name} | {time?} | {calls?} | {per-request?}");
        else
            doc_row(doc, &topic, "{name} | – | – | –");
    }
    doc_close(doc, table);
    doc_say(doc, NULL, "{plan|What the database did, node by node}");
}

void draft_level(Drafter *drafter)
{
    Doc *doc = drafter->doc;
    bool has_statements = facts_queries(&drafter->facts, doc->path.group)->statements.len > 0;
    Node *list = doc_open(doc, NODE_LIST, NULL);
    doc_item(doc, NULL, "**Service:** %s",
             group_has_load(doc->path.group) ? "measured by a load test."
                                             : "not reached; there is no load result.");
    doc_item(doc, NULL, "**Function:** %s",
             draft_view(drafter) ? "measured by a profile." : "not reached; there is no profile.");
    doc_item(doc, NULL, "**Statement:** %s",
             has_statements ? "measured by the database's statistics."
                            : "not reached; there are no SQL statistics.");
    doc_close(doc, list);
}
