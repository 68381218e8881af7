/* From pprof's mappings, functions and locations to frames. */
#include "formats/profile/pprof/locations.h"

#include "base/limits.h"
#include "base/pattern.h"
#include "formats/annotations.h"

typedef struct {
    bool has_name, is_dropped;
    /* The last frame made of it, which spares tidying its name for each of its lines. */
    uint32_t frame, mapping;
} PprofFunction;

typedef struct {
    Pprof *file;
    VEC(Str) mappings;
    VEC(PprofFunction) functions;
    VEC(FrameInfo) infos; /* apart from the functions, so that those stay in the cache */
    Ids lines;            /* of the file's frames, which get them at the end */
    IdTable mapping_rows, function_rows;
    Pattern *drop, *keep;
} Tables;

static void add_id(Pprof *file, IdTable *rows, uint64_t id, Str place, const char *what)
{
    if (rows->count == LIMIT_STACK_NODES)
        pprof_fail(file, place, "more %s than the limit of %s", what,
                   spell_count(LIMIT_STACK_NODES).text);
    else if (!id_table_add(rows, id, (uint32_t)rows->count))
        pprof_fail(file, place,
                   "two %s have the id %llu; if profiles were joined with cat, name each instead",
                   what, (unsigned long long)id);
}

static uint32_t line_number(uint64_t value)
{
    return value <= UINT32_MAX ? (uint32_t)value : 0;
}

static Pattern *compile(Pprof *file, unsigned field, const char *role)
{
    Str source = pprof_string(file, file->from[field], file->numbers[field]);
    if (source.len == 0)
        return NULL;
    Buf whole = {0};
    buf_add(&whole, STR("^(?:"));
    buf_add(&whole, source);
    buf_add(&whole, STR(")$"));
    Error err;
    Pattern *pattern = pattern_compile(buf_str(&whole), role, &err);
    vec_free(&whole);
    if (!pattern)
        pprof_fail(file, file->from[field], "%s", err.cause);
    return pattern;
}

/* What pprof tries drop_frames on: the name without its arguments. */
static Str without_arguments(Str name)
{
    str_eat(&name, ".");
    for (Str rest = name; rest.len > 0;) {
        if (str_eat(&rest, "(anonymous namespace)") || str_eat(&rest, "operator()"))
            continue;
        if (rest.ptr[0] == '(')
            return str_head(name, name.len - rest.len);
        rest = str_from(rest, 1);
    }
    return name;
}

static bool matches(Pprof *file, Pattern *pattern, Str name)
{
    bool hit = false;
    Error err;
    if (pattern && name.len > 0 && !pattern_test(pattern, without_arguments(name), &hit, &err))
        pprof_fail(file, file->from[PPROF_DROP_FRAMES], "%s", err.cause);
    return hit;
}

static void read_mapping(Tables *tables, Str message)
{
    Pprof *file = tables->file;
    uint64_t fields[PPROF_MAPPING_FIELDS];
    pprof_scalars(file, message, fields, COUNT_OF(fields));
    add_id(file, &tables->mapping_rows, fields[PPROF_ID], message, "mappings");
    vec_push(&tables->mappings, pprof_string(file, message, fields[PPROF_MAPPING_FILE]));
}

static void read_annotations(Str system_name, FrameInfo *info)
{
    str_eat_end(&system_name, "]");
    Str words = str_from(system_name, info->name.len + strlen(" ["));
    annotations_to_frame(words, info);
    if (annotations_have(words, PPROF_ANNOTATION_SOURCE)) {
        info->source = info->file;
        info->file = STR("");
    }
}

static void read_function(Tables *tables, Str message)
{
    Pprof *file = tables->file;
    uint64_t fields[PPROF_FUNCTION_FIELDS];
    pprof_scalars(file, message, fields, COUNT_OF(fields));
    add_id(file, &tables->function_rows, fields[PPROF_ID], message, "functions");
    FrameInfo info = {.name = pprof_string(file, message, fields[PPROF_FUNCTION_NAME]),
                      .file = pprof_string(file, message, fields[PPROF_FUNCTION_FILE]),
                      .start_line = line_number(fields[PPROF_FUNCTION_START_LINE])};
    Str system_name = pprof_string(file, message, fields[PPROF_FUNCTION_SYSTEM_NAME]);
    bool is_dropped =
        matches(file, tables->drop, info.name) && !matches(file, tables->keep, info.name);
    if (info.name.len == 0)
        info.name = system_name;
    else if (file->is_ours)
        read_annotations(system_name, &info);
    /* rbspy's name for the file of a function written in C. */
    if (str_is(info.file, "(unknown)"))
        info.file = STR("");
    bool has_name = info.name.len > 0 || info.file.len > 0;
    vec_push(&tables->functions, (PprofFunction){has_name, is_dropped, NO_ID, NO_ID});
    vec_push(&tables->infos, info);
}

