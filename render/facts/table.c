/* Facts that are looked up by name: a table's cell, and a provenance key. */
#include "base/number.h"
#include "facts/internal.h"
#include "measure/tables.h"

#define LISTED_MATCHES 6

typedef struct {
    const Subject *row;
    size_t column;
} Place;

typedef VEC(Place) Places;

static bool has_part(Str text, Str part)
{
    return part.len == 0 || str_find(text, part) != STR_NOWHERE;
}

/* The column that `wanted` names, else the only one of numbers; 0 if there is none. */
static size_t find_column(const Table *table, Str wanted)
{
    size_t found = 0, count = 0;
    for (size_t i = 1; i < table->columns.len; i++) {
        const Column *column = &table->columns.at[i];
        if (wanted.len > 0 && str_equal_caseless(column->name, wanted))
            return i;
        if (wanted.len > 0 ? has_part(column->name, wanted) : column->unit.len > 0) {
            found = i;
            count++;
        }
    }
    return count == 1 ? found : 0;
}

static void find_rows(const Measurements *all, const Target *target, bool exact, Places *places,
                      Nearest *nearest)
{
    vec_each (row, &all->subjects) {
        if (!has_part(row->id, target->id))
            continue;
        if (exact)
            nearest_offer(nearest, row->name);
        if (exact ? str_equal(row->name, target->title) : has_part(row->name, target->title))
            vec_push(places, (Place){row, find_column(row_source(row)->table, target->column)});
    }
}

static bool refuse_column(const Inquiry *inquiry, const Table *table)
{
    Buf why = {0};
    buf_add(&why, STR("choose a column with &column=, one of: "));
    for (size_t i = 1; i < table->columns.len; i++) {
        buf_add(&why, i > 1 ? STR(", ") : STR(""));
        link_encode(table->columns.at[i].name, &why);
    }
    return refuse_with(inquiry, inquiry->target->column.len ? CODE_NO_SUCH_FACT : CODE_AMBIGUOUS,
                       &why);
}

static bool refuse_rows(const Inquiry *inquiry, const Places *places)
{
    Buf why = {0};
    add_quoted(&why, inquiry->target->title);
    buf_printf(&why, " matches %zu rows: ", places->len);
    for (size_t i = 0; i < MIN(places->len, LISTED_MATCHES); i++) {
        buf_add(&why, i > 0 ? STR(", ") : STR(""));
        add_quoted(&why, places->at[i].row->name);
        buf_printf(&why, " (in %.*s)", STR_ARG(places->at[i].row->id));
    }
    buf_add(&why, STR("; give the whole label, or choose the table with &id=TITLE"));
    return refuse_with(inquiry, CODE_AMBIGUOUS, &why);
}

static bool read_cells(const Inquiry *inquiry, const Measurements *all, Place place)
{
    Fact *fact = inquiry->fact;
    const RowSource *first = row_source(place.row);
    const Column *column = &first->table->columns.at[place.column];
    Measure measure = column_measure(column);
    if (column->unit.len > 0 && !resolve_asked(inquiry, (Asked){all, place.row, &measure}))
        return false;
    for (const RowSource *each = first; each; each = each->next) {
        if (column->unit.len == 0)
            vec_push(&fact->files, each->artifact);
        fact_add_caveats(inquiry, &each->artifact->caveats);
    }
    if (column->unit.len == 0) {
        fact->words = table_cell(first->table, first->row, place.column)->text;
        fact->subject = place.row->name;
        fact_set_method(inquiry, STR("as the tool printed it"));
    }
    fact->as[AS_SAMPLES] = fact->as[AS_COUNT];
    fact->what = say(inquiry, "%.*s in %.*s", STR_ARG(column->name), STR_ARG(first->table->title));
    return true;
}

static bool choose_cells(const Inquiry *inquiry, Places *places, const Nearest *nearest)
{
    if (nearest->count == 0 && inquiry->target->id.len == 0)
        return refuse_for_lack(inquiry, "table");
    if (places->len == 0) {
        Buf why = {0};
        buf_add(&why, STR("no row is called "));
        add_quoted(&why, inquiry->target->title);
        buf_add(&why, nearest->count > 0 ? STR("; the nearest are ") : STR(" in such a table"));
        nearest_list(nearest, &why);
        return refuse_with(inquiry, CODE_NO_SUCH_FACT, &why);
    }
    const Table *first = row_source(places->at[0].row)->table;
    size_t kept = 0;
    vec_each (place, places)
        if (place->column > 0)
            places->at[kept++] = *place;
    places->len = kept;
    return kept > 0 ? kept == 1 || refuse_rows(inquiry, places) : refuse_column(inquiry, first);
}

bool resolve_cell(const Inquiry *inquiry)
{
    const Measurements *all = facts_measurements(inquiry->facts, inquiry->group, &table_kind);
    Places places = {0};
    Nearest nearest = {.wanted = inquiry->target->title};
    find_rows(all, inquiry->target, true, &places, &nearest);
    if (places.len == 0)
        find_rows(all, inquiry->target, false, &places, &nearest);
    bool found = choose_cells(inquiry, &places, &nearest) && read_cells(inquiry, all, places.at[0]);
    vec_free(&places);
    return found;
}

static bool refuse_key(const Inquiry *inquiry)
{
    Nearest nearest = {.wanted = inquiry->target->title};
    vec_each (each, &inquiry->group->artifacts)
        vec_each (detail, &(*each)->provenance)
            nearest_offer(&nearest, detail->key);
    Buf why = {0};
    buf_add(&why, STR("the provenance does not state "));
    add_quoted(&why, inquiry->target->title);
    buf_add(&why, STR("; add it to evidence.ini"));
    buf_add(&why, nearest.count > 0 ? STR(", or cite one such as ") : STR(""));
    nearest_list(&nearest, &why);
    return refuse_with(inquiry, CODE_NO_SUCH_FACT, &why);
}

bool resolve_stated(const Inquiry *inquiry)
{
    Fact *fact = inquiry->fact;
    const Detail *first = NULL;
    vec_each (each, &inquiry->group->artifacts) {
        const Detail *detail = provenance_find(&(*each)->provenance, inquiry->target->title);
        if (!detail || detail->value.len == 0 || !has_part((*each)->path, inquiry->target->file))
            continue;
        if (first && !str_equal(first->value, detail->value)) {
            Buf why = {0};
            buf_printf(&why,
                       "%s states \"%.*s\" but %s states \"%.*s\"; cite one file, or add &file=",
                       fact->files.at[0]->path.ptr, STR_BRIEF(first->value), (*each)->path.ptr,
                       STR_BRIEF(detail->value));
            return refuse_with(inquiry, CODE_AMBIGUOUS, &why);
        }
        first = first ? first : detail;
        vec_push(&fact->files, *each);
    }
    if (!first)
        return refuse_key(inquiry);
    fact->what = say(inquiry, "Stated %.*s", STR_ARG(first->key));
    fact->words = first->value;
    fact->is_stated = true;
    fact->method = first->origin == ORIGIN_STATED
                       ? say(inquiry, "stated in %.*s, not measured", STR_ARG(first->source))
                   : first->origin == ORIGIN_FILE ? STR("stated by the capture itself")
                                                  : STR("inferred from the capture or its command");
    return true;
}
