#include "formats/profile/callgraph/marshal.h"

#include <math.h>

/* The top bit of a type code says that a later reference may name the object. */
#define MAY_BE_REFERRED 0x80

/* Objects that each byte may stand for: in a real dump, a reference of five bytes stands for four.
 */
#define WORK_PER_BYTE 8

/* Python's long integers have digits of 15 bits; five of them pass 2^63. */
#define LONG_DIGIT_BITS 15
#define MOST_LONG_DIGITS 5

void marshal_fail(Marshal *marshal, const char *cause)
{
    if (!marshal->cause)
        marshal->cause = cause;
}

void marshal_free(Marshal *marshal)
{
    vec_free(&marshal->referred);
}

static Str take(Marshal *marshal, uint64_t count)
{
    if (count > marshal->bytes.len - marshal->at)
        marshal_fail(marshal, "the file is cut off; copy or record it again");
    if (marshal->cause)
        return STR("");
    marshal->at += count;
    return (Str){marshal->bytes.ptr + marshal->at - count, count};
}

static uint64_t take_unsigned(Marshal *marshal, size_t width)
{
    Str bytes = take(marshal, width);
    uint64_t value = 0;
    for (size_t i = bytes.len; i-- > 0;)
        value = value << 8 | (uint8_t)bytes.ptr[i];
    return value;
}

/* Takes a type code. At a reference, moves to the object that it names and notes the way back. */
static int take_type(Marshal *marshal, MarshalScope *scope)
{
    if (++marshal->work > WORK_PER_BYTE * marshal->bytes.len)
        marshal_fail(marshal, "its references repeat far more than a profile's do");
    size_t start = marshal->at;
    uint64_t code = take_unsigned(marshal, 1);
    if (code == 'r') {
        uint64_t index = take_unsigned(marshal, 4);
        if (index >= marshal->referred.len) {
            marshal_fail(marshal, "a reference names no earlier object");
            return 0;
        }
        scope->resume = marshal->at;
        marshal->replaying++;
        marshal->at = marshal->referred.at[index];
        code = take_unsigned(marshal, 1);
    }
    if (code & MAY_BE_REFERRED && marshal->replaying == 0)
        vec_push(&marshal->referred, start);
    return (int)(code & ~(uint64_t)MAY_BE_REFERRED);
}

void marshal_close(Marshal *marshal, MarshalScope scope)
{
    if (scope.resume && !marshal->cause) {
        marshal->at = scope.resume;
        marshal->replaying--;
    }
}

MarshalScope marshal_open_tuple(Marshal *marshal)
{
    MarshalScope scope = {0};
    int type = take_type(marshal, &scope);
    if (type != ')' && type != '(')
        marshal_fail(marshal, "expected a tuple");
    scope.length = take_unsigned(marshal, type == ')' ? 1 : 4);
    return scope;
}

MarshalScope marshal_open_dict(Marshal *marshal)
{
    MarshalScope scope = {0};
    if (take_type(marshal, &scope) != '{')
        marshal_fail(marshal, "expected a dictionary");
    return scope;
}

bool marshal_has_key(Marshal *marshal)
{
    if (take_unsigned(marshal, 1) == '0' || marshal->cause)
        return false;
    marshal->at--;
    return true;
}

bool marshal_is_tuple(Marshal *marshal)
{
    size_t at = marshal->at, replaying = marshal->replaying++;
    int type = take_type(marshal, &(MarshalScope){0});
    marshal->at = at;
    marshal->replaying = replaying;
    return type == ')' || type == '(';
}

static double take_long(Marshal *marshal)
{
    int64_t signed_count = (int32_t)take_unsigned(marshal, 4);
    if (llabs(signed_count) > MOST_LONG_DIGITS)
        marshal_fail(marshal, "an integer is too large");
    double value = 0;
    for (int i = 0; i < llabs(signed_count) && !marshal->cause; i++)
        value += ldexp((double)take_unsigned(marshal, 2), i * LONG_DIGIT_BITS);
    return signed_count < 0 ? -value : value;
}

double marshal_number(Marshal *marshal)
{
    MarshalScope scope = {0};
    double value = 0;
    int type = take_type(marshal, &scope);
    if (type == 'i') {
        value = (int32_t)take_unsigned(marshal, 4);
    } else if (type == 'l') {
        value = take_long(marshal);
    } else if (type == 'g') {
        uint64_t bits = take_unsigned(marshal, 8);
        memcpy(&value, &bits, sizeof value);
    } else {
        marshal_fail(marshal, "expected a number");
    }
    marshal_close(marshal, scope);
    return value;
}

Str marshal_text(Marshal *marshal)
{
    MarshalScope scope = {0};
    int type = take_type(marshal, &scope);
    bool is_short = type == 'z' || type == 'Z';
    if (!is_short && !is_among((char)type, "aAust"))
        marshal_fail(marshal,
                     type == 'R' ? "Python 2 wrote it; record with Python 3" : "expected a string");
    Str text = take(marshal, take_unsigned(marshal, is_short ? 1 : 4));
    marshal->work += text.len / 64;
    marshal_close(marshal, scope);
    return text;
}