static FrameInfo in_mapping(const Tables *tables, FrameInfo info, uint32_t mapping)
{
    Str binary = mapping == NO_ID ? STR("") : tables->mappings.at[mapping];
    if (str_starts(binary, "[kernel"))
        info.flags |= FUNCTION_KERNEL;
    if (info.file.len > 0 || binary.len == 0)
        return info;
    info.file = binary;
    info.flags |= tables->file->is_ours ? 0 : FUNCTION_MODULE;
    return info;
}

static uint32_t address_frame(const Tables *tables, uint64_t address, uint32_t mapping)
{
    Buf name = {0};
    buf_printf(&name, "0x%llx", (unsigned long long)address);
    uint32_t frame =
        builder_frame(tables->file->reading->builder,
                      in_mapping(tables, (FrameInfo){.name = buf_str(&name)}, mapping));
    vec_free(&name);
    return frame;
}

static uint32_t function_frame(const Tables *tables, uint32_t row, uint32_t mapping)
{
    PprofFunction *function = &tables->functions.at[row];
    if (function->frame == NO_ID || function->mapping != mapping) {
        function->frame = builder_frame(tables->file->reading->builder,
                                        in_mapping(tables, tables->infos.at[row], mapping));
        function->mapping = mapping;
    }
    return function->frame;
}

static void add_frame(Tables *tables, PprofLocation *location, uint32_t frame, uint32_t line)
{
    vec_push(&tables->file->frames, frame);
    vec_push(&tables->lines, line);
    location->count++;
}

static void read_line(Tables *tables, Str message, uint64_t address, uint32_t mapping,
                      PprofLocation *location)
{
    Pprof *file = tables->file;
    uint64_t fields[PPROF_LINE_FIELDS];
    pprof_scalars(file, message, fields, COUNT_OF(fields));
    uint32_t row = id_table_get(&tables->function_rows, fields[PPROF_LINE_FUNCTION]);
    if (row == NO_ID && fields[PPROF_LINE_FUNCTION] != 0)
        pprof_fail(file, message, "a location names function %llu, which is not in the file",
                   (unsigned long long)fields[PPROF_LINE_FUNCTION]);
    if (file->frames.len == LIMIT_STACK_NODES)
        pprof_fail(file, message, "more lines than the limit of %s",
                   spell_count(LIMIT_STACK_NODES).text);
    if (row != NO_ID && tables->functions.at[row].has_name)
        add_frame(tables, location, function_frame(tables, row, mapping),
                  line_number(fields[PPROF_LINE_NUMBER]));
    else
        add_frame(tables, location, address_frame(tables, address, mapping), 0);
    if (row != NO_ID && tables->functions.at[row].is_dropped)
        location->dropped = location->count;
}

static void read_location(Tables *tables, Str message)
{
    Pprof *file = tables->file;
    uint64_t fields[PPROF_LOCATION_FIELDS];
    pprof_scalars(file, message, fields, COUNT_OF(fields));
    add_id(file, &file->location_rows, fields[PPROF_ID], message, "locations");
    uint32_t mapping = id_table_get(&tables->mapping_rows, fields[PPROF_LOCATION_MAPPING]);
    uint64_t address = fields[PPROF_LOCATION_ADDRESS];
    PprofLocation location = {.first = (uint32_t)file->frames.len};
    Proto lines = {message};
    for (ProtoField line; pprof_next(file, &lines, PPROF_LOCATION_LINE, &line);)
        read_line(tables, line.bytes, address, mapping, &location);
    if (location.count == 0)
        add_frame(tables, &location, address_frame(tables, address, mapping), 0);
    file->drops_frames |= location.dropped > 0;
    vec_push(&file->locations, location);
}

static void read_table(Tables *tables, unsigned number, void (*read_row)(Tables *, Str))
{
    Proto fields = {tables->file->from[number]};
    for (ProtoField field; pprof_next(tables->file, &fields, number, &field);)
        read_row(tables, field.bytes);
}

bool pprof_read_locations(Pprof *file)
{
    Tables tables = {.file = file, .drop = compile(file, PPROF_DROP_FRAMES, "drop_frames")};
    if (tables.drop)
        tables.keep = compile(file, PPROF_KEEP_FRAMES, "keep_frames");
    read_table(&tables, PPROF_MAPPING, read_mapping);
    read_table(&tables, PPROF_FUNCTION, read_function);
    read_table(&tables, PPROF_LOCATION, read_location);
    builder_frames_at(file->reading->builder, file->frames.at, tables.lines.at, tables.lines.len);
    pattern_free(tables.drop);
    pattern_free(tables.keep);
    vec_free(&tables.mappings);
    vec_free(&tables.functions);
    vec_free(&tables.infos);
    vec_free(&tables.lines);
    id_table_free(&tables.mapping_rows);
    id_table_free(&tables.function_rows);
    return !file->failed;
}
