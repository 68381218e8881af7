#include "trend/shifts.h"

#include "base/number.h"
#include "trend/conditions.h"
#include "trend/tracks.h"

/* A rise and a fall are one cost that moved when the smaller is this part of the larger. */
#define MOVED_PART 0.65
/* A function accounts for a change of the whole when it holds this part of it. */
#define ACCOUNTING_PART 0.3
/* Subjects moved together when this part of them did. */
#define MOST_SUBJECTS 0.75

enum { LEAST_TOGETHER = 4, MOST_NAMED = 3 };

/* Noise may place one cause a point apart in two tracks. */
static bool coincide(const Shift *a, const Shift *b)
{
    const TrendFinding *one = &a->finding, *other = &b->finding;
    if (one->code != other->code || !str_equal(one->track->family, other->track->family))
        return false;
    return one->code == TREND_DRIFT || (one->at <= other->at + 1 && other->at <= one->at + 1);
}

static bool is_companion(const Shift *lead, const Shift *other)
{
    return other != lead && !other->is_told && coincide(lead, other) &&
           other->finding.is_worse == lead->finding.is_worse;
}

static bool share_metric(const Shift *a, const Shift *b)
{
    const Track *one = a->finding.track, *other = b->finding.track;
    return !one->kind && !other->kind && strcmp(one->measure.name, other->measure.name) == 0;
}

/* What leads a finding: a load test's whole, a subject, a function, then any other whole. */
static int precedence(const Track *track)
{
    if (track->role == TRACK_WHOLE)
        return track->kind == &load_kind ? 0 : 3;
    return track->role == TRACK_SUBJECT ? 1 : track->role == TRACK_FUNCTION ? 2 : 4;
}

static double size_of(const Shift *shift)
{
    const Track *track = shift->finding.track;
    return track->role == TRACK_FUNCTION ? fabs(shift->amount) / track->least_change
                                         : fabs(log(shift->finding.ratio));
}

static int by_precedence(const void *first, const void *second)
{
    const Shift *a = first, *b = second;
    const Track *one = a->finding.track, *other = b->finding.track;
    int order = ORDER(precedence(one), precedence(other));
    order = order ? order : ORDER(track_rank(one), track_rank(other));
    order = order ? order : ORDER(size_of(b), size_of(a));
    order = order ? order : ORDER(one, other);
    return order ? order : ORDER(a->finding.at, b->finding.at);
}

static void describe_shift(const Trend *trend, const TrendFinding *finding, Buf *text)
{
    Str label = trend->points.at[finding->at].label;
    buf_printf(text, finding->code == TREND_DRIFT ? "Slowly, since %.*s, " : "At %.*s, ",
               STR_ARG(label));
    describe_move(finding->track, finding->before, finding->after, text);
    Spelled relative = spell_relative(finding->before, finding->after);
    if (relative.text[0] && finding->track->measure.unit != IN_FRACTION)
        buf_printf(text, " (%s)", relative.text);
    buf_add_char(text, '.');
}

static Shift *counterpart_of(Shifts *shifts, const Shift *lead)
{
    vec_each (other, shifts) {
        double part = -other->amount / lead->amount;
        if (!other->is_told && other->finding.track->role == TRACK_FUNCTION &&
            coincide(lead, other) && share_metric(lead, other) && part >= MOVED_PART &&
            part <= 1 / MOVED_PART)
            return other;
    }
    return NULL;
}

static void tell_moves(Trend *trend, Shifts *shifts)
{
    vec_each (shift, shifts) {
        if (shift->finding.track->role != TRACK_FUNCTION || shift->amount < 0)
            continue;
        Shift *source = counterpart_of(shifts, shift);
        if (!source)
            continue;
        shift->is_told = source->is_told = true;
        TrendFinding finding = shift->finding;
        Buf text = {0};
        buf_printf(&text, "%s %.*s, cost moved from %.*s to %.*s: ",
                   finding.code == TREND_DRIFT ? "Since" : "At",
                   STR_ARG(trend->points.at[finding.at].label),
                   STR_ARG(source->finding.track->subject), STR_ARG(finding.track->subject));
        describe_move(finding.track, finding.before, finding.after, &text);
        buf_printf(&text, ", and that in %.*s fell from %s to %s.",
                   STR_ARG(source->finding.track->subject),
                   spell_value(&finding.track->measure, source->finding.before).text,
                   spell_value(&finding.track->measure, source->finding.after).text);
        finding.code = TREND_MOVED;
        finding.is_worse = false;
        trend_add_finding(trend, finding, &text);
    }
}

