#include "writeup/cited_subject.h"

#include "runs/partners.h"

static void list_subjects(const Group *group, Buf *why)
{
    for (const char *joint = ""; group; group = group->next_subject, joint = ", ")
        buf_printf(why, "%s%.*s", joint, STR_BRIEF(group->subject));
}

/* These speak of all the subjects together. */
static bool is_of_the_whole(const Target *target)
{
    return target->kind == TARGET_VERDICT || target->kind == TARGET_RUNS ||
           (target->kind == TARGET_SUMMARY && target->vs.len > 0);
}

/* Sets `*found` to the last subject that has the fact, and returns how many do. */
static size_t count_holders(Facts *facts, const Target *target, const Group *group,
                            const Group **found)
{
    Target alone = *target;
    alone.vs = STR("");
    size_t count = 0;
    for (; group; group = group->next_subject) {
        if (fact_resolve(facts, group, NULL, &alone)->failure)
            continue;
        *found = group;
        count++;
    }
    return count;
}

Code choose_cited_subject(Facts *facts, Target *target, const Group **group, const Group **before,
                          Buf *why)
{
    const Group *first = *group, *chosen = first;
    if (target->subject.len == 0 && target->kind == TARGET_MEASURE && target->title.len > 0 &&
        group_of_subject(first, target->title)) {
        target->subject = target->title;
        target->title = STR("");
    }
    if (target->subject.len > 0 && !(chosen = group_of_subject(first, target->subject))) {
        buf_printf(why, "the path holds no subject called \"%.*s\"%s", STR_BRIEF(target->subject),
                   first->subject.len > 0 ? "; there are " : "");
        list_subjects(first, why);
        return CODE_NO_SUCH_FACT;
    }
    if (target->subject.len == 0 && first->next_subject && !is_of_the_whole(target) &&
        count_holders(facts, target, first, &chosen) > 1) {
        buf_printf(why, "the path holds several subjects, which are never combined; add "
                        "&subject=NAME, with one of ");
        list_subjects(first, why);
        return CODE_AMBIGUOUS;
    }
    *group = chosen;
    if (!*before || (!first->next_subject && !(*before)->next_subject))
        return CODE_NONE;
    if (target->subject.len == 0 && is_of_the_whole(target))
        return CODE_NONE;
    const Group *baseline = partner_of(chosen, *before);
    if (!baseline) {
        buf_printf(why, "the baseline holds no subject like that of %s",
                   chosen->artifacts.at[0]->path.ptr);
        return CODE_NO_SUCH_FACT;
    }
    *before = baseline;
    return CODE_NONE;
}
