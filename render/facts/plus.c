/* Facts with `&plus=`: one measure of several subjects, added up. */
#include <math.h>

#include "facts/internal.h"
#include "measure/endpoints.h"
#include "measure/plans.h"

/* Subjects in one sum. */
#define MOST_PARTS 16

static bool adds_up(const Fact *part)
{
    Str name = str_of(part->measure.name);
    return part->function != NO_ID || part->measure.is_total || str_ends(name, "per-request") ||
           str_is(name, "requests") || str_is(name, "errors") || str_ends(name, "-share");
}

/* Why the part may hold some of another's value; or NULL. */
static const char *overlap_of(const Inquiry *inquiry, const Fact *part)
{
    if (part->kind == &plan_node_kind && strcmp(part->measure.name, "self") != 0)
        return "a node's time includes the nodes below it, so add their #self";
    if (part->kind == &endpoint_kind)
        vec_each (subject,
                  &facts_measurements(inquiry->facts, inquiry->group, part->kind)->subjects)
            if (str_equal(subject->name, part->subject) && endpoint_runs(subject)->is_slice)
                return "a slice shares its requests with endpoints and with other slices";
    return NULL;
}

/* A stack that holds two of the functions counts once, so the totals are scaled to their union. */
static void count_stacks_once(Fact *sum, const Ids *functions)
{
    const View *view = sum->view;
    Cost rest = unattributed(view, functions);
    double weights = 0, counts = 0;
    vec_each (function, functions) {
        weights += (double)view->functions[*function].total.weight;
        counts += (double)view->functions[*function].total.count;
    }
    double kept = (double)(view->whole.weight - rest.weight) / weights;
    double samples = (double)(view->whole.count - rest.count) / counts;
    for (size_t i = 0; i < DIMENSION_COUNT; i++)
        sum->as[i] *= i == AS_SAMPLES && view->metric.counted ? samples : kept;
}

static bool add_part(const Inquiry *inquiry, const Fact *part, Ids *functions, Names *subjects)
{
    Fact *sum = inquiry->fact;
    if (part->failure) {
        sum->failure = part->failure;
        sum->why = part->why;
        return false;
    }
    if (part->kind != sum->kind || part->subject.len == 0 || !adds_up(part))
        return refuse(inquiry,
                      "&plus= adds costs or counts of subjects of one kind, and %.*s is none",
                      STR_ARG(part->what));
    const char *overlap = overlap_of(inquiry, part);
    if (overlap)
        return refuse(inquiry, "&plus= could count twice: %s", overlap);
    if (names_find(subjects, part->subject) != NO_ID)
        return refuse(inquiry, "&plus= names \"%.*s\" twice", STR_BRIEF(part->subject));
    names_intern(subjects, part->subject);
    vec_push(functions, part->function);
    if (part == sum)
        return true;
    for (size_t i = 0; i < DIMENSION_COUNT; i++)
        sum->as[i] += part->as[i];
    sum->subject = say(inquiry, "%.*s + %.*s", STR_ARG(sum->subject), STR_ARG(part->subject));
    fact_add_files(sum, &part->files);
    return true;
}

bool resolve_plus(const Inquiry *inquiry)
{
    Fact *sum = inquiry->fact;
    Target one = *inquiry->target;
    one.plus = STR("");
    Ids functions = {0};
    Names subjects = {0};
    bool ok = resolve_single(&(Inquiry){inquiry->facts, inquiry->group, &one, sum}) &&
              add_part(inquiry, sum, &functions, &subjects);
    one.file = one.id = STR("");
    for (Str rest = inquiry->target->plus; ok && rest.len > 0;) {
        one.title = str_take(&rest, '\n');
        Inquiry next = inquiry_begin(inquiry->facts, inquiry->group, &one);
        resolve_single(&next);
        ok = functions.len < MOST_PARTS
                 ? add_part(inquiry, next.fact, &functions, &subjects)
                 : refuse(inquiry, "&plus= adds at most %d subjects", MOST_PARTS);
    }
    if (ok && one.kind == TARGET_TOTAL)
        count_stacks_once(sum, &functions);
    if (ok)
        vec_push(&sum->details, one.kind == TARGET_TOTAL
                                    ? STR("A stack that holds several of them counts once.")
                                    : STR("The sum of each one's value."));
    sum->runs.len = 0;
    vec_free(&functions);
    names_free(&subjects);
    return ok;
}
