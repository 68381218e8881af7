#include "writeup/catalogue.h"

#include "base/limits.h"
#include "base/number.h"
#include "sentence/naming.h"

/* Subjects at the top of a list are offered whether or not the text names them, since it may use a
 * nickname or a piece of the name. */
#define TOP_SUBJECTS 12
#define MOST_SUBJECTS 60
#define MOST_PATHS 40
#define MOST_COMPARED 4
#define MOST_METRICS 12
/* Functions that are offered in pairs, as in "together they hold half". */
#define PAIRED_FUNCTIONS 6

typedef struct {
    CitedPath cited;
    Str inner_name;
    bool is_aside;
} Place;

typedef VEC(Place *) Places;

/* A place, or its change from a baseline, whose facts are being listed. */
typedef struct {
    Catalogue *catalogue;
    const Place *place;
    Reference reference;
    bool is_default;
} Listing;

static Str lower_case(Str text, Buf *scratch)
{
    scratch->len = 0;
    for (size_t i = 0; i < text.len; i++)
        buf_add_char(scratch, to_lower(text.ptr[i]));
    return buf_str(scratch);
}

static bool is_mentioned(const Catalogue *catalogue, Str word)
{
    Buf scratch = {0};
    Str folded = lower_case(word, &scratch);
    bool found = names_find(&catalogue->mentioned, folded) != NO_ID &&
                 !vocabulary_find(catalogue->vocabulary, folded);
    vec_free(&scratch);
    return found;
}

/* A function that is called by a word of the vocabulary, as main.mix is, must be named in full. */
static bool mentions_function(const Catalogue *catalogue, Str name)
{
    Str own = short_function_name(name);
    return is_mentioned(catalogue, own) ||
           (own.len < name.len && names_find(&catalogue->mentioned, own) != NO_ID &&
            str_find(catalogue->source, name) != STR_NOWHERE);
}

static Offer *offer(Listing listing, Str name, const char *options)
{
    Catalogue *catalogue = listing.catalogue;
    Arena *arena = &catalogue->facts.arena;
    Reference reference = listing.reference;
    reference.name = name;
    reference.options = arena_printf(arena, "%.*s%s", STR_ARG(reference.options), options);
    const Fact *fact = reference_resolve(&catalogue->facts, &reference);
    if (!fact)
        return NULL;
    if (fact->is_unconfirmed)
        reference.options = arena_printf(arena, "%.*s&unconfirmed", STR_ARG(reference.options));
    Traits traits = fact_traits(catalogue->vocabulary, fact, reference.path->path, arena);
    traits.is_default = listing.is_default;
    vec_push(&catalogue->offers,
             (Offer){reference, traits, listing.place->inner_name, listing.place->is_aside});
    return vec_last(&catalogue->offers);
}

static void offer_spread(Listing listing, Str name)
{
    if (listing.reference.baseline || listing.reference.path->group->runs.len < 2)
        return;
    offer(listing, name, "&of=min");
    offer(listing, name, "&of=max");
    offer(listing, name, "&of=band");
}

static bool mentions_any_of(const Catalogue *catalogue, const Subject *subject)
{
    for (Str rest = str_head(subject->name, KIB(1)); rest.len > 0;) {
        Str word = take_identifier(&rest);
        if (word.len > 2 && !is_one_of(word, "select where join that") &&
            is_mentioned(catalogue, word))
            return true;
    }
    return subject->alias.len > 0 && is_mentioned(catalogue, subject->alias);
}

/* Sets the name, and for "time-per-request" the usual spelling, "time&per=request". */
static void name_measure(Reference *reference, const Measurements *all, const Measure *measure,
                         Arena *arena)
{
    Buf name = {0};
    vec_each (base, &all->measures)
        if (str_is(str_of(base->per_request), measure->name) &&
            str_starts(str_of(measure->name), base->name))
            buf_printf(&name, "%s&per=request", base->name);
    if (name.len == 0)
        link_encode(str_of(measure->name), &name);
    reference->name = arena_copy(arena, buf_str(&name));
    vec_free(&name);
}

/* The only subject of its kind needs no title, and no words to name it. */
static bool is_only_subject(Listing listing, const Measurements *all)
{
    const Fact *fact = all->subjects.len == 1
                           ? reference_resolve(&listing.catalogue->facts, &listing.reference)
                           : NULL;
    return fact && fact->kind == all->kind;
}

