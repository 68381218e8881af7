#include "page/sections/statements.h"

#include <math.h>

#include "base/number.h"
#include "measure/load.h"

/* The data block has every statement, and the whole of each. */
enum { ROWS_SHOWN = 12, ROWS_WRITTEN = 300, CANDIDATES_SHOWN = 5 };

/* Columns of a statement on a page, and in text, where a cell cannot wrap as well. */
enum { QUERY_COLUMNS = 600, QUERY_COLUMNS_IN_TEXT = 160 };

typedef struct {
    Doc *doc;
    const QuerySummary *figures;
    bool per_request, has_rows; /* which columns have values */
} Listing;

static void add_query(Doc *doc, Str query)
{
    size_t columns = doc->medium == MEDIUM_HTML ? QUERY_COLUMNS : QUERY_COLUMNS_IN_TEXT;
    doc_code_line(doc, query, columns)->role = "sql";
}

/* `target` makes the number a fact of all statements together. */
static void add_number(Doc *doc, double value, Spelled text, const char *target)
{
    if (target && !isnan(value))
        doc_add(doc, NODE_CELL, NULL, "{%s|%s}", target, text.text);
    else
        doc_add(doc, NODE_CELL, NULL, "%s", isnan(value) ? "–" : text.text);
}

static void add_numbers(const Listing *listing, const QueryNumbers *numbers, bool is_total)
{
    Doc *doc = listing->doc;
    double share = numbers->total_ms / listing->figures->all.median.total_ms;
    add_number(doc, numbers->total_ms, spell_ms(numbers->total_ms), is_total ? "time" : NULL);
    doc_open(doc, NODE_CELL, NULL);
    if (!is_total && isfinite(share)) {
        doc_say(doc, NULL, "%s", spell_share(share).text);
        doc_open(doc, NODE_BAR, "meter")->share = share;
    }
    add_number(doc, numbers->calls, spell_number(numbers->calls), is_total ? "calls" : NULL);
    bool tiny = numbers->per_request > 0 && numbers->per_request < 0.005;
    if (listing->per_request)
        add_number(doc, numbers->per_request,
                   tiny ? (Spelled){"<0.01"} : spell_fixed(numbers->per_request, 2),
                   is_total ? "per-request" : NULL);
    else
        doc_open(doc, NODE_CELL, NULL);
    add_number(doc, numbers->per_call_ms, spell_ms(numbers->per_call_ms), NULL);
    if (listing->has_rows)
        add_number(doc, numbers->rows, spell_number(numbers->rows), NULL);
}

static void describe_rows(const Listing *listing, size_t from, size_t to)
{
    static const DocColumn columns[] = {
        {.title = "Statement", .is_long = true},
        {.title = "Total time", .numeric = true},
        {.title = "Share", .numeric = true},
        {.title = "Calls", .numeric = true},
        {.title = "Per request", .numeric = true, .is_optional = true},
        {.title = "Each call", .numeric = true},
        {.title = "Rows", .numeric = true, .is_optional = true},
    };
    Doc *doc = listing->doc;
    Node *table = doc_table(doc, "figures statements", columns, COUNT_OF(columns));
    for (size_t i = from; i < to; i++) {
        const StatementSummary *statement = &listing->figures->statements.at[i];
        doc_open(doc, NODE_ROW, NULL);
        doc_open(doc, NODE_CELL, NULL);
        add_query(doc, statement->query);
        if (statement->n_plus_one)
            doc_flag(doc, "N+1 candidate");
        add_numbers(listing, &statement->median, false);
    }
    if (from == 0 && listing->figures->omitted.median.calls > 0) {
        doc_row(doc, NULL, "Others, which the file sums up but does not list")->role = "quiet";
        add_numbers(listing, &listing->figures->omitted.median, false);
    }
    if (from == 0) {
        doc_row(doc, NULL, "All statements")->place = ROW_FOOT;
        add_numbers(listing, &listing->figures->all.median, true);
    }
    doc_close(doc, table);
}

