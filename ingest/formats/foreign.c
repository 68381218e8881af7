#include "formats/foreign.h"

#include "base/buf.h"
#include "base/number.h"
#include "base/words.h"
#include "decode/archive.h"
#include "decode/json.h"
#include "decode/text.h"

#define SECRETS                                                                                  \
    ", which is refused: it holds the program's memory, passwords and keys included. Keep such " \
    "secrets out of shared folders; for a profile of memory, "
#define FOR_JAVA "record with JFR's settings=profile"
#define FOR_NODE "run node --heap-prof"
#define FOR_NATIVE "use an allocation profiler"
#define FROM_V8_LOG \
    "; draw it with: npx 0x --visualize-only FOLDER, or record with: node --cpu-prof"
#define AS_GO_TEXT " as text; fetch it again without ?debug=1"
#define IN_BYTES ", and read that with --set unit=bytes-in-use"
#define FROM_HEAPTRACK(from, to) \
    "; get its stacks with: heaptrack_print -f " from " --flamegraph-cost-type peak -F " to IN_BYTES
#define OTHER_LOAD_TOOL ", which are not read; run the test with k6, oha, autocannon, wrk or hey"

/* How a kind of file is known: by its first bytes, by a test, or by both. */
typedef struct {
    Str magic;
    bool (*test)(Str head, Str name);
    Lane lane;
    const char *reason; /* "{}" stands for the path */
} Foreign;

#define MAGIC(literal)                  \
    {                                   \
        "" literal, sizeof(literal) - 1 \
    }

/* Keeps a short magic word from claiming a text capture that happens to start with it. */
static bool is_binary(Str head, Str name)
{
    (void)name;
    return str_find_char(str_head(head, 512), '\0') != STR_NOWHERE;
}

static bool has_at(Str head, size_t offset, Str bytes)
{
    return str_has_prefix(str_from(head, offset), bytes);
}

static bool is_elf_core(Str head, Str name)
{
    (void)name;
    return has_at(head, 16, STR("\4\0")) || has_at(head, 16, STR("\0\4"));
}

static bool is_mach_core(Str head, Str name)
{
    (void)name;
    return has_at(head, 12, STR("\4\0\0\0"));
}

static bool is_archive(Str head, Str name)
{
    (void)name;
    return archive_sniff(str_head(head, 512));
}

static bool is_go_trace(Str head, Str name)
{
    (void)name;
    return str_find(str_head(head, 16), STR(" trace\0")) != STR_NOWHERE;
}

/* Every other byte of ASCII text in UTF-16 is zero. */
static bool is_unmarked_utf16(Str head, Str name)
{
    (void)name;
    size_t zeros[2] = {0, 0};
    for (size_t i = 0; i < 32 && i < head.len; i++)
        zeros[i % 2] += head.ptr[i] == '\0';
    return zeros[0] + zeros[1] == 16 && (zeros[0] == 0 || zeros[1] == 0);
}

/* A crash, or the rotation of a log, leaves zero bytes in what is otherwise text. */
static bool is_text_with_nul(Str head, Str name)
{
    (void)name;
    head = str_head(head, 1024);
    for (size_t i = 0; i < head.len; i++)
        if ((unsigned char)head.ptr[i] < ' ' && !strchr("\t\n\r\033", head.ptr[i]))
            return false;
    size_t mark;
    return str_find_char(head, '\0') != STR_NOWHERE && text_encoding(head, &mark) == ENCODING_UTF8;
}

static bool is_jmeter_xml(Str head, Str name)
{
    (void)name;
    return str_has(str_head(head, 256), "<testResults");
}

static bool is_heap_snapshot(Str head, Str name)
{
    (void)name;
    Str snapshot = json_member(head, "snapshot");
    return snapshot.ptr && json_has_key(snapshot, "meta") && str_has(snapshot, "\"node_fields\"");
}

/* What `node --prof-process --preprocess` prints. */
static bool is_v8_log_as_json(Str head, Str name)
{
    (void)name;
    Str code = json_member(head, "code");
    return code.ptr && str_starts(code, "[") && str_has(code, "\"SHARED_LIB\"");
}

static bool is_stackprof(Str head, Str name)
{
    (void)name;
    return str_has(str_head(head, 128), "interval");
}

/* Its lines can end in a number, and would pass for folded stacks. */
static bool is_perf_map(Str head, Str name)
{
    str_eat(&head, "0x");
    return str_eat(&name, "perf-") && str_eat_end(&name, ".map") && str_all(name, is_digit) &&
           str_all(str_take_word(&head), is_hex);
}

