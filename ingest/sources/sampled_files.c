#include "sources/sampled_files.h"

#include "base/number.h"
#include "base/sort.h"
#include "model/samples.h"
#include "sources/library.h"

/* Each stack's total cost as a share of one metric's busy cost, to be given to free(). */
static double *stack_shares(const Metric *metric, const Stacks *stacks)
{
    double *shares = mem_new(double, stacks->tree.nodes.len);
    each_sample (sample, metric)
        if (!(stacks->functions.at[stack_frame(stacks, sample->stack)->function].flags &
              FUNCTION_IDLE))
            shares[sample->stack] += (double)llabs(sample->weight);
    for (size_t node = stacks->tree.nodes.len - 1; node > 0; node--)
        shares[stacks->tree.nodes.at[node].parent] += shares[node];
    for (size_t node = 1; shares[TRIE_ROOT] > 0 && node < stacks->tree.nodes.len; node++)
        shares[node] /= shares[TRIE_ROOT];
    return shares;
}

/* Each frame's share, in the metric where it is largest. Recursion counts at each level, up to the
 * whole, which does no harm in choosing what to show. */
static double *frame_shares(const Profile *profile, const Stacks *stacks)
{
    double *largest = mem_new(double, stacks->frames.len);
    vec_each (metric, &profile->metrics) {
        double *of_stack = stack_shares(metric, stacks),
               *sums = mem_new(double, stacks->frames.len);
        for (size_t node = 1; node < stacks->tree.nodes.len; node++)
            sums[stacks->tree.nodes.at[node].value] += of_stack[node];
        /* Rounding keeps the order of the sum, which threads may change, out of the result. */
        for (size_t frame = 0; frame < stacks->frames.len; frame++)
            if (sums[frame] > 0)
                largest[frame] =
                    MAX(largest[frame], (double)(int64_t)(MIN(sums[frame], 1) * 1e6 + 1.5) / 1e6);
        free(sums);
        free(of_stack);
    }
    return largest;
}

/* "com.shop.Cart$Line.add(int)" is in "com/shop/Cart.java". */
static Str java_path(Str name, Arena *arena)
{
    Str method = str_take(&name, '(');
    size_t dot = str_find_last_char(method, '.');
    if (dot == STR_NOWHERE)
        return STR("");
    Str type = str_head(method, dot);
    type = str_take(&type, '$');
    Str path = arena_printf(arena, "%.*s.java", STR_ARG(type));
    for (size_t i = 0; i < type.len; i++)
        if (path.ptr[i] == '.')
            ((char *)path.ptr)[i] = '/';
    return path;
}

static uint32_t source_of(const Stacks *stacks, const Frame *frame)
{
    const Function *function = &stacks->functions.at[frame->function];
    bool has_own = function->file != NO_NAME && !(function->flags & FUNCTION_MODULE);
    return has_own ? function->file : frame->source;
}

static int compare_frames(const void *context, uint32_t first, uint32_t second)
{
    const Stacks *stacks = context;
    const Frame *a = &stacks->frames.at[first], *b = &stacks->frames.at[second];
    int order = a->function == b->function ? 0 : function_compare(stacks, a->function, b->function);
    if (order == 0)
        order = str_compare(stacks_text(stacks, source_of(stacks, a)),
                            stacks_text(stacks, source_of(stacks, b)));
    return order ? order : ORDER(a->line, b->line);
}

static int compare_files(const void *a, const void *b)
{
    return str_compare(((const SampledFile *)a)->path, ((const SampledFile *)b)->path);
}

static SampledFunction *function_for(SampledFiles *files, Names *paths, const Stacks *stacks,
                                     const Frame *frame)
{
    const Function *function = &stacks->functions.at[frame->function];
    Str name = function_name(stacks, frame->function);
    Str source = stacks_text(stacks, source_of(stacks, frame));
    Str path = source.len > 0 ? script_path(source, &files->arena)
               : frame->line  ? java_path(name, &files->arena)
                              : STR("");
    if (path.len == 0 || str_starts(path, "node:"))
        return NULL;
    uint32_t place = names_intern(paths, path);
    if (place == files->list.len)
        vec_push(&files->list, (SampledFile){.source = source, .path = path});
    SampledFile *file = &files->list.at[place];
    if (file->functions.len == 0 || vec_last(&file->functions)->id != frame->function)
        vec_push(&file->functions, (SampledFunction){.id = frame->function,
                                                     .sought = {name,
                                                                function->line,
                                                                function->column,
                                                                function->flags & FUNCTION_MAPPED,
                                                                {0}}});
    return vec_last(&file->functions);
}

SampledFiles sampled_files(const Profile *profile, const Stacks *stacks)
{
    SampledFiles files = {0};
    Names paths = {0};
    double *shares = frame_shares(profile, stacks);
    uint32_t *order = order_by(stacks->frames.len, compare_frames, stacks);
    uint32_t *file_count = mem_new(uint32_t, stacks->functions.len);
    for (size_t i = 0; i < stacks->frames.len; i++) {
        const Frame *frame = &stacks->frames.at[order[i]];
        double share = shares[order[i]];
        SampledFunction *function = share > 0 ? function_for(&files, &paths, stacks, frame) : NULL;
        if (!function)
            continue;
        file_count[frame->function] += function->share == 0;
        function->share += share;
        if (frame->line && (!frame->source || frame->source == source_of(stacks, frame)))
            vec_push(&function->sought.sampled, (SampledLine){frame->line, share});
    }
    vec_each (file, &files.list)
        vec_each (function, &file->functions)
            function->may_be_inlined = file_count[function->id] > 1;
    vec_sort(&files.list, compare_files);
    free(file_count);
    free(order);
    free(shares);
    names_free(&paths);
    return files;
}

void sampled_files_free(SampledFiles *files)
{
    vec_each (file, &files->list) {
        vec_each (function, &file->functions)
            vec_free(&function->sought.sampled);
        vec_free(&file->functions);
    }
    vec_free(&files->list);
    arena_free(&files->arena);
}