static void offer_subject(Listing listing, const Measurements *all, const Subject *subject)
{
    Catalogue *catalogue = listing.catalogue;
    bool has_title = subject->is_whole;
    size_t first = catalogue->offers.len;
    listing.is_default = true;
    vec_each (measure, &all->measures) {
        Series series = series_of(all, subject, measure);
        bool is_held = series_is_whole(&series), varies = series.min < series.max;
        series_free(&series);
        name_measure(&listing.reference, all, measure, &catalogue->facts.arena);
        /* A title that leads elsewhere for one measure may still do for the next. */
        Reference titled = listing.reference;
        if (!is_held || (!has_title && !is_only_subject(listing, all) &&
                         !reference_choose_subject(&catalogue->facts, &titled, subject)))
            continue;
        has_title = true;
        listing.reference = titled;
        if (offer(listing, titled.name, "") && varies)
            offer_spread(listing, titled.name);
    }
    for (size_t i = first; i < catalogue->offers.len && listing.reference.title.len == 0; i++)
        catalogue->offers.at[i].traits.subject = STR("");
}

/* A table's measures are its columns, which are cited through #cell. */
static void offer_row(Listing listing, const Measurements *all, const Subject *row)
{
    listing.reference.title = writable_part(row->name);
    listing.is_default = true;
    vec_each (measure, &all->measures) {
        Listing cell = listing;
        reference_add_option(&cell.reference, "column", str_of(measure->name),
                             &listing.catalogue->facts.arena);
        offer(cell, STR("cell"), "");
    }
}

static void offer_kind(Listing listing, const EvidenceKind *kind)
{
    const Measurements *all =
        facts_measurements(&listing.catalogue->facts, listing.reference.path->group, kind);
    size_t offered = 0;
    vec_each (subject, &all->subjects)
        if ((offered < TOP_SUBJECTS || mentions_any_of(listing.catalogue, subject)) &&
            offered++ < MOST_SUBJECTS)
            (kind->artifact == KIND_TABLE ? offer_row : offer_subject)(listing, all, subject);
}

static void offer_weight(Listing listing, Str name)
{
    offer(listing, name, "");
    offer(listing, name, "&per=request");
    if (!listing.reference.baseline && listing.reference.path->group->runs.len > 1)
        offer(listing, name, "&per=run");
}

static void offer_pairs(Listing listing, const Reference *named, size_t count)
{
    for (size_t i = 0; i < count; i++)
        for (size_t j = i + 1; j < count; j++) {
            listing.reference = named[i];
            reference_add_option(&listing.reference, "plus", named[j].title,
                                 &listing.catalogue->facts.arena);
            Offer *pair = offer(listing, STR("total"), "");
            if (pair) {
                pair->traits.subject = named[i].title;
                pair->traits.other_subject = named[j].title;
            }
        }
}

static void offer_functions(Listing listing, const View *view)
{
    Catalogue *catalogue = listing.catalogue;
    Reference paired[PAIRED_FUNCTIONS];
    size_t offered = 0, pairs = 0;
    Ids ranked = {0};
    rank_functions(view, RANK_TOTAL, &ranked);
    for (size_t i = 0; i < ranked.len && offered < MOST_SUBJECTS; i++) {
        Str name = function_name(view->stacks, ranked.at[i]);
        bool is_named = mentions_function(catalogue, name);
        if (!is_named && i >= TOP_SUBJECTS && !is_nickname(STR("gc"), name))
            continue;
        Listing one = listing;
        one.reference.name = STR("total");
        if (!reference_choose_function(&catalogue->facts, &one.reference, ranked.at[i]))
            continue;
        offered++;
        offer_weight(one, STR("total"));
        if (view->functions[ranked.at[i]].self.weight != 0)
            offer_weight(one, STR("self"));
        /* The share that `summary` prints. */
        if (is_named && !listing.reference.baseline)
            offer(one, STR("own"), "");
        if (is_named && pairs < PAIRED_FUNCTIONS && !listing.reference.baseline)
            paired[pairs++] = one.reference;
    }
    offer_pairs(listing, paired, pairs);
    vec_free(&ranked);
}

