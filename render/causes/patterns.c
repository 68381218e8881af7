#include "causes/patterns.h"

#include "base/words.h"
#include "causes/roles.h"

const Cause causes[CAUSE_COUNT] = {
    [CAUSE_NONE] = {"hot-code", "Hot code", "",
                    "Count its calls, and time it on an input twice the size. Many calls ask for a "
                    "cache, and four times the time for another algorithm.",
                    RANK_INCIDENTAL},
    [CAUSE_GC] = {"gc", "Garbage collection", "garbage collection",
                  "Run once with a much larger heap. If the time falls, allocate less.",
                  RANK_DECISIVE},
    [CAUSE_PASSWORD] = {"password-hashing", "Password hashing",
                        "password hashing, which is slow on purpose",
                        "Do not weaken it. Check that it runs once for each sign-in, not for each "
                        "request, and off any event loop.",
                        RANK_DECISIVE},
    [CAUSE_START_UP] = {"start-up", "Start-up and imports", "start-up and imports",
                        "Profile a longer run, or after a warm-up. If start-up is what matters, "
                        "load the heaviest module only where it is used.",
                        RANK_USUAL},
    [CAUSE_PATTERN] = {"compiled-pattern", "A pattern compiled for each call",
                       "compiling regular expressions",
                       "Compile the pattern once, outside the function, and profile again.",
                       RANK_USUAL},
    [CAUSE_TEMPLATE] = {"compiled-template", "A template compiled for each call",
                        "compiling templates",
                        "Compile the template once and keep it, and profile again.", RANK_DECISIVE},
    [CAUSE_LOGGING] = {"logging", "Logging", "logging", "Run once with that logger switched off.",
                       RANK_USUAL},
    [CAUSE_SERIALISATION] = {"serialisation", "Serialisation", "serialisation",
                             "Halve the payload, or reuse one that is already encoded, and profile "
                             "again.",
                             RANK_USUAL},
    [CAUSE_ROW_BY_ROW] = {"row-by-row", "A table walked row by row", "walking a table row by row",
                          "Compute on whole columns in place of the loop, and time both.",
                          RANK_USUAL},
    [CAUSE_COPYING] = {"deep-copy", "Deep copies", "deep copying",
                       "Copy only the part that changes, and profile again.", RANK_USUAL},
    [CAUSE_SORTING] = {"sorting", "Sorting", "sorting",
                       "Count the sorts. Sort once and keep the order, or compute each key once, "
                       "and profile again.",
                       RANK_USUAL},
    [CAUSE_EXCEPTIONS] = {"exceptions", "Exceptions", "exceptions and their stack traces",
                          "Count the throws. Return a value in the common case, and profile again.",
                          RANK_USUAL},
    [CAUSE_BLOCKED_LOOP] = {"blocked-event-loop", "Blocking work on the event loop",
                            "a call that blocks the event loop",
                            "Use the asynchronous form or a worker, and compare p99 under the same "
                            "load.",
                            RANK_USUAL},
    [CAUSE_DATABASE] = {"database-calls", "Database calls", "database calls",
                        "Capture the database’s statement statistics over the same run, to tell "
                        "many small queries from a slow one.",
                        RANK_USUAL},
    [CAUSE_COMPRESSION] = {"compression", "Compression", "compression",
                           "Try the lowest level, or compress once and keep the result, and "
                           "compare time and size.",
                           RANK_USUAL},
    [CAUSE_MATCHING] = {"pattern-matching", "Regular expressions", "matching regular expressions",
                        "Time the pattern on the longest input. If it grows faster than the input, "
                        "it backtracks; else try a plain search first.",
                        RANK_USUAL},
    [CAUSE_LOCK] = {"lock-contention", "Lock contention", "locks",
                    "Move the slow work out from under the lock, or split the lock, and run the "
                    "same load.",
                    RANK_USUAL},
    [CAUSE_LOCKING] = {"locking", "Taking locks", "taking and releasing locks",
                       "Record a profile of lock waits. If it shows none, count the calls, and "
                       "lock once for a batch of them.",
                       RANK_INCIDENTAL},
    [CAUSE_STRINGS] = {"string-building", "String building", "building strings",
                       "Append to one buffer in place of making a string at each step, and profile "
                       "again.",
                       RANK_INCIDENTAL},
    [CAUSE_REFLECTION] = {"reflection", "Reflection", "reflection",
                          "Look the member up once and keep it, and profile again.",
                          RANK_INCIDENTAL},
    [CAUSE_SEARCHING] = {"linear-search", "A linear search", "searching lists",
                         "Double the input. If the time rises fourfold, use a set or a map.",
                         RANK_INCIDENTAL},
    [CAUSE_WAITING] = {"input-output", "Input and output", "input, output and waiting",
                       "Count the calls. Batch or overlap them, and time the whole again.",
                       RANK_INCIDENTAL},
    [CAUSE_ALLOCATING] = {"allocating", "Allocation", "allocating memory",
                          "Reserve the size at the start, or reuse the buffer, and profile again.",
                          RANK_INCIDENTAL},
};

