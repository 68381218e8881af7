/* Comparing two groups of runs. Two questions get separate answers: whether the service changed
 * (the verdict, from load results), and where the cost moved (functions and statements).
 * docs/statistics.md explains the method. */
#pragma once

#include "measure/load.h"
#include "measure/load_rules.h"
#include "measure/match.h"
#include "measure/statements.h"
#include "stats/change.h"
#include "stats/joint_shift.h"
#include "stats/median_shift.h"
#include "stats/net_change.h"

#define DEFAULT_THRESHOLD 0.05
#define DEFAULT_PERCENTILE 95.0

/* Bytes up to which `diff` hashes every file, to find those that are on both sides. */
#define HASHED_FOR_DIFF (1 << 20)

typedef enum {
    VERDICT_NOT_COMPARABLE,
    VERDICT_REGRESSION,
    VERDICT_INSUFFICIENT_RUNS,
    VERDICT_IMPROVEMENT,
    VERDICT_SUSPECTED_REGRESSION,
    VERDICT_TOO_NOISY,
    VERDICT_NO_CHANGE,
} Verdict;

typedef enum { GATE_PASS, GATE_FAIL, GATE_UNDECIDED } Gate;

/* What each run's costs are divided by before they are compared. */
typedef enum {
    BASIS_BEST, /* only in options: the first of the next four that the runs allow */
    BASIS_REQUEST,
    BASIS_WORK,     /* `work = N` in the provenance */
    BASIS_MAJORITY, /* the run's size, as the unchanged majority of functions tells it */
    BASIS_SECOND,   /* the run's duration */
    BASIS_TOTAL,    /* nothing: every run did the same work */
    BASIS_SHARE,    /* the run's whole cost */
} Basis;

typedef struct {
    Str code, reason;
} Waiver;

typedef struct {
    const Filter *filter; /* NULL filters nothing; its `metric` chooses the metric */
    double threshold;     /* the least change that counts, as a fraction */
    double percentile;    /* the one that the verdict rests on, or else the nearest higher one */
    Basis basis;
    bool two_columns;  /* both groups are one two-column folded file */
    bool swap_columns; /* its first column is the after side */
    bool exact_names;  /* functions are not matched across builds */
    const Waiver *waivers;
    size_t waiver_count;
    bool percentile_is_chosen; /* so no other percentile can fail the gate */
    bool one_subject;          /* the groups' next subjects are not compared */
    const Evidence *evidence;  /* for the files that were not read; may be NULL */
    bool owns_all_unread;      /* otherwise only those below the sides' folders are theirs */
} CompareOptions;

#define COMPARE_DEFAULTS \
    ((CompareOptions){.threshold = DEFAULT_THRESHOLD, .percentile = DEFAULT_PERCENTILE})

typedef struct {
    Str code;         /* such as "slower" */
    Str text;         /* whole sentences */
    Str waived;       /* the user's reason for setting it aside; else empty */
    bool voids_gains; /* the after side failed, or did less */
} Reason;

typedef VEC(Reason) Reasons;

/* One measure of the load results. */
typedef struct {
    Str name; /* as in citations: "p95", "mean", "rate", "error-rate", ... */
    LoadMeasure measure;
    Values runs[SIDE_COUNT];
    bool adjusted;         /* a latency that includes autocannon's synthetic samples */
    bool has_few_requests; /* a percentile with too few of some run's requests beyond it */
    MedianShift shift;
    Verdict verdict; /* of a latency: what the verdict would be on this figure alone */
} LoadChange;

/* One run's part in a comparison of profiles. */
typedef struct {
    Str name;
    Cost whole;
    double duration_s; /* NAN when unknown */
    double divisor;    /* on the basis */
} ProfiledRun;

typedef struct {
    View view; /* pooled, with each function counted as its match */
    VEC(ProfiledRun) runs;
    double scale; /* puts the view's weights on the basis */
} ProfileSide;

/* Why a difference is unconfirmed although its interval excludes zero. */
typedef enum {
    DOUBT_NONE,
    DOUBT_SMALL_IN_WHOLE, /* it is too small a part of the whole */
    DOUBT_SMALL_CHANGE,   /* it is too small a part of the function */
    DOUBT_ERRATIC,        /* some function differs by more between runs of the same code */
    DOUBT_CHANCE,         /* among so many functions, some intervals exclude zero by chance */
} Doubt;