/* Whether `other` is another view of what `lead` shows, and needs no finding of its own. */
static bool is_echo(const Shift *lead, const Shift *other)
{
    const Track *one = lead->finding.track, *track = other->finding.track;
    if (tracks_share_subject(one, track))
        return true;
    if (track->role == TRACK_WHOLE)
        return one->role == TRACK_SUBJECT && one->kind->artifact == track->kind->artifact;
    return track->role == TRACK_SUBJECT && one->kind && track->kind->are_parts &&
           one->kind->artifact == track->kind->artifact;
}

/* Names the parts, such as endpoints, in which a change shows. */
static void tell_echoes(Shifts *shifts, const Shift *lead, Buf *text)
{
    Names parts = {0};
    vec_each (other, shifts) {
        if (!is_companion(lead, other) || !is_echo(lead, other))
            continue;
        other->is_told = true;
        Str subject = other->finding.track->subject;
        if (subject.len > 0 && !str_equal(subject, lead->finding.track->subject))
            names_intern(&parts, subject);
    }
    for (uint32_t i = 0; i < parts.texts.len && i < MOST_NAMED; i++)
        buf_printf(text, "%s%.*s", i ? ", " : " It shows in ", STR_BRIEF(names_text(&parts, i)));
    if (parts.texts.len > MOST_NAMED)
        buf_printf(text, " and %zu more", parts.texts.len - MOST_NAMED);
    buf_add(text, parts.texts.len ? STR(".") : STR(""));
    names_free(&parts);
}

static bool is_peer(const Track *a, const Track *b)
{
    return b->role == TRACK_SUBJECT && a->kind == b->kind &&
           strcmp(a->measure.name, b->measure.name) == 0;
}

/* When nearly every subject changes at once, none of them is the cause. */
static bool tell_common_change(const Trend *trend, Shifts *shifts, const Shift *lead, Buf *text)
{
    const Track *track = lead->finding.track;
    size_t peers = 0, changed = 1;
    vec_each (other, &trend->tracks)
        peers += is_peer(track, other);
    vec_each (other, shifts)
        changed += is_companion(lead, other) && is_peer(track, other->finding.track);
    if (track->role != TRACK_SUBJECT || changed < LEAST_TOGETHER ||
        (double)changed < MOST_SUBJECTS * (double)peers)
        return false;
    vec_each (other, shifts)
        other->is_told |= is_companion(lead, other) && other->finding.track->kind == track->kind;
    buf_printf(text,
               " So did %zu of the %zu other %ss, which points to the machine or to something "
               "that they share.",
               changed - 1, peers - 1, track->kind->subject);
    return true;
}

static Shift *companion_with(Shifts *shifts, const Shift *lead, TrackRole role, const Shift *like)
{
    vec_each (other, shifts)
        if (is_companion(lead, other) && other->finding.track->role == role &&
            (!like || share_metric(like, other)))
            return other;
    return NULL;
}

/* The part of a change of the whole that a function's change makes. */
static double part_of_whole(const Shift *function, const Shift *whole)
{
    if (!function->finding.track->is_scaled)
        return function->amount / whole->amount;
    return function->amount / (whole->finding.ratio - 1);
}

static bool has_profiles(const Trend *trend)
{
    vec_each (track, &trend->tracks)
        if (track->role == TRACK_PROFILE)
            return true;
    return false;
}

static bool is_function_beside(const Shift *lead, const Shift *other)
{
    return other->finding.track->role == TRACK_FUNCTION && is_companion(lead, other) &&
           share_metric(lead, other);
}

/* Whether every sizeable function that the lead's caller calls changed with it. */
static bool caller_accounts(const Trend *trend, const Shifts *shifts, const Shift *lead)
{
    const Track *track = lead->finding.track;
    size_t callees = 0, changed = 1;
    vec_each (other, &trend->tracks)
        callees += other->role == TRACK_FUNCTION && str_equal(other->caller, track->caller) &&
                   str_equal(other->family, track->family) &&
                   strcmp(other->measure.name, track->measure.name) == 0;
    vec_each (other, shifts)
        changed += is_function_beside(lead, other) &&
                   str_equal(other->finding.track->caller, track->caller);
    return track->caller.len > 0 && changed > 1 && changed >= callees;
}

