/* The blocks of a write-up as HTML: headings, paragraphs, lists, tables and their margin. */
#include "base/number.h"
#include "page/html.h"
#include "page/writeup/internal.h"

Str heading_text(const Audit *audit, size_t opening, Arena *arena)
{
    Buf text = {0};
    for (size_t place = opening + 1; place < audit->writeup.parts.at[opening].match; place++) {
        const Part *part = &audit->writeup.parts.at[place];
        const Claim *claim = audit_claim_at(audit, place);
        if (claim && claim->filled)
            buf_add(&text, claim->text);
        else if (part->kind == PART_TEXT || part->kind == PART_CODE || part->kind == PART_TAG)
            buf_add(&text, part->text);
        else if (part->kind == PART_SOFT_BREAK)
            buf_add_char(&text, ' ');
    }
    Str kept = arena_copy(arena, str_trim(buf_str(&text)));
    vec_free(&text);
    return kept;
}

/* The anchor that a code host gives a heading, so that links to it work in both places. */
static Str slug_of(Typesetter *setter, Str text)
{
    Buf slug = {0};
    for (size_t i = 0; i < text.len; i++) {
        char c = text.ptr[i];
        if (is_letter(c) || is_digit(c) || c == '_' || c == '-' || c == ' ' || (c & 0x80))
            buf_add_char(&slug, (char)(c == ' ' ? '-' : to_lower(c)));
    }
    uint32_t id = names_intern(&setter->slugs, buf_str(&slug));
    if (id == setter->slug_uses.len)
        vec_push(&setter->slug_uses, 0);
    else
        buf_printf(&slug, "-%u", ++setter->slug_uses.at[id]);
    Str kept = arena_copy(&setter->page->arena, buf_str(&slug));
    vec_free(&slug);
    return kept;
}

bool shows_text(const Typesetter *setter, size_t opening)
{
    for (size_t place = opening + 1; place < setter->parts[opening].match; place++) {
        const Part *part = &setter->parts[place];
        if (part->kind == PART_IMAGE && link_kind(part->text, true) == LINK_CITATION)
            place = part->match;
        else if (part->kind != PART_COMMENT && part->kind != PART_SOFT_BREAK &&
                 (part->kind != PART_TEXT || str_trim(part->text).len > 0))
            return true;
    }
    return false;
}

static void write_figures(Typesetter *setter, size_t opening)
{
    for (size_t place = opening + 1; place < setter->parts[opening].match; place++) {
        const Claim *claim = audit_claim_at(setter->audit, place);
        if (claim && claim->kind == CLAIM_FIGURE)
            typeset_figure(setter, claim);
    }
}

static void write_text_block(Typesetter *setter, size_t opening)
{
    Out *out = &setter->page->body;
    const Part *block = &setter->parts[opening];
    if (block->kind == PART_CELL) {
        const char *tag = block->is_head ? "th" : "td";
        out_html(out, "<%s class=\"%s\">", tag,
                 block->align == 'r'   ? "right"
                 : block->align == 'c' ? "centre"
                                       : "left");
        typeset_spans(setter, opening);
        write_figures(setter, opening);
        out_html(out, "</%s>", tag);
        return;
    }
    if (block->kind == PART_HEADING) {
        int level = MIN(MAX(block->number + setter->heading_shift, 2), 6);
        Str slug = slug_of(setter, heading_text(setter->audit, opening, &setter->page->arena));
        out_html(out, "<h%d id=\"" WRITEUP_ID "%.*s\">", level, STR_ARG(slug));
        typeset_spans(setter, opening);
        out_html(out, "</h%d>\n", level);
    } else if (shows_text(setter, opening)) {
        if (block->kind == PART_HTML_BLOCK || block->is_tight)
            out_html(out, "<p class=\"%s\">", block->is_tight ? "tight" : "raw");
        else
            out_html(out, "<p>");
        typeset_spans(setter, opening);
        out_html(out, "</p>\n");
    }
    write_figures(setter, opening);
    typeset_remarks(setter, block->match);
}

