#include "model/queries.h"

#include <math.h>

#include "base/number.h"

void query_set_init(QuerySet *set)
{
    *set = (QuerySet){.omitted_statements = NAN, .omitted_calls = NAN, .omitted_ms = NAN};
}

static int descending(double a, double b)
{
    return ORDER(isnan(b) ? -INFINITY : b, isnan(a) ? -INFINITY : a);
}

static int by_time(const void *left, const void *right)
{
    const Statement *a = left, *b = right;
    int order = descending(a->total_ms, b->total_ms);
    if (order == 0)
        order = descending(a->calls, b->calls);
    if (order == 0)
        order = str_compare(a->query, b->query);
    return order ? order : str_compare(a->id, b->id);
}

void query_set_sort(QuerySet *set)
{
    vec_sort(&set->statements, by_time);
}

void query_set_free(QuerySet *set)
{
    vec_free(&set->statements);
}
