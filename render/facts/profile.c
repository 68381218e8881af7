/* Facts of profiles. */
#include <math.h>

#include "base/number.h"
#include "facts/internal.h"
#include "facts/nearest.h"
#include "lines/lines.h"

/* Namesakes that a message lists. */
#define LISTED_MATCHES 6
/* Functions that the title of a remainder names; its note lists them all. */
#define NAMED_IN_TITLE 3

static bool holds(const View *view, uint32_t function)
{
    Cost total = view ? view->functions[function].total : (Cost){0};
    return total.weight != 0 || total.count != 0;
}

static bool is_chosen(const Stacks *stacks, uint32_t function, const Target *target)
{
    uint64_t line;
    if (target->id.len > 0 &&
        (!parse_u64(target->id, &line) || line != stacks->functions.at[function].line))
        return false;
    return target->file.len == 0 ||
           str_find(function_file(stacks, function), target->file) != STR_NOWHERE;
}

/* Where `&file=a.js` fits both "a.js" and "data.js", it means the former. */
static void prefer_whole_file_names(const Stacks *stacks, Str wanted, Ids *matches)
{
    size_t kept = 0;
    vec_each (function, matches) {
        Str file = function_file(stacks, *function);
        if (str_equal(file, wanted) || str_equal(str_basename(file), wanted))
            matches->at[kept++] = *function;
    }
    matches->len = kept > 0 ? kept : matches->len;
}

static bool refuse_ambiguous(const Inquiry *inquiry, const Ids *matches)
{
    const Stacks *stacks = inquiry->facts->stacks;
    Buf why = {0};
    add_quoted(&why, inquiry->target->title);
    buf_printf(&why, " matches %zu functions: ", matches->len);
    for (size_t i = 0; i < MIN(matches->len, LISTED_MATCHES); i++) {
        Str file = function_file(stacks, matches->at[i]);
        uint32_t line = stacks->functions.at[matches->at[i]].line;
        buf_add(&why, i > 0 ? STR(", ") : STR(""));
        add_quoted(&why, function_name(stacks, matches->at[i]));
        if (file.len > 0)
            buf_printf(&why, line ? " (%.*s:%u)" : " (%.*s)", STR_ARG(file), line);
    }
    buf_printf(&why, "%s; give the whole name, or choose with &file=NAME or &id=LINE",
               matches->len > LISTED_MATCHES ? ", ..." : "");
    return refuse_with(inquiry, CODE_AMBIGUOUS, &why);
}

static bool refuse_unknown(const Inquiry *inquiry, const View *view)
{
    const Target *target = inquiry->target;
    Nearest nearest = {.wanted = target->title};
    Ids ranked = {0};
    rank_functions(view, RANK_TOTAL, &ranked);
    vec_each (function, &ranked)
        nearest_offer(&nearest, function_name(view->stacks, *function));
    vec_free(&ranked);
    Buf why = {0};
    buf_add(&why, STR("no sampled function matches "));
    add_quoted(&why, target->title);
    if (target->file.len > 0 || target->id.len > 0)
        buf_add(&why, STR(" in that file or at that line"));
    buf_add(&why, nearest.count > 0 ? STR("; the nearest are ") : STR(""));
    nearest_list(&nearest, &why);
    return refuse_with(inquiry, CODE_NO_SUCH_FACT, &why);
}

static uint32_t find_function(const Inquiry *inquiry, const View *view, const View *other)
{
    const Stacks *stacks = view->stacks;
    const Target *target = inquiry->target;
    Ids exact = {0}, partial = {0};
    for (uint32_t function = 0; function < stacks->functions.len; function++) {
        Str name = function_name(stacks, function);
        if ((holds(view, function) || holds(other, function)) &&
            str_find(name, target->title) != STR_NOWHERE && is_chosen(stacks, function, target)) {
            Ids *list = name.len == target->title.len ? &exact : &partial;
            vec_push(list, function);
        }
    }
    Ids *matches = exact.len > 0 ? &exact : &partial;
    if (target->file.len > 0)
        prefer_whole_file_names(stacks, target->file, matches);
    uint32_t found = matches->len == 1 ? matches->at[0] : NO_ID;
    if (matches->len > 1)
        refuse_ambiguous(inquiry, matches);
    else if (matches->len == 0)
        refuse_unknown(inquiry, view);
    vec_free(&exact);
    vec_free(&partial);
    return found;
}

