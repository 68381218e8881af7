#include "formats/profile/pprof/file.h"

bool pprof_fail_at(Pprof *file, uint32_t byte, const char *format, ...)
{
    if (file->failed)
        return false;
    va_list args;
    va_start(args, format);
    error_vset(file->reading->err, where_byte(file->reading->in->path, byte), format, args);
    va_end(args);
    file->failed = true;
    return false;
}

bool pprof_next(Pprof *file, Proto *fields, unsigned number, ProtoField *field)
{
    file->failed |= file->reading->builder->failed;
    while (!file->failed && proto_next(fields, field))
        if (field->number == number)
            return true;
    return false;
}

bool pprof_scalars(Pprof *file, Str message, uint64_t *values, size_t count)
{
    return proto_scalars(message, values, count) ||
           pprof_fail(file, message, "a record of the pprof profile is damaged");
}

Str pprof_string(Pprof *file, Str place, uint64_t index)
{
    if (index < file->strings.len)
        return file->strings.at[index];
    if (index > 0)
        pprof_fail(file, place, "string %llu is used, but the string table holds %zu",
                   (unsigned long long)index, file->strings.len);
    return STR("");
}
