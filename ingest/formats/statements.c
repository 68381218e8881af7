#include "formats/statements.h"

#include "base/limits.h"

QuerySet *statements_begin(Reading *reading, const char *tool)
{
    artifact_set(reading->artifact, STR("tool"), str_of(tool), ORIGIN_INFERRED);
    return artifact_queries(reading->artifact);
}

bool statements_have_room(Reading *reading, size_t count)
{
    return count < LIMIT_ROWS || fail_file(reading, "passes the limit of %s distinct statements",
                                           spell_count(LIMIT_ROWS).text);
}
