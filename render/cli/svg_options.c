#include "cli/svg_options.h"

#include <math.h>

#include "base/number.h"

/* Deeper graphs are too tall for browsers to draw. */
#define DEEPEST 2000

static bool pixels(double given, const char *name, int usual, int least, int most, int *value,
                   Error *err)
{
    if (given < least || given > most)
        return fail(err, NOWHERE, "--%s takes a number from %d to %d", name, least, most);
    *value = isnan(given) ? usual : (int)lround(given);
    return true;
}

bool svg_options_apply(const Options *options, Picture *picture, Flame *flame, Error *err)
{
    if (!pixels(options->width, "width", 1200, 100, 100000, &picture->width, err) ||
        !pixels(options->height, "height", 16, 2, 200, &flame->row_height, err) ||
        !pixels(options->fontsize, "fontsize", FLAME_FONT_SIZE, 1, 100, &picture->font_size, err))
        return false;
    Str text = str_of(options->minwidth ? options->minwidth : "0.1");
    double whole = str_eat_end(&text, "%") ? 100 : picture->width, narrowest;
    if (!parse_double(text, &narrowest) || narrowest < 0)
        return fail(err, NOWHERE, "--minwidth takes pixels or a percentage, not \"%s\"",
                    options->minwidth);
    flame->min_width = MAX(narrowest / whole, 1e-20);
    flame->max_depth = DEEPEST;
    flame->icicle = options->inverted;
    flame->from_leaves = options->reverse;
    if (options->title)
        picture->title = str_of(options->title);
    if (options->subtitle)
        picture->subtitle = str_of(options->subtitle);
    return true;
}
