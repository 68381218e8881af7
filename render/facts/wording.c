#include "facts/wording.h"

#include <math.h>

#include "base/number.h"

static Unit unit_for(const Fact *fact, Unit written)
{
    if (written.scale > 0)
        return written;
    bool is_rate = fact->usual == AS_RATE && !fact->is_change;
    return (Unit){is_rate ? AS_RATE : AS_COUNT, 1, false};
}

/* The fact in the written unit; NAN if it has no such value. */
static double measured_as(const Fact *fact, const Written *written)
{
    Unit unit = unit_for(fact, written->quantity.unit);
    double value = fact->as[unit.dimension];
    if (unit.dimension == AS_RATIO && written->direction < 0)
        value = 1 / value;
    return isfinite(value) ? value / unit.scale / written->quantity.multiplier : NAN;
}

/* `value` as the author would have written it. */
static Str respell(double value, const Quantity *quantity, Str sign, Arena *arena)
{
    int places = MIN(quantity->places, MOST_PLACES);
    if (value != 0 && round_places(value, places) == 0)
        places = MIN(1 - (int)floor(log10(fabs(value))), MOST_PLACES);
    Spelled digits = spell_fixed(fabs(value), places);
    size_t len = 0;
    for (size_t i = 0; digits.text[i]; i++)
        if (digits.text[i] != ',' || quantity->grouped || quantity->size < 1000)
            digits.text[len++] = digits.text[i];
    return arena_printf(arena, "%.*s%.*s", STR_ARG(sign), (int)len, digits.text);
}

static Agreement disagree(Str why)
{
    return (Agreement){.why = why};
}

/* The fact as it is usually written. */
static const char *value_of(const Fact *fact, Arena *arena)
{
    return wording_fill(fact, (Surroundings){0}, arena).ptr;
}

static Agreement unstated(const Fact *fact, Str text, Arena *arena)
{
    return disagree(arena_printf(arena, "\"%.*s\" does not state the measured value, which is %s",
                                 STR_BRIEF(text), value_of(fact, arena)));
}

static Agreement wrong_unit(const Fact *fact, Str text, const Quantity *quantity, Arena *arena)
{
    return disagree(arena_printf(
        arena, "\"%.*s\" %s; the measured value is %s", STR_BRIEF(text),
        quantity->unit.scale > 0 ? "is in a unit that this fact does not have" : "needs a unit",
        value_of(fact, arena)));
}

/* The sign that a corrected number needs, in the author's own spelling of minus. */
static Str sign_for(double value, const Written *written, Str number, bool is_change)
{
    size_t len = 0;
    while (len < number.len && !is_digit(number.ptr[len]) && number.ptr[len] != '.')
        len++;
    int sign = written->quantity.sign;
    if (sign == 0 && written->direction != 0)
        return STR("");
    if (value < 0)
        return sign < 0 ? str_head(number, len) : STR("-");
    return is_change || sign > 0 ? STR("+") : STR("");
}

/* The percentile that `text` names, if that is not the fact's own; else empty. */
static Str other_percentile(const Fact *fact, Str text)
{
    Str own = str_take_word(&(Str){fact->what.ptr, fact->what.len});
    LoadMeasure named;
    if (!load_measure_parse(own, &named) || named.kind != MEASURE_PERCENTILE)
        return STR("");
    while (text.len > 0) {
        Str word = str_take_word(&text);
        (void)(str_eat_end(&word, ":") || str_eat_end(&word, ","));
        Str digits = str_from(word, 1);
        double percent;
        if ((str_starts(word, "p") || str_starts(word, "P")) && parse_double(digits, &percent) &&
            percent != named.percent)
            return word;
    }
    return STR("");
}