bool inquiry_function(const Inquiry *inquiry, const View *view, const View *other)
{
    Fact *fact = inquiry->fact;
    fact->function = inquiry->target->function;
    if (fact->function == NO_ID && (fact->function = find_function(inquiry, view, other)) == NO_ID)
        return false;
    fact->subject = function_name(view->stacks, fact->function);
    fact->location =
        function_location(other && !holds(view, fact->function) ? other : view, fact->function);
    return true;
}

Dimension fact_set_weight(Fact *fact, const MetricInfo *metric, double weight)
{
    Dimension dimension = AS_COUNT;
    weight /= (double)power_of_ten(metric->places);
    if (str_is(metric->unit, UNIT_NANOSECONDS)) {
        dimension = AS_TIME;
        weight /= 1e6;
    } else if (str_is(metric->unit, UNIT_BYTES)) {
        dimension = AS_BYTES;
    } else if (str_is(metric->unit, UNIT_SAMPLES)) {
        fact->as[AS_COUNT] = weight;
        dimension = AS_SAMPLES;
    }
    fact->as[dimension] = weight;
    return dimension;
}

static uint32_t cited_line(const Target *target)
{
    uint64_t line;
    return parse_u64(target->line, &line) && line <= UINT32_MAX ? (uint32_t)line : 0;
}

/* A line that was never sampled is far likelier a slip than a claim that it costs nothing. */
static bool choose_line(const Inquiry *inquiry, const View *view)
{
    Fact *fact = inquiry->fact;
    uint32_t line = cited_line(inquiry->target), hottest = hottest_line(view, fact->function).line;
    Cost total = line_cost(view, fact->function, line).total;
    if (total.weight == 0 && total.count == 0)
        return refuse(inquiry, "%.*s has no sample on line %.*s%s%s", STR_BRIEF(fact->subject),
                      STR_BRIEF(inquiry->target->line), hottest ? "; its hottest line is " : "",
                      hottest ? spell_decimal(hottest, 0).text : "");
    fact->location.line = line;
    vec_push(&fact->details, say(inquiry, "Line %u alone.", line));
    return true;
}

static Cost charged_cost(const Inquiry *inquiry, const View *view)
{
    const Charges *charges = facts_charges(inquiry->facts, view);
    Str in = inquiry->target->in;
    uint32_t function = inquiry->fact->function;
    if (inquiry->target->kind == TARGET_OWN)
        return in.len > 0 ? charged_for(charges, function, cause_named(in))
                          : charges->own[function];
    return str_is(in, "outside")   ? charges->outside
           : str_is(in, "unnamed") ? charges->unnamed
                                   : charges->of_cause[cause_named(in)];
}

/* Refuses an own cost of code that is not own, and a part that has no such name. */
static bool check_charged(const Inquiry *inquiry, const View *view)
{
    const Target *target = inquiry->target;
    bool is_part = target->kind == TARGET_PART;
    if (target->kind == TARGET_OWN &&
        facts_charges(inquiry->facts, view)->kinds[inquiry->fact->function] != CODE_OWN)
        return refuse(inquiry, "the function is not taken for own code; cite its #self or #total");
    if (cause_named(target->in) ||
        (is_part ? str_is(target->in, "outside") || str_is(target->in, "unnamed")
                 : target->in.len == 0))
        return true;
    Buf why = {0};
    buf_printf(&why, "&in= takes one of:%s", is_part ? " outside unnamed" : "");
    for (CauseId cause = CAUSE_NONE + 1; cause < CAUSE_COUNT; cause++)
        buf_printf(&why, " %s", causes[cause].code);
    return refuse_with(inquiry, CODE_NO_SUCH_FACT, &why);
}