static void offer_metric(Listing listing, Str metric)
{
    Facts *facts = &listing.catalogue->facts;
    listing.is_default = metric.len == 0;
    reference_add_option(&listing.reference, "metric", metric, &facts->arena);
    /* A function that the change removed is in the baseline alone. */
    Reference whole = {listing.reference.baseline ? listing.reference.baseline
                                                  : listing.reference.path,
                       .name = STR("sum"), .options = listing.reference.options};
    const Fact *sum = reference_resolve(facts, &whole);
    if (!sum)
        return;
    offer(listing, STR("samples"), "");
    offer_weight(listing, STR("sum"));
    offer_spread(listing, STR("sum"));
    if (sum->view->idle.weight != 0)
        offer(listing, STR("idle"), "");
    offer_functions(listing, sum->view);
}

static void offer_profiles(Listing listing)
{
    const Artifacts *files = &listing.reference.path->group->artifacts;
    Str usual = default_metric(files);
    if (usual.len == 0)
        return;
    Names metrics = {0};
    names_intern(&metrics, usual);
    offer_metric(listing, STR(""));
    size_t count = 1;
    vec_each (file, files)
        vec_each (metric, &(*file)->profile.metrics)
            if (count < MOST_METRICS && !str_is(metric->info.name, "samples") &&
                names_intern(&metrics, metric->info.name) == count) {
                count++;
                offer_metric(listing, metric->info.name);
            }
    names_free(&metrics);
}

/* A stated value is named by its key or by its own words, as "50,000 orders" is. */
static void offer_provenance(Listing listing)
{
    Names keys = {0};
    size_t count = 0;
    vec_each (file, &listing.reference.path->group->artifacts)
        vec_each (detail, &(*file)->provenance) {
            if (detail->origin != ORIGIN_STATED || detail->value.len == 0 ||
                !is_digit(detail->value.ptr[0]) || names_intern(&keys, detail->key) < count)
                continue;
            count++;
            listing.reference.title = detail->key;
            listing.is_default = true;
            Offer *stated = offer(listing, STR("stated"), "");
            if (stated)
                stated->traits.subject = arena_printf(&listing.catalogue->facts.arena, "%.*s %.*s",
                                                      STR_ARG(detail->key), STR_ARG(detail->value));
        }
    names_free(&keys);
}

static void offer_place(Catalogue *catalogue, const Place *place, const Place *baseline)
{
    Listing listing = {catalogue,
                       place,
                       {.path = &place->cited, .baseline = baseline ? &baseline->cited : NULL},
                       false};
    each_evidence_kind (kind)
        offer_kind(listing, *kind);
    offer_profiles(listing);
    if (baseline)
        return;
    offer(listing, STR("runs"), "");
    if (!group_has_load(place->cited.group))
        offer(listing, STR("duration"), "");
    offer_provenance(listing);
}

static bool lies_in(Str path, Str folder)
{
    return str_is(folder, "./") || (str_ends(folder, "/") && str_has_prefix(path, folder));
}

/* A folder that holds both before.txt and after.txt is no one thing to cite. */
static bool holds_both_sides(const Catalogue *catalogue, const Candidates *candidates, Str folder)
{
    bool has[2] = {false, false};
    vec_each (candidate, candidates) {
        WordRole side = side_of_path(catalogue->vocabulary, candidate->path, false);
        if (side != WORD_OTHER && lies_in(candidate->path, folder))
            has[side == WORD_AFTER] = true;
    }
    return has[0] && has[1];
}

/* What tells a path from the others in `folder`: "run2" of before/run2/, and "k6.json" of
 * before/k6.json, as "k6" alone is the tool. Empty for a deeper path, whose name recurs. */
static Str name_within(Str path, Str folder)
{
    bool is_beside = str_is(folder, "./");
    Str rest = str_from(path, is_beside ? 0 : folder.len), name = str_take(&rest, '/');
    return rest.len > 0 ? STR("") : is_beside ? str_take(&name, '.') : name;
}

static bool is_worth_listing(const Catalogue *catalogue, Str inner_name)
{
    Str first = take_letters(&(Str){inner_name.ptr, inner_name.len});
    Buf scratch = {0};
    bool found = names_find(&catalogue->mentioned, lower_case(first, &scratch)) != NO_ID;
    vec_free(&scratch);
    /* "The first replay" names run-1/. */
    Str ordinal = ordinal_of_name(inner_name);
    return found || (ordinal.len > 0 && names_find(&catalogue->mentioned, ordinal) != NO_ID);
}

