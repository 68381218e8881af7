#include "export/block_json.h"

#include "base/varint.h"
#include "block/fields.h"
#include "emit/json.h"
#include "gather/read_file.h"

/* cJSON's own printer would pass on invalid UTF-8. Its parser bounds the depth. */
static void write_value(JsonWriter *json, const cJSON *node) // NOLINT(misc-no-recursion)
{
    if (cJSON_IsString(node)) {
        emit_text(json, NULL, str_of(node->valuestring));
    } else if (cJSON_IsNumber(node) && isfinite(node->valuedouble)) {
        emit_trusted(json, NULL, spell_exactly(node->valuedouble).text);
    } else if (cJSON_IsArray(node) || cJSON_IsObject(node)) {
        (cJSON_IsObject(node) ? emit_object : emit_array)(json, NULL);
        for (const cJSON *item = node->child; item; item = item->next) {
            if (cJSON_IsObject(node))
                emit_key(json, str_of(item->string));
            write_value(json, item);
        }
        emit_end(json);
    } else if (cJSON_IsBool(node)) {
        emit_flag(json, NULL, cJSON_IsTrue(node));
    } else {
        emit_null(json, NULL);
    }
}

static void write_names(JsonWriter *json, Str names)
{
    emit_array(on_new_line(json, 0), "names");
    emit_tight_commas(json);
    for (Str name; sized_take(&names, &name);)
        emit_text(json, NULL, name);
    emit_end(json);
}

static bool is_column(Str name)
{
    return str_has(name, ".") && !str_starts(name, "writeup.") && !str_starts(name, "shown.");
}

static void write_column(JsonWriter *json, Str name, Str column)
{
    bool holds_steps = str_is(name, "function.name") || str_is(name, "frame.function") ||
                       str_is(name, "sample.stack");
    uint64_t sum = 0;
    emit_key(on_new_line(json, 0), name);
    emit_array(json, NULL);
    emit_tight_commas(json);
    for (int64_t value; varint_take_signed(&column, &value);) {
        sum += (uint64_t)value;
        emit_decimal(json, NULL, holds_steps ? (int64_t)sum : value, 0);
    }
    emit_end(json);
}

void block_write_json(Out *out, const Block *block)
{
    static const char *const documents[] = {"page", "evidence", "writeup"};
    JsonWriter *json = &(JsonWriter){.out = out};
    emit_document(json);
    /* The mark keeps the file from being taken for a capture. */
    emit_trusted(json, "mark", "\"" OUTPUT_MARK "\"");
    for (size_t i = 0; i < COUNT_OF(documents); i++) {
        cJSON *tree = block_get_json(block, str_of(documents[i]));
        emit_key(on_new_line(json, 0), str_of(documents[i]));
        json->compact = true;
        write_value(json, tree);
        json->compact = false;
        cJSON_Delete(tree);
    }
    write_names(json, block_get(block, STR("names")));
    emit_object(on_new_line(json, 0), "columns");
    vec_each (name, &block->names.texts)
        if (is_column(*name))
            write_column(json, *name, block_get(block, *name));
    emit_end(json);
    emit_end(json);
}