static Agreement check_number(const Fact *fact, Str text, const Written *written, Arena *arena)
{
    const Quantity *quantity = &written->quantity;
    Dimension dimension = unit_for(fact, quantity->unit).dimension;
    double value = measured_as(fact, written);
    if (written->in_words && quantity->size == 0 && quantity->unit.scale == 0)
        value = fact->as[dimension = fact->usual];
    if (isnan(value))
        return wrong_unit(fact, text, quantity, arena);

    int moved = ORDER(dimension == AS_RATIO ? fact->as[AS_RATIO] - 1 : value, 0);
    if (written->direction * moved < 0)
        return disagree(arena_printf(arena, "\"%.*s\" has the direction wrong; the change is %s",
                                     STR_BRIEF(text), value_of(fact, arena)));
    bool has_sign = fact->is_change && dimension != AS_RATIO;
    Str lead = str_head(text, quantity->from);
    if (has_sign && is_one_of(str_take_last_word(&lead), "to from"))
        return disagree(arena_printf(arena,
                                     "\"%.*s\" gives a level, but &vs= cites a change, here %s; "
                                     "write \"by\", or remove &vs=",
                                     STR_BRIEF(text), value_of(fact, arena)));
    int claimed = quantity->sign ? quantity->sign : has_sign ? written->direction : 1;
    bool is_bound = written->hedge.precision >= PRECISION_BELOW;
    bool digits_agree = precision_admits(written->hedge, quantity, value);
    /* "Under 1%" bounds a change whichever way it went. */
    bool needs_no_sign =
        value == 0 || (claimed == 0 && written->hedge.precision == PRECISION_BELOW);
    if (digits_agree && (claimed * value > 0 || needs_no_sign))
        return (Agreement){.agrees = true, .dimension = dimension};
    if (is_bound && !digits_agree)
        return disagree(arena_printf(arena, "\"%.*s\" is a bound that the value, %s, does not keep",
                                     STR_BRIEF(text), value_of(fact, arena)));

    Agreement result = {.from = quantity->from, .to = quantity->digits_to, .dimension = dimension};
    Str number = str_from(str_head(text, result.to), result.from);
    result.fix = respell(value, quantity, sign_for(value, written, number, has_sign), arena);
    Str right = arena_printf(arena, "%.*s%s%.*s", STR_ARG(str_head(text, result.from)),
                             result.fix.ptr, STR_ARG(str_from(text, result.to)));
    if (digits_agree && claimed == 0)
        result.why = arena_printf(
            arena,
            "a change needs a sign, or a word such as \"lower\" inside the link; write \"%s\"",
            right.ptr);
    else
        result.why = arena_printf(
            arena, "the text says \"%.*s\", but the files give %s; write \"%s\"", STR_BRIEF(text),
            spell_dimension_exactly(dimension, value * quantity->multiplier *
                                                   unit_for(fact, quantity->unit).scale)
                .text,
            right.ptr);
    /* The words around a rise are seldom true of a fall. */
    bool turns = dimension == AS_RATIO ? (quantity->size - 1) * (value - 1) < 0
                                       : has_sign && claimed * value < 0;
    if (turns)
        result.fix = STR("");
    return result;
}

/* "20–25 ms" says that the value lies between, to the digits of each end. */
static Agreement check_range(const Fact *fact, Str text, const Written *written, Arena *arena)
{
    const Quantity *low = &written->low, *high = &written->quantity;
    double value = measured_as(fact, written);
    if (isnan(value))
        return wrong_unit(fact, text, high, arena);
    Unit unit = unit_for(fact, high->unit);
    bool has_sign = fact->is_change && unit.dimension != AS_RATIO;
    int claimed = low->sign ? low->sign : has_sign ? written->direction : 1;
    double for_low = low->unit.scale > 0 ? value * unit.scale * high->multiplier /
                                               (low->unit.scale * low->multiplier)
                                         : value;
    if (claimed * value >= 0 && claimed != 0 &&
        (low->unit.scale == 0 || low->unit.dimension == unit.dimension) &&
        (fabs(for_low) >= low->size || has_same_digits(for_low, low)) &&
        (fabs(value) <= high->size || has_same_digits(value, high)))
        return (Agreement){.agrees = true, .dimension = unit.dimension};
    return disagree(arena_printf(arena, "the range \"%.*s\" does not hold the value, which is %s",
                                 STR_BRIEF(text), value_of(fact, arena)));
}

/* "A third" is a share, or with a direction the size of a change. "More than halved" is further
 * from no change than half is. */
static Agreement check_fraction(const Fact *fact, Str text, const Written *written, Arena *arena)
{
    Fraction fraction = written->fraction;
    double value = fact->as[AS_SHARE], said = fraction.value;
    if (fraction.is_ratio || (fact->is_change && written->direction == 0)) {
        value = said < 1 ? 1 / fact->as[AS_RATIO] : fact->as[AS_RATIO];
        said = said < 1 ? 1 / said : said;
    } else if (fact->is_change) {
        value *= written->direction;
    }
    if (!(value >= 0) || !fraction_admits(written->hedge, said, value))
        return unstated(fact, text, arena);
    return (Agreement){.agrees = true, .dimension = fraction.is_ratio ? AS_RATIO : AS_SHARE};
}

static char comparable(char c)
{
    return (char)(c == '-' || is_space(c) ? ' ' : to_lower(c));
}

static bool continues_word(Str text, size_t at, size_t beyond)
{
    if (at >= text.len)
        return false;
    bool splits_number =
        strchr(",.", text.ptr[at]) && beyond < text.len && is_digit(text.ptr[beyond]);
    return is_letter(text.ptr[at]) || is_digit(text.ptr[at]) || splits_number;
}

/* Whether `part` is some whole words of `text`, or with `whole` all of them. */
static bool quotes(Str text, Str part, bool whole)
{
    for (size_t at = 0; at + part.len <= text.len && (!whole || part.len == text.len); at++) {
        size_t len = 0;
        while (len < part.len && comparable(text.ptr[at + len]) == comparable(part.ptr[len]))
            len++;
        if (len == part.len && !continues_word(text, at - 1, at - 2) &&
            !continues_word(text, at + len, at + len + 1))
            return true;
    }
    return false;
}

