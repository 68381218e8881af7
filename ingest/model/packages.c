#include "model/packages.h"

#include "base/words.h"

/* py-spy cuts a path down to the package, so the standard library is known only by its names. */
static const char python_standard[] =
    "_collections_abc|_compression|_pydatetime|_pydecimal|_strptime|_weakrefset|abc|argparse|ast|"
    "asyncio|base64|bisect|bz2|calendar|codecs|collections|concurrent|configparser|contextlib|copy|"
    "csv|ctypes|dataclasses|datetime|decimal|difflib|dis|email|encodings|enum|fnmatch|fractions|"
    "functools|genericpath|gettext|glob|gzip|hashlib|heapq|hmac|html|http|importlib|inspect|"
    "ipaddress|json|lib2to3|linecache|locale|logging|lzma|mimetypes|multiprocessing|os|pathlib|"
    "pickle|pkgutil|platform|posixpath|pprint|queue|random|re|runpy|secrets|selectors|shutil|"
    "socket|socketserver|sqlite3|sre_compile|sre_parse|ssl|statistics|string|subprocess|tarfile|"
    "tempfile|textwrap|threading|tokenize|tomllib|traceback|typing|unittest|urllib|uuid|warnings|"
    "weakref|wsgiref|xml|zipfile|zoneinfo";

static const char rust_standard[] = "std|core|alloc|hashbrown|__gnu_cxx|compiler_builtins|__rustc";

static const char rust_primitives[] =
    "str|char|bool|f32|f64|i8|i16|i32|i64|i128|isize|u8|u16|u32|u64|u128|usize|T|F|I|A|R|W";

/* The folder or file just below the last `marker`. */
static bool find_below(Str file, const char *marker, Str *name)
{
    size_t at = str_find_last(file, str_of(marker));
    if (at == STR_NOWHERE)
        return false;
    Str rest = str_from(file, at + strlen(marker));
    size_t start = file.len - rest.len;
    *name = str_take(&rest, '/');
    if (str_starts(*name, "@")) /* npm's scope */
        *name = (Str){file.ptr + start, name->len + 1 + str_take(&rest, '/').len};
    *name = str_head(*name, file.len - start);
    str_eat_end(name, ".py");
    return name->len > 0;
}

static Package installed_package(Str file)
{
    Str name;
    if (find_below(file, "node_modules/", &name) || find_below(file, "site-packages/", &name) ||
        find_below(file, "dist-packages/", &name))
        return (Package){PACKAGE_INSTALLED, name};
    if (find_below(file, "/gems/", &name))
        return (Package){PACKAGE_INSTALLED, str_head(name, str_find_last_char(name, '-'))};
    size_t version = str_ends(file, ".go") ? str_find(file, STR("@v")) : STR_NOWHERE;
    if (version != STR_NOWHERE)
        return (Package){PACKAGE_INSTALLED, str_basename(str_head(file, version))};
    return (Package){0};
}

/* A version follows `marker`, and the package follows that. */
static Package standard_package(Str file, const char *marker)
{
    size_t at = str_find(file, str_of(marker));
    if (at == STR_NOWHERE)
        return (Package){0};
    Str rest = str_from(file, at + strlen(marker));
    str_take(&rest, '/');
    Str name = str_take(&rest, '/');
    return (Package){PACKAGE_STANDARD, str_take(&name, '.')};
}

static Package python_package(Str file)
{
    Package package =
        standard_package(file, str_has(file, "/lib/python2") ? "/lib/python2" : "/lib/python3");
    if (package.kind)
        return package;
    Str rest = file, name = str_take(&rest, '/');
    str_eat_end(&name, ".py");
    if (words_equal(python_standard, name))
        return (Package){PACKAGE_STANDARD, name};
    return rest.len > 0 && name.len > 0 && str_all(name, is_identifier_byte)
               ? (Package){PACKAGE_UNPLACED, name}
               : (Package){0};
}

/* A Rust crate or a C++ namespace. */
static Package namespace_package(Str name)
{
    bool is_impl = str_eat(&name, "<");
    while (is_impl && (str_eat(&name, "&") || str_eat(&name, "mut ") || str_eat(&name, "dyn ") ||
                       str_eat(&name, "*const ") || str_eat(&name, "*mut ") || str_eat(&name, "<")))
        continue;
    Str first = str_take_while(&name, is_identifier_byte);
    if (first.len > 0 && str_starts(name, "::"))
        return (Package){words_equal(rust_standard, first) ? PACKAGE_STANDARD : PACKAGE_UNPLACED,
                         first};
    bool is_primitive = is_impl && (first.len == 0 || words_equal(rust_primitives, first));
    return is_primitive ? (Package){PACKAGE_STANDARD, STR("")} : (Package){0};
}

