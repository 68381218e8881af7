#include "export/folded.h"

/* The function, with no file, whose name is `text` as it will be printed. */
static uint32_t printed_function(Stacks *stacks, Str text, const char *suffix, Out *scratch)
{
    Buf *clean = &scratch->buf;
    clean->len = 0;
    out_escaped(scratch, ESCAPE_TERMINAL, text);
    if (!str_ends(text, suffix))
        buf_add(clean, str_of(suffix));
    for (size_t at = str_find_char(buf_str(clean), ';'); at < clean->len; at++)
        if (clean->at[at] == ';')
            clean->at[at] = ':';
    return stacks_function(stacks,
                           (Function){.name = names_intern(&stacks->names, buf_str(clean))});
}

static uint32_t *printed_functions(Stacks *stacks, FoldedStyle style)
{
    size_t count = stacks->functions.len;
    uint32_t *map = ids_unset(count);
    Out scratch = {0};
    for (uint32_t function = 0; function < count; function++) {
        uint32_t flags = stacks->functions.at[function].flags;
        const char *suffix = style.kernel && flags & FUNCTION_KERNEL ? "_[k]"
                             : style.jit && flags & FUNCTION_JIT     ? "_[j]"
                                                                     : "";
        map[function] = printed_function(stacks, function_name(stacks, function), suffix, &scratch);
    }
    vec_free(&scratch.buf);
    return map;
}

static Str or_unknown(Str id)
{
    return id.len ? id : STR("?");
}

static uint32_t *thread_roots(Stacks *stacks, ThreadRoot root)
{
    uint32_t *roots = ids_unset(stacks->label_sets.nodes.len);
    Buf text = {0};
    Out scratch = {0};
    for (uint32_t set = 1; set < stacks->label_sets.nodes.len; set++) {
        Str name = stacks_label_value(stacks, set, STR(LABEL_THREAD));
        Str pid = stacks_label_value(stacks, set, STR(LABEL_PID));
        Str tid = stacks_label_value(stacks, set, STR(LABEL_TID));
        text.len = 0;
        buf_add(&text, name.len ? name : tid);
        if (text.len == 0)
            continue;
        if (root != ROOT_THREAD)
            buf_printf(&text, "-%.*s", STR_ARG(or_unknown(pid)));
        if (root == ROOT_TID)
            buf_printf(&text, "/%.*s", STR_ARG(or_unknown(tid)));
        roots[set] = printed_function(stacks, buf_str(&text), "", &scratch);
    }
    vec_free(&scratch.buf);
    vec_free(&text);
    return roots;
}

static void write_line(Out *out, Str stack, const View *view, uint32_t node, bool counts)
{
    Cost cost = view->tree.self.at[node];
    int64_t value = counts ? cost.count : cost.weight;
    if (value == 0)
        return;
    out_trusted(out, stack);
    out_text(out, " %s\n", spell_decimal(value, counts ? 0 : view->metric.places).text);
}

static void write_lines(Out *out, const View *view, bool counts)
{
    Buf stack = {0};
    write_line(out, STR(ALL_HIDDEN), view, TRIE_ROOT, counts);
    for (Walk walk = walk_start(&view->tree); walk_next(&walk) && !out->error;) {
        Str name = function_name(view->stacks, call_tree_function(&view->tree, walk.node));
        if (!walk.entering) {
            stack.len -= name.len + 1;
            continue;
        }
        buf_add_char(&stack, ';');
        buf_add(&stack, name);
        write_line(out, str_from(buf_str(&stack), 1), view, walk.node, counts);
    }
    vec_free(&stack);
}

bool folded_write(Out *out, Stacks *stacks, const Artifacts *profiles, const Filter *filter,
                  FoldedStyle style, Caveats *caveats, Error *err)
{
    Filter with_idle = *filter;
    with_idle.keep_idle = true;
    uint32_t *map = printed_functions(stacks, style);
    uint32_t *roots = style.root == ROOT_NONE ? NULL : thread_roots(stacks, style.root);
    View view;
    ViewOptions options = {
        .filter = &with_idle, .function_map = map, .root_of_labels = roots, .tree_only = true};
    bool ok = view_build(&view, stacks, profiles, options, err);
    if (ok && style.counts && !view.metric.counted)
        ok = fail(err, where_file(view.artifacts.at[0]->path.ptr),
                  "\"%.*s\" has weights but no sample counts; leave out --count",
                  STR_BRIEF(view.metric.name));
    if (ok)
        write_lines(out, &view, style.counts);
    vec_each (artifact, &view.artifacts)
        vec_each (caveat, &(*artifact)->caveats)
            caveats_add(caveats, *caveat);
    view_free(&view);
    free(roots);
    free(map);
    return ok;
}
