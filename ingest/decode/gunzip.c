#include "decode/gunzip.h"

#include <isa-l/igzip_lib.h>

#include "base/limits.h"
#include "base/mem.h"
#include "base/number.h"

struct Gunzip {
    struct inflate_state state;
    /* isal_inflate can read a header too, but only one that it is given whole. */
    struct isal_gzip_header header;
    bool is_past_header;
};

Gunzip *gunzip_new(void)
{
    Gunzip *gunzip = mem_resize(NULL, 1, sizeof *gunzip);
    gunzip_restart(gunzip);
    return gunzip;
}

void gunzip_restart(Gunzip *gunzip)
{
    isal_inflate_init(&gunzip->state);
    gunzip->state.crc_flag = ISAL_GZIP_NO_HDR_VER;
    gunzip->header = (struct isal_gzip_header){0};
    gunzip->is_past_header = false;
}

const char *gunzip_read(Gunzip *gunzip, Str *stored, char *into, size_t room, size_t *got)
{
    struct inflate_state *state = &gunzip->state;
    uint32_t given = (uint32_t)MIN(stored->len, MIB(1024)), space = (uint32_t)MIN(room, MIB(1024));
    state->next_in = (uint8_t *)stored->ptr;
    state->avail_in = given;
    state->next_out = (uint8_t *)into;
    state->avail_out = space;
    int status =
        gunzip->is_past_header ? ISAL_DECOMP_OK : isal_read_gzip_header(state, &gunzip->header);
    gunzip->is_past_header = status == ISAL_DECOMP_OK;
    if (gunzip->is_past_header)
        status = isal_inflate(state);
    *stored = str_from(*stored, given - state->avail_in);
    *got = space - state->avail_out;
    if (status == ISAL_DECOMP_OK || status == ISAL_END_INPUT)
        return NULL;
    return !gunzip->is_past_header             ? "the header is not valid"
           : status == ISAL_INCORRECT_CHECKSUM ? "the checksum is wrong"
                                               : "it cannot be inflated";
}

bool gunzip_has_ended(const Gunzip *gunzip)
{
    return gunzip->state.block_state == ISAL_BLOCK_FINISH;
}
