#include "model/identity.h"

#include <libiberty/demangle.h>

#include "base/number.h"
#include "model/stacks.h"

#define UNKNOWN_NAME "[unknown]"

static bool take_number_after(Str *text, const char *separator, uint32_t *number)
{
    Str rest = *text;
    uint64_t value;
    if (!parse_u64(str_take_end_while(&rest, is_digit), &value) || value > UINT32_MAX ||
        !str_eat_end(&rest, separator))
        return false;
    *text = rest;
    *number = (uint32_t)value;
    return true;
}

/* stackcollapse-perf.pl and async-profiler mark kinds as "_[k]". Returns the name without it. */
static Str read_kind_suffix(Str name, uint32_t *flags)
{
    if (name.len < 5 || !str_ends(name, "]") || !str_starts(str_from(name, name.len - 4), "_["))
        return name;
    char kind = name.ptr[name.len - 2];
    if (kind == 'k')
        *flags |= FUNCTION_KERNEL;
    else if (kind == 'j' || kind == '0' || kind == '1')
        *flags |= FUNCTION_JIT;
    else if (kind != 'i' && kind != 'w')
        return name;
    return str_head(name, name.len - 4);
}

static bool is_tier_mark(char c)
{
    return c == '~' || c == '^' || c == '*' || c == '+' || c == '\'';
}

/* node --perf-basic-prof: "JS:*name file:line:column". Before Node 20, "LazyCompile:*name". */
static bool split_v8_name(FrameInfo *frame)
{
    static const char *const kinds[] = {
        "JS:", "LazyCompile:", "Function:", "Script:", "Eval:", "InterpretedFunction:"};
    Str rest = frame->name;
    size_t kind = 0;
    while (kind < COUNT_OF(kinds) && !str_eat(&rest, kinds[kind]))
        kind++;
    if (kind == COUNT_OF(kinds) || str_starts(rest, ":"))
        return false;
    str_take_while(&rest, is_tier_mark);
    frame->flags = (frame->flags | FUNCTION_JIT) & ~(uint32_t)FUNCTION_MODULE;
    frame->file = STR("");
    uint32_t last, before_last;
    if (take_number_after(&rest, ":", &last)) {
        bool has_column = take_number_after(&rest, ":", &before_last);
        frame->start_line = has_column ? before_last : last;
        frame->start_column = has_column ? last : 0;
        /* Names and paths may both hold spaces; a path most often starts at " /". */
        size_t space = str_find(rest, STR(" /"));
        if (space == STR_NOWHERE)
            space = str_find_last_char(rest, ' ');
        frame->file = space == STR_NOWHERE ? STR("") : str_from(rest, space + 1);
        rest = str_head(rest, space);
    }
    frame->name = str_trim_right(rest);
    return true;
}

static bool looks_like_file(Str text)
{
    if (str_starts(text, "<") && str_ends(text, ">"))
        return true;
    Str extension = str_take_end_while(&text, is_letter);
    return extension.len > 0 && extension.len <= 4 && str_ends(text, ".");
}

/* py-spy writes "name (file:line)" and rbspy "name - file:line". */
static void split_location(FrameInfo *frame)
{
    Str rest = frame->name;
    bool bracketed = str_eat_end(&rest, ")") && !str_ends(rest, " - (unknown");
    if (!bracketed)
        rest = frame->name;
    uint32_t line = 0;
    bool has_line = take_number_after(&rest, ":", &line);
    Str separator = bracketed ? STR(" (") : STR(" - ");
    size_t at = bracketed ? str_find(rest, separator) : str_find_last(rest, separator);
    if (at == STR_NOWHERE || at == 0)
        return;
    Str file = str_from(rest, at + separator.len);
    bool is_unknown = str_is(file, "(unknown)");
    if (!is_unknown && !looks_like_file(file) && !(has_line && str_has(file, "/")))
        return;
    frame->name = str_head(rest, at);
    frame->file = is_unknown ? STR("") : file;
    frame->line = line;
}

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
        if (str_take_while(&after, is_address ? is_hex : is_digit).len == 0)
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
    };
    while (name.len > 0) {
        size_t first = name.len;
        for (size_t i = 0; i < COUNT_OF(stems); i++) {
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

static bool is_address(Str name)
{
    return str_eat(&name, "0x") && str_all(name, is_hex);
}

/* JIT symbols come from files named after the process: /tmp/perf-1234.map, jitted-1234-56.so. */
static bool is_jit_module(Str module)
{
    Str base = str_basename(module);
    return (str_starts(base, "perf-") && str_ends(base, ".map")) || str_starts(base, "jitted-");
}

static FrameInfo tidied(FrameInfo frame, Buf *scratch)
{
    if (frame.flags & FUNCTION_MODULE) {
        str_eat_end(&frame.file, " (deleted)");
        if (is_jit_module(frame.file) || str_is(frame.file, UNKNOWN_NAME))
            frame.file = STR("");
    }
    if (split_v8_name(&frame))
        return frame;
    if (frame.file.len == 0)
        split_location(&frame);
    if (is_address(frame.name))
        frame.name = STR(UNKNOWN_NAME);
    Buf plain = {0};
    Str name = without_clone_suffixes(without_suffix_numbers(frame.name));
    add_without_generated_numbers(scratch, without_suffix_numbers(demangled(name, &plain)));
    vec_free(&plain);
    frame.name = buf_str(scratch);
    return frame;
}

static uint32_t flags_of_name(Str name)
{
    if (str_is(name, "(idle)") || str_is(name, "swapper"))
        return FUNCTION_IDLE;
    if (str_is(name, UNKNOWN_NAME) || str_is(name, NO_STACK_NAME) || is_address(name) ||
        str_starts(name, "[Missed ") || str_is(name, "??"))
        return FUNCTION_UNRESOLVED;
    return 0;
}

FrameInfo frame_identity(FrameInfo frame, bool exact, Buf *scratch)
{
    scratch->len = 0;
    if (frame.flags & FUNCTION_MODULE && is_jit_module(frame.file))
        frame.flags |= FUNCTION_JIT;
    Str bare = read_kind_suffix(frame.name, &frame.flags);
    if (!exact) {
        frame.name = bare;
        frame = tidied(frame, scratch);
    }
    frame.flags |= flags_of_name(exact ? bare : frame.name);
    if (frame.name.len == 0) {
        frame.flags |= FUNCTION_ANONYMOUS;
        buf_add(scratch, STR("(anonymous)"));
        if (frame.file.len > 0)
            buf_printf(scratch, " %.*s", STR_ARG(str_basename(frame.file)));
        if (frame.file.len > 0 && frame.start_line)
            buf_printf(scratch, ":%u", frame.start_line);
        frame.name = buf_str(scratch);
    }
    return frame;
}
