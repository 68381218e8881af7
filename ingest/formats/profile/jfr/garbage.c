#include "formats/profile/jfr/garbage.h"

#include <math.h>

#include "base/limits.h"
#include "base/number.h"

/* No collector or cause has a name near this long. */
#define LONGEST_NAME 80

static void add_text(Artifact *artifact, Table *table, Str text)
{
    vec_push(&table->cells, (Cell){NAN, artifact_keep(artifact, text)});
}

/* Both tables end with these two. */
static void add_pause_columns(Table *table)
{
    vec_push(&table->columns, (Column){STR("Total Pause"), STR(UNIT_MILLISECONDS)});
    vec_push(&table->columns, (Column){STR("Longest Pause"), STR(UNIT_MILLISECONDS)});
}

static void add_pause_cells(Table *table, int64_t total_ns, int64_t longest_ns)
{
    vec_push(&table->cells, (Cell){(double)total_ns / 1e6, STR("")});
    vec_push(&table->cells, (Cell){(double)longest_ns / 1e6, STR("")});
}

bool jfr_garbage_add(JfrGarbage *garbage, Reading *reading, JfrCollection collection)
{
    Table *table = &garbage->collections;
    if (table->columns.len == 0) {
        table->title = STR("Garbage collections");
        vec_push(&table->columns, (Column){STR("GC ID"), STR("")});
        vec_push(&table->columns, (Column){STR("Collector"), STR("")});
        vec_push(&table->columns, (Column){STR("Cause"), STR("")});
        add_pause_columns(table);
    }
    if (table_rows(table) == LIMIT_ROWS)
        return fail_file(reading, "more garbage collections than the limit of %s",
                         spell_count(LIMIT_ROWS).text);
    Str name = str_head(collection.collector, LONGEST_NAME);
    add_text(reading->artifact, table, str_of(spell_decimal(collection.id, 0).text));
    add_text(reading->artifact, table, name);
    add_text(reading->artifact, table, str_head(collection.cause, LONGEST_NAME));
    add_pause_cells(table, collection.total_ns, collection.longest_ns);

    uint32_t id = names_intern(&garbage->names, name);
    if (id == garbage->collectors.len)
        vec_push(&garbage->collectors, (JfrCollector){0});
    JfrCollector *collector = &garbage->collectors.at[id];
    collector->count++;
    collector->longest_ns = MAX(collector->longest_ns, collection.longest_ns);
    return checked_add(&collector->total_ns, collection.total_ns) ||
           fail_file(reading, "the GC pauses add up to more than the limit of 2^63 ns");
}

void jfr_garbage_add_pause(JfrGarbage *garbage, JfrPause pause)
{
    if (garbage->pauses.len <= BUDGET_GC_PAUSES)
        vec_push(&garbage->pauses, pause);
}

static void add_tables(JfrGarbage *garbage, Artifact *artifact)
{
    Table *table = artifact_add_table(artifact, STR("GC pauses"));
    vec_push(&table->columns, (Column){STR("Collector"), STR("")});
    vec_push(&table->columns, (Column){STR("Collections"), STR(UNIT_COUNT)});
    add_pause_columns(table);
    for (uint32_t id = 0; id < garbage->collectors.len; id++) {
        const JfrCollector *collector = &garbage->collectors.at[id];
        add_text(artifact, table, names_text(&garbage->names, id));
        vec_push(&table->cells, (Cell){(double)collector->count, STR("")});
        add_pause_cells(table, collector->total_ns, collector->longest_ns);
    }
    vec_push(&artifact->tables, garbage->collections);
    garbage->collections = (Table){0};
}

void jfr_garbage_settle(JfrGarbage *garbage, Reading *reading)
{
    if (garbage->collectors.len > 0)
        add_tables(garbage, reading->artifact);
    Builder *builder = reading->builder;
    if (garbage->pauses.len > BUDGET_GC_PAUSES || builder->first_time > builder->last_time)
        return;
    Pause *pauses = arena_new(&reading->artifact->arena, Pause, garbage->pauses.len);
    builder->profile.pauses = pauses;
    vec_each (pause, &garbage->pauses) {
        int64_t start;
        if (!__builtin_sub_overflow(pause->start_ns, builder->first_time, &start))
            pauses[builder->profile.pause_count++] =
                (Pause){(double)start / 1e9, (double)pause->duration_ns / 1e6};
    }
}

void jfr_garbage_free(JfrGarbage *garbage)
{
    table_free(&garbage->collections);
    names_free(&garbage->names);
    vec_free(&garbage->collectors);
    vec_free(&garbage->pauses);
}