static void add_places(Catalogue *catalogue, const Candidate *candidate, const Evidence *evidence,
                       Places *places)
{
    Place place = {.cited.path = candidate->path};
    const Place *outermost = NULL;
    vec_each (outer, places)
        if (!outermost && lies_in(candidate->path, (*outer)->cited.path))
            outermost = *outer;
    if (outermost)
        place.inner_name = name_within(candidate->path, outermost->cited.path);
    if (outermost && (place.inner_name.len == 0 || !is_worth_listing(catalogue, place.inner_name)))
        return;
    Grouping *grouping = arena_new(&catalogue->facts.arena, Grouping, 1);
    vec_push(&catalogue->groupings, grouping);
    grouping_build_among(grouping, &candidate->artifacts, &evidence->artifacts);
    Error several;
    for (const Group *group = grouping_only(grouping, "", &several); group;
         group = group->next_subject) {
        place.cited.group = group;
        vec_push(places, arena_new(&catalogue->facts.arena, Place, 1));
        **vec_last(places) = place;
    }
}

/* Where names tell the sides, a change runs from before to after; otherwise either way. */
static bool may_be_compared(const Catalogue *catalogue, const Place *before, const Place *after)
{
    return before->inner_name.len == 0 && after->inner_name.len == 0 &&
           !str_equal(before->cited.path, after->cited.path) &&
           str_equal(before->cited.group->subject, after->cited.group->subject) &&
           side_of_path(catalogue->vocabulary, before->cited.path, false) != WORD_AFTER &&
           side_of_path(catalogue->vocabulary, after->cited.path, false) != WORD_BEFORE;
}

static void offer_changes(Catalogue *catalogue, const Places *places, int sided)
{
    size_t count = 0;
    vec_each (before, places)
        vec_each (after, places) {
            int sides =
                (side_of_path(catalogue->vocabulary, (*before)->cited.path, false) != WORD_OTHER) +
                (side_of_path(catalogue->vocabulary, (*after)->cited.path, false) != WORD_OTHER);
            if (sides == sided && may_be_compared(catalogue, *before, *after) &&
                count++ < (size_t)MOST_COMPARED * (MOST_COMPARED - 1))
                offer_place(catalogue, *after, *before);
        }
}

static Str first_heading(const WriteUp *writeup)
{
    vec_each (part, &writeup->parts)
        if (part->kind == PART_HEADING)
            return writeup_line(writeup, writeup_line_at(writeup, part->at));
    return STR("");
}

void catalogue_build(Catalogue *catalogue, const Audit *audit, const Candidates *candidates,
                     const Evidence *evidence)
{
    *catalogue = (Catalogue){.facts = {.stacks = &evidence->stacks, .evidence = evidence},
                             .vocabulary = &audit->vocabulary,
                             .source = audit->writeup.source,
                             .title = first_heading(&audit->writeup)};
    Buf scratch = {0};
    for (Str rest = audit->writeup.source; rest.len > 0;) {
        Str word = lower_case(take_identifier(&rest), &scratch);
        names_intern(&catalogue->mentioned, word);
        names_intern(&catalogue->mentioned, take_letters(&word));
    }
    vec_free(&scratch);
    Places places = {0};
    vec_each (candidate, candidates)
        if (places.len < MOST_PATHS && !holds_both_sides(catalogue, candidates, candidate->path))
            add_places(catalogue, candidate, evidence, &places);
    bool compares = holds_both_sides(catalogue, candidates, STR("./"));
    vec_each (place, &places) {
        (*place)->is_aside = compares && side_of_path(catalogue->vocabulary, (*place)->cited.path,
                                                      false) == WORD_OTHER;
        offer_place(catalogue, *place, NULL);
    }
    /* Pairs whose names tell both sides leave no need to try the others. */
    size_t levels = catalogue->offers.len;
    for (int sided = 2; sided >= 0 && catalogue->offers.len == levels; sided--)
        offer_changes(catalogue, &places, sided);
    vec_free(&places);
}

void catalogue_free(Catalogue *catalogue)
{
    vec_each (grouping, &catalogue->groupings)
        grouping_free(*grouping);
    vec_free(&catalogue->groupings);
    vec_free(&catalogue->offers);
    names_free(&catalogue->mentioned);
    facts_free(&catalogue->facts);
}
