#include "doc/markdown.h"
#include "doc/say.h"
#include "doc/terminal.h"
#include "support/unit.h"

static void expect_markdown(Doc *doc, const char *want)
{
    Out out = {0};
    markdown_write_node(&out, &doc->root);
    assert_str(buf_str(&out.buf), want);
    vec_free(&out.buf);
}

static void expect_terminal(Doc *doc, size_t width, const char *want)
{
    Out out = {0};
    terminal_write_doc(&out, (Terminal){.width = width}, doc);
    assert_str(buf_str(&out.buf), want);
    vec_free(&out.buf);
}

TEST(only_a_format_has_markup)
{
    Doc doc = {.medium = MEDIUM_MARKDOWN};
    doc_say(&doc, NULL, "%s **%d%%** in `%s`", "- **{p95}** `", 5, "a`b");
    expect_markdown(&doc, "\\- \\*\\*{p95}\\*\\* \\` **5%** in `` a`b ``");
    expect_terminal(&doc, 0, "- **{p95}** ` 5% in a`b\n");
    doc_free(&doc);
}

TEST(no_text_ends_a_comment)
{
    Doc doc = {.medium = MEDIUM_MARKDOWN};
    doc_leaf(&doc, NODE_COMMENT, STR("a --> b --!> c > d"));
    expect_markdown(&doc, "<!-- a -- > b --! > c > d -->");
    doc_free(&doc);
}

TEST(what_lacks_its_fact_is_not_said)
{
    static const DocColumn columns[] = {{.title = "Figure"}, {.title = "Value"}};
    Facts facts = {0};
    Doc doc = {.medium = MEDIUM_MARKDOWN, .facts = &facts};
    assert_false(doc_say(&doc, NULL, "p95 is **{p95}**."));
    assert_true(doc_say(&doc, NULL, "It is {p95?}, or {p95|%s}.", "5 ms"));
    assert_false(doc_say(&doc, NULL, " And `{p50}`."));
    assert_true(doc_say(&doc, NULL, " Done."));
    Node *section = doc_section(&doc, "empty", NULL, "Empty");
    Node *table = doc_table(&doc, NULL, columns, COUNT_OF(columns));
    assert_null(doc_row(&doc, NULL, "p95 | {p95}"));
    doc_close(&doc, table);
    doc_close(&doc, section);
    expect_markdown(&doc, "It is –, or 5 ms. Done.");
    doc_free(&doc);
    facts_free(&facts);
}

TEST(one_description_serves_markdown_and_the_terminal)
{
    static const DocColumn columns[] = {
        {.title = "Name"}, {.title = "Empty"}, {.title = "Calls", .numeric = true}};
    Doc doc = {.medium = MEDIUM_MARKDOWN};
    Node *section = doc_section(&doc, "s", NULL, "Findings");
    Node *list = doc_open(&doc, NODE_LIST, NULL);
    list->number = 1;
    doc_item(&doc, NULL, "one two three four five six");
    doc_item(&doc, NULL, "seven");
    doc_close(&doc, list);
    Node *table = doc_table(&doc, NULL, columns, COUNT_OF(columns));
    doc_row(&doc, NULL, "`%s` |  | %d", "a|b", 7);
    doc_close(&doc, table);
    Node *figures = doc_open(&doc, NODE_KEY_FIGURES, NULL);
    doc_term(&doc, NULL, STR("p95"));
    doc_say(&doc, NULL, "5 ms");
    doc_add(&doc, NODE_VALUE, NULL, "one run");
    doc_close(&doc, figures);
    doc_leaf(&doc, NODE_CODE_BLOCK, STR("```\nx\n"));
    doc_close(&doc, section);
    expect_markdown(&doc, "### Findings\n\n1. one two three four five six\n2. seven\n\n"
                          "| Name | Calls |\n|---|--:|\n| `a\\|b` | 7 |\n\n"
                          "| p95 |\n|---|\n| **5 ms** |\n| one run |\n\n````\n```\nx\n````");
    expect_terminal(&doc, 24,
                    "Findings\n  1. one two three four\n     five six\n  2. seven\n\n"
                    "  Name  Calls\n  a|b       7\n\n  p95  5 ms (one run)\n\n  ```\n  x\n");
    doc_free(&doc);
}

TEST(long_code_is_cut_by_columns_and_says_so)
{
    Doc doc = {.medium = MEDIUM_MARKDOWN};
    doc_code_line(&doc, STR("éé\n  éé"), 5);
    doc_code_line(&doc, STR("éé éé é"), 5);
    doc_code_line(&doc, STR("日本語"), 5);
    expect_markdown(&doc, "`éé éé` `éé éé…` `日本…`");
    doc_free(&doc);
}
