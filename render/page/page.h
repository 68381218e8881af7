/* A report in the making, in any medium. Sections describe themselves into `doc`. For HTML,
 * page_finish adds the styles, the data block and the viewer; such a page depends on nothing but
 * its Evidence and what it stores in `manifest` and `block`, so `verify` can write it again. */
#pragma once

#include "block/block.h"
#include "doc/say.h"
#include "emit/terminal.h"
#include "measure/view.h"
#include "runs/runs.h"

typedef struct Notes Notes;

/* How many rows a comparison's tables list. */
typedef struct {
    size_t confirmed, others;
} RowLimit;

typedef struct {
    Evidence *evidence; /* canonical, for HTML */
    const Filter *filter;
    const uint8_t *kinds; /* CodeKind by function id */
    Doc doc;
    Facts facts; /* under the filter */
    RowLimit limit;
    Terminal terminal; /* for that medium */
    bool is_brief; /* what follows is background to a write-up, so its static graphs are small */
    bool explained_terms; /* it has said what self, total and sandwich mean */
    Names divisors;       /* those that a comparison's table has named, in Markdown */

    /* For HTML alone. */
    Out body;
    Out heading;         /* the title with its claims, when a write-up has such a one */
    Out contents;        /* links to the sections, which html_section adds */
    const Group *listed; /* the group of the last appendix, if any */
    bool has_appendices;
    Block block;
    const Block *originals; /* attached files, which get an element of their own; or NULL */
    cJSON *manifest;        /* the block's "page" section */
    Notes *notes;           /* the numbered evidence notes; NULL until there is one */
    Names anchors;          /* the names that page_anchor was given */
    Ids anchor_uses;        /* how often each */
    IdMap artifact_ids;     /* places in the block, by address */
    Arena arena;
    Error *err;
} Page;

/* `kind` is "report", "diff" or "trend". Call page_free whatever the result. */
bool page_begin(Page *page, Evidence *evidence, const Filter *filter, const char *kind,
                Medium medium, Error *err);

/* An id that no other element has: `name`, with a number when it repeats. */
Str page_anchor(Page *page, const char *name);

/* The place in the block of the file behind `artifact`. */
uint32_t page_artifact_id(const Page *page, const Artifact *artifact);

/* The places of `artifacts` in the block, as a JSON array, and back. */
cJSON *page_artifact_ids(const Page *page, const Artifacts *artifacts);
bool page_artifacts_from_ids(const Evidence *evidence, const cJSON *ids, Artifacts *artifacts);

/* Those places as the value of "data-artifacts", by which the viewer finds their graph. */
Str page_artifact_list(Page *page, const Artifacts *artifacts);

/* Opens <figure class="graph" data-graph="N"> in a drawing, which the viewer takes over, and
 * returns entry N of the manifest's "graphs" for the caller to add to. It starts with "runs",
 * "metric", and "filtered", which says whether the page's filter applies. */
cJSON *page_graph(Page *page, Out *drawing, const Group *group, Str metric, bool filtered);

/* Spells the whole in the page's medium. A terminal shows no title. */
void page_finish(Page *page, Str title, Out *file);
void page_free(Page *page);
