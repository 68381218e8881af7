#include "text/top.h"

#include <math.h>

#include "base/number.h"
#include "base/utf8.h"
#include "emit/json.h"
#include "measure/call_counts.h"

#define BAR_COLUMNS 12
#define SHARE_COLUMNS 6
#define NARROWEST_NAME 16

/* Narrow terminals lose the bar, then the weights. */
typedef struct {
    int weight; /* columns; 0 leaves it out */
    int calls;  /* the same */
    bool bar;
    size_t name; /* columns; 0 for no ceiling */
} Columns;

static Cost ranked_cost(const Top *top, uint32_t function)
{
    const FunctionCost *cost = &top->view->functions[function];
    if (top->own)
        return top->own[function];
    return top->ranking == RANK_SELF ? cost->self : cost->total;
}

static Columns choose_columns(const Top *top, const double *counts, size_t width)
{
    size_t weight = 0, calls = counts ? strlen("Calls") : 0;
    vec_each (function, &top->functions) {
        const FunctionCost *cost = &top->view->functions[*function];
        const Cost shown[] = {cost->self, cost->total, ranked_cost(top, *function)};
        for (size_t i = 0; i < COUNT_OF(shown); i++) {
            Spelled text = spell_bare_weight(&top->view->metric, shown[i].weight);
            weight = MAX(weight, utf8_width(str_of(text.text)));
        }
        if (counts)
            calls = MAX(calls, strlen(spell_count(counts[*function]).text));
    }
    size_t costs = top->own ? 3 : 2, shares = costs * (SHARE_COLUMNS + 2),
           weights = costs * (weight + 1) + (calls ? calls + 2 : 0);
    if (width == 0)
        return (Columns){(int)weight, (int)calls, true, 0};
    if (width >= shares + weights + BAR_COLUMNS + 1 + (size_t)2 * NARROWEST_NAME)
        return (Columns){(int)weight, (int)calls, true, width - shares - weights - BAR_COLUMNS - 1};
    if (width >= shares + weights + NARROWEST_NAME)
        return (Columns){(int)weight, (int)calls, false, width - shares - weights};
    return (Columns){0, 0, false, MAX(width, shares + 4) - shares};
}

static void write_bar(Out *out, Terminal terminal, double fraction)
{
    static const char *const eighths[] = {" ", "▏", "▎", "▍", "▌", "▋", "▊", "▉", "█"};
    int left = fraction > 0 ? (int)(MIN(fraction, 1) * BAR_COLUMNS * 8 + 0.5) : 0;
    terminal_style(out, terminal, STYLE_ACCENT);
    for (int column = 0; column < BAR_COLUMNS; column++, left = MAX(left - 8, 0))
        out_text(out, "%s", eighths[MIN(left, 8)]);
    terminal_style(out, terminal, STYLE_PLAIN);
    out_text(out, " ");
}

static void write_cost(Out *out, Terminal terminal, const View *view, Columns columns, Cost cost)
{
    out_text(out, "%*s ", SHARE_COLUMNS, spell_share(view_share(view, cost.weight)).text);
    terminal_style(out, terminal, STYLE_DIM);
    if (columns.weight)
        out_text(out, "%*s ", columns.weight, spell_bare_weight(&view->metric, cost.weight).text);
    terminal_style(out, terminal, STYLE_PLAIN);
    out_text(out, " ");
}

static void write_name(Out *out, Terminal terminal, const View *view, uint32_t function,
                       size_t room)
{
    Str name = function_name(view->stacks, function);
    size_t used = utf8_width(name);
    terminal_cell(out, name, room ? MIN(used, room) : used);
    Buf place = {0};
    location_describe(function_location(view, function), &place);
    if (place.len > 0 && !str_starts(name, "(anonymous)") &&
        (!room || used + 2 + utf8_width(buf_str(&place)) <= room)) {
        terminal_style(out, terminal, STYLE_DIM);
        out_text(out, "  %.*s", STR_ARG(buf_str(&place)));
        terminal_style(out, terminal, STYLE_PLAIN);
    }
    vec_free(&place);
    out_text(out, "\n");
}

static void write_heading(Out *out, Terminal terminal, const View *view)
{
    Buf text = {0};
    view_describe(view, &text);
    terminal_wrap(out, terminal, 0, buf_str(&text));
    vec_free(&text);
    terminal_caveats(out, terminal, &view->caveats);
    out_text(out, "\n");
}