static bool is_thread_dump(Str head, Str name)
{
    (void)name;
    return str_has(str_head(head, 128), "\nFull thread dump ");
}

static bool is_mongo_shell_output(Str head, Str name)
{
    (void)name;
    return str_eat(&head, "[\n  {") && str_starts(str_trim_left(head), "op: '");
}

static bool is_call_tree_page(Str head, Str name)
{
    (void)name;
    return str_has(str_head(head, 256), "<title>Tree view</title>");
}

/* A write-up or a terminal log may quote a script, so the file must also begin or be named as one.
 */
static bool is_k6_script(Str head, Str name)
{
    bool is_script = (str_starts(head, "import ") && !str_has(head, "iteration_duration..")) ||
                     words_match(".js$|.mjs$|.cjs$|.ts$", name);
    return is_script && words_within("from 'k6|from \"k6|require('k6|require(\"k6", head);
}

static uint64_t little_endian(Str bytes, uint64_t offset)
{
    uint64_t value = 0;
    for (size_t i = 8; offset < bytes.len && bytes.len - offset >= 8 && i-- > 0;)
        value = value << 8 | (uint8_t)bytes.ptr[offset + i];
    return value;
}

/* The header points at the first event's attributes, whose sample_type asks for the user's stack.
 */
static bool is_dwarf_recording(Str head, Str name)
{
    const uint64_t attributes_at = 24, sample_type_at = 24, stack_user = 1 << 13;
    return is_binary(head, name) &&
           little_endian(head, little_endian(head, attributes_at) + sample_type_at) & stack_user;
}

static bool is_goroutine_dump(Str head, Str name)
{
    (void)name;
    return str_ends(str_trim(str_take(&head, '\n')), "]:");
}

static bool is_perf_report(Str head, Str name)
{
    (void)name;
    return str_has(head, "\n# Samples: ") &&
           (str_has(head, "\n# Overhead") || str_has(head, "\n# Children"));
}

/* "v 10400 3", the versions of heaptrack and of its format, and then the command. */
static bool is_heaptrack(Str head, Str name)
{
    (void)name;
    str_eat(&head, "v ");
    return str_all(str_take_word(&head), is_hex) && str_has(str_head(head, 256), "\nX ");
}

static bool is_heaptrack_report(Str head, Str name)
{
    (void)name;
    return str_has(str_head(head, 4096), "\nDebuggee command was: ");
}

static bool is_memray_page(Str head, Str name)
{
    (void)name;
    return str_has(str_head(head, 512), "<title>memray - ");
}

/* A line such as "LOG:  Dauer: 12.500 ms  Anweisung: ...", with no English one beside it. */
static bool is_translated_postgres_log(Str head, Str name)
{
    (void)name;
    for (Str rest = str_head(head, 16384); rest.len > 0;) {
        Str line = str_take(&rest, '\n');
        size_t message = MIN(str_find(line, STR(":  ")), str_find(line, STR(",00000,\"")));
        if (message == STR_NOWHERE || !is_digit(line.ptr[0]))
            continue;
        line = str_from(line, message + 3);
        str_take(&line, ':');
        Str time = str_take_word(&line), unit = str_take_word(&line);
        bool has_time =
            str_all(str_take(&time, '.'), is_digit) && time.len == 3 && str_all(time, is_digit);
        if (has_time && unit.len > 0 && (str_is(unit, "ms") || unit.ptr[0] & 0x80) &&
            str_starts(line, "  "))
            return !str_has(head, "duration: ");
    }
    return false;
}