static void describe_listing(const Listing *listing)
{
    size_t count = listing->figures->statements.len;
    size_t written = MIN(count, ROWS_WRITTEN);
    describe_rows(listing, 0, MIN(count, ROWS_SHOWN));
    if (count <= ROWS_SHOWN)
        return;
    Node *more = doc_more(listing->doc, "the cheaper statements", "Statements %d to %zu of %s",
                          ROWS_SHOWN + 1, written, spell_count((double)count).text);
    if (more) {
        describe_rows(listing, ROWS_SHOWN, written);
        doc_close(listing->doc, more);
    }
}

static void describe_method(const Listing *listing)
{
    Doc *doc = listing->doc;
    const QuerySummary *figures = listing->figures;
    Buf divisor = {0};
    query_summary_describe_divisor(figures, &divisor);
    doc_open(doc, NODE_PARAGRAPH, "source");
    if (figures->sources.len > 1)
        doc_say(doc, NULL, "Each figure is the median of %zu repeats. ", figures->sources.len);
    else
        doc_say(doc, NULL, "From `%s`. ", figures->sources.at[0]->path.ptr);
    bool are_traced = figures->sources.at[0]->traces != NULL;
    if (!are_traced)
        doc_say(doc, NULL,
                "Times are the database’s own, without the round trip that each call also costs. ");
    if (are_traced)
        doc_say(doc, NULL, "Times are the caller’s, with the round trip.");
    else if (listing->per_request)
        doc_say(doc, NULL,
                "Figures per request hold if the counters were reset just before the load and "
                "nothing else used the database.");
    else
        doc_say(doc, NULL, "**Calls per request are unknown.** %s", buf_c_str(&divisor));
    vec_free(&divisor);
}

static void describe_candidates(const Listing *listing)
{
    Doc *doc = listing->doc;
    Node *list = NULL;
    size_t count = 0;
    vec_each (statement, &listing->figures->statements) {
        if (!statement->n_plus_one || ++count > CANDIDATES_SHOWN)
            continue;
        if (!list) {
            doc_add(doc, NODE_HEADING, NULL, "N+1 candidates");
            doc_add(doc, NODE_PARAGRAPH, NULL,
                    "A statement that runs many times for one request may come from a loop over "
                    "another statement’s rows. Counts alone cannot prove that.");
            list = doc_open(doc, NODE_LIST, "candidates");
        }
        Buf experiment = {0};
        describe_n_plus_one(statement, &experiment);
        doc_open(doc, NODE_ITEM, NULL);
        add_query(doc, statement->query);
        doc_add(doc, NODE_PARAGRAPH, NULL, "%s", buf_c_str(&experiment));
        vec_free(&experiment);
    }
    if (count > CANDIDATES_SHOWN) {
        doc_open(doc, NODE_ITEM, NULL);
        doc_add(doc, NODE_PARAGRAPH, NULL, "%zu cheaper candidate%s, marked in the table.",
                count - CANDIDATES_SHOWN, plural((double)(count - CANDIDATES_SHOWN)));
    }
    if (list)
        doc_close(doc, list);
}

void describe_statements(Page *page, const Group *group)
{
    Listing listing = {.doc = &page->doc, .figures = facts_queries(page->doc.facts, group)};
    listing.per_request = !isnan(listing.figures->all.median.per_request);
    vec_each (statement, &listing.figures->statements) {
        listing.has_rows |= !isnan(statement->median.rows);
        listing.per_request |= !isnan(statement->median.per_request);
    }
    if (listing.figures->statements.len == 0) {
        doc_add(listing.doc, NODE_PARAGRAPH, NULL, "No statement was captured.");
    } else {
        describe_listing(&listing);
        describe_method(&listing);
    }
    doc_caveats(listing.doc, &listing.figures->caveats);
    describe_candidates(&listing);
}

void statements_section(Page *page, const Group *group, const View *view)
{
    (void)view;
    vec_each (artifact, &group->artifacts) {
        if ((*artifact)->queries) {
            Node *section = doc_section(&page->doc, "statements", group, "Statements");
            section->gist = STR("Each database statement, with its calls and time");
            describe_statements(page, group);
            doc_close(&page->doc, section);
            return;
        }
    }
}
