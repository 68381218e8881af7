#include "draw/diff_flame.h"

#include "base/utf8.h"
#include "compare/profiles.h"
#include "compare/side_notes.h"
#include "compare/unread.h"
#include "doc/sides.h"

/* Frames are dropped while the trees are joined when they are narrower than this fraction, which
 * is below anything that a Flame draws unless it is asked to. */
#define NEVER_DRAWN 1e-5

/* Widths become whole numbers, of which the graph has this many. */
#define WIDTH_STEPS 1e15

/* An untested difference is tinted from these fractions of the function and of the whole. */
#define TINT_OF_COST 0.05
#define TINT_OF_WHOLE 0.005

#define LONGEST_TOOLTIP_NAME 300

/* A twin whose children are being joined. */
typedef struct {
    uint32_t twin;
    uint32_t next[SIDE_COUNT]; /* each side's next child; TRIE_ROOT after the last */
} Visit;

typedef VEC(Visit) Visits;

static double cost_at(const DiffFlame *graph, const Twin *twin, Side side, bool total)
{
    const CallTree *tree = graph->trees[side];
    uint32_t node = twin->nodes[side];
    if (node == NO_ID)
        return 0;
    Cost cost = total ? tree->total[node] : tree->self.at[node];
    return (double)cost.weight * graph->comparison->profiles.sides[side].scale;
}

double twin_total(const DiffFlame *graph, const Twin *twin, Side side)
{
    return cost_at(graph, twin, side, true);
}

static void enter(DiffFlame *graph, Visits *visits, Twin twin)
{
    Visit visit = {.twin = (uint32_t)graph->twins.len};
    each_side (side) {
        twin.self = twin.total = fmax(twin.self, fabs(cost_at(graph, &twin, side, false)));
        if (twin.nodes[side] != NO_ID)
            visit.next[side] = graph->trees[side]->first_child[twin.nodes[side]];
    }
    vec_push(&graph->twins, twin);
    vec_push(visits, visit);
}

/* Both lists of children are in canonical order, so the lesser of their heads comes next. */
static Twin take_child(const DiffFlame *graph, Visit *visit)
{
    uint32_t functions[SIDE_COUNT];
    each_side (side)
        functions[side] = call_tree_function(graph->trees[side], visit->next[side]);
    int order = (visit->next[BEFORE] == TRIE_ROOT) - (visit->next[AFTER] == TRIE_ROOT);
    if (order == 0 && functions[BEFORE] != functions[AFTER])
        order = function_compare(graph->flame.view->stacks, functions[BEFORE], functions[AFTER]) < 0
                    ? -1
                    : 1;
    Twin twin = {.nodes = {NO_ID, NO_ID}, .parent = visit->twin};
    each_side (side) {
        if (order == (side == BEFORE ? 1 : -1))
            continue;
        twin.nodes[side] = visit->next[side];
        twin.function = functions[side];
        visit->next[side] = graph->trees[side]->next_sibling[visit->next[side]];
    }
    return twin;
}

/* Walks both trees at once. A subtree that turns out too narrow is forgotten on the way back up,
 * so the memory needed follows the picture and not the profiles. */
static void join_trees(DiffFlame *graph, double min_width)
{
    Visits visits = {0};
    enter(graph, &visits, (Twin){.nodes = {TRIE_ROOT, TRIE_ROOT}, .function = NO_ID});
    const Twin *root = graph->twins.at;
    double whole =
        fmax(fabs(twin_total(graph, root, BEFORE)), fabs(twin_total(graph, root, AFTER)));
    double least = whole * (min_width > 0 ? fmin(min_width, NEVER_DRAWN) : NEVER_DRAWN);
    while (visits.len > 0) {
        Visit *visit = vec_last(&visits);
        if (visit->next[BEFORE] != TRIE_ROOT || visit->next[AFTER] != TRIE_ROOT) {
            enter(graph, &visits, take_child(graph, visit));
            continue;
        }
        if (--visits.len == 0)
            break;
        Twin *twin = &graph->twins.at[visit->twin];
        Twin *parent = &graph->twins.at[twin->parent];
        parent->total += twin->total;
        if (twin->total < least || twin->total == 0) {
            parent->self += twin->total;
            graph->twins.len = visit->twin;
        } else if (twin->total < whole * min_width) {
            /* It is not drawn, but keeps its place among its siblings. */
            twin->self = twin->total;
            graph->twins.len = visit->twin + 1;
        }
    }
    vec_free(&visits);
}

