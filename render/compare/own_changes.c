#include "compare/own_changes.h"

#include "base/number.h"
#include "base/sort.h"
#include "causes/charges.h"
#include "measure/code_kinds.h"

bool has_confirmed_total(const ProfileComparison *profiles)
{
    vec_each (change, &profiles->functions)
        if (change_confirmed(change->total.change))
            return true;
    return false;
}

static int by_size(const void *first, const void *second)
{
    const OwnChange *a = first, *b = second;
    return a->size != b->size ? ORDER(b->size, a->size) : ORDER(a->row, b->row);
}

void find_own_changes(ProfileComparison *profiles, const Filter *filter)
{
    if (!has_confirmed_total(profiles))
        return;
    const ProfileSide *sides = profiles->sides;
    uint8_t *kinds = code_kinds(sides[AFTER].view.stacks, filter, sides[AFTER].view.marks);
    Charges charges[SIDE_COUNT];
    each_side (side)
        charges_build(&charges[side], &sides[side].view, kinds);
    for (uint32_t row = 0; row < profiles->functions.len; row++) {
        const FunctionChange *change = &profiles->functions.at[row];
        double charged = (double)charges[AFTER].own[change->function].weight * sides[AFTER].scale -
                         (double)charges[BEFORE].own[change->function].weight * sides[BEFORE].scale;
        if (change_confirmed(change->total.change) &&
            charged / (change->total.after - change->total.before) >= 0.5)
            vec_push(&profiles->own_changes, (OwnChange){row, fabs(charged)});
    }
    vec_sort(&profiles->own_changes, by_size);
    each_side (side)
        charges_free(&charges[side]);
    free(kinds);
}

static bool goes(const CostChange *cost, Way way)
{
    return change_confirmed(cost->change) &&
           (way == ANY_WAY || change_is_growth(cost->change) == (way == GROWTH));
}

LeadingChange largest_self_change(const ProfileComparison *profiles, Way way)
{
    vec_each (function, &profiles->functions)
        if (goes(&function->self, way))
            return (LeadingChange){function, &function->self, false};
    return (LeadingChange){0};
}

LeadingChange leading_change(const ProfileComparison *profiles, Way way)
{
    LeadingChange self = largest_self_change(profiles, way);
    double least = self.cost ? fabs(self.cost->after - self.cost->before) * SLACK : 0;
    vec_each (own, &profiles->own_changes) {
        const FunctionChange *function = &profiles->functions.at[own->row];
        if (!goes(&function->total, way))
            continue;
        bool self_tells_it = function == self.function && least >= own->size / 2;
        return self_tells_it || own->size < least
                   ? self
                   : (LeadingChange){function, &function->total, true};
    }
    return self;
}
