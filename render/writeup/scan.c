#include "writeup/scan.h"

#include "base/number.h"
#include "base/pattern.h"

/* Bytes on either side of a number that can change what it means. */
#define CONTEXT 48

typedef enum {
    BEFORE_ANY,
    BEFORE_NOUN,
    BEFORE_DURATION,
    BEFORE_STATUS,
    BEFORE_KIND,
    BEFORE_RANGE,
    AFTER_ANY,
    AFTER_SHARE,
    AFTER_RATIO,
    STATUS_PLURAL,
    STATUS_REQUESTS,
    IN_PHRASES,
    IN_WORDS,
    IN_COUNTS,
    COUNT_HEADING,
    MEASURE_HEADING,
    LABEL_HEADING,
    CUE_COUNT,
} Cue;

#define NUMBER_WORD                                                                       \
    "(?:two|three|four|five|six|seven|eight|nine|ten|twelve|fifteen|twenty|thirty|forty|" \
    "fifty|sixty|seventy|eighty|ninety|hundred)"

#define STATUS "20[0-46]|30[12478]|40[0-589]|41[0-35]|42[29]|499|50[0-4]"

#define COUNTED                                                                            \
    "goroutines|errors|failures|allocs(?:/op)?|allocations|rows|loops|dropped iterations|" \
    "instructions|contentions|buffers"

/* One that no unit, word or range goes on from. */
#define BARE_NUMBER "\\d++(?:[.,]\\d++)*+(?![\\w%:/-]| (?!now|and|or|is|on|at|in|for|p\\d)\\w)"

/* Those that start with BEFORE_ or AFTER_ see only the text on that side of a number and its unit.
 */
