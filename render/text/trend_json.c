#include "text/trend_json.h"

#include "emit/json.h"
#include "trend/tracks.h"

static void write_point(JsonWriter *json, const Trend *trend, const TrendPoint *point)
{
    emit_object(on_new_line(json, 2), NULL);
    emit_text(json, "label", point->label);
    emit_number(json, "x", point->x);
    if (trend->options.axis == BY_RATE)
        emit_flag(json, "holds", point->breach.len == 0);
    emit_array(json, "files");
    vec_each (file, &point->files)
        emit_text(json, NULL, (*file)->path);
    emit_end(json);
    emit_end(json);
}

/* Without a track, every member is null. */
static void name_track(JsonWriter *json, const Track *track, Str function)
{
    emit_optional(json, "kind", str_of(!track ? "" : track->kind ? track->kind->name : "profile"));
    emit_optional(json, "measure", str_of(track ? track->measure.name : ""));
    emit_optional(json, "unit", str_of(track ? measure_unit_name(track->measure.unit) : ""));
    emit_optional(json, "subject", track && track->kind ? track->subject : STR(""));
    emit_optional(json, "function", function);
}

static void write_finding(JsonWriter *json, const Trend *trend, const TrendFinding *finding)
{
    emit_object(on_new_line(json, 2), NULL);
    emit_text(json, "code", str_of(trend_code_name(finding->code)));
    emit_text(json, "text", finding->text);
    emit_text(json, "at", trend->points.at[finding->at].label);
    name_track(json, finding->track, finding->function);
    emit_number(json, "before", finding->before);
    emit_number(json, "after", finding->after);
    emit_flag(json, "worse", finding->is_worse);
    if (finding->code == TREND_GROWTH) {
        emit_number(json, "slope", finding->slope);
        emit_numbers(json, "interval", (double[]){finding->interval.low, finding->interval.high},
                     2);
    }
    emit_end(json);
}

static void write_track(JsonWriter *json, const Trend *trend, const Track *track)
{
    emit_object(on_new_line(json, 2), NULL);
    name_track(json, track, track->function == NO_ID ? STR("") : track->subject);
    Buf title = {0};
    track_describe(track, &title);
    emit_text(json, "title", buf_str(&title));
    vec_free(&title);
    emit_array(json, "medians");
    for (size_t point = 0; point < trend->points.len; point++)
        emit_number(json, NULL, track_level(track, point, point + 1));
    emit_end(json);
    emit_end(json);
}

void emit_trend_findings(JsonWriter *json, const Trend *trend)
{
    vec_each (finding, &trend->findings) {
        const Track *profile = finding->blamed ? finding->blamed : finding->track;
        bool has_file = finding->blamed && str_equal(finding->function, profile->subject);
        emit_object(on_new_line(json, 2), NULL);
        emit_text(json, "code", str_of(trend_code_name(finding->code)));
        emit_text(json, "text", finding->text);
        emit_optional(json, "function", finding->function);
        emit_optional(json, "file",
                      has_file ? function_file(trend->stacks, profile->function) : STR(""));
        emit_null(json, "line");
        emit_optional(json, "metric",
                      str_of(profile && !profile->kind ? profile->measure.name : ""));
        emit_null(json, "share");
        emit_null(json, "experiment");
        emit_end(json);
    }
}

void write_trend_json(Out *out, const Trend *trend, const Newest *newest)
{
    JsonWriter *json = &(JsonWriter){.out = out};
    emit_document(json);
    emit_text(json, "axis", str_of(trend_axis_name(trend->options.axis)));
    emit_text(on_new_line(json, 1), "headline", trend->headline);
    emit_flag(json, "undecided", trend->is_undecided);
    emit_text(on_new_line(json, 1), "assumed", trend->assumed);
    if (newest) {
        emit_text(on_new_line(json, 1), "verdict", str_of(verdict_name(newest->verdict)));
        emit_text(json, "gate", str_of(gate_name(newest->gate)));
        emit_text(json, "reason", newest->text);
    }
    emit_array(on_new_line(json, 1), "points");
    vec_each (point, &trend->points)
        write_point(json, trend, point);
    emit_end(json);
    emit_array(on_new_line(json, 1), "findings");
    vec_each (finding, &trend->findings)
        write_finding(json, trend, finding);
    emit_end(json);
    emit_array(on_new_line(json, 1), "series");
    vec_each (track, &trend->tracks)
        write_track(json, trend, track);
    emit_end(json);
    emit_caveats(on_new_line(json, 1), &trend->caveats);
    emit_end(json);
}
