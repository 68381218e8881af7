/* Flamegraphs as flamegraph.pl and inferno draw them, and so py-spy and rbspy too. Each frame is a
 * <title> and a <rect>, in no useful order; only their geometry says who calls whom. */
#include <math.h>

#include "base/limits.h"
#include "base/number.h"
#include "decode/xml.h"
#include "formats/profile/pictures/totals_to_samples.h"

typedef struct {
    double left, right, y;
    int64_t weight;
    uint32_t name;  /* in Picture.names */
    uint32_t order; /* in the file */
} Rectangle;

typedef struct {
    Reading *reading;
    VEC(Rectangle) rectangles;
    Names names;
    Rectangle titled; /* a frame's title, which waits for its rectangle */
    bool has_title, in_heading, is_differential;
    uint64_t other_titles;
    Buf unit;
} Picture;

static bool parse_weight(Str digits, int64_t *weight)
{
    *weight = 0;
    for (size_t i = 0; i < digits.len; i++)
        if (digits.ptr[i] != ',' &&
            (!checked_multiply(weight, 10) || !checked_add(weight, digits.ptr[i] - '0')))
            return false;
    return digits.len > 0;
}

/* "NAME (1,234 UNIT, 5.67%)", with "; +1.20%" in a differential graph. The name and the unit may
 * both hold parentheses. */
static bool read_title(Picture *picture, Str title)
{
    title = str_trim_right(title);
    size_t comma = str_find_last(title, STR(", "));
    if (!str_ends(title, "%)") || comma == STR_NOWHERE)
        return false;
    Str name = str_head(title, comma);
    for (size_t open; (open = str_find_last(name, STR(" ("))) != STR_NOWHERE;) {
        Str unit = str_from(str_head(title, comma), open + 2);
        name = str_head(name, open);
        if (!parse_weight(str_take_among(&unit, DIGITS ","), &picture->titled.weight) ||
            !str_eat(&unit, " "))
            continue;
        picture->is_differential |= str_has(str_from(title, comma), "; ");
        picture->titled.name = names_intern(&picture->names, name);
        picture->unit.len = 0;
        buf_add(&picture->unit, str_head(unit, 60));
        return true;
    }
    return false;
}

static bool length_of(const XmlElement *element, const char *attribute, double *length)
{
    Str text = xml_attribute(element, attribute);
    str_eat_end(&text, "%");
    return parse_double(text, length) && fabs(*length) < 1e300;
}

static XmlStep add_rectangle(Picture *picture, const XmlElement *element)
{
    Rectangle rectangle = picture->titled;
    double width;
    picture->has_title = false;
    /* inferno adds each frame's exact place. */
    bool has_place =
        (length_of(element, "fg:x", &rectangle.left) && length_of(element, "fg:w", &width)) ||
        (length_of(element, "x", &rectangle.left) && length_of(element, "width", &width));
    if (!has_place || !length_of(element, "y", &rectangle.y) || width < 0) {
        fail_line(picture->reading, "a frame's <rect> needs numbers for x, y and width");
        return XML_FAIL;
    }
    if (picture->rectangles.len == LIMIT_STACK_NODES || picture->names.bytes > LIMIT_NAME_BYTES) {
        fail_line(picture->reading, "the frames pass the limit on their number or their names");
        return XML_FAIL;
    }
    rectangle.right = rectangle.left + width;
    rectangle.order = (uint32_t)picture->rectangles.len;
    vec_push(&picture->rectangles, rectangle);
    return XML_SKIP;
}

static XmlStep on_start(void *context, const XmlElement *element)
{
    Picture *picture = context;
    if (str_is(element->name, "rect") && picture->has_title)
        return add_rectangle(picture, element);
    picture->in_heading = str_is(xml_attribute(element, "id"), "title");
    return str_is(element->name, "script") ? XML_SKIP : XML_GO_ON;
}

/* py-spy heads its graph with its own command line. */
static void read_heading(Artifact *artifact, Str heading)
{
    Str rest = heading;
    if (!str_starts(str_basename(str_take_word(&rest)), "py-spy") ||
        !str_is(str_take_word(&rest), "record"))
        return;
    artifact_set(artifact, STR("tool"), STR("py-spy"), ORIGIN_INFERRED);
    artifact_set(artifact, STR("command"), heading, ORIGIN_INFERRED);
}

static XmlStep on_end(void *context, Str name, Str text)
{
    Picture *picture = context;
    if (picture->in_heading) {
        read_heading(picture->reading->artifact, text);
    } else if (str_is(name, "title")) {
        picture->has_title = read_title(picture, text);
        picture->other_titles += !picture->has_title;
    }
    picture->in_heading = false;
    return XML_GO_ON;
}

static int by_place(const void *a, const void *b)
{
    const Rectangle *first = a;
    const Rectangle *second = b;
    return first->y != second->y           ? ORDER(first->y, second->y)
           : first->left != second->left   ? ORDER(first->left, second->left)
           : first->right != second->right ? ORDER(first->right, second->right)
                                           : ORDER(first->order, second->order);
}

/* How well a rectangle in the top or bottom row passes for the root. A function may be called
 * "all" too, but it cannot outweigh the root. */
static int64_t root_score(const Picture *picture, const Rectangle *rectangle)
{
    Str name = names_text(&picture->names, rectangle->name);
    return str_is(name, "all") || str_is(name, "all samples") ? rectangle->weight : -1;
}