static const Foreign kinds[] = {
    {MAGIC("PERFILE2"), is_dwarf_recording, LANE_PROFILE,
     "perf's binary recording; on the machine that made it, convert it with: "
     "perf script --header --no-inline -i {} > {}.txt (without --no-inline, inlined calls are "
     "shown too, but it can take a hundred times as long)"},
    {MAGIC("PERFILE2"), is_binary, LANE_PROFILE,
     "perf's binary recording; on the machine that made it, convert it with: "
     "perf script --header -i {} > {}.txt"},
    {MAGIC("#"), is_perf_report, LANE_PROFILE,
     "perf report's summary, which holds no samples; in its place run: perf script --header -i "
     "perf.data > perf.txt"},
    {MAGIC("v "), is_heaptrack, LANE_PROFILE,
     "heaptrack's recording" FROM_HEAPTRACK("{}", "{}.folded")},
    {MAGIC("reading file \""), is_heaptrack_report, LANE_PROFILE,
     "heaptrack_print's summary" FROM_HEAPTRACK("RECORDING", "heap.folded")},
    {MAGIC("memray\0"), NULL, LANE_PROFILE,
     "memray's recording; convert it with: memray transform csv -o {}.csv {}"},
    {MAGIC(""), is_memray_page, LANE_PROFILE,
     "memray's report page; convert its recording with: memray transform csv -o peak.csv "
     "RECORDING"},
    {MAGIC("\0\0\0\0\0\0\0\0\3\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0"), NULL, LANE_PROFILE,
     "a gperftools CPU profile; convert it with: pprof --collapsed PROGRAM {} > {}.folded (on "
     "Debian, pprof is google-pprof)"},
    {MAGIC("heap_v2/"), NULL, LANE_PROFILE,
     "a jemalloc heap profile; convert it with: jeprof --collapsed PROGRAM {} > "
     "{}.folded" IN_BYTES},
    {MAGIC("--- mutex:\n"), NULL, LANE_PROFILE, "Go's mutex profile" AS_GO_TEXT},
    {MAGIC("--- contention:\n"), NULL, LANE_PROFILE, "Go's block profile" AS_GO_TEXT},
    {MAGIC("goroutine "), is_goroutine_dump, LANE_PROFILE,
     "a dump of Go's stacks; fetch /debug/pprof/goroutine without ?debug=2"},
    {MAGIC("threadcreate profile: total "), NULL, LANE_PROFILE,
     "Go's profile of threads" AS_GO_TEXT},
    {MAGIC("Nettrace"), is_binary, LANE_PROFILE,
     "a .NET trace; convert it with: dotnet-trace convert --format Speedscope {}"},
    {MAGIC("v8-version,"), NULL, LANE_PROFILE, "a V8 tick log" FROM_V8_LOG},
    {MAGIC("{"), is_v8_log_as_json, LANE_PROFILE, "a preprocessed V8 tick log" FROM_V8_LOG},
    {MAGIC("go 1."), is_go_trace, LANE_PROFILE,
     "a Go execution trace; get a profile of its waits with: "
     "go tool trace -pprof=sync {} > {}.pprof (or -pprof=net, syscall, sched)"},
    {MAGIC("heap profile: "), NULL, LANE_PROFILE,
     "a heap profile as text; convert it with: go tool pprof -proto PROGRAM {} > {}.pb.gz"},
    {MAGIC("goroutine profile: total "), NULL, LANE_PROFILE, "a goroutine profile" AS_GO_TEXT},
    {MAGIC("rbspy0"), NULL, LANE_PROFILE,
     "rbspy's raw recording; convert it with: "
     "rbspy report --format speedscope --input {} --output {}.json"},
    {MAGIC("\4\10{"), is_stackprof, LANE_PROFILE,
     "a stackprof dump; if recorded with raw: true, convert it with: "
     "stackprof --stackcollapse {} > {}.folded"},
    {MAGIC(""), is_thread_dump, LANE_PROFILE,
     "Java thread dumps; convert them with: stackcollapse-jstack.pl {} | grep ';' | "
     "grep -v '^Reference Handler;' > {}.folded (the filters drop the JVM's idle threads)"},
    {MAGIC("<!DOCTYPE html>"), is_call_tree_page, LANE_PROFILE,
     "async-profiler's call tree page; record with -o jfr, -o collapsed or -o flamegraph"},
    {MAGIC("Tracing blocked "), NULL, LANE_PROFILE,
     "stacks from bcc's offwaketime or wakeuptime; run it again with -f"},
    {MAGIC("Analysis of sampling "), NULL, LANE_PROFILE,
     "a call graph from macOS's sample; convert it with: stackcollapse-sample.awk {} > {}.folded"},
    {MAGIC("DTiJ"), is_binary, LANE_NONE,
     "JIT symbols for perf; merge them with: perf inject --jit -i perf.data -o jit.data"},
    {MAGIC(""), is_perf_map, LANE_NONE, "JIT symbols, which perf script reads from /tmp"},

    {MAGIC("JAVA PROFILE 1.0"), is_binary, LANE_NONE, "a Java heap dump" SECRETS FOR_JAVA},
    {MAGIC("\0\22portable heap dump"), NULL, LANE_NONE, "an OpenJ9 heap dump" SECRETS FOR_JAVA},
    {MAGIC("{"), is_heap_snapshot, LANE_NONE, "a V8 heap snapshot" SECRETS FOR_NODE},
    {MAGIC("go1.7 heap dump\n"), NULL, LANE_NONE,
     "a Go heap dump" SECRETS "fetch /debug/pprof/heap"},
    {MAGIC("{\"type\":\"ROOT\", \"root\":"), NULL, LANE_NONE,
     "a Ruby heap dump" SECRETS FOR_NATIVE},
    {MAGIC("\177ELF"), is_elf_core, LANE_NONE, "a core dump" SECRETS FOR_NATIVE},
    {MAGIC("\317\372\355\376"), is_mach_core, LANE_NONE, "a core dump" SECRETS FOR_NATIVE},
    {MAGIC("MDMP\223\247"), NULL, LANE_NONE, "a Windows memory dump" SECRETS FOR_NATIVE},

    {MAGIC(""), is_k6_script, LANE_LOAD,
     "a k6 script, not its result; save one with: k6 run --summary-export k6.json {}"},
    {MAGIC("metric_name,timestamp,"), NULL, LANE_LOAD,
     "k6's CSV, which is not read; run k6 with --out json=k6-points.json or --summary-export "
     "k6.json"},
    {MAGIC("response-time,DNS+dialup,"), NULL, LANE_LOAD,
     "hey's CSV, which leaves out failed requests; run hey without -o csv"},
    {MAGIC("request-start,DNS,"), NULL, LANE_LOAD,
     "oha's CSV, which leaves out failed requests; run oha with --output-format json"},
    {MAGIC("<?xml"), is_jmeter_xml, LANE_LOAD,
     "JMeter's XML, which is not read; run jmeter with "
     "-Jjmeter.save.saveservice.output_format=csv"},
    {MAGIC("Requests      [total, "), NULL, LANE_LOAD, "Vegeta's results" OTHER_LOAD_TOOL},
    {MAGIC("Count,Message,Traceback,"), NULL, LANE_NONE,
     "Locust's exceptions, which hold no figures"},

    {MAGIC(""), is_translated_postgres_log, LANE_DATABASE,
     "a PostgreSQL log in another language than English; record it again with lc_messages = 'C'"},
    {MAGIC(""), is_mongo_shell_output, LANE_DATABASE,
     "documents as mongosh prints them, which is not JSON; export them with: "
     "mongoexport --db DATABASE --collection system.profile"},

    {MAGIC(""), is_unmarked_utf16, LANE_NONE,
     "perhaps UTF-16, but no byte order mark says so; convert it with: iconv -f UTF-16LE -t UTF-8 "
     "{} (or UTF-16BE)"},
    {MAGIC(""), is_text_with_nul, LANE_NONE,
     "holds NUL bytes, which no text capture has; if it is one, remove them with: tr -d '\\000' "
     "< {} > {}.txt"},
    {MAGIC(""), is_archive, LANE_NONE,
     "an archive, which is read as a folder when it is a file that you name, or ends in .zip or "
     ".tar"},
};

