#include "page/visible_text.h"

#include "base/limits.h"
#include "block/attachments.h"
#include "decode/hasher.h"

#define SECTION_TEXTS "shown.text"
#define SECTION_TAGS "shown.tags"

typedef struct {
    VisibleText *shown;
    Str rest;
    const char *counted; /* the line ends before this are in `here.line` */
    Piece here;          /* the place of whatever comes next */
    const char *outer;   /* what `here.what` goes back to after a claim or a tooltip */
    Str *unnamed;        /* the section or the row that the next text names, or NULL */
} Scanner;

static bool is_full(const VisibleText *shown)
{
    return shown->texts.len + shown->tags.len > LIMIT_SHOWN_PIECES;
}

static void add_piece(Scanner *scanner, Pieces *pieces, Str raw, const char *what)
{
    raw = str_trim(raw);
    if (raw.len == 0)
        return;
    for (; scanner->counted < raw.ptr; scanner->counted++)
        scanner->here.line += *scanner->counted == '\n';
    char *text = arena_new(&scanner->shown->arena, char, raw.len);
    size_t len = 0;
    for (size_t i = 0; i < raw.len; i++) {
        if (!is_space(raw.ptr[i]))
            text[len++] = raw.ptr[i];
        else if (!is_space(raw.ptr[i + 1]))
            text[len++] = ' ';
    }
    Piece piece = scanner->here;
    piece.text = (Str){text, len};
    piece.what = what;
    vec_push(pieces, piece);
}

static void add_text(Scanner *scanner, Str raw)
{
    Pieces *texts = &scanner->shown->texts;
    size_t before = texts->len;
    add_piece(scanner, texts, raw, scanner->here.what);
    if (texts->len > before && scanner->unnamed) {
        *scanner->unnamed = vec_last(texts)->text;
        scanner->unnamed = NULL;
    }
}

/* Removes and returns the first `len` bytes, or all of them. */
static Str take(Str *rest, size_t len)
{
    Str taken = str_head(*rest, len);
    *rest = str_from(*rest, len);
    return taken;
}

static void add_attributes(Scanner *scanner, Str tag)
{
    while (tag.len > 0 && !is_full(scanner->shown)) {
        Str before = str_take(&tag, '"'), value = str_take(&tag, '"');
        if (str_ends(before, " title="))
            add_piece(scanner, &scanner->shown->texts, value, "a tooltip");
        else if (str_ends(before, " alt=") || str_ends(before, " aria-label="))
            add_piece(scanner, &scanner->shown->texts, value, "a description");
    }
}

static void follow_place(Scanner *scanner, Str tag)
{
    Piece *here = &scanner->here;
    if (str_starts(tag, "<h2")) {
        here->section = STR("");
        scanner->unnamed = &here->section;
    } else if (str_starts(tag, "<section id=\"writeup\"") || str_is(tag, "</section>")) {
        here->section = str_is(tag, "</section>") ? STR("") : STR("Write-up");
    } else if (str_starts(tag, "<tr") || str_is(tag, "</tr>")) {
        here->row = STR("");
        scanner->unnamed = str_is(tag, "</tr>") ? NULL : &here->row;
        here->what = scanner->outer = scanner->unnamed ? "a table cell" : "the text";
    } else if (str_starts(tag, "<a class=\"claim")) {
        here->what = "a claim";
    } else if (str_is(tag, "<title>")) {
        here->what = scanner->shown->texts.len > 0 ? "a tooltip" : "the title";
    } else if (str_is(tag, "</a>") || str_is(tag, "</title>")) {
        here->what = scanner->outer;
    } else if (str_is(tag, "<footer>")) {
        here->what = FOOTER;
    }
}

static void take_content(Scanner *scanner, Str end, const char *what)
{
    add_piece(scanner, &scanner->shown->tags, take(&scanner->rest, str_find(scanner->rest, end)),
              what);
}

/* Our pages escape every ">" in a value, so the first one ends the tag. */
static void take_tag(Scanner *scanner)
{
    size_t end = str_find_char(scanner->rest, '>');
    Str tag = take(&scanner->rest, end == STR_NOWHERE ? end : end + 1);
    if (str_starts(tag, "<!--") && str_ends(tag, "-->"))
        return;
    add_piece(scanner, &scanner->shown->tags, tag, "the markup");
    follow_place(scanner, tag);
    add_attributes(scanner, tag);
    if (str_starts(tag, "<style"))
        take_content(scanner, STR("</style>"), "the style sheet");
    else if (str_starts(tag, "<script"))
        take_content(scanner, STR("</script>"), "the script");
}

static Str hash_of(const Pieces *pieces, Arena *arena)
{
    Buf all = {0};
    vec_each (piece, pieces)
        buf_add(&all, piece->text);
    char sha256[SHA256_TEXT];
    sha256_of(buf_str(&all), sha256);
    vec_free(&all);
    return arena_copy(arena, str_of(sha256));
}

bool visible_text_read(VisibleText *shown, Str html)
{
    const Str data = block_find(html, BLOCK_ELEMENT);
    const Str originals = block_find(html, ATTACHMENTS_ELEMENT);
    Scanner scanner = {.shown = shown,
                       .rest = html,
                       .counted = html.ptr,
                       .here = {.line = 1, .what = "the text"},
                       .outer = "the text"};
    Str *rest = &scanner.rest;
    while (rest->len > 0 && !is_full(shown)) {
        if (rest->ptr == data.ptr || rest->ptr == originals.ptr)
            take(rest, (rest->ptr == data.ptr ? data : originals).len + strlen("</script>"));
        else if (rest->ptr[0] == '<')
            take_tag(&scanner);
        else
            add_text(&scanner, take(rest, str_find_char(*rest, '<')));
    }
    shown->tags_sha256 = hash_of(&shown->tags, &shown->arena);
    return !is_full(shown);
}

void visible_text_store(const VisibleText *shown, Block *block)
{
    Buf *lines = block_section(block, STR(SECTION_TEXTS));
    vec_each (piece, &shown->texts) {
        buf_add(lines, piece->text);
        buf_add_char(lines, '\n');
    }
    buf_add(block_section(block, STR(SECTION_TAGS)), shown->tags_sha256);
}

bool visible_text_load(VisibleText *shown, const Block *block)
{
    for (Str lines = block_get(block, STR(SECTION_TEXTS)); lines.len > 0;) {
        if (is_full(shown))
            return false;
        vec_push(&shown->texts, (Piece){.text = str_take(&lines, '\n'), .what = "the text"});
    }
    shown->tags_sha256 = block_get(block, STR(SECTION_TAGS));
    return shown->texts.len > 0;
}

void visible_text_free(VisibleText *shown)
{
    vec_free(&shown->texts);
    vec_free(&shown->tags);
    arena_free(&shown->arena);
}