void top_write_text(Out *out, Terminal terminal, const Top *top)
{
    const View *view = top->view;
    write_heading(out, terminal, view);
    if (top->functions.len == 0) {
        out_text(out, "%s",
                 top->own && view->tree.trie.nodes.len > 1
                     ? "No function was taken for own code; name yours with --own PATTERN.\n"
                     : "No stack is left to list.\n");
        return;
    }
    double *calls = call_counts(view);
    Columns columns = choose_columns(top, calls, terminal.width);
    int gap = columns.weight ? columns.weight + 3 : 2;
    terminal_style(out, terminal, STYLE_BOLD);
    if (top->own)
        out_text(out, "%*s%*s", SHARE_COLUMNS, "Own", gap, "");
    out_text(out, "%*s%*s%*s%*s", SHARE_COLUMNS, "Self", gap, "", SHARE_COLUMNS, "Total", gap, "");
    if (columns.calls)
        out_text(out, "%*s  ", columns.calls, "Calls");
    out_text(out, "%*sFunction", columns.bar ? BAR_COLUMNS + 1 : 0, "");
    terminal_style(out, terminal, STYLE_PLAIN);
    out_text(out, "\n");
    double longest = (double)ranked_cost(top, top->functions.at[0]).weight;
    vec_each (function, &top->functions) {
        if (top->own)
            write_cost(out, terminal, view, columns, top->own[*function]);
        write_cost(out, terminal, view, columns, view->functions[*function].self);
        write_cost(out, terminal, view, columns, view->functions[*function].total);
        if (calls && columns.calls)
            out_text(out, "%*s  ", columns.calls,
                     calls[*function] > 0 ? spell_count(calls[*function]).text : "");
        if (columns.bar)
            write_bar(out, terminal,
                      longest > 0 ? (double)ranked_cost(top, *function).weight / longest : 0);
        write_name(out, terminal, view, *function, columns.name);
    }
    free(calls);
    if (top->unlisted > 0) {
        Buf text = {0};
        buf_printf(&text, "%s more; --limit 0 lists all.", spell_count((double)top->unlisted).text);
        terminal_wrap(out, terminal, 0, buf_str(&text));
        vec_free(&text);
    }
}

static void write_function(JsonWriter *json, const Top *top, uint32_t function, const double *calls)
{
    const View *view = top->view;
    const MetricInfo *metric = &view->metric;
    const FunctionCost *cost = &view->functions[function];
    Location location = function_location(view, function);
    emit_object(on_new_line(json, 2), NULL);
    emit_text(json, "name", function_name(view->stacks, function));
    emit_optional(json, "file", function_file(view->stacks, function));
    emit_optional(json, "source", location.line ? location.file : STR(""));
    emit_number(json, "line", location.line ? (double)location.line : NAN);
    emit_decimal(json, "self", cost->self.weight, metric->places);
    emit_decimal(json, "total", cost->total.weight, metric->places);
    if (top->own)
        emit_decimal(json, "own", top->own[function].weight, metric->places);
    emit_samples(json, "self_samples", metric, cost->self.count);
    emit_samples(json, "total_samples", metric, cost->total.count);
    if (calls)
        emit_number(json, "calls", calls[function]);
    emit_end(json);
}

void top_write_json(Out *out, const Top *top)
{
    const View *view = top->view;
    JsonWriter *json = &(JsonWriter){.out = out};
    emit_document(json);
    emit_object(on_new_line(json, 1), "metric");
    emit_metric(json, &view->metric, view->whole.weight, view->whole.count);
    emit_decimal(json, "idle", view->idle.weight, view->metric.places);
    emit_end(json);
    emit_optional(on_new_line(json, 1), "filters", buf_str(&view->filters));
    emit_array(on_new_line(json, 1), "files");
    emit_tight_commas(json);
    vec_each (artifact, &view->artifacts)
        emit_text(json, NULL, (*artifact)->path);
    emit_end(json);
    emit_caveats(on_new_line(json, 1), &view->caveats);
    emit_array(on_new_line(json, 1), "functions");
    double *calls = call_counts(view);
    vec_each (function, &top->functions)
        write_function(json, top, *function, calls);
    free(calls);
    emit_end(json);
    emit_end(json);
}
