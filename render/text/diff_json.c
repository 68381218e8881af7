#include "text/diff_json.h"

#include "base/number.h"
#include "compare/profiles.h"
#include "doc/sides.h"
#include "emit/json.h"

static void write_interval(JsonWriter *json, const char *key, Interval interval)
{
    if (isfinite(interval.low) && isfinite(interval.high))
        emit_numbers(json, key, (double[]){interval.low, interval.high}, 2);
    else
        emit_null(json, key);
}

/* Starts an object of a list, on a line of its own, with its first member. */
static void open_item(JsonWriter *json, const char *key, Str text)
{
    emit_object(on_new_line(json, 0), NULL);
    emit_text(json, key, text);
}

static void write_verdict(JsonWriter *json, const Comparison *comparison)
{
    emit_text(json, "verdict", str_of(verdict_name(comparison->verdict)));
    emit_text(json, "gate", str_of(gate_name(comparison->gate)));
    emit_optional(json, "headline", comparison->headline);
    emit_optional(json, "sensitivity", comparison->sensitivity);
    emit_optional(json, "advice", comparison->advice);
    emit_optional(json, "shape", comparison->shape);
    emit_optional(json, "percentile", comparison->deciding ? comparison->deciding->name : STR(""));
    emit_number(json, "threshold", round_places(comparison->options.threshold * 100, 9));

    emit_array(on_new_line(json, 0), "reasons");
    vec_each (reason, &comparison->reasons) {
        open_item(json, "code", reason->code);
        emit_optional(json, "text", reason->text);
        emit_optional(json, "waived", reason->waived);
        emit_end(json);
    }
    emit_end(json);
    emit_array(on_new_line(json, 0), "waivers");
    vec_each (waiver, &comparison->waivers) {
        open_item(json, "code", waiver->code);
        emit_optional(json, "reason", waiver->reason);
        emit_end(json);
    }
    emit_end(json);
    emit_caveats(on_new_line(json, 0), &comparison->caveats);
    emit_array(on_new_line(json, 0), "unread");
    vec_each (file, &comparison->unread) {
        open_item(json, "path", file->path);
        emit_text(json, "reason", file->reason);
        emit_flag(json, "harmless", !file->may_be_evidence);
        emit_end(json);
    }
    emit_end(json);
    emit_object(on_new_line(json, 0), "noise");
    emit_optional(json, "measure", comparison->noise.measure);
    each_side (side)
        emit_number(json, side_name(side), comparison->noise.of[side]);
    emit_end(json);
}

static void write_load_change(JsonWriter *json, const LoadChange *change)
{
    const MedianShift *shift = &change->shift;
    each_side (side) {
        emit_object(json, side_name(side));
        emit_numbers(json, "runs", change->runs[side].at, change->runs[side].len);
        emit_number(json, "median", side == BEFORE ? shift->before : shift->after);
        emit_end(json);
    }
    write_interval(json, "interval", shift->interval);
    emit_number(json, "band", shift->band);
    emit_number(json, "p", shift->p);
    emit_number(json, "detectable", shift->detectable);
    emit_optional(
        json, "verdict",
        str_of(load_measure_is_latency(change->measure) ? verdict_name(change->verdict) : ""));
    emit_flag(json, "adjusted", change->adjusted);
    emit_end(json);
}

static void write_profile_side(JsonWriter *json, const ProfileSide *side)
{
    const View *view = &side->view;
    double unit = (double)power_of_ten(view->metric.places);
    emit_text(json, "name", view->metric.name);
    emit_optional(json, "unit", view->metric.unit);
    emit_number(json, "total", (double)view->whole.weight / unit);
    emit_number(json, "samples", view->metric.counted ? (double)view->whole.count : NAN);
    emit_number(json, "idle", (double)view->idle.weight / unit);
    emit_array(json, "runs");
    vec_each (run, &side->runs) {
        open_item(json, "name", run->name);
        emit_number(json, "total", (double)run->whole.weight / unit);
        emit_number(json, "samples", view->metric.counted ? (double)run->whole.count : NAN);
        emit_number(json, "duration_s", run->duration_s);
        emit_number(json, "divisor", run->divisor);
        emit_end(json);
    }
    emit_end(json);
    emit_end(json);
}

