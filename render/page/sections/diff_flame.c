#include "page/sections/diff_flame.h"

#include "base/varint.h"
#include "block/fields.h"
#include "compare/profiles.h"
#include "draw/diff_flame.h"
#include "page/graph_runs.h"
#include "page/sections/diff.h"
#include "page/sections/profile.h"

#define SANDWICH_DEPTH 7
#define SANDWICH_BOXES 60
/* Callees with less than this share of a sandwich are too narrow to head with a label. */
#define LEAST_CALLEES 0.005
#define FLAME_DEPTH 160

/* Starts a column that belongs to the graph whose entry is `diff`, under `key`. */
static Buf *add_column(Page *page, cJSON *diff, const char *key)
{
    int graph = cJSON_GetArraySize(cJSON_GetObjectItem(page->manifest, "graphs")) - 1;
    Str name = arena_printf(&page->arena, "diff.%d.%s", graph, key);
    cJSON_AddStringToObject(diff, key, name.ptr);
    return block_section(&page->block, name);
}

static void describe_to_viewer(Page *page, const Comparison *comparison, cJSON *diff)
{
    const ProfileComparison *profiles = &comparison->profiles;
    cJSON_AddItemToObject(diff, "runs", page_runs(page, comparison->groups[BEFORE]));
    field_put_text(diff, "metric", comparison_metric(comparison, BEFORE));
    field_put_number(diff, "before_scale", profiles->sides[BEFORE].scale);
    field_put_number(diff, "after_scale", profiles->sides[AFTER].scale);
    cJSON_AddBoolToObject(diff, "gains_are_void", comparison->gains_are_void);
    field_put_text(diff, "basis", profiles->basis_text);
    field_put_text(diff, "unit",
                   profiles->basis == BASIS_SHARE ? STR("share") : profiles->metric.unit);
    Buf *map = add_column(page, diff, "map");
    Buf *self = add_column(page, diff, "self");
    Buf *total = add_column(page, diff, "total");
    for (uint32_t id = 0; id < page->evidence->stacks.functions.len; id++) {
        const FunctionChange *change = comparison_function(comparison, id);
        varint_add_signed(map, profiles->function_map[id]);
        varint_add_signed(self, change ? change->self.change : CHANGE_NONE);
        varint_add_signed(total, change ? change->total.change : CHANGE_NONE);
    }
}

static void write_legend(Out *out, const Comparison *comparison)
{
    size_t count;
    const LegendEntry *legend = diff_legend(comparison, &count);
    out_html(out, "<ul class=\"legend\">");
    for (size_t i = 0; i < count; i++)
        out_html(out, "<li class=\"%s\">%s</li>", legend[i].class_name, legend[i].label);
    out_html(out, "</ul>\n");
}

static FlameLayout write_graph(Page *page, Out *out, const Comparison *comparison,
                               const CallTree *before, const CallTree *after, Flame style,
                               const char *label)
{
    DiffFlame graph;
    style.kinds = page->kinds;
    diff_flame_build(&graph, comparison, before, after, style);
    FlameLayout layout = flame_write(out, &graph.flame, label);
    diff_flame_free(&graph);
    return layout;
}

void describe_diff_flame(Page *page, const Comparison *comparison, bool filtered)
{
    const ProfileSide *sides = comparison->profiles.sides;
    if (diff_lacks(&page->doc, comparison->profiles.present, "like profiles"))
        return;
    Out *out = doc_figure(&page->doc, "the differential flamegraph");
    if (!out)
        return;
    cJSON *entry = page_graph(page, out, comparison->groups[AFTER],
                              comparison_metric(comparison, AFTER), filtered);
    describe_to_viewer(page, comparison, cJSON_AddObjectToObject(entry, "diff"));
    Flame style = {.icicle = true,
                   .min_width = NARROWEST_ON_PAGE,
                   .max_boxes = flame_box_budget(&sides[AFTER].view),
                   .max_depth = FLAME_DEPTH};
    write_legend(out, comparison);
    out_html(out, "<div class=\"canvas\">");
    FlameLayout layout =
        write_graph(page, out, comparison, &sides[BEFORE].view.tree, &sides[AFTER].view.tree, style,
                    "Differential flamegraph; the table of functions gives its figures");
    Buf reading = {0};
    diff_flame_describe(comparison, &reading);
    out_html(out, "</div>\n<figcaption><span class=\"reading\">%s</span> ", buf_c_str(&reading));
    if (layout.too_narrow || layout.too_deep)
        out_html(out,
                 "<span class=\"static\">Some frames are drawn only when scripts run.</span> ");
    out_html(out, "<span class=\"method\">");
    each_side (side) {
        reading.len = 0;
        view_describe_briefly(&sides[side].view, &reading);
        out_html(out, "%s: %s ", side == BEFORE ? "Before" : "After", buf_c_str(&reading));
    }
    out_html(out, "</span>");
    explain_graph_terms(page, out);
    out_html(out, "</figcaption>\n");
    out_html(out, "</figure>\n");
    vec_free(&reading);
}

