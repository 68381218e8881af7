#include "facts/written.h"

#include <math.h>

static const char sizes[] =
    "half halved third thirds quarter quarters tenth triple tripled dozen dozens thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty "
    "ninety hundred hundreds thousand thousands million millions billion percent magnitude "
    "twofold threefold fourfold fivefold tenfold hundredfold";
static const char denials[] = "not never unchanged unaffected same";

int direction_sign(Direction direction, const Fact *fact)
{
    int better = fact->more_is_better ? 1 : -1;
    const int signs[] = {0, 1, -1, better, -better};
    return signs[direction];
}

static int direction_in(const Fact *fact, Str text)
{
    int direction =
        (str_has(text, "↑") || str_has(text, "▲")) - (str_has(text, "↓") || str_has(text, "▼"));
    while (direction == 0 && text.len > 0)
        direction = direction_sign(direction_in_link(take_letters(&text)), fact);
    return direction;
}

static bool has_one_of(Str text, const char *words)
{
    while (text.len > 0)
        if (is_one_of(take_letters(&text), words))
            return true;
    return false;
}

static bool find_number_word(Str text, Quantity *quantity)
{
    static const char *const words[] = {
        "no none zero", "one once", "two",  "three", "four",   "five",   "six",
        "seven",        "eight",    "nine", "ten",   "eleven", "twelve",
    };
    for (Str rest = text; rest.len > 0;) {
        Str word = take_letters(&rest);
        *quantity = (Quantity){.from = (size_t)(word.ptr - text.ptr), .multiplier = 1, .size = -1};
        quantity->digits_to = text.len - rest.len;
        for (size_t i = 0; i < COUNT_OF(words); i++)
            if (is_one_of(word, words[i]))
                quantity->size = (double)i;
        if (is_one_of(word, "twice double doubled")) {
            quantity->size = 2;
            quantity->unit = (Unit){AS_RATIO, 1, false};
        } else if (quantity->size >= 0) {
            quantity->unit = unit_take(&rest);
        }
        quantity->to = text.len - rest.len;
        if (quantity->size >= 0)
            return true;
    }
    return false;
}

/* The multiplier and unit of a number may run on past the link, or stand in a table's heading. */
static void read_context(const Fact *fact, Str text, Surroundings around, Quantity *quantity)
{
    Buf joined = {0};
    buf_add(&joined, str_from(text, quantity->digits_to));
    buf_add(&joined, str_head(around.following, 64));
    Str rest = buf_str(&joined);
    quantity->multiplier = fmax(quantity->multiplier, multiplier_take(&rest));
    Unit unit = unit_take(&rest);
    vec_free(&joined);
    bool heading_fits = around.heading.scale > 0 &&
                        (!around.heading.is_noun || !isnan(fact->as[around.heading.dimension]));
    if (unit.scale > 0)
        quantity->unit = unit;
    else if (heading_fits)
        quantity->unit = around.heading;
    else if (around.nearby.scale > 0 && isnan(fact->as[AS_COUNT]) &&
             isfinite(fact->as[around.nearby.dimension]))
        quantity->unit = around.nearby;
}

/* "twenty-two", "two and a half" and "2½" are more than the number that was read in them. */
static bool is_read_in_part(Str text, const Written *written)
{
    Str before = str_head(text, written->quantity.from);
    Str after = str_from(text, written->quantity.to);
    skip_blanks(&after);
    return str_starts(after, "½") || str_starts(after, "¼") || str_starts(after, "¾") ||
           str_starts(after, "and a half") ||
           (written->in_words && (has_one_of(before, sizes) || has_one_of(after, sizes)));
}

static void read_fraction(const Fact *fact, Str text, Surroundings around, Written *written)
{
    Str after = str_from(text, written->fraction.to), following = str_trim_left(around.following);
    /* "Half a second" is no share. */
    bool counts = str_starts(after, " a ") || (after.len == 0 && str_starts(following, "a "));
    written->form = counts ? WRITTEN_UNCLEAR : WRITTEN_FRACTION;
    written->hedge = precision_before(str_head(text, written->fraction.from));
    int direction = direction_in(fact, after);
    direction = direction ? direction : direction_in(fact, str_head(text, written->hedge.from));
    written->direction = direction ? direction : direction_sign(around.direction, fact);
}