bool cause_prevails(CauseId inner, CauseId outer)
{
    if (!inner || !outer)
        return inner != CAUSE_NONE;
    /* An encoder and a compressor pass their bytes on, and what receives them is not their work. */
    bool is_stream = inner == CAUSE_WAITING || inner == CAUSE_COMPRESSION;
    if (is_stream && inner != outer &&
        (outer == CAUSE_SERIALISATION || outer == CAUSE_COMPRESSION || outer == CAUSE_WAITING))
        return true;
    /* The pattern inside String.format is how it formats, and not one that its caller can mend.
     * Reflection, though, may call anything. */
    bool is_means = inner == CAUSE_PATTERN || inner == CAUSE_MATCHING || inner == CAUSE_SORTING ||
                    inner == CAUSE_COPYING;
    return causes[inner].rank > causes[outer].rank && (!is_means || outer == CAUSE_REFLECTION);
}

/* `names` and `files` are lists for words_match. Where a row has both, both must match. The first
 * row that matches decides. */
typedef struct {
    CauseId cause;
    const char *names, *files;
} Pattern;

static const Pattern go_patterns[] = {
    {CAUSE_PATTERN, "^regexp.Compile|^regexp.MustCompile|^regexp.compile$|^regexp.Match", NULL},
    {CAUSE_MATCHING, "^regexp.(*Regexp).", NULL},
    {CAUSE_TEMPLATE, "/template.(*Template).Parse|/template.Parse", NULL},
    {CAUSE_LOGGING, "^log.|^log/slog.|go.uber.org/zap|sirupsen/logrus|rs/zerolog", NULL},
    {CAUSE_SERIALISATION,
     "^encoding/json.|^encoding/xml.|^encoding/gob.|protobuf/proto.|/yaml|json-iterator", NULL},
    {CAUSE_SORTING, "^sort.S|^slices.Sort", NULL},
    {CAUSE_EXCEPTIONS, "^runtime.gopanic|^runtime.Callers|^runtime/debug.Stack", NULL},
    {CAUSE_DATABASE, "^database/sql.|jackc/pgx|gorm.io/", NULL},
    {CAUSE_COMPRESSION, "^compress/|klauspost/compress", NULL},
    {CAUSE_LOCK, "Mutex).lockSlow|Mutex).unlockSlow|Mutex).rUnlockSlow|runtime_SemacquireRWMutex",
     NULL},
    {CAUSE_LOCKING, "sync.(*Mutex).|sync.(*RWMutex).", NULL},
    {CAUSE_STRINGS, "^runtime.concatstring|^fmt.Sprint|^strings.Join|^strings.Repl", NULL},
    {CAUSE_REFLECTION, "^reflect.", NULL},
    {CAUSE_SEARCHING, "^slices.Contains|^slices.Index", NULL},
    {CAUSE_WAITING, "^syscall.|^os.(*File).|^os.ReadFile|^net/http.(*Client).|^time.Sleep", NULL},
    {CAUSE_WAITING,
     "^net/http.(*response).Write|^net/http.(*http2responseWriter).Write|^net/http.(*body).Read|"
     "^net/http.(*bodyEOFSignal).Read|^net.(*conn).Read|^net.(*conn).Write|"
     "^crypto/tls.(*Conn).Read|^crypto/tls.(*Conn).Write",
     NULL},
    {CAUSE_ALLOCATING, "^runtime.mallocgc|^runtime.growslice|^runtime.makeslice|^runtime.newobject",
     NULL},
    {CAUSE_START_UP, "^runtime.doInit", NULL},
    {0},
};