/* Names the direct caller through which most of the difference came, when there are several. */
static void write_main_caller(Page *page, Out *out, const Comparison *comparison,
                              const Sandwich halves[SIDE_COUNT], const CostChange *total)
{
    DiffFlame graph;
    diff_flame_build(&graph, comparison, &halves[BEFORE].callers, &halves[AFTER].callers,
                     (Flame){0});
    size_t callers = 0;
    const Twin *largest = NULL;
    double most = 0.5;
    vec_each (twin, &graph.twins) {
        if (twin->parent == TRIE_ROOT || graph.twins.at[twin->parent].parent != TRIE_ROOT)
            continue;
        callers++;
        double part = (twin_total(&graph, twin, AFTER) - twin_total(&graph, twin, BEFORE)) /
                      (total->after - total->before);
        if (isfinite(part) && part > most) {
            most = part;
            largest = twin;
        }
    }
    if (largest && callers > 1)
        out_html(out, " Most of the difference is in calls from <code>%.*s</code>.",
                 STR_ARG(function_name(&page->evidence->stacks, largest->function)));
    diff_flame_free(&graph);
}

void describe_diff_sandwich(Page *page, const Comparison *comparison, uint32_t function)
{
    const FunctionChange *change = comparison_function(comparison, function);
    if (diff_lacks(&page->doc, change != NULL, "such function") || !change)
        return;
    const ProfileComparison *profiles = &comparison->profiles;
    const Stacks *stacks = &page->evidence->stacks;
    Out *out = doc_figure(&page->doc, "the differential sandwich");
    if (!out) {
        doc_add(&page->doc, NODE_PARAGRAPH, NULL, "The total cost of `%.*s` went from %s to %s.",
                STR_ARG(function_name(stacks, change->function)),
                spell_on_basis(profiles, change->total.before).text,
                spell_on_basis(profiles, change->total.after).text);
        return;
    }
    Sandwich halves[SIDE_COUNT];
    each_side (side)
        sandwich_build(&halves[side], &profiles->sides[side].view.tree, change->function, stacks);
    Flame style = {.without_root = true, .max_depth = SANDWICH_DEPTH, .max_boxes = SANDWICH_BOXES};
    bool has_callers =
        halves[BEFORE].callers.trie.nodes.len > 2 || halves[AFTER].callers.trie.nodes.len > 2;
    double widest = fmax(change->total.before, change->total.after);
    bool has_callees = fmax(change->total.before - change->self.before,
                            change->total.after - change->self.after) > widest * LEAST_CALLEES;
    out_html(out, "<figure><div class=\"sandwich\"><span>Callers</span>");
    style.without_trunk = true;
    if (has_callers)
        write_graph(page, out, comparison, &halves[BEFORE].callers, &halves[AFTER].callers, style,
                    "Callers");
    else
        out_html(out, "<span>none</span>");
    style.icicle = true;
    style.without_trunk = false;
    out_html(out, "<span class=\"lower\">%s</span>", has_callees ? "Callees" : "");
    write_graph(page, out, comparison, &halves[BEFORE].callees, &halves[AFTER].callees, style,
                "The function and its callees");
    out_html(out,
             "</div><figcaption>The self cost of <code>%.*s</code> "
             "went from %s to %s, and its total from %s to %s.",
             STR_ARG(function_name(stacks, change->function)),
             spell_on_basis(profiles, change->self.before).text,
             spell_on_basis(profiles, change->self.after).text,
             spell_on_basis(profiles, change->total.before).text,
             spell_on_basis(profiles, change->total.after).text);
    write_main_caller(page, out, comparison, halves, &change->total);
    out_html(out, "</figcaption></figure>\n");
    each_side (side)
        sandwich_free(&halves[side]);
}