static const FunctionChange *change_at(const DiffFlame *graph, uint32_t node)
{
    uint32_t function = graph->twins.at[node].function;
    return function == NO_ID ? NULL : comparison_function(graph->comparison, function);
}

static const char *class_of(const ProfileComparison *profiles, const FunctionChange *change)
{
    if (!change)
        return "none";
    const CostChange *self = &change->self;
    double difference = self->after - self->before;
    double least =
        fmax(TINT_OF_COST * fabs(self->before), TINT_OF_WHOLE * fabs(profiles->whole.before));
    if (self->change == CHANGE_UNTESTED && fabs(difference) > least)
        return difference > 0 ? "more" : "less";
    if (change_confirmed(self->change))
        return change_name(self->change);
    Change total = change->total.change;
    return total == CHANGE_ADDED || total == CHANGE_REMOVED ? change_name(total) : "none";
}

static bool is_saving(const char *class)
{
    return strcmp(class, "shrank") == 0 || strcmp(class, "removed") == 0 ||
           strcmp(class, "less") == 0;
}

static void paint(Out *out, const Flame *flame, uint32_t node)
{
    const DiffFlame *graph = flame->context;
    const char *class = class_of(&graph->comparison->profiles, change_at(graph, node));
    out_html(out, " class=\"f %s\"",
             graph->comparison->gains_are_void && is_saving(class) ? "no-gain" : class);
}

static void explain(Out *out, const Flame *flame, uint32_t node)
{
    const DiffFlame *graph = flame->context;
    const ProfileComparison *profiles = &graph->comparison->profiles;
    const Twin *twin = &graph->twins.at[node];
    Str name = node == TRIE_ROOT ? STR("all") : function_name(flame->view->stacks, twin->function);
    double before = twin_total(graph, twin, BEFORE);
    double after = twin_total(graph, twin, AFTER);
    Spelled relative = spell_relative(before, after);
    Str shown = utf8_head(name, LONGEST_TOOLTIP_NAME);
    out_html(out, "%.*s%s\n%s → %s%s%s", STR_ARG(shown), shown.len < name.len ? "…" : "",
             spell_on_basis(profiles, before).text, spell_on_basis(profiles, after).text,
             *relative.text ? ", " : "", relative.text);
    const FunctionChange *change = change_at(graph, node);
    if (change && change_confirmed(change->self.change))
        out_html(out, "\nSelf cost: %s", change_name(change->self.change));
    else if (change && change_confirmed(change->total.change))
        out_html(out, "\nTotal cost: %s", change_name(change->total.change));
    else if (change)
        out_html(out, "\n%s", change->self.change == CHANGE_UNTESTED ? "Untested" : "Unconfirmed");
}

void diff_flame_build(DiffFlame *graph, const Comparison *comparison, const CallTree *before,
                      const CallTree *after, Flame style)
{
    *graph = (DiffFlame){.flame = style, .comparison = comparison, .trees = {before, after}};
    graph->flame.view = &comparison->profiles.sides[AFTER].view;
    graph->flame.tree = &graph->both;
    graph->flame.paint = paint;
    graph->flame.explain = explain;
    graph->flame.context = graph;
    join_trees(graph, style.min_width);

    /* Twins are distinct and each follows its parent, so they keep their numbers as nodes. */
    call_tree_init(&graph->both);
    double whole = graph->twins.at[0].total;
    for (uint32_t node = 0; node < graph->twins.len; node++) {
        const Twin *twin = &graph->twins.at[node];
        if (node != TRIE_ROOT)
            trie_child(&graph->both.trie, twin->parent, twin->function);
        call_tree_add(&graph->both, node,
                      (Cost){whole > 0 ? llround(twin->self / whole * WIDTH_STEPS) : 0, 0});
    }
    call_tree_finish(&graph->both, graph->flame.view->stacks);
}

void diff_flame_free(DiffFlame *graph)
{
    call_tree_free(&graph->both);
    vec_free(&graph->twins);
}

static bool is_untested(const Comparison *comparison)
{
    return comparison->profiles.whole.change == CHANGE_UNTESTED;
}