static void write_net(JsonWriter *json, const ProfileComparison *profiles)
{
    if (!profiles->tested || profiles->net_basis == BASIS_BEST) {
        emit_null(json, "net");
        return;
    }
    emit_object(json, "net");
    emit_number(json, "change", profiles->net.change);
    write_interval(json, "interval", profiles->net.interval);
    emit_number(json, "moved", profiles->net.moved);
    emit_end(json);
}

static void write_metric(JsonWriter *json, const Comparison *comparison)
{
    const ProfileComparison *profiles = &comparison->profiles;
    const char *basis = comparison->queries.per_request ? basis_name(BASIS_REQUEST) : "";
    emit_optional(json, "basis", str_of(profiles->present ? basis_name(profiles->basis) : basis));
    emit_optional(json, "basis_text", profiles->basis_text);
    emit_optional(json, "basis_note", profiles->basis_note);
    emit_optional(json, "filters", comparison_filters(comparison));
    if (!profiles->present) {
        emit_null(on_new_line(json, 0), "metric");
        return;
    }
    emit_object(on_new_line(json, 0), "metric");
    emit_text(json, "name", profiles->metric.name);
    emit_optional(json, "unit", profiles->metric.unit);
    emit_number(json, "detectable", profiles->detectable);
    emit_flag(json, "scaled", costs_are_scaled(profiles));
    write_net(json, profiles);
    each_side (side) {
        emit_object(json, side_name(side));
        write_profile_side(json, &profiles->sides[side]);
    }
    emit_end(json);
}

static void write_predecessor(JsonWriter *json, const ProfileComparison *profiles,
                              uint32_t function)
{
    const Stacks *stacks = profiles->sides[AFTER].view.stacks;
    uint32_t was = profiles->matching.was[function];
    if (was == NO_ID) {
        emit_null(json, "was");
        return;
    }
    emit_object(json, "was");
    emit_text(json, "name", function_name(stacks, was));
    emit_optional(json, "file", function_file(stacks, was));
    emit_text(json, "match", str_of(function_succession(profiles, function)));
    emit_end(json);
}

static void write_function(JsonWriter *json, const ProfileComparison *profiles,
                           const FunctionChange *change)
{
    const CostChange *self = &change->self;
    emit_optional(json, "file",
                  function_file(profiles->sides[AFTER].view.stacks, change->function));
    each_side (side) {
        const View *view = &profiles->sides[side].view;
        const FunctionCost *cost = &view->functions[change->function];
        emit_object(json, side_name(side));
        emit_number(json, "self", side == BEFORE ? self->before : self->after);
        emit_number(json, "total", side == BEFORE ? change->total.before : change->total.after);
        emit_number(json, "self_samples", view->metric.counted ? (double)cost->self.count : NAN);
        emit_number(json, "total_samples", view->metric.counted ? (double)cost->total.count : NAN);
        emit_end(json);
    }
    emit_number(json, "difference", self->after - self->before);
    emit_number(json, "ratio", self->after / self->before);
    write_interval(json, "interval", self->interval);
    emit_optional(json, "change", str_of(change_name(self->change)));
    write_interval(json, "total_interval", change->total.interval);
    emit_optional(json, "total_change", str_of(change_name(change->total.change)));
    emit_optional(json, "doubt", str_of(doubt_name(change->doubt)));
    write_predecessor(json, profiles, change->function);
    emit_end(json);
}

