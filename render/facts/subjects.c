/* Finds the subject that a citation's title and &id= name. */
#include "base/number.h"
#include "facts/internal.h"
#include "facts/nearest.h"

#define LISTED_MATCHES 5

/* Case and line breaks differ between a statement and a quotation from it. */
static Str folded(Str text, Buf *scratch)
{
    scratch->len = 0;
    add_on_one_line(scratch, text);
    vec_each (byte, scratch)
        *byte = to_lower(*byte);
    return buf_str(scratch);
}

/* How well a title fits a subject, from the worst. */
typedef enum { FITS_NOT, FITS_PART, FITS_ALIAS, FITS_NAME, FITS_SPELLING } Fit;

static Fit fit_of(const Subject *subject, const Target *target, Str title, Buf *scratch)
{
    if (subject->is_whole ||
        (target->id.len > 0 && subject->id.len > 0 && !str_equal(target->id, subject->id)))
        return FITS_NOT;
    /* A rank in &id= counts among the matches whatever their case. */
    if (target->id.len == 0 && str_equal(subject->name, target->title))
        return FITS_SPELLING;
    Str name = folded(subject->name, scratch);
    if (title.len > 0 && str_find(name, title) == STR_NOWHERE)
        return FITS_NOT;
    if (name.len == title.len)
        return FITS_NAME;
    Str alias = folded(subject->alias, scratch);
    return alias.len > 0 && (str_equal(alias, title) || str_find(title, alias) != STR_NOWHERE)
               ? FITS_ALIAS
               : FITS_PART;
}

/* Where the file has no ids, `&id=2` is the second match. */
static void choose_by_rank(const Measurements *all, Str id, Ids *matches)
{
    size_t kept = 0;
    uint64_t rank = 0;
    parse_u64(id, &rank);
    for (size_t i = 0; i < matches->len; i++)
        if (all->subjects.at[matches->at[i]].id.len > 0 || i + 1 == rank)
            matches->at[kept++] = matches->at[i];
    matches->len = kept;
}

void match_subjects(const Measurements *all, const Target *target, Ids *matches)
{
    Buf wanted = {0}, scratch = {0};
    Str title = folded(target->title, &wanted);
    bool names_none = title.len == 0 && target->id.len == 0;
    Fit best = FITS_PART;
    for (uint32_t i = 0; i < all->subjects.len; i++) {
        const Subject *subject = &all->subjects.at[i];
        Fit fit = names_none ? FITS_PART : fit_of(subject, target, title, &scratch);
        if (fit > best) {
            best = fit;
            matches->len = 0;
        }
        if (fit == best)
            vec_push(matches, i);
        if (names_none && subject->is_whole)
            break;
    }
    if (target->id.len > 0)
        choose_by_rank(all, target->id, matches);
    vec_free(&wanted);
    vec_free(&scratch);
}

static bool refuse_ambiguous(const Inquiry *inquiry, const Measurements *all, const Ids *matches)
{
    Buf why = {0};
    if (inquiry->target->title.len > 0)
        add_quoted(&why, inquiry->target->title);
    else
        buf_add(&why, STR("a citation with no title"));
    buf_printf(&why, " matches %zu %ss: ", matches->len, all->kind->subject);
    for (size_t i = 0; i < matches->len && i < LISTED_MATCHES; i++) {
        const Subject *subject = &all->subjects.at[matches->at[i]];
        buf_add(&why, i > 0 ? STR(", ") : STR(""));
        add_quoted(&why, subject->name);
        if (subject->id.len > 0)
            buf_printf(&why, " (&id=%.*s)", STR_ARG(subject->id));
        else
            buf_printf(&why, " (&id=%zu)", i + 1);
    }
    buf_printf(&why, "%s; quote more of the one that you mean, or add its id",
               matches->len > LISTED_MATCHES ? ", ..." : "");
    return refuse_with(inquiry, CODE_AMBIGUOUS, &why);
}

bool refuse_subject(const Inquiry *inquiry, const Measurements *all, const Ids *matches)
{
    if (matches->len > 1)
        return refuse_ambiguous(inquiry, all, matches);
    const Target *target = inquiry->target;
    Nearest nearest = {.wanted = target->title};
    vec_each (subject, &all->subjects)
        if (!subject->is_whole)
            nearest_offer(&nearest, subject->name);
    Buf why = {0};
    if (all->kind->subject)
        buf_printf(&why, "no captured %s %s ", all->kind->subject,
                   target->id.len > 0 ? "with that id holds" : "holds");
    else
        buf_printf(&why, "the %s has only values for the whole test, so remove the title ",
                   all->kind->source);
    add_quoted(&why, target->title);
    buf_add(&why, nearest.count > 0 ? STR("; the nearest are ") : STR(""));
    nearest_list(&nearest, &why);
    return refuse_with(inquiry, CODE_NO_SUCH_FACT, &why);
}
