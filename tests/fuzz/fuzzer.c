/* libFuzzer's entry points. FLAMECITE_FUZZ names the target. */
#include <stdio.h>

#include "base/hash.h"
#include "base/number.h"
#include "block/block.h"
#include "fuzz/targets.h"

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t room);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static const char *target(void)
{
    const char *name = getenv("FLAMECITE_FUZZ");
    return name ? name : "detect";
}

/* libFuzzer keeps mostly inputs that fail in new ways. Mutating some that were accepted keeps it at
 * work on what lies past the parser. */
static Buf accepted[64];
static size_t accepted_count;

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Str input = {(const char *)data, size};
    FuzzOutcome outcome = fuzz_target_run(target(), input, EFFORT_ONE_COMMAND);
    if (outcome == FUZZ_NO_SUCH_TARGET) {
        printf("no fuzz target is called %s\n", target());
        exit(2);
    }
    if (outcome == FUZZ_ACCEPTED) {
        Buf *slot = &accepted[accepted_count++ % COUNT_OF(accepted)];
        slot->len = 0;
        buf_add(slot, input);
    }
    return 0;
}

static size_t random_below(uint64_t *state, size_t end)
{
    return hash_number(++*state) % MAX(end, 1);
}

static void splice(Buf *bytes, size_t from, size_t len, Str with)
{
    Buf result = {0};
    buf_add(&result, str_head(buf_str(bytes), from));
    buf_add(&result, with);
    buf_add(&result, str_from(buf_str(bytes), from + len));
    vec_free(bytes);
    *bytes = result;
}

static bool is_in_number(char c)
{
    return is_digit(c) || c == '.';
}

/* Random bytes seldom spell a number at the edge of its type. */
static void replace_number(Buf *bytes, uint64_t *state)
{
    static const char *const edges[] = {
        "0",
        "1",
        "-1",
        "0.0",
        "100",
        "1e308",
        "-1e308",
        "1e-320",
        "1e18",
        "1e12",
        "null",
        "NaN",
        "0.0000000001",
        "2147483648",
        "4294967295",
        "4294967296",
        "9007199254740993",
        "9223372036854",
        "9223372036",
        "4611686018427387904",
        "9223372036854775807",
        "-9223372036854775808",
        "18446744073709551615",
        "99999999999999999999999999999999999999999",
    };
    size_t at = random_below(state, bytes->len);
    while (at < bytes->len && !is_digit(bytes->at[at]))
        at++;
    while (at > 0 && is_in_number(bytes->at[at - 1]))
        at--;
    Str rest = str_from(buf_str(bytes), at);
    splice(bytes, at, str_take_while(&rest, is_in_number).len,
           str_of(edges[random_below(state, COUNT_OF(edges))]));
}

/* A random line or member: from just after one `separator` through the next. */
static Str random_piece(const Buf *bytes, char separator, uint64_t *state)
{
    Str all = buf_str(bytes);
    size_t start = str_find_last_char(str_head(all, random_below(state, all.len)), separator) + 1;
    Str rest = str_from(all, start);
    return str_head(rest, str_find_char(rest, separator) + 1);
}

static void move_piece(Buf *bytes, uint64_t *state)
{
    char separator = "\n\n,\""[random_below(state, 4)];
    Str old = random_piece(bytes, separator, state), other = random_piece(bytes, separator, state);
    size_t way = random_below(state, 3);
    splice(bytes, (size_t)(old.ptr - buf_str(bytes).ptr), way == 0 ? 0 : old.len,
           way == 1 ? STR("") : other);
}

/* Random bytes seldom spell a path that leaves its folder. */
static void bend_path(Buf *bytes, uint64_t *state)
{
    static const char *const steps[] = {"../", "../../", "/../", "/", "./", ".", "\\u0000"};
    Str piece = random_piece(bytes, "\"/"[random_below(state, 2)], state);
    splice(bytes, (size_t)(piece.ptr - buf_str(bytes).ptr), 0,
           str_of(steps[random_below(state, COUNT_OF(steps))]));
}

/* Binary formats hold lengths and offsets, which stay true only while nothing moves. */
static void overwrite(Buf *bytes, uint64_t *state)
{
    size_t at = random_below(state, bytes->len), len = MIN(bytes->len - at, 12);
    if (len > 0)
        LLVMFuzzerMutate((uint8_t *)bytes->at + at, len, len);
}

static void mutate(Buf *bytes, size_t room, uint64_t *state)
{
    bool is_binary = str_find_char(str_head(buf_str(bytes), 64), '\0') != STR_NOWHERE ||
                     strcmp(target(), "pprof") == 0;
    size_t way = random_below(state, 4);
    if (is_binary && way < 3) {
        overwrite(bytes, state);
    } else if (way == 0 && strcmp(target(), "extract") == 0 && random_below(state, 4) > 0) {
        bend_path(bytes, state);
    } else if (way == 0) {
        replace_number(bytes, state);
    } else if (way == 1) {
        move_piece(bytes, state);
    } else {
        vec_reserve(bytes, room);
        bytes->len = LLVMFuzzerMutate((uint8_t *)bytes->at, bytes->len, MAX(room, bytes->len));
    }
}

/* The section that half of the changes go to, or NULL if the target's input is no block. */
static const char *main_section(uint64_t *state)
{
    if (strcmp(target(), "extract") == 0)
        return random_below(state, 2) ? "index" : "writeup";
    return strcmp(target(), "data-block") == 0 ? "evidence" : NULL;
}

/* Changes one section, so that the lengths around it stay true. */
static bool mutate_block(Buf *bytes, Str favoured, uint64_t *state)
{
    Block block = {0};
    bool is_sound = block_unpack(&block, buf_str(bytes)) && block.sections.len > 0;
    if (is_sound) {
        Buf *section = random_below(state, 2)
                           ? block_section(&block, favoured)
                           : block.sections.at[random_below(state, block.sections.len)];
        mutate(section, section->len + 64, state);
        bytes->len = 0;
        block_pack(&block, bytes);
    }
    block_free(&block);
    return is_sound;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed)
{
    uint64_t state = (uint64_t)seed << 32;
    Buf bytes = {0};
    const Buf *other = &accepted[random_below(&state, MIN(accepted_count, COUNT_OF(accepted)))];
    buf_add(&bytes, other->len > 0 && random_below(&state, 3) == 0
                        ? buf_str(other)
                        : (Str){(const char *)data, size});
    const char *section = main_section(&state);
    if (!section || random_below(&state, 50) == 0 || !mutate_block(&bytes, str_of(section), &state))
        mutate(&bytes, room, &state);
    size = MIN(bytes.len, room);
    memcpy(data, buf_str(&bytes).ptr, size);
    vec_free(&bytes);
    return size;
}