static void write_statement(JsonWriter *json, const StatementChange *change)
{
    each_side (side) {
        const QueryNumbers *numbers = &change->medians[side];
        emit_object(json, side_name(side));
        emit_number(json, "calls", numbers->calls);
        emit_number(json, "total_ms", numbers->total_ms);
        emit_number(json, "rows", numbers->rows);
        emit_number(json, "calls_per_request", numbers->per_request);
        emit_number(json, "ms_per_request", numbers->ms_per_request);
        emit_end(json);
    }
    emit_optional(json, "change", str_of(change_name(change->change)));
    emit_optional(json, "replaced_by", change->replaced_by);
    emit_optional(json, "replaces", change->replaces);
    emit_optional(json, "calls_change", str_of(change_name(change->calls.change)));
    write_interval(json, "calls_interval", change->calls.interval);
    emit_optional(json, "time_change", str_of(change_name(change->time_ms.change)));
    write_interval(json, "time_interval", change->time_ms.interval);
    emit_end(json);
}

static void write_subject(JsonWriter *json, const SubjectChange *change)
{
    const JointShift *shift = &change->shift;
    open_item(json, "kind", str_of(change->kind->name));
    emit_text(json, "name", change->name);
    emit_text(json, "measure", str_of(change->measure.name));
    emit_text(json, "unit", str_of(measure_unit_name(change->measure.unit)));
    each_side (side) {
        emit_object(json, side_name(side));
        emit_numbers(json, "runs", shift->runs[side].at, shift->runs[side].len);
        emit_number(json, "median", shift->medians[side]);
        emit_end(json);
    }
    write_interval(json, "interval", shift->interval);
    emit_number(json, "p", shift->p);
    emit_number(json, "joint_p", shift->joint_p);
    emit_text(json, "verdict", str_of(verdict_name(change->verdict)));
    emit_end(json);
}

/* A subject that is a file of each run, such as search.json. */
static void write_file_subject(JsonWriter *json, const Comparison *comparison)
{
    const LoadChange *change = comparison->deciding;
    if (!change)
        return;
    open_item(json, "kind", STR("file"));
    emit_text(json, "name", comparison->groups[AFTER]->subject);
    emit_text(json, "measure", change->name);
    write_load_change(json, change);
}

void write_diff_json(Out *out, const Comparison *comparison, size_t limit)
{
    JsonWriter *json = &(JsonWriter){.out = out, .compact = true};
    emit_document(json);
    write_verdict(json, comparison);
    emit_array(on_new_line(json, 0), "load");
    vec_each (change, &comparison->load) {
        open_item(json, "name", change->name);
        write_load_change(json, change);
    }
    emit_end(json);
    emit_array(on_new_line(json, 0), "subjects");
    vec_each (change, &comparison->subjects)
        write_subject(json, change);
    if (comparison->others.len > 0)
        write_file_subject(json, comparison);
    vec_each (other, &comparison->others)
        write_file_subject(json, *other);
    emit_end(json);
    emit_array(json, "geometric_means");
    vec_each (mean, &comparison->subject_means) {
        open_item(json, "kind", str_of(mean->kind->name));
        emit_text(json, "measure", str_of(mean->measure));
        emit_number(json, "subjects", (double)mean->subjects);
        emit_number(json, "ratio", mean->ratio);
        emit_end(json);
    }
    emit_end(json);
    write_metric(json, comparison);

    const StatementComparison *queries = &comparison->queries;
    emit_array(on_new_line(json, 0), "statements");
    for (size_t row = 0; row < MIN(limit, queries->statements.len); row++) {
        open_item(json, "query", queries->statements.at[row].query);
        write_statement(json, &queries->statements.at[row]);
    }
    const ProfileComparison *profiles = &comparison->profiles;
    emit_end(json);
    emit_array(on_new_line(json, 0), "functions");
    for (size_t row = 0; row < MIN(limit, profiles->functions.len); row++) {
        const FunctionChange *change = &profiles->functions.at[row];
        open_item(json, "name",
                  function_name(profiles->sides[AFTER].view.stacks, change->function));
        write_function(json, profiles, change);
    }
    emit_end(json);
    emit_end(json);
}
