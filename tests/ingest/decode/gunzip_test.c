/* zlib writes what ISA-L reads. */
#include "support/unit.h"

#define ZLIB_CONST
#include <zlib.h>

#include "base/buf.h"
#include "base/number.h"
#include "decode/gunzip.h"
#include "support/random.h"

static Buf gzipped(Str plain, int level)
{
    gz_header header = {.name = (Bytef *)"cpu.folded",
                        .comment = (Bytef *)"a comment",
                        .extra = (Bytef *)"BC\2\0xy",
                        .extra_len = 6,
                        .hcrc = 1};
    z_stream stream = {.next_in = (const Bytef *)plain.ptr, .avail_in = (uInt)plain.len};
    assert_int_equal(
        deflateInit2(&stream, level, Z_DEFLATED, 16 + MAX_WBITS, 8, Z_DEFAULT_STRATEGY), Z_OK);
    deflateSetHeader(&stream, &header);
    Buf stored = {0};
    vec_reserve(&stored, deflateBound(&stream, plain.len));
    stream.next_out = (Bytef *)stored.at;
    stream.avail_out = (uInt)stored.cap;
    assert_int_equal(deflate(&stream, Z_FINISH), Z_STREAM_END);
    stored.len = stream.total_out;
    deflateEnd(&stream);
    return stored;
}

static Buf random_text(size_t len, uint64_t *seed)
{
    Buf text = {0};
    while (text.len < len)
        buf_printf(&text, "main;f%d %d\n", (int)(uniform(seed) * 50), (int)(uniform(seed) * 999));
    return text;
}

/* Reads one member, in pieces of up to `most` bytes, and returns its damage. */
static const char *inflate_in_pieces(Str *stored, size_t most, uint64_t *seed, Buf *plain)
{
    Gunzip *gunzip = gunzip_new();
    const char *damage = NULL;
    while (!damage && !gunzip_has_ended(gunzip)) {
        Str piece = str_head(*stored, 1 + (size_t)(uniform(seed) * (double)most));
        size_t given = piece.len, room = 1 + (size_t)(uniform(seed) * 4000), got;
        vec_reserve(plain, room);
        damage = gunzip_read(gunzip, &piece, plain->at + plain->len, room, &got);
        plain->len += got;
        *stored = str_from(*stored, given - piece.len);
        if (given == 0 && got == 0 && !gunzip_has_ended(gunzip))
            damage = "cut off";
    }
    free(gunzip);
    return damage;
}

TEST(a_gzip_member_may_be_split_anywhere_and_leaves_what_follows_it)
{
    uint64_t seed = 1;
    for (int round = 0; round < 300; round++) {
        Buf text = random_text(round % 50 == 0 ? 200000 : (size_t)round * 3, &seed), plain = {0};
        Buf stored = gzipped(buf_str(&text), round % 10);
        buf_add(&stored, STR("the next member"));
        Str rest = buf_str(&stored);
        assert_null(inflate_in_pieces(&rest, (size_t)1 << round % 13, &seed, &plain));
        assert_true(str_equal(buf_str(&plain), buf_str(&text)));
        assert_str(rest, "the next member");
        vec_free(&text);
        vec_free(&plain);
        vec_free(&stored);
    }
}

TEST(a_gzip_member_that_is_changed_or_cut_never_passes_as_other_text)
{
    uint64_t seed = 2;
    Buf text = random_text(600, &seed), stored = gzipped(buf_str(&text), 6), plain = {0};
    for (size_t at = 0; at < stored.len; at++) {
        Str rest = str_head(buf_str(&stored), at);
        assert_non_null(inflate_in_pieces(&rest, 64, &seed, &plain));
        plain.len = 0;
        stored.at[at] ^= 4;
        rest = buf_str(&stored);
        assert_true(inflate_in_pieces(&rest, 64, &seed, &plain) ||
                    str_equal(buf_str(&plain), buf_str(&text)));
        stored.at[at] ^= 4;
    }
    vec_free(&text);
    vec_free(&plain);
    vec_free(&stored);
}