typedef struct {
    uint32_t function;
    CostChange self, total;
    Doubt doubt; /* of the self cost */
} FunctionChange;

/* An own function whose total changed, mostly in samples that hold no own code below it. */
typedef struct {
    uint32_t row; /* in `functions` */
    double size;  /* of the change in those samples, on the basis */
} OwnChange;

typedef struct {
    bool present; /* both sides have a like metric; otherwise nothing below is set */
    ProfileSide sides[SIDE_COUNT];
    uint32_t *function_map; /* the function that each is counted as, by id */
    Matching matching;      /* owns that map */
    MetricInfo metric;      /* for spelling costs on the basis */
    Basis basis;
    Str basis_text; /* "CPU time per request" */
    Str basis_note; /* sentences: the divisors and their files, or how the scale was found */
    Str divisors[SIDE_COUNT]; /* per request: each side's requests and their files; else empty */
    Str divisor_note;         /* the sentences that name them, with which `basis_note` starts */
    bool tested;              /* false without sample counts or repeats, or with too few samples */
    bool counted;             /* the test had sample counts */
    CostChange whole;
    double size_change; /* how much larger the after runs are, which the basis hides; else NAN */
    /* What the verdict rests on, when `tested`. Shares always add up to 1, so beside BASIS_SHARE
     * this is the best other basis. BASIS_BEST means that there is none, and costs are raw. */
    Basis net_basis;
    NetChange net;     /* of what the patterns leave; its `suspect` is not used */
    NetChange totals;  /* of the raw totals, when `net_basis` is BASIS_MAJORITY */
    uint32_t suspect;  /* a function that may have grown, or NO_ID */
    LeastEffect least; /* what a function must change by to be confirmed */
    bool repeatable;   /* the costs are exact counts, which one run a side settles */
    /* The least growth that could be confirmed: in any function, and in one that holds a tenth. */
    double detectable, detectable_in_tenth;
    /* Confirmed changes of self cost first, and within each part the largest difference first. */
    VEC(FunctionChange) functions;
    uint32_t *row_of;           /* each function's place in `functions`, by id, or NO_ID */
    VEC(OwnChange) own_changes; /* the largest first */
} ProfileComparison;

typedef struct {
    Str query;
    Str query_before; /* as the before side wrote it, which may differ in literals and spacing */
    Str replaced_by, replaces; /* the text of the next or the previous row, if they are a pair */
    QueryNumbers medians[SIDE_COUNT];
    CostChange calls, time_ms, rows; /* medians, per request or per run */
    Change change; /* that of the time if it is confirmed, else that of the calls */
} StatementChange;

typedef struct {
    bool present;     /* both sides have statements */
    bool per_request; /* otherwise the figures are per run */
    Str basis_note;   /* sentences: the divisors and their files, or what would give them */
    StatementChange whole;
    bool tested;
    VEC(StatementChange) statements; /* confirmed changes first, then by difference in time */
} StatementComparison;

/* One measure of a subject that both sides have. */
typedef struct {
    const EvidenceKind *kind;
    const Subject *subjects[SIDE_COUNT];
    Str name; /* as the after side has it */
    Measure measure;
    JointShift shift; /* in the measure's unit */
    Verdict verdict;  /* what the verdict would be on this alone */
    bool gated;       /* the comparison's verdict rests on it */
} SubjectChange;

/* The geometric mean of after ÷ before, over the subjects whose medians are above zero. */
typedef struct {
    const EvidenceKind *kind;
    const char *measure;
    size_t subjects; /* at least two */
    double ratio;
} SubjectMean;

/* A file of either side that was not read. */
typedef struct {
    Str path, reason;
    bool may_be_evidence; /* otherwise it is harmless, as a log is */
} Unread;

/* How far each side's runs lie from their median, at most, as a fraction of it; NAN if unknown. */
typedef struct {
    Str measure;
    double of[SIDE_COUNT];
} Noise;

typedef struct Comparison Comparison;

struct Comparison {
    const Group *groups[SIDE_COUNT];
    const Group *families[SIDE_COUNT]; /* the first subject of each side, which may be `groups` */
    CompareOptions options;

