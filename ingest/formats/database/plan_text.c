#include "formats/database/plan_text.h"

#include <math.h>

#include "base/number.h"
#include "base/words.h"
#include "formats/database/statements.h"

typedef struct {
    size_t node, indent;
} Level;

typedef struct {
    Printed *printed;
    VEC(Level) levels; /* from the top node down to the last */
    Str role;          /* of the next node */
    size_t role_indent;
    bool follows_blank;
    bool in_node; /* lines of detail belong to the last node */
    Where *where;
    Error *err;
} Parser;

/* Where the figures of a node's line begin, or STR_NOWHERE. A condition may hold anything, so the
 * search is from the end. */
static size_t figures_start(Str line)
{
    size_t actual = str_find_last(line, STR(" (actual "));
    if (str_ends(line, " (never executed)"))
        actual = line.len - strlen(" (never executed)");
    Str before = str_head(line, actual);
    size_t estimate = str_find_last(before, STR(" ("));
    Str inside = str_from(before, estimate);
    return str_starts(inside, " (cost=") || str_starts(inside, " (rows=") ? estimate : actual;
}

static bool starts_mysql_node(Str line)
{
    return str_starts(line, "-> ") && !str_starts(line, "->  ");
}

/* A subquery in the list of columns stands beside the top node, and its time is not in that one's.
 */
static bool is_mysql_subquery(Str line)
{
    return str_starts(line, "-> Select #");
}

bool plan_text_starts(Str line)
{
    line = str_trim(line);
    size_t figures = figures_start(line);
    return figures != STR_NOWHERE && is_letter(line.ptr[0]) && str_has(line, "rows=") &&
           !str_has(str_head(line, figures), ": ");
}

/* The number after `label`; of a range such as "0.01..4.4", the end. */
static double figure_after(Str text, const char *label)
{
    size_t at = str_find(text, str_of(label));
    if (at == STR_NOWHERE)
        return NAN;
    text = str_from(text, at + strlen(label));
    Str number = str_take_among(&text, DIGITS ".e+-");
    size_t dots = str_find(number, STR(".."));
    return statements_figure(dots == STR_NOWHERE ? number : str_from(number, dots + 2));
}

static bool fail_broken_line(const Parser *parser)
{
    return fail(parser->err, *parser->where,
                "a node's figures are cut off or wrapped; save the plan with whole lines");
}

static bool read_figures(Parser *parser, PlanNode *node, Str figures)
{
    size_t split = str_find(figures, STR("(actual "));
    Str estimates = str_head(figures, split), actual = str_from(figures, split);
    node->cost = figure_after(estimates, "cost=");
    node->estimated_rows = figure_after(estimates, "rows=");
    node->total_ms = figure_after(actual, "time=");
    node->rows = figure_after(actual, "rows=");
    node->loops = figure_after(actual, "loops=");
    if (str_ends(figures, "(never executed)"))
        node->rows = node->loops = 0;
    if ((figures.len > 0 && !str_ends(figures, ")")) ||
        (actual.len > 0 && (isnan(node->rows) || isnan(node->loops) ||
                            (isnan(node->total_ms) && str_has(actual, "time=")))))
        return fail_broken_line(parser);
    return true;
}

/* MySQL puts a node's condition in its name: "Filter: (a = 1)", "Index lookup on t using i (a=1)".
 * It numbers subqueries with #, which would start a comment and hide the rest from redaction. */
static void split_mysql_name(PrintedNode *node)
{
    Str name = node->node.name;
    size_t end = MIN(str_find(name, STR(": ")), str_find(name, STR(" (")));
    end = MIN(end, MIN(str_find(name, STR(" over ")), str_find(name, STR(", "))));
    Str condition = str_trim(str_from(name, end));
    if (!str_eat(&condition, ": "))
        str_eat(&condition, ", ");
    node->node.name = str_trim(str_head(name, end));
    for (size_t i = 0; i < condition.len; i++)
        if (condition.ptr[i] != '#')
            buf_add_char(&node->condition, condition.ptr[i]);
}

