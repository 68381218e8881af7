#include "formats/database/plan_json.h"

#include "formats/database/statements.h"

/* Appends the text under `key`, if there is one, between `before` and `after`. */
static void add_field(Buf *name, const char *before, const cJSON *json, const char *key,
                      const char *after)
{
    Str text = field_text(json, key);
    if (text.len > 0)
        buf_printf(name, "%s%s%s", before, text.ptr, after);
}

static void add_kind(Buf *name, const cJSON *json)
{
    static const struct {
        const char *strategy, *prefix;
    } strategies[] = {{"Sorted", "Group"}, {"Hashed", "Hash"}, {"Mixed", "Mixed"}};
    Str type = field_text(json, "Node Type"), join = field_text(json, "Join Type");
    Str strategy = field_text(json, "Strategy");
    for (size_t i = 0; i < COUNT_OF(strategies); i++)
        if (str_is(strategy, strategies[i].strategy) && (i > 0 || str_is(type, "Aggregate")))
            buf_printf(name, "%s", strategies[i].prefix);
    if (str_is(type, "ModifyTable")) {
        add_field(name, "", json, "Operation", "");
    } else if (join.len > 0 && !str_is(join, "Inner")) {
        str_eat_end(&type, " Join");
        buf_printf(name, "%.*s %s Join", STR_ARG(type), join.ptr);
    } else {
        buf_add(name, type);
    }
    add_field(name, " ", json, "Command", "");
    add_field(name, " (", json, "Custom Plan Provider", ")");
}

static bool is_in_plain_name(char c)
{
    return is_digit(c) || c == '_' || (c >= 'a' && c <= 'z');
}

/* The text format quotes a name that SQL would need quoted. */
static void add_identifier(Buf *name, const char *before, Str identifier)
{
    const char *quote = str_all(identifier, is_in_plain_name) ? "" : "\"";
    if (identifier.len > 0)
        buf_printf(name, "%s%s%s%s", before, quote, identifier.ptr, quote);
}

static void add_target(Buf *name, const cJSON *json)
{
    static const char *const keys[] = {"Relation Name", "CTE Name", "Function Name",
                                       "Table Function Name", "Tuplestore Name"};
    Str target = STR(""), alias = field_text(json, "Alias");
    for (size_t i = 0; i < COUNT_OF(keys) && target.len == 0; i++)
        target = field_text(json, keys[i]);
    if (str_is(field_text(json, "Scan Direction"), "Backward"))
        buf_add(name, STR(" Backward"));
    add_identifier(name, target.len > 0 ? " using " : " on ", field_text(json, "Index Name"));
    add_identifier(name, " on ", field_text(json, "Schema"));
    add_identifier(name, field_text(json, "Schema").len > 0 ? "." : " on ", target);
    if (!str_equal(alias, target))
        add_identifier(name, target.len > 0 ? " " : " on ", alias);
}

static void name_node(Buf *name, const cJSON *json)
{
    name->len = 0;
    if (field_flag(json, "Parallel Aware"))
        buf_add(name, STR("Parallel "));
    if (field_flag(json, "Async Capable"))
        buf_add(name, STR("Async "));
    if (!str_is(field_text(json, "Partial Mode"), "Simple"))
        add_field(name, "", json, "Partial Mode", " ");
    add_kind(name, json);
    add_target(name, json);
}

/* `json` is a node, or one of its workers. */
static void read_spill(PlanNode *node, const cJSON *json)
{
    double kilobytes = statements_field(json, "Disk Usage");
    if (str_is(field_text(json, "Sort Space Type"), "Disk"))
        kilobytes = statements_field(json, "Sort Space Used");
    if (str_is(field_text(json, "Storage"), "Disk"))
        kilobytes = statements_field(json, "Maximum Storage");
    if (kilobytes > 0)
        figure_add(&node->spilled_bytes, kilobytes * 1024);
    node->spills |= kilobytes > 0 || statements_field(json, "Hash Batches") > 1;
}