/* People paste these commands, so a file's name must stay one word and never become an option. */
static void add_file_argument(Buf *out, Str path)
{
    if (str_is(path, "-"))
        path = STR("FILE");
    if (str_starts(path, "-"))
        buf_add(out, STR("./"));
    buf_add_shell_word(out, path);
}

static Str reason_for(const Foreign *kind, Str path, Arena *arena)
{
    Buf reason = {0};
    Str rest = str_of(kind->reason);
    for (size_t at; (at = str_find(rest, STR("{}"))) != STR_NOWHERE;
         rest = str_from(rest, at + 2)) {
        buf_add(&reason, str_head(rest, at));
        add_file_argument(&reason, path);
    }
    buf_add(&reason, rest);
    Str kept = arena_copy(arena, buf_str(&reason));
    vec_free(&reason);
    return kept;
}

bool foreign_sniff(Str head, Str path, Arena *arena, Ignored *found)
{
    str_eat(&head, "\357\273\277");
    for (const Foreign *kind = kinds; kind < kinds + COUNT_OF(kinds); kind++) {
        if (has_at(head, 0, kind->magic) && (!kind->test || kind->test(head, str_basename(path)))) {
            *found = (Ignored){path, reason_for(kind, path, arena), kind->lane};
            return true;
        }
    }
    return false;
}