static const Pattern java_patterns[] = {
    {CAUSE_PATTERN, "^java.util.regex.Pattern.compile|^java.util.regex.Pattern.<init>", NULL},
    {CAUSE_MATCHING, "^java.util.regex.Matcher.", NULL},
    {CAUSE_TEMPLATE, "^freemarker.template.Template.<init>|Handlebars.compile|.newTemplates", NULL},
    {CAUSE_LOGGING, "^java.util.logging.|^ch.qos.logback.|^org.apache.logging.|^org.slf4j.", NULL},
    {CAUSE_SERIALISATION,
     "^com.fasterxml.jackson.|^com.google.gson.|^com.google.protobuf.|^java.io.ObjectOutputStream|"
     "^java.io.ObjectInputStream|.xml.bind.",
     NULL},
    {CAUSE_SORTING, "^java.util.Arrays.sort|List.sort|^java.util.Collections.sort|TimSort.", NULL},
    {CAUSE_EXCEPTIONS, "^java.lang.Throwable.|Exception.|^java.lang.Thread.getStackTrace", NULL},
    {CAUSE_DATABASE, "^org.postgresql.|^com.mysql.|^oracle.jdbc.|^org.hibernate.", NULL},
    {CAUSE_COMPRESSION, "^java.util.zip.Deflater|^java.util.zip.GZIP|^java.util.zip.Inflater",
     NULL},
    {CAUSE_LOCK, "ObjectMonitor::enter", NULL},
    {CAUSE_LOCKING, "Lock.lock", NULL},
    {CAUSE_STRINGS, "StringBuilder.|StringConcat|^java.lang.String.format|^java.lang.String.concat",
     NULL},
    {CAUSE_REFLECTION,
     "^java.lang.Class.getMethod|^java.lang.Class.getDeclared|^java.lang.Class.getField|"
     "^java.lang.reflect.Field.|^java.lang.Class.getAnnotation|^java.beans.Introspector",
     NULL},
    {CAUSE_SEARCHING, "List.contains|List.indexOf|^java.util.LinkedList.get", NULL},
    {CAUSE_WAITING, "^sun.nio.ch.|^java.net.Socket|^java.io.File|^java.lang.Thread.sleep", NULL},
    {CAUSE_WAITING,
     ".CoyoteOutputStream.|.CoyoteInputStream.|.jetty.server.HttpOutput.|.jetty.server.HttpInput.|"
     "^sun.net.httpserver.PlaceholderOutputStream.|^sun.security.ssl.SSLSocketImpl$App",
     NULL},
    {CAUSE_START_UP, "^java.lang.ClassLoader.loadClass|.<clinit>", NULL},
    {0},
};

static const Pattern javascript_patterns[] = {
    {CAUSE_START_UP, NULL, "^node:internal/modules/|^node:internal/bootstrap/|^internal/modules/"},
    {CAUSE_PASSWORD, "^pbkdf2|^scrypt", NULL},
    {CAUSE_BLOCKED_LOOP, "Sync$", "^node:|^fs.js|^zlib.js"},
    {CAUSE_PATTERN, "^RegExp$|RegExpCompile|RegExp::Compile|RegExpImpl::Compile", NULL},
    {CAUSE_MATCHING, "^RegExp:|^Builtins_RegExp", NULL},
    {CAUSE_TEMPLATE, "compile", "/ejs/|/pug/|/handlebars/|/nunjucks/|/ajv/"},
    {CAUSE_LOGGING, NULL, "/winston/|/pino/|/bunyan/|/morgan/|/log4js/|^node:internal/console/"},
    {CAUSE_SERIALISATION, "JsonStringif|JsonPars|^JSON.|^stringify$", NULL},
    {CAUSE_SERIALISATION, NULL, "/js-yaml/|/protobufjs/|/fast-json-stringify/|/xml2js/"},
    {CAUSE_COPYING, "^structuredClone$|^cloneDeep$|^baseClone$", NULL},
    {CAUSE_SORTING, "ArrayTimSort|ArrayPrototypeSort|^sortBy$|^orderBy$", NULL},
    {CAUSE_EXCEPTIONS, "captureStackTrace|^prepareStackTrace|CaptureSimpleStackTrace", NULL},
    {CAUSE_DATABASE, NULL, "/pg/lib/|/pg-pool/|/mysql2/|/sequelize/|/knex/|/mongodb/|sqlite3/"},
    {CAUSE_COMPRESSION, NULL, "^node:zlib|/pako/"},
    {CAUSE_STRINGS, "^Builtins_StringAdd|String::Flatten|String::SlowFlatten", NULL},
    {CAUSE_SEARCHING, "^Builtins_ArrayIncludes|^Builtins_ArrayIndexOf", NULL},
    {CAUSE_WAITING, "^writev$|^writeBuffer$|^writeUtf8String$|^writeLatin1String$", NULL},
    {0},
};

