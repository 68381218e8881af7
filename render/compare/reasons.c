#include "compare/reasons.h"

#include "base/utf8.h"

#define LABEL_COLUMNS 100

void compare_caveat(Comparison *comparison, Code code, Str text)
{
    caveats_add(&comparison->caveats, (Caveat){code_str(code), text});
}

static bool lists_caveat(const Caveats *caveats, const Caveat *wanted)
{
    vec_each (caveat, caveats)
        if (str_equal(caveat->code, wanted->code) && str_equal(caveat->text, wanted->text))
            return true;
    return false;
}

static size_t count_code(const Caveat *from, const Caveat *end, Str code)
{
    size_t count = 0;
    for (; from < end; from++)
        count += str_equal(from->code, code);
    return count;
}

/* Runs tend to share a weakness, so the first with a code speaks for the rest. */
void compare_adopt_caveats(Comparison *comparison, const Caveats caveats[SIDE_COUNT])
{
    each_side (side) {
        const Caveat *first = caveats[side].at;
        vec_each (caveat, &caveats[side]) {
            if (count_code(first, caveat, caveat->code) > 0)
                continue;
            size_t more = count_code(caveat + 1, first + caveats[side].len, caveat->code);
            const char *label = side == BEFORE ? "Before: " : "After: ";
            if (more == 0 && lists_caveat(&caveats[!side], caveat))
                label = "";
            Str rest = more ? compare_text(comparison, " (And %zu more like it.)", more) : STR("");
            caveats_add(&comparison->caveats,
                        (Caveat){arena_copy(&comparison->arena, caveat->code),
                                 compare_text(comparison, "%s%.*s%s", label, STR_ARG(caveat->text),
                                              rest.ptr)});
        }
    }
}

static Str waiver_for(const Comparison *comparison, Code code)
{
    vec_each (waiver, &comparison->waivers)
        if (str_is(waiver->code, code_name(code)))
            return waiver->reason;
    return STR("");
}

bool compare_is_waived(const Comparison *comparison, Code code)
{
    return waiver_for(comparison, code).len > 0;
}

bool compare_reason(Comparison *comparison, Code code, Str text)
{
    Reason reason = {code_str(code), text, .waived = waiver_for(comparison, code)};
    vec_push(&comparison->reasons, reason);
    return reason.waived.len == 0;
}

const char *subject_label(Comparison *comparison, Str name)
{
    Str shown = utf8_head(name, LABEL_COLUMNS);
    return compare_text(comparison, "%.*s%s", STR_ARG(shown), shown.len < name.len ? "…" : "").ptr;
}