static const char *const cue_sources[CUE_COUNT] = {
    /* A path, an option, a reference, a price or an escape. */
    [BEFORE_ANY] = "(?:(?:^|[\\s(])(?:\\.{0,2}/|--?[a-z])\\S*|://\\S*|[#$€£@%_\\\\^])$",
    /* The number names something, and the noun after it only happens to be there. */
    [BEFORE_NOUN] =
        "(?i)(?:\\b(?:top|first|last|next|port|version|step|phase|line|item|table|figure|"
        "section|option|ticket|issue|pr|tier|layer|level|worker|thread|shard|https?|status|code|"
        "tls|oauth|node|node\\.js|java|jdk|python|ruby|rails|django|go|php|\\.net|postgres|"
        "postgresql|pg|mysql|mariadb|redis|hibernate|prisma|kafka|mongo(?:db)?|spring|boot|"
        "release|chrome|firefox|safari|laravel|express|react|grpc|rfc|sprint|week|stage|q[1-4]|"
        "jan(?:uary)?|feb(?:ruary)?|march|april|may|june|july|aug(?:ust)?|sep(?:tember)?|"
        "oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\\s|\\bn\\s?\\+\\s?|[a-z][-/]|"
        "(?:^|[.,;:(]\\s?|\\b(?:in|of|for|from|during|on)\\s)run\\s|\\.[a-z]+:|\\d:|\\d-\\d\\d-)$",
    [BEFORE_DURATION] = "(?i)(?:\\b(?:took|takes?|taking|last(?:s|ed)|for|after|within|every|in|"
                        "about|over|under|is|was|to|from|(?:timeout|duration|ttl)(?: of)?)\\s|"
                        "[~≈<>=]\\s?)$",
    [BEFORE_STATUS] = "(?i)\\b(?:https?|status|codes?|return(?:s|ed|ing)?)\\s"
                      "(?:\\d{3}s?(?:,| and| or| to)\\s)*$",
    /* What makes "404 requests" a kind of request. "Of the 404 requests" counts them. */
    [BEFORE_KIND] = "(?i)\\b(?:(?<!of )(?:the|these|those)|any|some|many|no|"
                    "(?:[1-5]xx|" STATUS ")(?:,|,? and|,? or))\\s$",
    [BEFORE_RANGE] = "(?<![\\w.,:-])\\d[\\d,.]*(?:\\s?[-–—]\\s?)$",
    /* A file's name, a region or a point in time. */
    [AFTER_ANY] = "^(?:\\.[a-z]{2}|-(?:east|west|central)|\\s(?:ago|earlier today)\\b)",
    [AFTER_SHARE] = "(?i)^(?:-?t?ile|\\s(?:percentile|confidence|ci|sure|certain|agree)\\b)",
    /* "2x m5.large" and "2 x 4 cores" multiply things. */
    [AFTER_RATIO] =
        "(?i)^(?:\\s?\\d|\\s(?:(?!p\\d)[a-z]+\\d|v?cpus?\\b|cores?\\b|nodes?\\b|"
        "replicas?\\b|pods?\\b|instances?\\b|workers?\\b|xeon|epyc|icons?\\b|images?\\b))",
    [STATUS_PLURAL] = "^(?:" STATUS ")s$",
    /* A round number is more often a count. */
    [STATUS_REQUESTS] = "^(?!.00)(?:" STATUS ") (?:request|call)s?$",
    /* Measurements whose unit is not a word right after the number. Each is what follows \K. */
    [IN_PHRASES] =
        "(?i)\\b(?:p\\d{2,3}(?:\\.\\d+)?(?: latency)?(?: is| was| of| hit| reached|:| ?=) ?|"
        "(?:error|failure|hit|miss) rate (?:is|was|of) |speed-?up of |factor of )\\K" BARE_NUMBER
        "|"
        "(?<![\\w.])[x×]\\d[\\d.]*(?= (?:speed-?up|faster|slower|improvement))|"
        "\\b(?:took|takes?|last(?:s|ed)) \\K(?:\\d+:\\d\\d(?::\\d\\d)?(?! ?[ap]m| UTC)|"
        "[\\d.]+ days?)\\b|"
        "\\b(?:heap|rss|memory|ram)\\b[^.;\\d]{0,30} \\K\\d[\\d.]*(?-i:[KMG])\\b(?! "
        "(?:rows|objects))|"
        "\\b(?:called|executed|invoked|queried) \\K\\d[\\d,]* times\\b|"
        "\\b\\d[\\d,]* times(?= (?:per|a|for each) (?:request|page|call))|"
        "\\b\\d[\\d,]* (?:(?-i:INSERT|UPDATE|DELETE)s|N\\+1 queries|of (?:the )?samples)\\b|"
        "\\b\\d[\\d.]*e[-+]?\\d ?(?:[nuµm]?s|seconds)\\b",
    [IN_WORDS] =
        "(?i)\\b(?:(?:twice|half|" NUMBER_WORD " times) (?:as (?:fast|slow|long)|faster|slower)|"
        "orders? of magnitude (?:faster|slower)|half a (?:milli)?second|" NUMBER_WORD
        "[ -](?:(?:milli|micro)?seconds|percent|per cent)|"
        "(?:latency|throughput|p\\d\\d) (?:has )?\\K(?:doubled|tripled|halved)|"
        "(?:down|up|fell|rose|dropped|grew|improved|by) \\K(?:" NUMBER_WORD "-?fold|"
        "an order of magnitude)|"
        "(?:latency|throughput|p\\d\\d) (?:\\w+ ){1,2}from \\K[\\d.,]+ to " BARE_NUMBER "(?!-)|"
        "verdict (?:is|was|of) \\K(?-i:[A-Z][A-Z-]{7,}))\\b",
    /* Counts of what captures measure. "500 errors" may be a kind of error. */
    [IN_COUNTS] = "(?i)(?<![\\w.,:/#$-])(?!(?:" STATUS ") (?:error|failure))"
                  "\\d[\\d,.]*(?:[kM]| million)? (?:" COUNTED ")\\b",
    [COUNT_HEADING] = "(?i)\\b(?:" COUNTED ")\\b",
    [MEASURE_HEADING] = "(?i)\\b(?:p\\d{2,3}|latency|duration|elapsed|throughput|speed-?up|share|"
                        "median|rate)\\b",
    [LABEL_HEADING] = "(?i)^\\s*(?:#|no\\.?|id|rank|runs?|line|port|version|status|code|year|date|"
                      "step|priority|ticket|issue|pr)\\s*$",
};

struct Scanner {
    Pattern *cues[CUE_COUNT];
};

Scanner *scanner_new(void)
{
    Scanner *scanner = mem_new(Scanner, 1);
    for (size_t i = 0; i < CUE_COUNT; i++)
        scanner->cues[i] = pattern_fixed(cue_sources[i]);
    return scanner;
}

void scanner_free(Scanner *scanner)
{
    for (size_t i = 0; i < CUE_COUNT; i++)
        pattern_free(scanner->cues[i]);
    free(scanner);
}

static Str text_before(Str text, size_t at)
{
    return str_from(str_head(text, at), at - MIN(at, CONTEXT));
}

static bool is_year(const Quantity *quantity)
{
    return !quantity->grouped && quantity->places == 0 && quantity->size >= 1970 &&
           quantity->size < 2040;
}

/* "502s" and "the 1990s" are plurals. */
static bool is_plural(Scanner *scanner, const Quantity *quantity, Str written, Str before)
{
    if (written.len == 5 && str_ends(written, "0s") && is_year(quantity))
        return !pattern_finds(scanner->cues[BEFORE_DURATION], before);
    if (written.len != 4 || !str_ends(written, "s") || !str_all(str_head(written, 3), is_digit))
        return false;
    if (pattern_finds(scanner->cues[BEFORE_STATUS], before))
        return true;
    return pattern_finds(scanner->cues[STATUS_PLURAL], written) &&
           !pattern_finds(scanner->cues[BEFORE_DURATION], before);
}