static const Pattern python_patterns[] = {
    {CAUSE_START_UP, NULL, "importlib._bootstrap"},
    {CAUSE_PASSWORD, "^generate_password_hash$|^check_password_hash$", NULL},
    {CAUSE_PASSWORD, NULL, "passlib/|auth/hashers.py"},
    {CAUSE_PATTERN, "^compile$|^_compile$", "^re/|/re/|^re.py|/re.py|sre_compile.py"},
    {CAUSE_TEMPLATE, "^compile$|^from_string$|^compile_nodelist$", "jinja2/|django/template/"},
    {CAUSE_LOGGING, NULL, "logging/__init__.py|structlog/|loguru/"},
    {CAUSE_SERIALISATION, NULL, "^json/|/json/|pickle.py|yaml/|marshmallow/|/serializers.py"},
    {CAUSE_ROW_BY_ROW, "^iterrows$|^itertuples$|^apply_standard$|^apply_series_generator$",
     "pandas/"},
    {CAUSE_COPYING, "^deepcopy$", "copy.py"},
    {CAUSE_SORTING, "builtins.sorted|'sort' of 'list'|^list_sort_impl$", NULL},
    {CAUSE_EXCEPTIONS, NULL, "traceback.py"},
    {CAUSE_DATABASE, NULL, "psycopg|sqlalchemy/|pymysql/|django/db/|asyncpg/|pymongo/"},
    {CAUSE_DATABASE, "of 'sqlite3.|of 'psycopg", NULL},
    {CAUSE_COMPRESSION, NULL, "gzip.py|bz2.py|lzma.py"},
    {CAUSE_MATCHING, "of 're.Pattern'", NULL},
    {CAUSE_LOCK, "of '_thread.lock'|^take_gil$", NULL},
    {CAUSE_STRINGS, "'join' of 'str'|'format' of 'str'|^PyUnicode_Concat$", NULL},
    {CAUSE_REFLECTION, NULL, "^inspect.py|/inspect.py"},
    {CAUSE_SEARCHING, "'index' of 'list'|'count' of 'list'|^list_contains$", NULL},
    {CAUSE_BLOCKED_LOOP, NULL,
     "requests/sessions.py|urllib/request.py|^subprocess.py|/subprocess.py"},
    {CAUSE_BLOCKED_LOOP, "time.sleep", NULL},
    {CAUSE_WAITING, NULL, "^socket.py|/socket.py|^ssl.py|/ssl.py|http/client.py"},
    {0},
};

static const Pattern ruby_patterns[] = {
    {CAUSE_START_UP, "^require$|^require |^require_relative|Kernel#require", NULL},
    {CAUSE_PATTERN, "^Regexp.new|^Regexp#initialize|^rb_reg_init", NULL},
    {CAUSE_TEMPLATE, NULL, "erb/compiler.rb"},
    {CAUSE_LOGGING, NULL, "/logger.rb"},
    {CAUSE_SERIALISATION, "^to_json|^as_json|^JSON.|^Marshal.", NULL},
    {CAUSE_SORTING, "^sort [c|^sort_by|^sort! |#sort", NULL},
    {CAUSE_EXCEPTIONS, "^backtrace|^raise [c|^caller [c", NULL},
    {CAUSE_DATABASE, NULL, "/active_record/|/sequel/"},
    {CAUSE_MATCHING, "^match [c|^match? [c|^=~ [c|^gsub [c|^gsub! [c|^scan [c", NULL},
    {CAUSE_SEARCHING, "^include? [c|Array#include?", NULL},
    {CAUSE_WAITING, "^sleep [c|^read [c|^write [c|^wait_readable", NULL},
    {0},
};