/* `rate = 200` may be cited as "200 req/s", and "50000 orders" as "50,000 orders". */
static bool restates_number(Str stated, Str text)
{
    Quantity theirs, ours, second;
    if (!quantity_find(stated, 0, &theirs) || quantity_find(stated, theirs.to, &second) ||
        !quantity_find(text, 0, &ours) || quantity_find(text, ours.to, &second))
        return false;
    double value = theirs.size * theirs.multiplier / ours.multiplier;
    if (theirs.unit.scale > 0 && ours.unit.dimension != theirs.unit.dimension)
        return false;
    /* "50,000 orders" are neither users nor milliseconds. */
    Str noun = str_trim(str_from(text, ours.to));
    if (theirs.to < stated.len && (ours.unit.scale > 0) != (theirs.unit.scale > 0))
        return false;
    if (theirs.to < stated.len && noun.len > 0 && !quotes(stated, noun, false))
        return false;
    if (theirs.unit.scale > 0 && ours.unit.scale > 0)
        value *= theirs.unit.scale / ours.unit.scale;
    return theirs.from == 0 && ours.sign >= 0 && has_same_digits(value, &ours);
}

static Agreement check_words(const Fact *fact, Str text, Arena *arena)
{
    Str part = str_trim(text);
    if (quotes(fact->words, part, !fact->is_stated) ||
        (fact->is_stated && restates_number(fact->words, part)))
        return (Agreement){.agrees = true};
    Agreement result = {.to = text.len, .fix = fact->words};
    for (size_t i = 0; i < fact->words.len; i++)
        if (strchr("[]\\*_`<|&~\n", fact->words.ptr[i]))
            result.fix = STR("");
    result.why = arena_printf(arena, "the text says \"%.*s\", but the files give \"%.*s\"",
                              STR_BRIEF(text), STR_ARG(fact->words));
    return result;
}

/* Text without a number may name a function or a statement, or give a change's direction. */
static Agreement check_mention(const Fact *fact, Str text, int direction, Arena *arena)
{
    if (direction != 0 ? direction * fact->as[fact->usual] > 0 : fact->subject.len > 0)
        return (Agreement){.agrees = true, .dimension = fact->usual};
    return unstated(fact, text, arena);
}

Agreement wording_check(const Fact *fact, Str text, Surroundings around, Arena *arena)
{
    if (fact->words.len > 0)
        return check_words(fact, text, arena);
    Str other = other_percentile(fact, text);
    if (other.len > 0)
        return disagree(arena_printf(arena, "the text names %.*s, but the link cites %.*s",
                                     STR_ARG(other), STR_ARG(fact->what)));
    /* The name itself may hold a number, as "LIMIT 50" does. */
    Quantity first;
    if (quotes(fact->subject, str_trim(text), false) &&
        (!quantity_find(text, 0, &first) || (first.from > 0 && first.unit.scale == 0)))
        return (Agreement){.agrees = true, .dimension = fact->usual};
    Written written = written_read(fact, text, around);
    switch (written.form) {
    case WRITTEN_NUMBER:
        return check_number(fact, text, &written, arena);
    case WRITTEN_RANGE:
        return check_range(fact, text, &written, arena);
    case WRITTEN_FRACTION:
        return check_fraction(fact, text, &written, arena);
    case WRITTEN_MENTION:
        return check_mention(fact, text, written.direction, arena);
    case WRITTEN_SEVERAL:
        return disagree(arena_printf(
            arena, "\"%.*s\" holds two numbers, and a citation vouches for one, here %s",
            STR_BRIEF(text), value_of(fact, arena)));
    default:
        return unstated(fact, text, arena);
    }
}

bool wording_fill_clashes(const Fact *fact, Surroundings around)
{
    Unit unit = unit_take(&around.following);
    return fact->words.len == 0 && unit.scale > 0 && !unit.is_noun &&
           (unit.dimension == AS_RATIO || !isfinite(fact->as[unit.dimension]));
}

Str wording_fill(const Fact *fact, Surroundings around, Arena *arena)
{
    if (fact->words.len > 0)
        return arena_copy(arena, fact->words);
    Str following = around.following;
    Unit unit = unit_take(&following);
    bool unit_follows =
        unit.scale > 0 && unit.dimension != AS_RATIO && isfinite(fact->as[unit.dimension]);
    double value = unit_follows ? fact->as[unit.dimension] / unit.scale : fact->as[fact->usual];
    return arena_printf(
        arena, "%s%s", fact->is_change && value > 0 ? "+" : "",
        (unit_follows ? spell_number(value) : spell_dimension(fact->usual, value)).text);
}