/* In "CTE Scan on totals t", the CTE is "totals". A name that needs it is quoted. */
static Str scanned_cte(Str name)
{
    if (!str_eat(&name, "CTE Scan on "))
        return STR("");
    return str_eat(&name, "\"") ? str_take(&name, '"') : str_take_word(&name);
}

static bool add_node(Parser *parser, Str line, size_t indent)
{
    Printed *printed = parser->printed;
    if (printed->nodes.len == 0)
        printed->is_mysql = starts_mysql_node(line);
    /* A SubPlan's node is indented below its heading, and the heading shows whose it is. */
    size_t depth = parser->role.len > 0 ? parser->role_indent : indent;
    while (parser->levels.len > 0 && vec_last(&parser->levels)->indent >= depth)
        parser->levels.len--;
    /* Collapsed spaces leave one at the most, and a node below another has at least two. */
    bool has_parent = parser->levels.len > 0 && indent > 1;
    if (printed->nodes.len > 0 &&
        ((!has_parent && !is_mysql_subquery(line)) || printed->is_mysql != starts_mysql_node(line)))
        return fail(parser->err, *parser->where,
                    "the plan has lost its indentation, which says what each node belongs to; "
                    "save it again, straight to a file");
    str_eat(&line, "->");
    size_t figures = figures_start(line);
    PrintedNode *node =
        printed_add(printed, parser->levels.len ? vec_last(&parser->levels)->node : SIZE_MAX,
                    str_trim(str_head(line, figures)), *parser->where, parser->err);
    if (!node)
        return false;
    node->node.role = arena_copy(&printed->arena, parser->role);
    node->cte = scanned_cte(node->node.name);
    if (printed->is_mysql)
        split_mysql_name(node);
    vec_push(&parser->levels, (Level){printed->nodes.len - 1, indent});
    parser->role = STR("");
    parser->in_node = true;
    return read_figures(parser, &node->node, str_from(line, figures));
}

/* "Sort Method: external merge  Disk: 1128kB", or "Buckets: 16384  Batches: 32  Memory Usage: ...".
 * Each worker has such a line too. */
static void read_spill(PlanNode *node, Str line)
{
    double kilobytes = fmax(figure_after(line, " Disk: "), figure_after(line, " Disk Usage: "));
    if (str_starts(line, "Storage: Disk"))
        kilobytes = figure_after(line, "Maximum Storage: ");
    if (kilobytes > 0)
        figure_add(&node->spilled_bytes, kilobytes * 1024);
    node->spills |= kilobytes > 0 || figure_after(line, "Batches: ") > 1;
}

static void read_detail(PrintedNode *node, Str line)
{
    Str value = line, key = str_take(&value, ':');
    if (str_starts(key, "Worker ") ||
        words_equal("Sort Method|Buckets|Batches|Storage|Planned Partitions", key)) {
        read_spill(&node->node, line);
    } else if (!str_is(key, "Buffers")) {
        printed_detail(node, key, str_trim(value));
    } else if (isnan(node->node.blocks_hit)) { /* Any further such lines are the workers'. */
        Str shared = str_starts(value, " shared") ? str_take(&value, ',') : STR("");
        node->node.blocks_hit = fmax(0, figure_after(shared, "hit="));
        node->node.blocks_read = fmax(0, figure_after(shared, "read="));
    }
}

/* "Trigger for constraint orders_fkey: time=10.325 calls=2000". */
static bool add_trigger(Parser *parser, Str line)
{
    size_t colon = str_find_last(line, STR(": "));
    PrintedNode *trigger =
        printed_add(parser->printed, SIZE_MAX, str_head(line, colon), *parser->where, parser->err);
    if (!trigger)
        return false;
    trigger->is_trigger = true;
    trigger->node.total_ms = figure_after(str_from(line, colon), "time=");
    trigger->node.loops = figure_after(str_from(line, colon), "calls=");
    parser->levels.len = 0;
    return true;
}