static void read_mention(const Fact *fact, Str text, Written *written)
{
    bool hints_at_size = has_one_of(text, sizes) || (fact->is_change && has_one_of(text, denials));
    /* Digits that were passed over as a name, as in "1e9 ms", must not pose as a value. */
    for (size_t i = 0; i < text.len; i++)
        hints_at_size |= is_digit(text.ptr[i]) && (i == 0 || is_space(text.ptr[i - 1]));
    written->form = hints_at_size ? WRITTEN_UNCLEAR : WRITTEN_MENTION;
    written->direction = fact->is_change ? direction_in(fact, text) : 0;
}

/* The direction of a change, from its text, the word after a ratio, or else the sentence. */
static int direction_of_number(const Fact *fact, Str text, Surroundings around,
                               const Written *written)
{
    bool is_ratio = written->quantity.unit.dimension == AS_RATIO;
    int direction = direction_in(fact, text);
    if (direction == 0 && is_ratio) {
        Str next = str_take_word(&around.following);
        direction =
            direction_in(fact, str_is(next, "times") ? str_take_word(&around.following) : next);
    }
    /* "0.23×" is after over before, whatever the sentence calls it. */
    bool needs_one =
        is_ratio ? written->quantity.size > 1 && fact->as[AS_RATIO] < 1 : written->low.sign == 0;
    return direction == 0 && needs_one ? direction_sign(around.direction, fact) : direction;
}

/* Completes `written`, which holds the first number of `text`. */
static void read_number(const Fact *fact, Str text, Surroundings around, Written *written)
{
    Quantity *quantity = &written->quantity, next;
    written->low = *quantity;
    if (!written->in_words && quantity_find(text, quantity->to, &next)) {
        *quantity = next;
        bool is_pair =
            is_range(text, &written->low, quantity) && !quantity_find(text, next.to, &next);
        written->form = is_pair ? WRITTEN_RANGE : WRITTEN_SEVERAL;
    }
    if (written->form != WRITTEN_SEVERAL && is_read_in_part(text, written))
        written->form = WRITTEN_UNCLEAR;
    if (quantity->unit.scale == 0 || quantity->unit.is_noun || quantity->unit.dimension == AS_BYTES)
        read_context(fact, text, around, quantity);
    if (fact->is_change)
        written->direction = direction_of_number(fact, text, around, written);
    written->hedge = precision_before(str_head(text, quantity->from));
    if (written->hedge.precision == PRECISION_EXACT && around.is_hedged)
        written->hedge.precision = PRECISION_ABOUT;
}

Written written_read(const Fact *fact, Str text, Surroundings around)
{
    Written written = {.form = WRITTEN_NUMBER};
    written.in_words = !quantity_find(text, 0, &written.quantity);
    if (written.in_words && fraction_find(text, &written.fraction) && !str_has(text, "and a"))
        read_fraction(fact, text, around, &written);
    else if (written.in_words && !find_number_word(text, &written.quantity))
        read_mention(fact, text, &written);
    else
        read_number(fact, text, around, &written);
    return written;
}

bool calls_a_total_each(const Fact *fact, Dimension dimension, Str text, Surroundings around)
{
    Quantity quantity;
    if (!fact->is_total || dimension == AS_SHARE || !quantity_find(text, 0, &quantity))
        return false;
    Buf joined = {0};
    buf_add(&joined, str_from(text, quantity.digits_to));
    buf_add(&joined, around.following);
    Str rest = buf_str(&joined);
    multiplier_take(&rest);
    unit_take(&rest);
    skip_blanks(&rest);
    bool divides = str_eat(&rest, "/") || is_one_of(str_take_word(&rest), "per a each");
    bool says = divides && is_one_of(take_letters(&rest), "request req call query");
    vec_free(&joined);
    return says;
}
