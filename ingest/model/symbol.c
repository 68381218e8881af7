#include "model/symbol.h"

#if __has_include(<libiberty/demangle.h>)
#include <libiberty/demangle.h>
#else
#include <demangle.h>
#endif

#include "base/utf8.h"

/* Compilers number the copies that they make: "parse.isra.0", "run.llvm.8812", "f [clone .cold]".
 */
static Str without_clone_suffixes(Str name)
{
    static const char *const kinds[] = {".llvm", ".isra",     ".constprop", ".part",
                                        ".cold", ".lto_priv", ".__uniq"};
    name = str_head(name, str_find(name, STR(" [clone .")));
    for (bool found = true; found;) {
        Str rest = name;
        bool numbered = str_take_end_while(&rest, is_hex).len > 0 && str_eat_end(&rest, ".");
        found = false;
        for (size_t i = 0; numbered && !found && i < COUNT_OF(kinds); i++)
            found = str_eat_end(&rest, kinds[i]) && rest.len > 0;
        if (found)
            name = rest;
    }
    return name;
}

static void collect(const char *text, size_t len, void *buf)
{
    buf_add(buf, (Str){text, len});
}

/* Leaves out parameter lists, as perf does, so mangled and demangled captures agree. */
static Str demangled(Str name, Buf *scratch)
{
    /* The demangler recurses, and its output can be exponential in the name's length. */
    char mangled[1024];
    Str symbol = str_starts(name, "__") ? str_from(name, 1) : name;
    if ((!str_starts(symbol, "_Z") && !str_starts(symbol, "_R")) || symbol.len >= sizeof mangled)
        return name;
    memcpy(mangled, symbol.ptr, symbol.len);
    mangled[symbol.len] = '\0';
    if (rust_demangle_callback(mangled, DMGL_NO_OPTS, collect, scratch))
        return buf_str(scratch);
    scratch->len = 0;
    if (cplus_demangle_v3_callback(mangled, DMGL_NO_OPTS, collect, scratch))
        return buf_str(scratch);
    return name;
}

/* Removes "$uf6$" and the like. */
static bool take_code_point(Str *name, uint32_t *code)
{
    Str rest = *name;
    Str digits = str_eat(&rest, "$u") ? str_take_while(&rest, is_hex) : STR("");
    if (digits.len < 2 || digits.len > 5 || !str_eat(&rest, "$"))
        return false;
    *code = (uint32_t)strtoul(digits.ptr, NULL, 16);
    *name = rest;
    return true;
}

/* Old versions of perf leave Rust's escapes in, as in "_$LT$alloc..vec..Vec$GT$::len", and
 * libiberty leaves those of letters outside ASCII. */
static Str without_rust_escapes(Str name, Buf *plain)
{
    static const char *const escapes[][2] = {{"$LT$", "<"}, {"$GT$", ">"}, {"$LP$", "("},
                                             {"$RP$", ")"}, {"$RF$", "&"}, {"$BP$", "*"},
                                             {"$C$", ","},  {"..", "::"}};
    Str escape = str_from(name, str_find(name, STR("$u")));
    uint32_t code;
    if (str_starts(name, "_ZN") || (!str_has(name, "$LT$") && !take_code_point(&escape, &code)))
        return name;
    while (name.len > 0) {
        if (str_starts(name, "_$") && (plain->len == 0 || *vec_last(plain) == ':'))
            name = str_from(name, 1);
        if (take_code_point(&name, &code)) {
            utf8_add(plain, code);
            continue;
        }
        size_t i = 0;
        while (i < COUNT_OF(escapes) && !str_eat(&name, escapes[i][0]))
            i++;
        buf_add(plain, i < COUNT_OF(escapes) ? str_of(escapes[i][1]) : str_head(name, 1));
        name = str_from(name, i == COUNT_OF(escapes));
    }
    return buf_str(plain);
}

/* A JVM's map file gives classes as type descriptors: "Ljava/io/File;::read", or ";.read". */
static Str without_descriptor(Str name, Buf *plain)
{
    size_t end = str_starts(name, "L") ? str_find_char(name, ';') : STR_NOWHERE;
    if (!str_starts(str_from(name, end), ";::") && !str_starts(str_from(name, end), ";."))
        return name;
    buf_add(plain, str_from(str_head(name, end), 1));
    buf_add(plain, str_from(name, end + 1));
    return buf_str(plain);
}

static Str without_suffix_numbers(Str name)
{
    Str rest = name;
    size_t digits = str_take_end_while(&rest, is_hex).len;
    bool is_rust_hash = digits == 16 && str_eat_end(&rest, "::h");
    bool is_offset = digits > 0 && !is_rust_hash && str_eat_end(&rest, "+0x");
    return (is_rust_hash || is_offset) && rest.len > 0 ? rest : name;
}

/* Removes the number that may follow a generated class's stem: "$14/0x00007f", "12", "$$1a2b". */
static void skip_generated_number(Str *rest)
{
    for (;;) {
        Str after = *rest;
        bool is_address = str_eat(&after, "/0x") || str_eat(&after, ".0x") ||
                          str_eat(&after, "+0x") || str_eat(&after, "_0x") ||
                          str_eat(&after, ":0x") || str_eat(&after, "$$");
        if (!is_address && !str_eat(&after, "$") && !str_eat(&after, "/"))
            str_eat(&after, ".");
        if (str_take_while(&after, is_address ? is_hex : is_digit).len == 0 ||
            (after.len > 0 && is_letter(after.ptr[0])))
            return;
        *rest = after;
    }
}

/* Copies `name` to the end of `out` without the numbers of generated classes. */
static void add_without_generated_numbers(Buf *out, Str name)
{
    static const char *const stems[] = {
        "$$Lambda",       "$Proxy",         "LambdaForm$MH",       "LambdaForm$DMH",
        "LambdaForm$BMH", "MethodAccessor", "ConstructorAccessor", "CGLIB",
        "#<Class",        "#<Module",       "jdk.proxy",           "jdk/proxy",
        "$$FastClass",
    };
    /* Each stem has one of these, which are quicker to miss. */
    bool may_have_stem = str_has(name, "$") || str_has(name, "#") || str_has(name, "Accessor") ||
                         str_has(name, "GLIB") || str_has(name, "xy");
    while (name.len > 0) {
        size_t first = name.len;
        for (size_t i = 0; may_have_stem && i < COUNT_OF(stems); i++) {
            Str stem = str_of(stems[i]);
            size_t at = str_find(str_head(name, first), stem);
            if (at != STR_NOWHERE)
                first = at + stem.len;
        }
        buf_add(out, str_head(name, first));
        name = str_from(name, first);
        skip_generated_number(&name);
    }
}

void symbol_tidy(Str name, Buf *tidy)
{
    Buf steps[3] = {{0}};
    name = demangled(without_clone_suffixes(without_suffix_numbers(name)), &steps[0]);
    name = without_descriptor(without_rust_escapes(name, &steps[1]), &steps[2]);
    add_without_generated_numbers(tidy, without_suffix_numbers(name));
    for (size_t i = 0; i < COUNT_OF(steps); i++)
        vec_free(&steps[i]);
}