Str trait_crate(Str name)
{
    size_t at = str_starts(name, "<") ? str_find_last(name, STR(" as ")) : STR_NOWHERE;
    Package package = at == STR_NOWHERE ? (Package){0} : namespace_package(str_from(name, at + 4));
    return package.kind == PACKAGE_UNPLACED ? package.name : STR("");
}

/* The first two parts of a Java name such as org.acme.shop.Cart.add; more where those two are a
 * host of many projects. */
static Package java_package(Str name)
{
    if (!words_start("com.|org.|io.|net.|dev.|ch.|de.|jdk.j|com/|org/|io/|net/", name))
        return (Package){0};
    Str rest = name;
    str_take_while(&rest, is_identifier_byte);
    char separator = rest.ptr[0];
    Str owner = str_from(rest, 1);
    owner = str_take(&owner, separator);
    int parts = str_is(owner, "sun")                                            ? 4
                : words_equal("apache|google|googlecode|github|eclipse", owner) ? 3
                                                                                : 2;
    rest = name;
    for (int i = 0; i < parts; i++)
        str_take(&rest, separator);
    return rest.len > 0 ? (Package){PACKAGE_UNPLACED, str_head(name, name.len - rest.len - 1)}
                        : (Package){0};
}

static Package shared_library(Str module)
{
    Str base = str_basename(module);
    if (!str_starts(base, "lib") || !(str_has(base, ".so") || str_ends(base, ".dylib")))
        return (Package){0};
    return (Package){words_within("/lib/|/lib64/", module) ? PACKAGE_INSTALLED : PACKAGE_UNPLACED,
                     str_take(&base, '.')};
}

Package package_of(const Stacks *stacks, uint32_t function)
{
    Str name = function_name(stacks, function), file = function_file(stacks, function);
    Package package = installed_package(file);
    if (package.kind || str_ends(file, "js") || str_ends(file, ".go"))
        return package;
    if (str_ends(file, ".rb"))
        return standard_package(file, "/lib/ruby/");
    if (str_ends(file, ".py"))
        return python_package(file);
    package = shared_library(file);
    package = package.kind ? package : java_package(name);
    return package.kind ? package : namespace_package(name);
}

Package heaviest_package(const Stacks *stacks, const double *weights, double *weight)
{
    Names names = {0};
    VEC(double) sums = {0};
    Package best = {0};
    *weight = 0;
    for (uint32_t function = 0; function < stacks->functions.len; function++) {
        Package package = weights[function] > 0 ? package_of(stacks, function) : (Package){0};
        if (package.name.len == 0)
            continue;
        uint32_t id = names_intern(&names, package.name);
        while (sums.len <= id)
            vec_push(&sums, 0);
        double sum = sums.at[id] += weights[function];
        if (sum > *weight || (sum == *weight && str_compare(package.name, best.name) < 0)) {
            best = package;
            *weight = sum;
        }
    }
    names_free(&names);
    vec_free(&sums);
    return best;
}

bool is_anonymous(const Stacks *stacks, uint32_t function)
{
    return stacks->functions.at[function].flags & FUNCTION_ANONYMOUS ||
           words_match("^(anonymous)|^<module>|^<lambda>$|comp>$|^<genexpr>$|^<main>|^block in |"
                       "^block (|^<top (|$$Lambda",
                       function_name(stacks, function));
}

const char *frame_pointer_remedy(const Stacks *stacks)
{
    static const struct {
        const char *names, *modules, *remedy;
    } runtimes[] = {
        {"^Interpreter$|^JavaCalls::", "libjvm",
         "Start the JVM with -XX:+PreserveFramePointer, or record with JFR or async-profiler."},
        {"^_PyEval", "libpython|/python3",
         "Record with py-spy, or use a Python built with frame pointers and run it with -X perf."},
        {"^v8::|^Builtins_", "libnode|/node$",
         "Run node with --perf-basic-prof and --interpreted-frames-native-stack, or use "
         "--cpu-prof."},
        {"^rb_vm_exec|^vm_exec_core", "libruby", "Record with rbspy."},
        {"^core::|^alloc::|^<core::|^<alloc::", "/rustc/",
         "Build with RUSTFLAGS=\"-C force-frame-pointers=yes\", or record with perf record "
         "--call-graph dwarf."},
    };
    for (size_t i = 0; i < COUNT_OF(runtimes); i++)
        for (uint32_t function = 0; function < stacks->functions.len; function++)
            if (words_match(runtimes[i].names, function_name(stacks, function)) ||
                words_match(runtimes[i].modules, function_file(stacks, function)))
                return runtimes[i].remedy;
    return "Build with -fno-omit-frame-pointer, or record with perf record --call-graph dwarf.";
}
