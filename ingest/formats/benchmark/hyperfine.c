/* hyperfine's --export-json. Times are seconds, and each is that of a process of its own. Its user
 * and system times are means with no value for each run, so they are not read. */
#include "decode/json.h"
#include "decode/json_document.h"
#include "formats/benchmark/results.h"

static Match sniff(Str head)
{
    return json_has_key(head, "results") && str_has(head, "\"command\"") &&
                   str_has(head, "\"median\"") && str_has(head, "\"system\"")
               ? MATCH_YES
               : MATCH_NO;
}

/* One command may be timed twice, with another --prepare or a parameter that only that uses. */
static void name_result(const cJSON *result, Names *commands, bool is_repeated, Buf *name)
{
    name->len = 0;
    buf_add(name, field_text(result, "command"));
    field_each (parameter, is_repeated ? result : NULL, "parameters")
        buf_printf(name, " (%.*s=%.*s)", STR_ARG(field_key(parameter)),
                   STR_ARG(field_text(parameter, NULL)));
    if (names_find(commands, buf_str(name)) != NO_ID)
        buf_printf(name, " #%zu", commands->texts.len + 1);
    names_intern(commands, buf_str(name));
}

static bool read_result(Results *results, const cJSON *result)
{
    if (results->name.len == 0 || !field_first(result, "times"))
        return fail_file(results->reading, "expected \"command\" and \"times\" in each result");
    field_each (time, result, "times") {
        results->process++;
        if (!results_add(results, ELAPSED_TIME(1e9), field_number(time, NULL)))
            return false;
    }
    /* Only --ignore-failure lets these through. A signal leaves null. */
    field_each (status, result, "exit_codes")
        if (field_number(status, NULL) != 0)
            results_add_failure(results, results->name, STR("it did not exit with status 0"));
    return true;
}

static bool read_results(Results *results, const cJSON *root)
{
    Names seen = {0}, repeated = {0}, names = {0};
    field_each (result, root, "results") {
        Str command = field_text(result, "command");
        names_intern(names_find(&seen, command) == NO_ID ? &seen : &repeated, command);
    }
    Buf name = {0};
    bool ok = true;
    for (const cJSON *result = field_first(root, "results"); ok && result; result = result->next) {
        name_result(result, &names, names_find(&repeated, field_text(result, "command")) != NO_ID,
                    &name);
        results->name = buf_str(&name);
        ok = read_result(results, result);
    }
    vec_free(&name);
    names_free(&seen);
    names_free(&repeated);
    names_free(&names);
    return ok;
}

static bool read_hyperfine(Reading *reading)
{
    return results_read_json(reading, "hyperfine", read_results);
}

const Reader hyperfine_reader = {
    .name = "hyperfine-json",
    .summary = "hyperfine --export-json",
    .sniff = sniff,
    .read = read_hyperfine,
};
