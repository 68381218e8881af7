#include "output/notes.h"

/* Until facts can be resolved, a claim is its text alone. */
void page_claim(Page *page, const Group *group, const char *target, Str title, Str text)
{
    (void)group, (void)target, (void)title;
    out_html(&page->body, "%.*s", STR_ARG(text));
}

void page_claim_function(Page *page, const Group *group, const char *target, uint32_t function,
                         Str text)
{
    (void)function;
    page_claim(page, group, target, STR(""), text);
}

void page_claim_change(Page *page, const Group *before, const Group *after, const char *target,
                       Str title, Str text)
{
    (void)before;
    page_claim(page, after, target, title, text);
}

void write_notes_section(Page *page)
{
    (void)page;
}

void notes_free(Notes *notes)
{
    (void)notes;
}
