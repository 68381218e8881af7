#include "decode/sql.h"

#include "decode/sql_shape.h"
#include "support/unit.h"

static void expect_masked(SqlDialect dialect, const char *text, const char *want)
{
    Buf once = {0}, twice = {0};
    sql_mask(str_of(text), dialect, &once);
    assert_str(buf_str(&once), want);
    assert_int_equal(sql_mask(buf_str(&once), dialect, &twice), 0);
    vec_free(&once);
    vec_free(&twice);
}

static bool have_one_shape(SqlDialect dialect, const char *a, const char *b)
{
    Buf first = {0}, second = {0};
    sql_fingerprint(str_of(a), dialect, &first);
    sql_fingerprint(str_of(b), dialect, &second);
    bool same = str_equal(buf_str(&first), buf_str(&second));
    vec_free(&first);
    vec_free(&second);
    return same;
}

TEST(sql_double_quotes_hold_a_name_in_postgres_and_a_string_in_mysql)
{
    expect_masked(SQL_POSTGRES, "SELECT \"it's\" FROM t1", "SELECT \"it's\" FROM t1");
    expect_masked(SQL_MYSQL, "SELECT `it's`, \"it's\" FROM 2fa", "SELECT `it's`, ? FROM 2fa");
}

TEST(sql_backslashes_escape_only_where_the_server_says_so)
{
    expect_masked(SQL_POSTGRES, "a = 'c:\\' AND b = E'x\\'y' AND c = 'o''b'",
                  "a = ? AND b = ? AND c = ?");
    expect_masked(SQL_MYSQL, "a = 'x\\'y' AND b = 2", "a = ? AND b = ?");
}

TEST(sql_every_form_of_literal_is_masked_and_parameters_stay)
{
    expect_masked(SQL_POSTGRES, "f($1, $a$x$$'y$a$, $$z$$, .5, 1.5e-3, 0xFF, x'1F', 1_000)",
                  "f($1, ?, ?, ?, ?, ?, ?, ?)");
}

TEST(sql_a_shortened_statement_does_not_leak_its_open_string)
{
    expect_masked(SQL_POSTGRES, "email = 'ann@exa", "email = ?");
    expect_masked(SQL_MYSQL, "email = 'ann\\", "email = ?");
}

TEST(sql_an_apostrophe_in_a_comment_opens_no_string)
{
    expect_masked(SQL_POSTGRES, "-- don't\nSELECT 'x' /* user='ann' */",
                  "-- don't\nSELECT ? /* user=? */");
    expect_masked(SQL_POSTGRES, "SELECT a /* it's user='ann' */", "SELECT a /* it? */");
    expect_masked(SQL_MYSQL, "SELECT /*!50100 42, */ a--1", "SELECT /*!50100 ?, */ a--?");
}

TEST(sql_a_position_in_order_by_is_not_a_literal)
{
    expect_masked(SQL_MYSQL, "GROUP BY 1, f(a, 2), 3 LIMIT 4, 5",
                  "GROUP BY 1, f(a, ?), 3 LIMIT ?, ?");
    assert_false(have_one_shape(SQL_MYSQL, "SELECT a, b ORDER BY 1", "SELECT a, b ORDER BY 2"));
}

TEST(sql_mongo_keeps_keys_field_paths_directions_and_joins)
{
    expect_masked(SQL_MONGO, "{\"a.b\": \"$2b$10$x\", c: \"$d.e\", sort: {f: -1}, from: \"ann\"}",
                  "{\"a.b\": ?, c: \"$d.e\", sort: {f: -1}, from: ?}");
    expect_masked(SQL_MONGO, "{$lookup: {from: \"items\"}, n: 1}",
                  "{$lookup: {from: \"items\"}, n: ?}");
}

TEST(sql_shape_ignores_values_list_lengths_comments_spacing_and_case)
{
    assert_true(have_one_shape(SQL_MYSQL, "SELECT `a` FROM t WHERE b IN (1, -2, 'x') AND c=-3;",
                               "select a /* hi */ from t\nwhere b in(?+) and c = ?"));
    assert_true(have_one_shape(SQL_POSTGRES, "INSERT INTO t VALUES (1, now()), (NULL, now())",
                               "INSERT INTO t VALUES ($1, now())"));
}

TEST(sql_shape_keeps_names_and_operators)
{
    assert_false(have_one_shape(SQL_MYSQL, "SELECT a FROM t1", "SELECT a FROM t2"));
    assert_false(have_one_shape(SQL_MYSQL, "SET n = n - 1", "SET n = n + 1"));
    assert_false(have_one_shape(SQL_MYSQL, "WHERE a IS NULL", "WHERE a IS TRUE"));
}
