/* The pieces that the tables of a comparison share. */
#pragma once

#include "compare/compare.h"
#include "page/page.h"

/* The kinds of column. The argument is DocColumn.dispensable, from 0 to 3. */
#define DIFF_NAMES(name)                                                    \
    {                                                                       \
        .title = (name), .names_row = true, .role = "", .head_role = "text" \
    }
#define DIFF_CODE(name)                                                                          \
    {                                                                                            \
        .title = (name), .names_row = true, .is_long = true, .role = "name", .head_role = "text" \
    }
#define DIFF_FINDING                                                                    \
    {                                                                                   \
        .title = "Finding", .is_finding = true, .is_optional = true, .role = "finding", \
        .head_role = "text"                                                             \
    }
#define DIFF_NUMBER(name, spare)                                                       \
    {                                                                                  \
        .title = (name), .numeric = true, .is_optional = true, .dispensable = (spare), \
        .role = (spare) > 2 ? "number dispensable first-to-go"                         \
                : (spare)   ? "number dispensable"                                     \
                            : NULL                                                     \
    }
#define DIFF_RUNS(name)                                                         \
    {                                                                           \
        .title = (name), .is_optional = true, .spills = true, .dispensable = 2, \
        .role = "each-run dispensable", .head_role = "text dispensable"         \
    }

/* Opens the table; `label` names it for a screen reader. */
Node *diff_table(Doc *doc, const char *label, const DocColumn *columns, size_t count);

/* Closes it, and says how many rows were `left_out`. */
void diff_table_end(Doc *doc, Node *table, size_t left_out);

void diff_row(Doc *doc, Tone tone, bool is_stressed);

/* Cells: the name of a function or a statement; a fact of one side, in the words of `text`; a
 * relative change; an interval, whose ends are spelled without their signs. */
void diff_code_cell(Doc *doc, Str code, bool is_function);
void diff_fact_cell(Doc *doc, const Topic *topic, Side side, const char *target, Spelled text);
void diff_change_cell(Doc *doc, double before, double after);
void diff_interval_cell(Doc *doc, Interval interval, Spelled low, Spelled high);

Tone tone_of_change(Change change);
Tone tone_of_verdict(Verdict verdict);

/* As spell_on_basis, for a table that names samples once and not in every cell. */
Spelled spell_cost_in_cell(const ProfileComparison *profiles, double cost);

/* "grew", "unconfirmed", ... */
const char *change_word(Change change);

/* Adds to the finding of an unconfirmed row why it is so, if its interval excludes zero. `change`
 * is relative, and `otherwise` is the cause when it reaches the threshold. */
void say_why_unconfirmed(Doc *doc, const Comparison *comparison, Interval interval, double change,
                         const char *otherwise);

/* Says `note` under a table. Markdown, which is read straight through, names the divisors once. */
void diff_basis_note(Page *page, const Comparison *comparison, Str note);

/* "per request" or "per run". */
const char *statement_basis(const Comparison *comparison);

/* Unless `present`, says that the sides have no `what` to compare and returns true. */
bool diff_lacks(Doc *doc, bool present, const char *what);