static const Pattern dotnet_patterns[] = {
    {CAUSE_PATTERN, "RegularExpressions.Regex..ctor", NULL},
    {CAUSE_MATCHING, "RegularExpressions.Regex.", NULL},
    {CAUSE_LOGGING, "Microsoft.Extensions.Logging.|Serilog.|NLog.", NULL},
    {CAUSE_SERIALISATION, "System.Text.Json.|Newtonsoft.Json.|System.Xml.Serialization.", NULL},
    {CAUSE_SORTING, "ArraySortHelper|EnumerableSorter", NULL},
    {CAUSE_EXCEPTIONS, "System.Runtime.EH.|System.Diagnostics.StackTrace|^IL_Throw", NULL},
    {CAUSE_DATABASE, "Npgsql.|.SqlClient.|EntityFrameworkCore.", NULL},
    {CAUSE_LOCK, "Threading.Monitor.Enter|Monitor.ReliableEnter", NULL},
    {CAUSE_STRINGS, "System.String.Concat|System.String.Format", NULL},
    {CAUSE_REFLECTION, "System.RuntimeType.Get", NULL},
    {0},
};

/* C, C++ and Rust, and libraries that have one name in every language. */
static const Pattern native_patterns[] = {
    {CAUSE_PASSWORD, "bcrypt|BCrypt|argon2|Argon2|pbkdf2|PBKDF2|scrypt|SCrypt", NULL},
    {CAUSE_PASSWORD, NULL, "bcrypt|argon2"},
    {CAUSE_START_UP, "^_dl_start|^_dl_relocate|^dl_main$|^dlopen|^PyImport_Import", NULL},
    {CAUSE_PATTERN, "Regex::new|Regex>::new|^regcomp$|^pcre2_compile|__detail::_Compiler|RE2::Init",
     NULL},
    {CAUSE_MATCHING, "^regex::|^<regex::|^regexec$|^pcre2_match|__detail::_Executor", NULL},
    {CAUSE_LOGGING, "^spdlog::|^log::|env_logger::|tracing_subscriber::|google::LogMessage", NULL},
    {CAUSE_SERIALISATION, "serde_json::|^nlohmann::|^rapidjson::|google::protobuf::", NULL},
    {CAUSE_SORTING, "^qsort|^std::sort|__introsort|^std::stable_sort|slice::sort::|]>::sort", NULL},
    {CAUSE_EXCEPTIONS, "^__cxa_throw|^_Unwind_|^std::backtrace", NULL},
    {CAUSE_DATABASE, "^PQexec|^mysql_real_query|^sqlite3_step|^sqlite3_exec", NULL},
    {CAUSE_COMPRESSION, "^deflate$|^inflate$|^ZSTD_|^BrotliEnc|^LZ4_|flate2::|zlib.compress", NULL},
    {CAUSE_LOCK, "lll_lock_wait|lock_contended", NULL},
    {CAUSE_LOCKING, "pthread_mutex_lock|^std::mutex::lock", NULL},
    {CAUSE_STRINGS,
     "^alloc::fmt::format|^core::fmt::write|printf$|^strcat|>::_M_append|^std::operator+", NULL},
    {CAUSE_SEARCHING, "^std::find|^std::__find_if", NULL},
    {CAUSE_WAITING, "^read$|^write$|_read$|_write$|^fsync$|^fdatasync$|^pread|^pwrite", NULL},
    {CAUSE_ALLOCATING, "malloc$|^calloc$|^realloc$|^free$|^cfree$|^_int_free|^operator new", NULL},
    {0},
};

