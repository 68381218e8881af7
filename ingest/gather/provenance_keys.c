#include "gather/provenance_keys.h"

#include <math.h>

#include "base/buf.h"
#include "base/number.h"
#include "base/time_unit.h"
#include "base/timestamp.h"
#include "base/words.h"
#include "decode/csv.h"
#include "gather/capture_command.h"
#include "model/samples.h"

#define FOR_KIND(kind) (1U << (kind))
#define FOR_ALL (~0U)

static const struct {
    const char *name;
    unsigned kinds;      /* what it applies to when no file is named */
    const char *choices; /* or NULL */
    bool is_number;
} keys[] = {
    {"build", FOR_ALL, NULL, false},
    {"environment", FOR_ALL, NULL, false},
    {"cache", FOR_ALL, NULL, false},
    {"dataset", FOR_ALL, NULL, false},
    {"commit", FOR_ALL, NULL, false},
    {"order", FOR_ALL, NULL, false},
    {"time", FOR_ALL, NULL, false},
    {"group", FOR_ALL, NULL, false},
    {"run", FOR_ALL, NULL, false},
    {"relation", FOR_ALL, "repeats, parts, snapshots, steps", false},
    {"subject", FOR_ALL, NULL, false},
    {"role", FOR_ALL, "measured, profiled, warmup", false},
    {"command", FOR_ALL, NULL, false},
    {"tool", FOR_ALL, NULL, false},
    {"note", FOR_ALL, NULL, false},
    {"model", FOR_KIND(KIND_LOAD), "open, paced, closed, unknown", false},
    {"rate", FOR_KIND(KIND_LOAD), NULL, true},
    {"generator-cpu", FOR_KIND(KIND_LOAD), NULL, false},
    {"covers", FOR_KIND(KIND_QUERIES), NULL, false},
    {"extra-requests", FOR_KIND(KIND_QUERIES), NULL, true},
    {"mode", FOR_KIND(KIND_PROFILE), NULL, false},
    {"unit", FOR_KIND(KIND_PROFILE), NULL, false},
    {KEY_SOURCE_URL, FOR_KIND(KIND_PROFILE), NULL, false},
    {"processor", FOR_KIND(KIND_BENCHMARKS), NULL, false},
    {"platform", FOR_KIND(KIND_BENCHMARKS), NULL, false},
    {"work", FOR_ALL, NULL, true},
};

static size_t find_key(Str name)
{
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (str_is(name, keys[i].name))
            return i;
    return STR_NOWHERE;
}

static Where where_stated(const Setting *setting)
{
    return where_file(setting->source.ptr);
}

static bool check_choice(Setting *setting, const char *choices, Error *err)
{
    Str value = str_is_caseless(setting->value, "warm-up") ? STR("warmup") : setting->value;
    for (Str rest = str_of(choices); rest.len;) {
        Str choice = str_trim(str_take(&rest, ','));
        if (str_equal_caseless(value, choice)) {
            setting->value = choice;
            return true;
        }
    }
    return fail(err, where_stated(setting), "%.*s is \"%.*s\", but must be one of %s%s",
                STR_ARG(setting->key), STR_BRIEF(value), choices,
                str_has(value, "#") ? "; a comment needs a line of its own" : "");
}

static bool is_in_unit(char c)
{
    return is_letter(c) || c == '/' || c == ' ';
}

/* Seconds in the period of "req/s" or "/min"; NAN for a unit that is no rate. */
static double rate_period(Str unit)
{
    if (unit.len == 0 || str_is(unit, "rps") || str_is(unit, "qps") || str_ends(unit, "/s") ||
        str_ends(unit, "/sec") || str_ends(unit, " second"))
        return 1;
    return str_is(unit, "rpm") || str_ends(unit, "/m") || str_ends(unit, "/min") ? 60 : NAN;
}

/* Takes the "k" of "5k/s" or the word of "2 million", and gives its value; else 1. */
static double take_multiplier(Str *unit)
{
    Str rest = str_trim_left(*unit), word = str_take_while(&rest, is_letter);
    double times = words_equal("k|K|thousand", word) ? 1e3
                   : words_equal("M|million", word)  ? 1e6
                                                     : 1;
    if (times > 1)
        *unit = rest;
    return times;
}

static bool check_number(Setting *setting, Arena *arena, Evidence *evidence, Error *err)
{
    Str unit = setting->value;
    double number = NAN;
    bool parsed = csv_number(str_take_among(&unit, DIGITS ".,"), '.', &number);
    number *= take_multiplier(&unit);
    if (str_is(setting->key, "rate"))
        number /= rate_period(str_trim(unit));
    else if (unit.len && unit.ptr[0] != ' ')
        parsed = false;
    bool may_be_zero = str_is(setting->key, "extra-requests");
    if (!parsed || (unit.len && !str_all(unit, is_in_unit)) || !(number < 1e15) ||
        (number < 1e-6 && !may_be_zero))
        return fail(err, where_stated(setting), "%.*s is \"%.*s\", but must be a number%s%s",
                    STR_ARG(setting->key), STR_BRIEF(setting->value), may_be_zero ? "" : " above 0",
                    str_has(unit, "#") ? "; a comment needs a line of its own" : "");
    setting->value = arena_printf(arena, "%.15g", number);
    if (str_is(setting->key, "work") && (str_ends(unit, "B") || time_unit_ns(str_trim(unit)) > 0))
        evidence_warn(evidence,
                      "%s: work is taken as %s without its unit, so state every run's in%.*s",
                      setting->source.ptr, setting->value.ptr, STR_BRIEF(unit));
    return true;
}

