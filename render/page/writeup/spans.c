/* The text, links and images of a write-up. Raw HTML is shown as text. */
#include <nettle/base64.h>

#include "base/limits.h"
#include "base/number.h"
#include "page/writeup/internal.h"
#include "writeup/passage.h"

/* Marks each number in the text that has no citation: waived, or in a draft an error. */
static void write_text(Typesetter *setter, size_t place)
{
    Out *out = &setter->page->body;
    const Part *part = &setter->parts[place];
    const Problem *problem;
    size_t done = 0;
    for (size_t i = first_problem_from(setter, place);
         (problem = problem_at(setter, i)) && problem->part == place; i++) {
        bool waived = problem->waived.len > 0;
        size_t from = problem->from - part->at, to = MIN(problem->to - part->at, part->text.len);
        if (from < done || from >= to || (problem->is_warning && !waived))
            continue;
        out_html(out, "%.*s<span class=\"uncited %s\">%.*s</span>",
                 STR_ARG(str_from(str_head(part->text, from), done)), waived ? "waived" : "broken",
                 STR_ARG(str_from(str_head(part->text, to), from)));
        done = to;
    }
    out_html(out, "%.*s", STR_ARG(str_from(part->text, done)));
}

static void write_link_tag(Typesetter *setter, const Part *link)
{
    Out *out = &setter->page->body;
    if (link->closes) {
        if (--setter->link_depth == 0)
            out_html(out, "</a>");
        return;
    }
    if (setter->link_depth++ > 0)
        return;
    Str address = link->text;
    if (str_eat(&address, "#"))
        out_html(out, "<a href=\"#" WRITEUP_ID "%.*s\"", STR_ARG(address));
    else
        out_html(out, "<a href=\"%.*s\" rel=\"noreferrer\"", STR_ARG(address));
    if (link->title.len > 0)
        out_html(out, " title=\"%.*s\"", STR_ARG(link->title));
    out_html(out, ">");
}

static void write_link(Typesetter *setter, size_t place)
{
    const Part *link = &setter->parts[place];
    const Claim *claim = audit_claim_at(setter->audit, link->closes ? link->match : place);
    if (!claim) {
        if (link_kind(link->text, link->kind == PART_IMAGE) == LINK_PLAIN)
            write_link_tag(setter, link);
    } else if (link->closes) {
        typeset_claim_end(setter, claim);
        setter->link_depth--;
    } else {
        typeset_claim_start(setter, claim);
        setter->link_depth++;
    }
}

/* False when there is nothing to show but the description. */
static bool write_picture(Typesetter *setter, size_t place)
{
    const Part *image = &setter->parts[place];
    const Cited *cited =
        cited_files_picture(setter->audit->cited_files, image->text, &setter->page->arena);
    const char *type = cited ? picture_type(buf_str(&cited->bytes)) : NULL;
    /* One image shown many times is embedded as often. */
    if (!type || (setter->embedded += cited->bytes.len) > 2 * LIMIT_IMAGES)
        return false;
    Out *out = &setter->page->body;
    Passage description = {0};
    passage_read(&description, &setter->audit->writeup, place, PASSAGE_WHOLE);
    size_t len = BASE64_ENCODE_RAW_LENGTH(cited->bytes.len);
    char *encoded = mem_new(char, len);
    base64_encode_raw(encoded, cited->bytes.len, (const uint8_t *)cited->bytes.at);
    out_html(out, "<img alt=\"%.*s\" src=\"data:%s;base64,%.*s\">",
             STR_ARG(buf_str(&description.text)), type, (int)len, encoded);
    free(encoded);
    passage_free(&description);
    return true;
}

/* Returns the last part that it has dealt with. An image from the web becomes a link to it. */
static size_t write_image(Typesetter *setter, size_t place)
{
    const Part *image = &setter->parts[place];
    LinkKind kind = link_kind(image->text, true);
    if (!image->closes &&
        (kind == LINK_CITATION || (kind == LINK_PICTURE && write_picture(setter, place))))
        return image->match;
    write_link(setter, place);
    if (!image->closes && image->match == place + 1 && kind == LINK_PLAIN)
        out_html(&setter->page->body, "%.*s", STR_ARG(image->text));
    return place;
}

void typeset_spans(Typesetter *setter, size_t opening)
{
    static const char *const tags[] = {
        [PART_EMPHASIS] = "em", [PART_STRONG] = "strong", [PART_STRUCK] = "del"};
    Out *out = &setter->page->body;
    const Part *parts = setter->parts;
    for (size_t place = opening + 1; place < parts[opening].match; place++) {
        const Part *part = &parts[place];
        switch (part->kind) {
        case PART_TEXT:
            write_text(setter, place);
            break;
        case PART_EMPHASIS:
        case PART_STRONG:
        case PART_STRUCK:
            out_html(out, "<%s%s>", part->closes ? "/" : "", tags[part->kind]);
            break;
        case PART_LINK:
            write_link(setter, place);
            break;
        case PART_IMAGE:
            place = write_image(setter, place);
            break;
        case PART_CODE:
        case PART_TAG:
            out_html(out, "<code>%.*s</code>", STR_ARG(part->text));
            break;
        case PART_SOFT_BREAK:
            out_html(out, "\n");
            break;
        case PART_HARD_BREAK:
            out_html(out, "<br>\n");
            break;
        case PART_FOOTNOTE_MARK:
            out_html(out, "<a class=\"footnote-mark\" href=\"#" WRITEUP_ID "-%.*s\">[%.*s]</a>",
                     STR_ARG(part->text), STR_ARG(part->text));
            break;
        default:
            break;
        }
    }
}