static CauseId matching_cause(const Stacks *stacks, uint32_t function)
{
    static const Pattern *const tables[] = {go_patterns,     java_patterns, javascript_patterns,
                                            python_patterns, ruby_patterns, dotnet_patterns,
                                            native_patterns};
    Str name = function_name(stacks, function), file = function_file(stacks, function);
    for (size_t i = 0; i < COUNT_OF(tables); i++)
        for (const Pattern *row = tables[i]; row->cause; row++)
            if ((!row->names || words_match(row->names, name)) &&
                (!row->files || words_match(row->files, file)))
                return row->cause;
    return CAUSE_NONE;
}

/* A lock that is free costs CPU time too. In a profile of waiting, any time in it is contention. */
CauseId cause_of_function(const Stacks *stacks, uint32_t function, const MetricInfo *metric)
{
    CauseId cause = matching_cause(stacks, function);
    bool counts_waits = metric_role(metric) != ROLE_WORK || metric->clock == CLOCK_WALL;
    return cause == CAUSE_LOCKING && counts_waits ? CAUSE_LOCK : cause;
}

const BuiltIn *built_in_on_line(Str line)
{
    static const BuiltIn built_ins[] = {
        {"JSON.stringify", CAUSE_SERIALISATION},
        {"JSON.parse", CAUSE_SERIALISATION},
        {"new RegExp", CAUSE_PATTERN},
        {"new Error", CAUSE_EXCEPTIONS},
        {".sort", CAUSE_SORTING},
        {".toSorted", CAUSE_SORTING},
        {".indexOf", CAUSE_SEARCHING},
        {".includes", CAUSE_SEARCHING},
    };
    for (size_t i = 0; i < COUNT_OF(built_ins); i++) {
        Str call = str_of(built_ins[i].call);
        size_t at = str_find(line, call);
        if (at != STR_NOWHERE && str_starts(str_from(line, at + call.len), "("))
            return &built_ins[i];
    }
    return NULL;
}

CauseId cause_named(Str code)
{
    for (CauseId cause = CAUSE_NONE + 1; cause < CAUSE_COUNT; cause++)
        if (str_is(code, causes[cause].code))
            return cause;
    return CAUSE_NONE;
}

static bool parks_thread(Str name, Str file)
{
    if (str_ends(file, ".py"))
        return words_equal("join|_wait_for_tstate_lock|wait|select", name) &&
               words_match("threading.py$|selectors.py$", file);
    return words_match("sync.(*WaitGroup).Wait$|errgroup.(*Group).Wait$|Thread.join|Thread#join|"
                       "ThreadPoolExecutor.getTask|ForkJoinPool.awaitWork|.awaitTermination|"
                       "pthread_join|Thread.Join(|LowLevelLifoSemaphore.Wait|"
                       "GateThread.GateThreadStart|TimerQueue.TimerThread|"
                       "SocketAsyncEngine.EventLoop|HostingAbstractionsHostExtensions.Run(",
                       name);
}

/* pprof.Do only labels the work that it calls. */
static bool takes_profile(Str name, Str file)
{
    return (words_start("runtime/pprof.|net/http/pprof.|jdk.jfr.internal.|jdk/jfr/internal/|"
                        "one.profiler.|one/profiler/",
                        name) &&
            !str_is(name, "runtime/pprof.Do")) ||
           words_match("^node:inspector|^tracemalloc.py$|/tracemalloc.py$", file);
}

unsigned context_of_function(const Stacks *stacks, uint32_t function)
{
    Str name = function_name(stacks, function), file = function_file(stacks, function);
    if (takes_profile(name, file))
        return IN_PROFILER;
    if (parks_thread(name, file))
        return PARKED;
    if (str_starts(name, "std::rt::lang_start"))
        return UNDER_RUST_MAIN;
    if (words_match("^node:_http_server|/express/lib/|/fastify/|/koa/|/node_modules/router/|"
                    "asyncio/events.py",
                    file))
        return ON_EVENT_LOOP | IN_REQUEST;
    return words_match(".ServeHTTP$|grpc.(*Server).handleStream|.doFilter|Servlet.service|"
                       "Filter$Chain.",
                       name)
               ? IN_REQUEST
               : 0;
}

bool is_interruption(Str name)
{
    return words_start("runtime.asyncPreempt|runtime.morestack|asm_sysvec_|asm_common_interrupt",
                       name);
}
