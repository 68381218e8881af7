/* The names of JFR's fields, methods and threads. */
#include "formats/profile/jfr/names.h"

JfrField jfr_field_named(Str name)
{
    static const char *const names[JFR_OTHER_FIELD] = {
        [JFR_START_TIME] = "startTime",
        [JFR_JVM_START_TIME] = "jvmStartTime",
        [JFR_DURATION] = "duration",
        [JFR_SAMPLING_PERIOD] = "samplingPeriod",
        [JFR_SUM_OF_PAUSES] = "sumOfPauses",
        [JFR_LONGEST_PAUSE] = "longestPause",
        [JFR_WEIGHT] = "weight",
        [JFR_ALLOCATION_SIZE] = "allocationSize",
        [JFR_TLAB_SIZE] = "tlabSize",
        [JFR_SIZE] = "size",
        [JFR_SAMPLES] = "samples",
        [JFR_GC_ID] = "gcId",
        [JFR_ID] = "id",
        [JFR_NAME] = "name",
        [JFR_CAUSE] = "cause",
        [JFR_VALUE] = "value",
        [JFR_STATE] = "state",
        [JFR_JVM_VERSION] = "jvmVersion",
        [JFR_THREAD] = "eventThread",
        [JFR_JAVA_NAME] = "javaName",
        [JFR_OS_NAME] = "osName",
        [JFR_STACK_TRACE] = "stackTrace",
        [JFR_TRUNCATED] = "truncated",
        [JFR_FRAMES] = "frames",
        [JFR_METHOD] = "method",
        [JFR_LINE_NUMBER] = "lineNumber",
        [JFR_TYPE] = "type",
        [JFR_DESCRIPTOR] = "descriptor",
    };
    for (JfrField field = 0; name.len > 0 && field < JFR_OTHER_FIELD; field++)
        if (names[field][0] == name.ptr[0] && str_is(name, names[field]))
            return field;
    return str_is(name, "sampledThread") ? JFR_THREAD : JFR_OTHER_FIELD;
}

static const char *primitive_named(char letter)
{
    static const char letters[] = "BCDFIJSZ";
    static const char *const names[] = {"byte", "char", "double", "float",
                                        "int",  "long", "short",  "boolean"};
    const char *found = letter ? strchr(letters, letter) : NULL;
    return found ? names[found - letters] : "?";
}

/* Spells "([JLjava/lang/String;)V" as "(long[], String)", as the jfr command does. */
static void add_parameters(Buf *out, Str descriptor)
{
    str_eat(&descriptor, "(");
    Str rest = str_take(&descriptor, ')');
    buf_add_char(out, '(');
    while (rest.len > 0) {
        size_t dimensions = str_take_among(&rest, "[").len;
        if (str_eat(&rest, "L")) {
            buf_add(out, str_basename(str_take(&rest, ';')));
        } else if (rest.len > 0) {
            buf_add(out, str_of(primitive_named(rest.ptr[0])));
            rest = str_from(rest, 1);
        }
        while (dimensions-- > 0)
            buf_add(out, STR("[]"));
        if (rest.len > 0)
            buf_add(out, STR(", "));
    }
    buf_add_char(out, ')');
}

uint32_t jfr_spelled_frame(JfrRecording *recording, Str name, int64_t line)
{
    return builder_frame(recording->reading->builder,
                         (FrameInfo){.name = name,
                                     .line = line > 0 && line <= INT32_MAX ? (uint32_t)line : 0,
                                     .flags = FUNCTION_JIT});
}

uint32_t jfr_frame(JfrRecording *recording, JfrMethod method, int64_t line)
{
    Builder *builder = recording->reading->builder;
    if (method.name.len == 0)
        return builder_frame(builder, (FrameInfo){.name = STR("[unknown]")});

    /* async-profiler gives native code these descriptors, and its library as the class. */
    bool is_kernel = str_is(method.descriptor, "(Lk;)L;");
    if (is_kernel || str_is(method.descriptor, "()L;")) {
        uint32_t flags = is_kernel ? FUNCTION_MODULE | FUNCTION_KERNEL : FUNCTION_MODULE;
        return builder_frame(builder,
                             (FrameInfo){.name = method.name, .file = method.type, .flags = flags});
    }

    Buf *name = &recording->name;
    name->len = 0;
    buf_add(name, method.type);
    for (size_t i = 0; i < name->len; i++)
        if (name->at[i] == '/')
            name->at[i] = '.';
    if (name->len > 0)
        buf_add_char(name, '.');
    buf_add(name, method.name);
    add_parameters(name, method.descriptor);
    return jfr_spelled_frame(recording, buf_str(name), line);
}

uint32_t jfr_thread(JfrRecording *recording, Str java_name, Str os_name)
{
    Str name = java_name.len > 0 ? java_name : os_name;
    if (name.len == 0)
        return NO_LABELS;
    return builder_label(recording->reading->builder, NO_LABELS, STR(LABEL_THREAD), name);
}