static void open_container(Out *out, const Part *part)
{
    if (part->kind == PART_QUOTE)
        out_html(out, "<blockquote>");
    else if (part->kind == PART_LIST && part->number < 0)
        out_html(out, "<ul>");
    else if (part->kind == PART_LIST)
        out_html(out, "<ol start=\"%d\">", part->number);
    else if (part->kind == PART_ITEM && part->is_task)
        out_html(out, "<li class=\"task\"><input type=\"checkbox\" disabled aria-label=\"Done\"%s>",
                 part->is_done ? " checked" : "");
    else if (part->kind == PART_ITEM)
        out_html(out, "<li>");
    else if (part->kind == PART_TABLE)
        out_html(out, "<div class=\"written-table\"><table>");
    else if (part->kind == PART_ROW && part->is_head)
        out_html(out, "<thead><tr>");
    else if (part->kind == PART_ROW)
        out_html(out, "<tr>");
    else
        out_html(out, "<div class=\"footnote\" id=\"" WRITEUP_ID "-%.*s\"><span>[%.*s]</span>",
                 STR_ARG(part->text), STR_ARG(part->text));
}

static void close_container(Out *out, const Part *part)
{
    static const char *const tags[] = {
        [PART_QUOTE] = "blockquote", [PART_LIST] = "ul", [PART_ITEM] = "li",
        [PART_TABLE] = "table",      [PART_ROW] = "tr",  [PART_FOOTNOTE] = "div",
    };
    out_html(out, "</%s>", part->kind == PART_LIST && part->number >= 0 ? "ol" : tags[part->kind]);
    if (part->kind == PART_TABLE || part->is_head)
        out_html(out, "</%s>", part->is_head ? "thead" : "div");
    out_html(out, "\n");
}

/* Writes the parts numbered `from` up to `to`. */
static void write_parts(Typesetter *setter, size_t from, size_t to)
{
    Out *out = &setter->page->body;
    for (size_t place = from; place < to; place++) {
        const Part *part = &setter->parts[place];
        if (part_holds_text(part->kind)) {
            write_text_block(setter, place);
            place = part->match;
        } else if (part->kind == PART_CODE_BLOCK) {
            out_html(out, "<pre class=\"%s\"><code>%.*s</code></pre>\n",
                     is_evidence_block(part) ? "written-code evidence" : "written-code",
                     STR_ARG(part->text));
            typeset_remarks(setter, place + 1);
        } else if (part->kind == PART_RULE) {
            out_html(out, "<hr>\n");
        } else {
            (part->closes ? close_container : open_container)(out, part);
            if (part->kind == PART_TABLE && part->closes)
                typeset_remarks(setter, place);
        }
    }
}

/* A block's glosses float beside it, so they come first, yet are known only once it is written. */
static void write_glossed(Typesetter *setter, size_t opening)
{
    const Part *part = &setter->parts[opening];
    Out *out = &setter->page->body, earlier = *out;
    *out = (Out){0};
    setter->glosses.buf.len = 0;
    setter->has_margin = part->kind == PART_PARAGRAPH || part->kind == PART_LIST;
    write_parts(setter, opening, part->match + 1);
    Out block = *out;
    *out = earlier;
    if (setter->glosses.buf.len > 0) {
        out_html(out, "<div class=\"glosses\" aria-hidden=\"true\">");
        out_trusted(out, buf_str(&setter->glosses.buf));
        out_html(out, "</div>\n");
    }
    out_trusted(out, buf_str(&block.buf));
    vec_free(&block.buf);
}

/* The write-up's first heading is the page's, with its claims. */
static void write_title(Typesetter *setter, size_t opening)
{
    Page *page = setter->page;
    Out body = page->body;
    page->body = page->heading;
    typeset_spans(setter, opening);
    page->heading = page->body;
    page->body = body;
}

void typeset_blocks(Typesetter *setter, size_t left_out)
{
    Page *page = setter->page;
    const WriteUp *writeup = &setter->audit->writeup;
    page_flush(page);
    if (left_out != SIZE_MAX)
        write_title(setter, left_out);
    out_html(&page->contents, "<a href=\"#writeup\">Write-up</a>\n");
    out_html(&page->body, "<section id=\"writeup\" class=\"writeup\" aria-label=\"Write-up\">\n");
    for (size_t place = 0; place < writeup->parts.len; place = writeup->parts.at[place].match + 1)
        if (place != left_out)
            write_glossed(setter, place);
    typeset_remarks(setter, SIZE_MAX);
    out_html(&page->body, "</section>\n");
}