static bool is_measurement(Scanner *scanner, Str text, const Quantity *quantity)
{
    if (quantity->unit.scale == 0)
        return false;
    Str before = text_before(text, quantity->from);
    Str after = str_head(str_from(text, quantity->to), CONTEXT);
    Str written = str_from(str_head(text, quantity->to), quantity->from);
    if (pattern_finds(scanner->cues[BEFORE_ANY], before) ||
        pattern_finds(scanner->cues[AFTER_ANY], after))
        return false;
    if (quantity->unit.is_noun) {
        Str last = str_take_last_word(&(Str){before.ptr, before.len});
        return !pattern_finds(scanner->cues[BEFORE_NOUN], before) &&
               !(pattern_finds(scanner->cues[STATUS_REQUESTS], written) &&
                 pattern_finds(scanner->cues[BEFORE_KIND], before)) &&
               !(is_year(quantity) && is_one_of(last, "in since until during"));
    }
    if (quantity->unit.dimension == AS_SHARE)
        return !pattern_finds(scanner->cues[AFTER_SHARE], after);
    if (quantity->unit.dimension == AS_RATIO)
        return !pattern_finds(scanner->cues[AFTER_RATIO], after);
    return !is_plural(scanner, quantity, written, before);
}

static void add(Scanner *scanner, Str text, const Quantity *quantity, Mentions *found)
{
    Mention measurement = {.from = quantity->from, .to = quantity->to};
    if (pattern_finds(scanner->cues[BEFORE_RANGE], text_before(text, quantity->from)))
        measurement.from = (size_t)(pattern_group(scanner->cues[BEFORE_RANGE], 0).ptr - text.ptr);
    vec_push(found, measurement);
}

static int by_place(const void *a, const void *b)
{
    return ORDER(((const Mention *)a)->from, ((const Mention *)b)->from);
}

/* Adds what `cue` matches, but for what overlaps a measurement that is already found. */
static void add_matches(Scanner *scanner, Cue cue, Str text, Mentions *found)
{
    Pattern *pattern = scanner->cues[cue];
    size_t earlier = found->len, next = 0;
    for (size_t at = 0; pattern_search(pattern, text, at) == PATTERN_HIT;) {
        Str words = pattern_group(pattern, 0);
        size_t from = (size_t)(words.ptr - text.ptr);
        at = from + words.len;
        while (next < earlier && found->at[next].to <= from)
            next++;
        bool is_label =
            cue == IN_COUNTS && pattern_finds(scanner->cues[BEFORE_NOUN], text_before(text, from));
        if (!is_label && (next == earlier || found->at[next].from >= at))
            vec_push(found, (Mention){.from = from, .to = at, .doubtful = cue != IN_PHRASES});
    }
    vec_sort(found, by_place);
}

void scan_text(Scanner *scanner, Str text, Mentions *found)
{
    found->len = 0;
    Quantity quantity;
    for (size_t at = 0; quantity_find(text, at, &quantity); at = quantity.to)
        if (is_measurement(scanner, text, &quantity))
            add(scanner, text, &quantity, found);
    add_matches(scanner, IN_PHRASES, text, found);
    add_matches(scanner, IN_WORDS, text, found);
    add_matches(scanner, IN_COUNTS, text, found);
}

/* Whether a cell starts with its number, give or take a mark such as "~". */
static bool leads(Str text, const Quantity *quantity)
{
    Str before = str_head(text, quantity->from), after = str_from(text, quantity->to);
    bool is_date = after.len > 1 && strchr("-/:", after.ptr[0]) && is_digit(after.ptr[1]) &&
                   (after.ptr[0] == ':' || is_year(quantity));
    Str word = take_letters(&before);
    return !is_date && (word.len == 0 || is_one_of(word, "about approx ca"));
}

void scan_cell(Scanner *scanner, Str text, Str column, Str row, Mentions *found)
{
    scan_text(scanner, text, found);
    Quantity quantity;
    bool has_only_doubts = true;
    vec_each (mention, found)
        has_only_doubts &= mention->doubtful;
    if (!has_only_doubts || !quantity_find(text, 0, &quantity) || !leads(text, &quantity) ||
        pattern_finds(scanner->cues[LABEL_HEADING], column))
        return;
    bool doubtful = unit_of_headings(column, row).scale == 0 &&
                    !pattern_finds(scanner->cues[MEASURE_HEADING], column) &&
                    !pattern_finds(scanner->cues[MEASURE_HEADING], row);
    if (doubtful && (found->len > 0 || (!pattern_finds(scanner->cues[COUNT_HEADING], column) &&
                                        !pattern_finds(scanner->cues[COUNT_HEADING], row))))
        return;
    found->len = 0;
    vec_push(found, (Mention){.from = quantity.from, .to = quantity.to, .doubtful = doubtful});
}