const LegendEntry *diff_legend(const Comparison *comparison, size_t *count)
{
    static const LegendEntry tested[] = {
        {"grew", "Grew"},
        {"added", "Added"},
        {"shrank", "Shrank"},
        {"removed", "Removed"},
        {"none", "No confirmed change"},
    };
    static const LegendEntry untested[] = {
        {"more", "Larger (untested)"}, {"less", "Smaller (untested)"}, {"none", "About the same"}};
    static const LegendEntry tested_void[] = {{"grew", "Grew"},
                                              {"added", "Added"},
                                              {"no-gain", "Fell, but is no gain"},
                                              {"none", "No confirmed change"}};
    static const LegendEntry untested_void[] = {{"more", "Larger (untested)"},
                                                {"no-gain", "Smaller, but no gain"},
                                                {"none", "About the same"}};
    if (comparison->gains_are_void) {
        *count = is_untested(comparison) ? COUNT_OF(untested_void) : COUNT_OF(tested_void);
        return is_untested(comparison) ? untested_void : tested_void;
    }
    *count = is_untested(comparison) ? COUNT_OF(untested) : COUNT_OF(tested);
    return is_untested(comparison) ? untested : tested;
}

void diff_flame_describe(const Comparison *comparison, Buf *text)
{
    buf_printf(text,
               "Width is %.*s. Each stack has the larger of its two costs, so removed code stays "
               "visible; left to right is not time. %s",
               STR_ARG(comparison->profiles.basis_text),
               is_untested(comparison)
                   ? "Tints show how a function's self cost differs, which may be chance."
                   : "A function has colour only when its self cost changed beyond the noise, or "
                     "when it came or went.");
}

/* "before.folded, 2.13 s in all" */
static Str describe_side(const Comparison *comparison, Side side, Arena *arena)
{
    const View *view = &comparison->profiles.sides[side].view;
    return arena_printf(arena, "%s, %s in all", side_source(comparison, side, arena).ptr,
                        spell_weight(&view->metric, (double)view->whole.weight).text);
}

void write_diff_picture(Out *out, const Comparison *comparison, Picture picture, Flame style)
{
    bool reversed = style.from_leaves;
    const ProfileComparison *profiles = &comparison->profiles;
    CallTree inverted[SIDE_COUNT] = {0};
    const CallTree *trees[SIDE_COUNT];
    each_side (side) {
        const View *view = &profiles->sides[side].view;
        if (reversed)
            call_tree_invert(&inverted[side], &view->tree, view->stacks);
        trees[side] = reversed ? &inverted[side] : &view->tree;
    }
    DiffFlame graph;
    diff_flame_build(&graph, comparison, trees[BEFORE], trees[AFTER], style);

    Arena arena = {0};
    Buf reading = {0};
    diff_flame_describe(comparison, &reading);
    if (picture.title.len == 0)
        picture.title = STR("Differential flamegraph");
    Str verdict = arena_printf(&arena, "%s: %.*s", verdict_name(comparison->verdict),
                               STR_ARG(comparison->headline));
    picture.notes = (Strs){0};
    if (picture.subtitle.len == 0)
        picture.subtitle = verdict;
    else
        vec_push(&picture.notes, verdict);
    vec_push(&picture.notes, buf_str(&reading));
    vec_push(&picture.notes, arena_printf(&arena, "Before: %s. After: %s.",
                                          describe_side(comparison, BEFORE, &arena).ptr,
                                          describe_side(comparison, AFTER, &arena).ptr));
    vec_push(&picture.notes, profiles->basis_note);
    if (comparison_filters(comparison).len > 0)
        vec_push(&picture.notes,
                 arena_printf(&arena, "Filtered by %.*s", STR_ARG(comparison_filters(comparison))));
    Str noise = describe_noise_of_sides(comparison, &arena),
        unread = describe_unread(comparison, &arena);
    if (comparison->gains_are_void)
        vec_push(&picture.notes, STR(NO_GAINS));
    if (noise.len > 0)
        vec_push(&picture.notes, noise);
    if (unread.len > 0)
        vec_push(&picture.notes, arena_printf(&arena, "Not read: %s", unread.ptr));
    vec_each (waiver, &comparison->waivers)
        vec_push(&picture.notes, arena_printf(&arena, "Waived %.*s: %.*s", STR_ARG(waiver->code),
                                              STR_ARG(waiver->reason)));
    vec_each (caveat, &comparison->caveats)
        vec_push(&picture.notes, caveat->text);
    picture.legend = diff_legend(comparison, &picture.legend_count);
    picture.style = "diff.css";
    picture_write(out, &picture, &graph.flame);

    vec_free(&picture.notes);
    vec_free(&reading);
    arena_free(&arena);
    diff_flame_free(&graph);
    each_side (side)
        call_tree_free(&inverted[side]);
}