static void warn_unknown(const Setting *setting, Evidence *evidence)
{
    Buf known = {0};
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        buf_printf(&known, "%s, ", keys[i].name);
    evidence_warn(evidence, "%s: unknown key \"%.*s\"; the keys are %sand waive.CODE",
                  setting->source.ptr, STR_BRIEF(setting->key), buf_c_str(&known));
    vec_free(&known);
}

bool setting_check(Setting *setting, Arena *arena, Evidence *evidence, Error *err)
{
    if (str_starts(setting->key, "waive."))
        return setting->value.len > 0 ||
               fail(err, where_stated(setting), "%.*s needs a reason", STR_BRIEF(setting->key));
    size_t key = find_key(setting->key);
    if (key == STR_NOWHERE)
        warn_unknown(setting, evidence);
    if (key == STR_NOWHERE || setting->value.len == 0)
        return true;
    Timestamp moment;
    if (str_is(setting->key, "time") && !parse_timestamp(setting->value, &moment))
        return fail(err, where_stated(setting),
                    "time is \"%.*s\", but must be like 2025-03-01T14:30:00Z",
                    STR_BRIEF(setting->value));
    if (keys[key].choices)
        return check_choice(setting, keys[key].choices, err);
    return !keys[key].is_number || check_number(setting, arena, evidence, err);
}

/* Tables come from the tools that profile. */
static ArtifactKind producer_kind(const Artifact *artifact)
{
    ArtifactKind kind = artifact_kind(artifact);
    return kind == KIND_TABLE ? KIND_PROFILE : kind;
}

bool setting_concerns(const Setting *setting, const Artifact *artifact)
{
    ArtifactKind kind = producer_kind(artifact);
    if (str_is(setting->key, "command") || str_is(setting->key, "tool")) {
        CommandFacts facts = command_facts(setting->value, kind);
        /* A load test is often started by a script that node runs. */
        return facts.tool.len == 0 || facts.kind == kind ||
               (kind == KIND_LOAD && str_is(facts.tool, "node") &&
                str_is(setting->key, "command") && !str_has(setting->value, "-prof"));
    }
    size_t key = find_key(setting->key);
    return key == STR_NOWHERE || (keys[key].kinds & FOR_KIND(kind));
}

/* Splits "k6@1.2.3" or "k6 v1.2.3", and returns the name. wrk2's executable is called wrk. */
static Str split_tool(Str tool, Str *version)
{
    Str name = str_take_until(&tool, "@ \t");
    str_take_while(&tool, is_not_digit);
    *version = str_take_while(&tool, is_digit_or_dot);
    return str_is(name, "wrk2") ? STR("wrk") : name;
}

/* Profilers go by many names (node, V8, Chrome), so only their versions can disagree. */
static bool tools_agree(const Artifact *artifact, Str known, Str stated)
{
    Str known_version;
    Str stated_version;
    Str name = split_tool(known, &known_version);
    CommandFacts named = command_facts(stated, KIND_LOAD);
    if (!str_equal(name, split_tool(stated, &stated_version)))
        return !artifact->load || named.tool.len == 0;
    size_t shared = MIN(known_version.len, stated_version.len);
    return str_equal(str_head(known_version, shared), str_head(stated_version, shared));
}

static bool agrees(const Artifact *artifact, const Detail *known, Str value)
{
    double known_number;
    double number;
    if (str_is(known->key, "tool"))
        return tools_agree(artifact, known->value, value);
    /* k6's banner rounds its rate to two places. */
    if (str_is(known->key, "rate") && parse_double(known->value, &known_number) &&
        parse_double(value, &number))
        return fabs(known_number - number) <= 0.005 * fmax(number, 1);
    /* A recorder notes its own arguments, which is only a part of what was typed. */
    return str_is(known->key, "command") || str_equal(known->value, value);
}

static void forget_count(Sample *sample, void *unused)
{
    (void)unused;
    sample->count = 0;
}

/* Bare weights are taken for sample counts until someone says what they are. */
static void set_unit(Profile *profile, Str unit)
{
    if (str_is(unit, "ns"))
        unit = STR(UNIT_NANOSECONDS);
    bool is_level = str_is(unit, "bytes-in-use");
    vec_each (metric, &profile->metrics) {
        if (!metric->info.guessed && metric->info.unit.len > 0)
            continue;
        metric->info.guessed = false;
        metric->info.unit = is_level ? STR(UNIT_BYTES) : unit;
        metric->info.snapshot |= is_level;
        if (str_is(unit, UNIT_SAMPLES))
            continue;
        metric->info.counted = false;
        metric->count = 0;
        samples_edit(metric, forget_count, NULL);
    }
}