    Verdict verdict;
    Gate gate;           /* after waivers */
    bool from_load;      /* otherwise the verdict comes from the profiles or the statements */
    Str headline;        /* the answer in a sentence */
    Reasons reasons;     /* those of the verdict, and any that were waived on the way to it */
    Str sensitivity;     /* a sentence: the smallest change that these runs could have detected */
    Str advice;          /* what would decide a verdict, or an unconfirmed fall; else empty */
    Str shape;           /* "tail-only" or "systemic" when a latency changed; else empty */
    Str shape_note;      /* the same in a sentence */
    VEC(Waiver) waivers; /* every one given, needed or not */
    Caveats caveats;
    Reasons breaches; /* every rule of the gate that applies, whether or not it is a reason */
    bool rests_on_percentile; /* the rule that gave the verdict judges `deciding` */
    bool gains_are_void;      /* the after side fails or does less, so what it saves is no gain */
    Noise noise;
    VEC(Unread) unread;
    Str lacking_run; /* a sentence on a run that lacks a load result that its siblings have */
    VEC(Comparison *) others; /* of the sides' other subjects, which the verdict takes in */

    Artifacts loads[SIDE_COUNT]; /* those that count */
    VEC(LoadChange) load;        /* percentiles first, ascending */
    const LoadChange *deciding;  /* the percentile that the verdict rests on, or NULL */
    ProfileComparison profiles;
    StatementComparison queries;
    VEC(SubjectChange) subjects; /* by kind, and then in the after side's order */
    VEC(SubjectMean) subject_means;
    bool from_subjects;  /* the verdict is theirs */
    Str subject_failure; /* a sentence on a subject that only the after side failed to measure */
    Str subjects_lost;   /* one on those that only the before side has, if they give verdicts */
    VEC(Measurements *)
    measurements; /* each kind's before and after; the subjects point into them */
    Arena arena;
};

/* The groups and the options' filter must outlast the comparison. Fails on a bad filter, on a basis
 * that the runs do not allow, and when the sides have no kind of evidence in common. Call
 * comparison_free whatever the result. */
bool comparison_build(Comparison *comparison, const Stacks *stacks, const Group *before,
                      const Group *after, CompareOptions options, Error *err);
void comparison_free(Comparison *comparison);

/* The reason with `code`, such as "conditions-differ", whether or not it was waived; or NULL. */
const Reason *comparison_reason(const Comparison *comparison, Code code);

/* The rule with `code` if it applies, even where another gave the verdict; or NULL. */
const Reason *comparison_breach(const Comparison *comparison, Code code);

/* What is said wherever costs are shown while `gains_are_void`. */
#define NO_GAINS                                                                               \
    "A service that fails or returns less also does less work, so the costs that fell are no " \
    "gain."

/* What is said of a pass whose figure fell by the threshold or more, but perhaps by chance. */
#define UNCONFIRMED_FALL "not slower, the fall is not confirmed"

/* The load measure called `name`, or NULL. For any other measure, give its values to
 * median_shift_judge. */
const LoadChange *comparison_load(const Comparison *comparison, Str name);

/* What became of a function of either side; NULL if neither view holds it. */
const FunctionChange *comparison_function(const Comparison *comparison, uint32_t function);

/* What became of the statement that reads as `query` on either side, or NULL. */
const StatementChange *comparison_statement(const Comparison *comparison, Str query);

/* One side's measurements of a kind, or NULL. */
const Measurements *comparison_measurements(const Comparison *comparison, const EvidenceKind *kind,
                                            Side side);

/* What became of one measure of the subject called `name`, or NULL. */
const SubjectChange *comparison_subject(const Comparison *comparison, const EvidenceKind *kind,
                                        Str name, const char *measure);

/* "before" or "after". */
const char *side_name(Side side);

/* "NO-CHANGE", ... */
const char *verdict_name(Verdict verdict);
const char *gate_name(Gate gate);

/* Whether this is the code of a reason that keeps the gate from passing. */
bool reason_can_be_waived(Str code);

/* The name of the profile metric of one side; empty when it has none. */
static inline Str comparison_metric(const Comparison *comparison, Side side)
{
    return comparison->profiles.sides[side].view.metric.name;
}

/* "request", "work", "majority", "second", "total" or "share", and back. */
const char *basis_name(Basis basis);
bool basis_parse(Str name, Basis *basis);