/* The lines below the last node. Their keys have had capitals since PostgreSQL 11. */
static bool read_closing_line(Parser *parser, Str line)
{
    Str value = line, key = str_take(&value, ':');
    if (str_is_caseless(key, "Execution Time") || str_is(key, "Total runtime"))
        parser->printed->execution_ms = figure_after(value, " ");
    else if (str_is_caseless(key, "Planning Time"))
        parser->printed->planning_ms = figure_after(value, " ");
    else if (!str_is(key, "Planning") && !str_is(key, "JIT") && !str_is(key, "Serialization"))
        return false;
    parser->in_node = false;
    return true;
}

static bool is_role(Str line)
{
    return (str_starts(line, "SubPlan") || str_starts(line, "InitPlan") ||
            str_starts(line, "CTE ")) &&
           !str_has(line, ": ");
}

static bool read_line(Parser *parser, Str line, size_t indent)
{
    if (str_starts(line, "-> ") || parser->printed->nodes.len == 0)
        return add_node(parser, line, indent);
    if (parser->printed->is_mysql || read_closing_line(parser, line))
        return true;
    if (str_starts(line, "Trigger ") && str_has(line, "calls=")) {
        parser->in_node = false;
        return add_trigger(parser, line);
    }
    if (is_role(line)) {
        parser->role = line;
        parser->role_indent = indent;
    } else if (parser->in_node && str_starts(line, "(actual ")) {
        return fail_broken_line(parser);
    } else if (parser->in_node) {
        read_detail(vec_last(&parser->printed->nodes), line);
    }
    return true;
}

/* The first line of `text` that is not blank. */
static Str next_line(Str text)
{
    text = str_trim_left(text);
    return str_take(&text, '\n');
}

/* Whether the line is a plan's top node. Under COSTS OFF only the heading above it shows that. A
 * MySQL node straight below a lone top node is its child, however it is indented. */
static bool is_top(const Parser *parser, Str line, size_t indent, bool is_headed)
{
    if (starts_mysql_node(line) && parser->printed->nodes.len > 0)
        return parser->printed->is_mysql && !is_mysql_subquery(line) &&
               indent <= parser->levels.at[0].indent &&
               (parser->follows_blank || parser->printed->nodes.len > 1);
    return plan_text_starts(line) ||
           (parser->printed->nodes.len == 0 && (is_headed || starts_mysql_node(line)));
}

bool plan_text_take(Str *text, Printed *printed, Where *where, Error *err)
{
    Parser parser = {.printed = printed, .where = where, .err = err};
    bool ok = true, is_headed = false;
    const char *query = NULL;
    for (; ok && text->len > 0; where->line++) {
        Str rest = *text, whole = str_trim_right(str_take(&rest, '\n')), line = str_trim(whole);
        size_t indent = whole.len - line.len;
        bool is_heading = str_is(line, "QUERY PLAN") || str_is(line, "EXPLAIN");
        bool is_new = is_heading || str_starts(line, "Query Text: ") ||
                      (line.len > 0 && is_top(&parser, line, indent, is_headed));
        if (is_new && printed->nodes.len > 0)
            break;
        if (is_heading)
            is_headed = !str_starts(next_line(rest), "Query Text: ");
        else if (printed->nodes.len > 0 || (is_new && !str_starts(line, "Query Text: ")))
            ok = line.len == 0 || read_line(&parser, line, indent);
        else if (!query && str_eat(&line, "Query Text: "))
            query = line.ptr;
        else if (str_starts(line, "Query Parameters: "))
            query = NULL;
        if (query && printed->nodes.len == 0 && line.ptr >= query)
            printed->query = (Str){query, (size_t)(line.ptr + line.len - query)};
        parser.follows_blank = line.len == 0;
        *text = rest;
    }
    vec_free(&parser.levels);
    return ok;
}