static void read_details(PrintedNode *printed, const cJSON *json)
{
    Buf list = {0};
    field_each (member, json, NULL) {
        Str key = field_key(member);
        if (str_starts(key, "Rows Removed by "))
            figure_add(&printed->node.rows_removed, statements_field(member, NULL));
        list.len = 0;
        buf_add(&list, field_text(member, NULL));
        field_each (item, member, NULL)
            add_field(&list, list.len > 0 ? ", " : "", item, NULL, "");
        if (list.len > 0 && !str_is(key, "Subplan Name"))
            printed_detail(printed, key, buf_str(&list));
    }
    vec_free(&list);
}

static void read_node(Printed *printed, PrintedNode *added, const cJSON *json)
{
    PlanNode *node = &added->node;
    node->role = arena_copy(&printed->arena, field_text(json, "Subplan Name"));
    if (str_is(field_text(json, "Node Type"), "CTE Scan"))
        added->cte = arena_copy(&printed->arena, field_text(json, "CTE Name"));
    node->cost = statements_field(json, "Total Cost");
    node->estimated_rows = statements_field(json, "Plan Rows");
    node->total_ms = statements_field(json, "Actual Total Time");
    node->rows = statements_field(json, "Actual Rows");
    node->loops = statements_field(json, "Actual Loops");
    node->blocks_hit = statements_field(json, "Shared Hit Blocks");
    node->blocks_read = statements_field(json, "Shared Read Blocks");
    read_spill(node, json);
    field_each (worker, json, "Workers")
        read_spill(node, worker);
    read_details(added, json);
}

static bool read_triggers(const cJSON *document, Printed *printed, Where where, Error *err)
{
    Buf name = {0};
    bool ok = true;
    field_each (json, document, "Triggers") {
        name.len = 0;
        buf_add(&name, STR("Trigger"));
        if (!field_of(json, "Constraint Name"))
            add_field(&name, " ", json, "Trigger Name", "");
        add_field(&name, " for constraint ", json, "Constraint Name", "");
        PrintedNode *trigger = printed_add(printed, SIZE_MAX, buf_str(&name), where, err);
        if (!(ok = trigger != NULL))
            break;
        trigger->is_trigger = true;
        trigger->node.total_ms = statements_field(json, "Time");
        trigger->node.loops = statements_field(json, "Calls");
    }
    vec_free(&name);
    return ok;
}

/* A converter may have quoted the figures, which would then pass for missing. */
static bool check_node(const cJSON *json, Where where, Error *err)
{
    static const char *const figures[] = {"Total Cost", "Plan Rows", "Actual Total Time",
                                          "Actual Rows", "Actual Loops"};
    if (field_text(json, "Node Type").len == 0)
        return fail(err, where, "expected a plan whose nodes each have a \"Node Type\"");
    for (size_t i = 0; i < COUNT_OF(figures); i++)
        if (field_text(json, figures[i]).len > 0)
            return fail(err, where, "\"%s\" is a string, where PostgreSQL writes a number",
                        figures[i]);
    return true;
}

bool plan_json_read(const cJSON *document, Printed *printed, Where where, Error *err)
{
    typedef struct {
        const cJSON *json;
        size_t parent;
    } Pending;
    VEC(Pending) pending = {0};
    Buf name = {0};
    bool ok = true;
    vec_push(&pending, (Pending){field_object(document, "Plan"), SIZE_MAX});
    while (ok && pending.len > 0) {
        Pending next = pending.at[--pending.len];
        name_node(&name, next.json);
        ok = check_node(next.json, where, err);
        PrintedNode *node =
            ok ? printed_add(printed, next.parent, buf_str(&name), where, err) : NULL;
        if (!(ok = node != NULL))
            break;
        read_node(printed, node, next.json);
        if (next.parent != SIZE_MAX && next.json->next)
            vec_push(&pending, (Pending){next.json->next, next.parent});
        if (field_first(next.json, "Plans"))
            vec_push(&pending, (Pending){field_first(next.json, "Plans"), printed->nodes.len - 1});
    }
    printed->query = arena_copy(&printed->arena, field_text(document, "Query Text"));
    printed->execution_ms = statements_field(document, "Execution Time");
    printed->planning_ms = statements_field(document, "Planning Time");
    vec_free(&pending);
    vec_free(&name);
    return ok && read_triggers(document, printed, where, err);
}