/* Puts the root first, and then each row of callees from left to right. */
static bool sort_from_root(Picture *picture)
{
    vec_sort(&picture->rectangles, by_place);
    int64_t top = root_score(picture, picture->rectangles.at);
    int64_t bottom = root_score(picture, vec_last(&picture->rectangles));
    if (top < 0 && bottom < 0)
        return fail_file(picture->reading, "the flamegraph has no root frame called \"all\"");
    if (bottom >= top) {
        vec_each (rectangle, &picture->rectangles)
            rectangle->y = -rectangle->y;
        vec_sort(&picture->rectangles, by_place);
    }
    return true;
}

/* Moves `*parent` along its row to the caller of `child`. Edges are rounded, so where two
 * candidates touch the child, the first takes it only if it has weight to spare. */
static bool find_parent(Rectangle **parent, const Rectangle *row_end, const Rectangle *child)
{
    double middle = (child->left + child->right) / 2;
    double slack = 1e-9 * fabs(middle);
    for (Rectangle *next = *parent + 1; next < row_end && next->left <= middle + slack; next++) {
        if ((*parent)->right >= middle - slack && (*parent)->weight >= child->weight)
            break;
        *parent = next;
    }
    (*parent)->weight = MAX((*parent)->weight - child->weight, 0);
    /* Percentages are rounded to four places, and each width by itself. */
    slack += 1e-3;
    return (*parent)->left <= middle + slack && middle - slack <= (*parent)->right;
}

static bool link_rows(Picture *picture, Boxes *boxes)
{
    Reading *reading = picture->reading;
    Rectangle *first = picture->rectangles.at;
    Rectangle *row = first;
    Rectangle *parent = first;
    uint32_t *frames = ids_unset(picture->names.texts.len);
    bool ok = boxes_add(reading, boxes, (Box){0, NO_ID, NO_LABELS, first->weight});
    for (Rectangle *child = first + 1; ok && child < first + picture->rectangles.len; child++) {
        Str name = names_text(&picture->names, child->name);
        if (child->y != row->y) {
            parent = row;
            row = child;
        }
        if (frames[child->name] == NO_ID)
            frames[child->name] = builder_frame(reading->builder, (FrameInfo){.name = name});
        if (row != first && find_parent(&parent, row, child))
            ok = boxes_add(
                reading, boxes,
                (Box){(uint32_t)(parent - first), frames[child->name], NO_LABELS, child->weight});
        else
            ok = fail_file(
                reading, "the frame \"%.*s\" rests on no other, %s", STR_BRIEF(name),
                picture->other_titles
                    ? "perhaps as --nameattr hid its caller's weight; give the folded stacks"
                    : "so the picture is damaged");
    }
    free(frames);
    return ok;
}

/* "samples" is only the default label: stackcollapse-perf.pl's periods appear under it too. */
static MetricInfo metric_of(const Picture *picture)
{
    Str unit = buf_str(&picture->unit);
    if (str_is(unit, "ns"))
        unit = STR(UNIT_NANOSECONDS);
    if (unit.len > 0 && !str_is(unit, UNIT_SAMPLES))
        return (MetricInfo){.name = unit, .unit = unit};
    int64_t total = picture->rectangles.at[0].weight;
    if (total / (int64_t)picture->rectangles.len >= PERIOD_SIZE)
        return (MetricInfo){.name = STR("samples"), .unit = STR("")};
    return (MetricInfo){
        .name = STR("samples"), .unit = STR(UNIT_SAMPLES), .counted = true, .guessed = true};
}

static bool read_frames(Picture *picture)
{
    Reading *reading = picture->reading;
    if (picture->rectangles.len == 0)
        return fail_file(reading, "the flamegraph has no frames; record for longer, while the "
                                  "program is busy");
    artifact_skip(reading->artifact,
                  (Skipped){STR("titles that give no weight"), picture->other_titles, 0, false});
    if (!sort_from_root(picture))
        return false;
    MetricInfo metric = metric_of(picture);
    Boxes boxes = {0};
    bool ok = link_rows(picture, &boxes) && boxes_finish(reading, &boxes, metric, ROOT_FIRST);
    vec_free(&boxes);
    boxes_warn_pruned(reading, "For exact figures, give the stacks that it was drawn from "
                               "(py-spy --format raw, rbspy --format collapsed).");
    if (picture->is_differential)
        boxes_warn_differential(reading);
    return ok;
}

static bool read_flamegraph_svg(Reading *reading)
{
    Picture picture = {.reading = reading};
    bool ok =
        xml_read(reading->in, &(XmlHandler){on_start, on_end, &picture}, reading->err) == XML_WHOLE;
    if (ok && xml_follows(reading->in))
        ok = fail_line(reading, "a second picture follows; keep each in a file of its own");
    ok = ok && read_frames(&picture);
    vec_free(&picture.rectangles);
    names_free(&picture.names);
    vec_free(&picture.unit);
    return ok;
}

static Match sniff_flamegraph_svg(Str head)
{
    return xml_root_is(head, "svg") &&
                   (str_has(head, "Flame graph stack") || str_has(head, "%)</title><rect"))
               ? MATCH_YES
               : MATCH_NO;
}

const Reader flamegraph_svg_reader = {.name = "flamegraph-svg",
                                      .summary = "SVG from flamegraph.pl, inferno, py-spy or rbspy",
                                      .sniff = sniff_flamegraph_svg,
                                      .read = read_flamegraph_svg};
