#include "draw/standalone_svg.h"

#include "base/number.h"
#include "base/utf8.h"
#include "emit/assets.h"
#include "gather/read_file.h"

#define MARGIN 12
#define LINE 18
#define NOTE_CHARACTER 6.4 /* pixels */
#define WINDOW_WIDTH 1200  /* assumed of a picture that fills its window */

/* Writes lines of text downwards from `y`. */
typedef struct {
    Out *out;
    int y;
    size_t columns;
} Pen;

static int width_of(const Picture *picture)
{
    return picture->width ? picture->width : WINDOW_WIDTH;
}

static void write_note(Pen *pen, Str note)
{
    while (note.len > 0) {
        Str line = utf8_head(note, pen->columns);
        size_t space = str_find_last_char(line, ' ');
        if (line.len < note.len && space != STR_NOWHERE && space > 0)
            line.len = space;
        pen->y += LINE;
        out_html(pen->out, "<text class=\"note\" x=\"%d\" y=\"%d\">%.*s</text>\n", MARGIN, pen->y,
                 STR_ARG(line));
        note = str_trim_left(str_from(note, line.len));
    }
}

static void write_swatch(Pen *pen, int *x, LegendEntry entry)
{
    int width = 38 + (int)((double)utf8_width(str_of(entry.label)) * NOTE_CHARACTER);
    if (*x == 0 || *x + width > (int)((double)pen->columns * NOTE_CHARACTER)) {
        *x = MARGIN;
        pen->y += LINE;
    }
    out_html(pen->out,
             "<g class=\"%s\"><rect x=\"%d\" y=\"%d\" width=\"11\" height=\"11\" rx=\"2\"/></g>"
             "<text class=\"note\" x=\"%d\" y=\"%d\">%s</text>\n",
             entry.class_name, *x, pen->y - 10, *x + 16, pen->y, entry.label);
    *x += width;
}

/* The frames of a distributed trace are spans and the gaps between them, not code. */
static const char *kind_label(const Flame *flame, CodeKind kind)
{
    if (!flame->view->artifacts.at[0]->traces || (kind != CODE_OWN && kind != CODE_RUNTIME))
        return code_kind_label(kind);
    return kind == CODE_OWN ? "Spans" : "Uninstrumented or runtime";
}

static void write_legend(Pen *pen, const Picture *picture, const Flame *flame, unsigned present)
{
    int x = 0;
    for (size_t i = 0; picture->legend && i < picture->legend_count; i++)
        write_swatch(pen, &x, picture->legend[i]);
    for (CodeKind kind = 0; kind < CODE_KIND_COUNT; kind++)
        if (present >> kind & 1)
            write_swatch(pen, &x, (LegendEntry){code_kind_name(kind), kind_label(flame, kind)});
}

static void write_head(Pen *pen, const Picture *picture)
{
    Out *out = pen->out;
    pen->y = 28;
    out_html(out, "<text id=\"title\" x=\"%d\" y=\"%d\">%.*s</text>\n", MARGIN, pen->y,
             STR_ARG(picture->title));
    out_html(out,
             "<text id=\"reset\" x=\"100%%\" dx=\"-240\" y=\"%d\">Reset zoom</text>\n"
             "<text id=\"search\" x=\"100%%\" dx=\"-%d\" y=\"%d\">Search</text>\n",
             pen->y, MARGIN, pen->y);
    write_note(pen, picture->subtitle);
    pen->y += MARGIN;
}

/* `present` has a bit for each kind of code that the legend should show. */
static void write_body(Pen *pen, const Picture *picture, const Flame *flame, FlameLayout layout,
                       unsigned present)
{
    Out *out = pen->out;
    write_head(pen, picture);
    double margin = 100.0 * MARGIN / width_of(picture);
    out_html(out,
             "<svg id=\"frames\" x=\"%.3f%%\" y=\"%d\" width=\"%.3f%%\" height=\"%d\" "
             "font-size=\"%d\">\n",
             margin, pen->y, 100 - 2 * margin, layout.height,
             flame->font_size ? flame->font_size : FLAME_FONT_SIZE);
    flame_write_frames(out, flame, &layout);
    pen->y += layout.height + LINE;
    out_html(out,
             "</svg>\n<text id=\"details\" x=\"%d\" y=\"%d\"/>\n"
             "<text id=\"matched\" x=\"100%%\" dx=\"-%d\" y=\"%d\"/>\n",
             MARGIN, pen->y, MARGIN, pen->y + LINE + 4);
    pen->y += 4;
    write_legend(pen, picture, flame, present);
    pen->y += 4;
    vec_each (note, &picture->notes)
        write_note(pen, *note);
    if (layout.too_narrow || layout.too_deep)
        write_note(pen, layout.too_deep ? STR("The narrowest and deepest frames are left out.")
                                        : STR("Frames too narrow to see are left out."));
    pen->y += MARGIN;
}

void picture_write(Out *out, const Picture *picture, const Flame *flame)
{
    int width = width_of(picture);
    Flame sized = *flame;
    sized.usual_width = MAX(width - 2 * MARGIN, 1);
    sized.font_size = picture->font_size;
    FlameLayout layout = flame_layout(&sized), frameless = layout;
    unsigned present = picture->legend || flame->paint ? 0 : flame_kinds_present(flame);
    /* The file starts with its height, which a trial without the frames tells. */
    Out trial = {0};
    Pen pen = {&trial, 0, (size_t)MAX(sized.usual_width / NOTE_CHARACTER, 8)};
    frameless.boxes.len = 0;
    write_body(&pen, picture, &sized, frameless, present);
    vec_free(&trial.buf);

    out_html(out, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n" OUTPUT_MARK
                  "\n<svg xmlns=\"http://www.w3.org/2000/svg\" class=\"picture\" ");
    out_html(out, "width=\"%d%s\" height=\"%d\">\n<title>%.*s</title>\n<style><![CDATA[\n",
             picture->width ? width : 100, picture->width ? "" : "%", pen.y,
             STR_ARG(picture->title));
    out_trusted(out, asset_text("flame.css"));
    out_trusted(out, asset_text("picture.css"));
    if (picture->style)
        out_trusted(out, asset_text(picture->style));
    out_html(out, "]]></style>\n<rect id=\"paper\" width=\"100%%\" height=\"100%%\"/>\n");
    pen.out = out;
    write_body(&pen, picture, &sized, layout, present);
    out_html(out, "<script><![CDATA[\n");
    out_trusted(out, asset_text("standalone.js"));
    out_html(out, "]]></script>\n</svg>\n");
    vec_free(&layout.boxes);
}