static void describe_charged(const Inquiry *inquiry)
{
    const Target *target = inquiry->target;
    Strs *details = &inquiry->fact->details;
    CauseId cause = cause_named(target->in);
    if (target->kind == TARGET_OWN)
        vec_push(details, STR("The stacks whose deepest frame of own code is this function."));
    if (cause)
        vec_push(details, say(inquiry, "The stacks whose frames show %s.", causes[cause].activity));
    else if (target->in.len > 0)
        vec_push(details, str_is(target->in, "outside")
                              ? STR("The stacks with no own code, apart from garbage collection.")
                              : STR("The stacks that end in a frame without a name."));
}

static Cost cost_of(const Inquiry *inquiry, const View *view)
{
    const Ids *cited = inquiry->target->cited;
    if (inquiry->target->line.len > 0) {
        LineCost line = line_cost(view, inquiry->fact->function, cited_line(inquiry->target));
        return inquiry->target->kind == TARGET_SELF ? line.self : line.total;
    }
    switch (inquiry->target->kind) {
    case TARGET_SELF:
        return view->functions[inquiry->fact->function].self;
    case TARGET_TOTAL:
        return view->functions[inquiry->fact->function].total;
    case TARGET_OWN:
    case TARGET_PART:
        return charged_cost(inquiry, view);
    case TARGET_IDLE:
        return view->idle;
    case TARGET_REMAINDER:
        return unattributed(view, cited ? cited : &(Ids){0});
    default:
        return view->whole;
    }
}

static bool divide_by_requests(const Inquiry *inquiry, const View *view, Cost cost)
{
    Fact *fact = inquiry->fact;
    RequestCost divisor = request_cost(inquiry->group, view, inquiry->facts->filter);
    bool known = divisor.requests > 0;
    if (known) {
        fact->usual = fact_set_weight(fact, &view->metric, (double)cost.weight / divisor.requests);
        vec_push(&fact->details, say(inquiry, "Divided by %s.", buf_c_str(&divisor.text)));
        fact_add_caveats(inquiry, &divisor.caveats);
    } else {
        refuse(inquiry, "there is no count of requests to divide by. %s", buf_c_str(&divisor.text));
    }
    request_cost_free(&divisor);
    return known;
}

static bool divide_by_runs(const Inquiry *inquiry, const View *view, Cost cost)
{
    IdMap seen = {0};
    vec_each (file, &view->artifacts)
        id_map_put(&seen, (uintptr_t)group_run_of(inquiry->group, *file), 0);
    size_t runs = seen.entries.len;
    id_map_free(&seen);
    if (view->metric.snapshot)
        return refuse(
            inquiry, "the metric is of one moment, and is not added over runs; leave out &per=run");
    inquiry->fact->usual =
        fact_set_weight(inquiry->fact, &view->metric, (double)cost.weight / (double)runs);
    vec_push(&inquiry->fact->details,
             say(inquiry, "The mean of %zu run%s.", runs, plural((double)runs)));
    return true;
}

static bool measure(const Inquiry *inquiry, const View *view)
{
    Fact *fact = inquiry->fact;
    TargetKind kind = inquiry->target->kind;
    Cost cost = cost_of(inquiry, view);
    fact->is_total = !str_is_caseless(inquiry->target->per, "request");
    if (str_is_caseless(inquiry->target->per, "run"))
        return divide_by_runs(inquiry, view, cost);
    if (inquiry->target->per.len > 0)
        return divide_by_requests(inquiry, view, cost);
    if (kind == TARGET_SAMPLES) {
        fact->usual = AS_COUNT;
        fact->as[AS_COUNT] = fact->as[AS_SAMPLES] = (double)cost.count;
        return view->metric.counted ||
               refuse(inquiry, "the profile holds weights but no count of samples; cite #sum");
    }
    fact->usual = fact_set_weight(fact, &view->metric, (double)cost.weight);
    if (view->metric.counted)
        fact->as[AS_SAMPLES] = (double)cost.count;
    if (kind != TARGET_SUM) {
        fact->usual = AS_SHARE;
        fact->as[AS_SHARE] =
            kind == TARGET_IDLE ? view_idle_share(view) : view_share(view, cost.weight);
    }
    return true;
}