static void record(Artifact *artifact, const Setting *setting, Origin origin)
{
    Detail *detail = artifact_set(artifact, setting->key, setting->value, origin);
    detail->source = artifact_keep(artifact, setting->source);
    if (artifact->load && str_is(detail->key, "model"))
        load_model_parse(detail->value, &artifact->load->model);
    if (artifact->load && str_is(detail->key, "rate"))
        parse_double(detail->value, &artifact->load->target_rate);
    if (str_is(detail->key, "unit"))
        set_unit(&artifact->profile, detail->value);
    if (str_is(detail->key, "mode") &&
        (str_starts(detail->value, "instrument") || str_starts(detail->value, "trac")))
        vec_each (metric, &artifact->profile.metrics)
            metric->info.traced = true;
}

/* Records one thing that the command shows, unless the file or the user has said it. */
static void infer(Artifact *artifact, Setting shown, Evidence *evidence)
{
    const Detail *known = provenance_find(&artifact->provenance, shown.key);
    if (known && known->origin == ORIGIN_STATED)
        return;
    if (known && known->source.len == 0 && !agrees(artifact, known, shown.value))
        evidence_warn(evidence, "%s: the command shows %.*s %.*s, but %s %s %.*s", shown.source.ptr,
                      STR_ARG(shown.key), STR_BRIEF(shown.value), artifact->path.ptr,
                      known->origin == ORIGIN_FILE ? "says" : "suggests", STR_BRIEF(known->value));
    if (!known || known->origin != ORIGIN_FILE)
        record(artifact, &shown, ORIGIN_INFERRED);
}

static void infer_from_command(Artifact *artifact, const Setting *command, Evidence *evidence)
{
    CommandFacts facts = command_facts(command->value, producer_kind(artifact));
    if (facts.tool.len == 0 || facts.kind != producer_kind(artifact))
        return;
    Str known = provenance_get(&artifact->provenance, "tool");
    if (artifact->load && known.len && !tools_agree(artifact, known, facts.tool)) {
        evidence_warn(evidence, "%s: the command runs %.*s, but %s is from %.*s",
                      command->source.ptr, STR_ARG(facts.tool), artifact->path.ptr,
                      STR_BRIEF(known));
        return;
    }
    /* autocannon's JSON shows this itself. */
    if (artifact->load && str_is(artifact->format, "autocannon-text"))
        artifact->load->adjusted = facts.adjusted && artifact->load->percentiles.len > 0;
    Arena scratch = {0};
    Str tool = arena_printf(&scratch, "%.*s%s%.*s", STR_ARG(facts.tool),
                            facts.version.len ? "@" : "", STR_ARG(facts.version));
    const struct {
        const char *key;
        Str value;
    } shown[] = {
        {"tool", tool},
        {"mode", str_of(facts.mode)},
        {"model", facts.model ? str_of(load_model_name(facts.model)) : STR("")},
        {"rate", isnan(facts.rate) ? STR("") : arena_printf(&scratch, "%.10g", facts.rate)},
    };
    for (size_t i = 0; i < COUNT_OF(shown); i++)
        if (shown[i].value.len)
            infer(artifact,
                  (Setting){.key = str_of(shown[i].key),
                            .value = shown[i].value,
                            .source = command->source},
                  evidence);
    arena_free(&scratch);
}

static bool state(Artifact *artifact, const Setting *setting, Evidence *evidence, Error *err)
{
    const Detail *known = provenance_find(&artifact->provenance, setting->key);
    bool contradicts =
        known && known->origin != ORIGIN_STATED && !agrees(artifact, known, setting->value);
    if (contradicts && known->origin == ORIGIN_FILE)
        return fail(err, where_stated(setting),
                    "%.*s = %.*s contradicts %s, which says %.*s; correct it, or state it only for "
                    "the files that it describes",
                    STR_ARG(setting->key), STR_BRIEF(setting->value), artifact->path.ptr,
                    STR_BRIEF(known->value));
    if (contradicts)
        evidence_warn(evidence, "%s: %.*s = %.*s is used, but %s%s suggests %.*s",
                      setting->source.ptr, STR_ARG(setting->key), STR_BRIEF(setting->value),
                      known->source.len ? "the command of " : "", artifact->path.ptr,
                      STR_BRIEF(known->value));
    bool adds_nothing = known && known->origin == ORIGIN_FILE && !str_is(known->key, "command") &&
                        !(str_is(known->key, "tool") && setting->value.len > known->value.len);
    if (!adds_nothing)
        record(artifact, setting, ORIGIN_STATED);
    return true;
}

bool artifact_state(Artifact *artifact, const SettingList *chosen, Evidence *evidence, Error *err)
{
    vec_each (setting, chosen)
        if (str_is(setting->key, "command"))
            infer_from_command(artifact, setting, evidence);
    /* Backwards, which is the order that they were written in. */
    for (size_t i = chosen->len; i-- > 0;)
        if (chosen->at[i].value.len && !state(artifact, &chosen->at[i], evidence, err))
            return false;
    return true;
}
