#include "support/unit.h"

#include "base/mem.h"
#include "decode/hasher.h"
#include "support/random.h"

static void hash_in_pieces(Str bytes, bool may_start_thread, char sha256[SHA256_TEXT])
{
    uint64_t seed = 1;
    Hasher *hasher = hasher_new(may_start_thread);
    while (bytes.len > 0) {
        Str piece = str_head(bytes, (size_t)(uniform(&seed) * 400000));
        hasher_add(hasher, piece);
        bytes = str_from(bytes, piece.len);
    }
    hasher_finish(hasher, sha256);
    hasher_free(hasher);
}

/* The long example of FIPS 180-2. */
TEST(a_million_letters_have_their_published_hash_with_or_without_a_thread)
{
    enum { MILLION = 1000000 };
    char *letters = memset(mem_new(char, MILLION), 'a', MILLION), sha256[SHA256_TEXT];
    for (int threaded = 0; threaded < 2; threaded++) {
        hash_in_pieces((Str){letters, MILLION}, threaded, sha256);
        assert_string_equal(sha256,
                            "cdc76e5c9914fb9281a1c7e284d73e67f1809a48a497200e046d39ccc7112cd0");
    }
    free(letters);
}

TEST(a_stream_that_goes_round_the_ring_hashes_as_it_does_at_once)
{
    enum { WORDS = 3000000 };
    uint32_t *words = mem_new(uint32_t, WORDS);
    for (uint32_t i = 0; i < WORDS; i++)
        words[i] = i;
    char at_once[SHA256_TEXT], threaded[SHA256_TEXT];
    Str bytes = {(const char *)words, WORDS * sizeof *words};
    sha256_of(bytes, at_once);
    hash_in_pieces(bytes, true, threaded);
    assert_string_equal(threaded, at_once);
    free(words);
}