/* Profiles pool, so each run is measured only when `&of=` asks. */
static void measure_each_run(const Inquiry *inquiry, const View *pooled)
{
    Target target = *inquiry->target;
    target.metric = pooled->metric.name;
    vec_each (run, &inquiry->group->runs) {
        Inquiry one = inquiry_begin(inquiry->facts, inquiry->group, &target);
        one.fact->function = inquiry->fact->function;
        const View *view = inquiry_view(&one, &run->artifacts);
        if (view && measure(&one, view) && isfinite(one.fact->as[one.fact->usual]))
            vec_push(&inquiry->fact->runs, one.fact->as[one.fact->usual]);
    }
}

static void list_cited(const Inquiry *inquiry)
{
    const Ids *cited = inquiry->target->cited;
    if (!cited || cited->len == 0)
        return;
    Buf text = {0};
    vec_each (function, cited) {
        Str name = function_name(inquiry->facts->stacks, *function);
        buf_printf(&text, "%s%.*s", text.len ? ", " : "Stacks that hold none of: ", STR_ARG(name));
    }
    buf_add_char(&text, '.');
    vec_push(&inquiry->fact->details, say_buf(inquiry, &text));
    buf_printf(&text, "%.*s, outside ", STR_ARG(inquiry->fact->what));
    for (size_t i = 0; i < MIN(cited->len, NAMED_IN_TITLE); i++)
        buf_printf(&text, "%s%.*s",
                   i == 0                ? ""
                   : i + 1 == cited->len ? " and "
                                         : ", ",
                   STR_BRIEF(function_name(inquiry->facts->stacks, cited->at[i])));
    if (cited->len > NAMED_IN_TITLE)
        buf_printf(&text, " and %zu more", cited->len - NAMED_IN_TITLE);
    inquiry->fact->what = say_buf(inquiry, &text);
}

static void describe(const Inquiry *inquiry, const View *view)
{
    static const char *const names[] = {
        [TARGET_SELF] = "Self ",        [TARGET_TOTAL] = "Total ",
        [TARGET_OWN] = "Own ",          [TARGET_PART] = "Part of ",
        [TARGET_SUM] = "All ",          [TARGET_SAMPLES] = "Samples of ",
        [TARGET_IDLE] = "Idle beside ", [TARGET_REMAINDER] = "Unattributed ",
    };
    Fact *fact = inquiry->fact;
    const Target *target = inquiry->target;
    fact->what = say(inquiry, "%s%s%s", names[target->kind], spell_view_measure(view).text,
                     target->per.len == 0                  ? ""
                     : str_is_caseless(target->per, "run") ? " per run"
                                                           : " per request");
    if (target->kind == TARGET_IDLE)
        fact->what = STR("Idle share");
    Buf method = {0};
    view_describe_method(view, &method);
    fact->method = say_buf(inquiry, &method);
    fact_add_files(fact, &view->artifacts);
    fact_add_caveats(inquiry, &view->caveats);
    describe_charged(inquiry);
    if (target->kind == TARGET_REMAINDER)
        list_cited(inquiry);
    if (view->filters.len > 0)
        vec_push(&fact->details, say(inquiry, "Under %.*s.", STR_ARG(buf_str(&view->filters))));
    if (view->idle.weight != 0 && !view->keeps_idle && target->kind != TARGET_IDLE)
        vec_push(&fact->details,
                 caveats_have(&view->caveats, CODE_MOSTLY_IDLE)
                     ? STR("Idle samples are set aside.")
                     : say(inquiry, "Idle samples, %s of the profile, are set aside.",
                           spell_share(view_idle_share(view)).text));
}

bool resolve_profile(const Inquiry *inquiry)
{
    const View *view = inquiry->fact->view = inquiry_view(inquiry, &inquiry->group->artifacts);
    if (!view ||
        (target_names_function(inquiry->target->kind) && !inquiry_function(inquiry, view, NULL)) ||
        (inquiry->target->line.len > 0 && !choose_line(inquiry, view)) ||
        !check_charged(inquiry, view) || !measure(inquiry, view))
        return false;
    if (inquiry->target->of.len > 0)
        measure_each_run(inquiry, view);
    describe(inquiry, view);
    return true;
}