/* A function that is called more often, or no longer, takes its callees with it. This finds the
 * top of the calls that changed together, and makes them one cause. */
static void tell_callees(const Trend *trend, Shifts *shifts, Shift *lead, Buf *text)
{
    Names together = {0};
    const Track *track = lead->finding.track;
    Str top = caller_accounts(trend, shifts, lead) ? track->caller : track->subject;
    Str above = top.ptr == track->subject.ptr ? track->caller : STR("");
    names_intern(&together, top);
    names_intern(&together, track->subject);
    for (size_t known = 0; known < together.texts.len;) {
        known = together.texts.len;
        vec_each (other, shifts) {
            const Track *its = other->finding.track;
            bool is_above = str_equal(its->subject, above) || str_equal(its->subject, top);
            if (!is_function_beside(lead, other) ||
                (!is_above && names_find(&together, its->caller) == NO_ID))
                continue;
            top = is_above ? its->subject : top;
            above = is_above ? its->caller : above;
            other->is_told = true;
            lead->amount += other->amount;
            names_intern(&together, its->subject);
        }
    }
    if (together.texts.len > 1) {
        lead->finding.function = top;
        buf_printf(text, " It is one of %zu functions that changed together, starting in %.*s.",
                   together.texts.len, STR_ARG(top));
    }
    names_free(&together);
}

/* Adds what the profiles show beside a change of latency or of a subject. */
static void tell_cause(const Trend *trend, Shifts *shifts, Shift *lead, Buf *text)
{
    Shift *function = companion_with(shifts, lead, TRACK_FUNCTION, NULL);
    Shift *whole = companion_with(shifts, lead, TRACK_PROFILE, function);
    Shift *cause = function && (!whole || part_of_whole(function, whole) >= ACCOUNTING_PART)
                       ? function
                       : whole;
    if (!cause) {
        buf_add(text, has_profiles(trend) ? STR(" No function accounts for it.") : STR(""));
        return;
    }
    buf_add(text, STR(" With it, "));
    describe_move(cause->finding.track, cause->finding.before, cause->finding.after, text);
    buf_add(text, cause == whole ? STR(", and no one function accounts for that.") : STR("."));
    cause->is_told = true;
    if (cause != whole)
        tell_callees(trend, shifts, cause, text);
    lead->finding.blamed = cause->finding.blamed;
    lead->finding.function = cause->finding.function;
    lead->finding.blamed_before = cause->finding.before;
    lead->finding.blamed_after = cause->finding.after;
    if (whole)
        whole->is_told = true;
}

static void tell_function(const Trend *trend, Shifts *shifts, Shift *lead, Buf *text)
{
    double ratio = lead->finding.ratio;
    if (lead->finding.track->is_scaled && ratio > 0 && isfinite(ratio))
        buf_printf(text, " Against the functions that did not change, it costs %s times as much.",
                   spell_significant(ratio, 2).text);
    tell_callees(trend, shifts, lead, text);
    Shift *whole = companion_with(shifts, lead, TRACK_PROFILE, lead);
    if (whole && part_of_whole(lead, whole) >= ACCOUNTING_PART)
        whole->is_told = true;
}

static void tell(Trend *trend, Shifts *shifts, Shift *lead)
{
    const Track *track = lead->finding.track;
    Buf text = {0}, conditions = {0};
    lead->is_told = true;
    describe_shift(trend, &lead->finding, &text);
    if (track->role == TRACK_FUNCTION) {
        tell_function(trend, shifts, lead, &text);
    } else if (track->role == TRACK_PROFILE) {
        buf_printf(&text, " No one function accounts for it, as %s.",
                   lead->finding.is_worse ? "on a slower machine or with more work"
                                          : "on a faster machine or with less work");
    } else if (!tell_common_change(trend, shifts, lead, &text)) {
        tell_echoes(shifts, lead, &text);
        tell_cause(trend, shifts, lead, &text);
    }
    if (lead->finding.code == TREND_STEP &&
        describe_new_conditions(trend, lead->finding.at, &conditions))
        buf_printf(&text, " There %s, so the code may not be the cause.", buf_c_str(&conditions));
    vec_free(&conditions);
    trend_add_finding(trend, lead->finding, &text);
}

void tell_shifts(Trend *trend, Shifts *shifts)
{
    vec_sort(shifts, by_precedence);
    tell_moves(trend, shifts);
    vec_each (shift, shifts)
        if (!shift->is_told)
            tell(trend, shifts, shift);
}
