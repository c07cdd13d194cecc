#include "lib/crypto/shake.h"

#include "lib/crypto/bytes.h"
#include "lib/crypto/keccak.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "the lanes are addressed as bytes");

static void init(pqb_shake_state *state, uint32_t rate) {
    pqb_fill(state->lanes, 0, sizeof state->lanes);
    state->rate = rate;
    state->position = 0;
}

void pqb_shake128_init(pqb_shake_state *state) {
    init(state, PQB_SHAKE128_RATE);
}

void pqb_shake256_init(pqb_shake_state *state) {
    init(state, PQB_SHAKE256_RATE);
}

static uint8_t *cursor(pqb_shake_state *state) {
    return (uint8_t *)state->lanes + state->position;
}

/* How much of `size` fits in the rest of the block. */
static uint32_t fitting(const pqb_shake_state *state, size_t size) {
    const uint32_t room = state->rate - state->position;
    return size < room ? (uint32_t)size : room;
}

static void xor_into(uint8_t *out, const uint8_t *in, uint32_t size) {
    const uint8_t *const end = in + size;
    if ((((uintptr_t)out | (uintptr_t)in) & 3) == 0) {
        for (const uint8_t *stop = end - size % 8; in != stop; in += 8, out += 8) {
            ((pqb_word *)out)[0] ^= ((const pqb_word *)in)[0];
            ((pqb_word *)out)[1] ^= ((const pqb_word *)in)[1];
        }
    }
    while (in != end) {
        *out++ ^= *in++;
    }
}

void pqb_shake_update(pqb_shake_state *state, const void *data, size_t size) {
    const uint8_t *in = data;
    while (size > 0) {
        const uint32_t part = fitting(state, size);
        xor_into(cursor(state), in, part);
        in += part;
        size -= part;
        state->position += part;
        if (state->position == state->rate) {
            pqb_keccak(state->lanes);
            state->position = 0;
        }
    }
}

void pqb_shake_final(pqb_shake_state *state) {
    /* The suffix 1111, then pad10*1. */
    *cursor(state) ^= 0x1F;
    state->position = state->rate;
    cursor(state)[-1] ^= 0x80;
}

void pqb_shake_squeeze(pqb_shake_state *state, void *out, size_t size) {
    uint8_t *next = out;
    while (size > 0) {
        if (state->position == state->rate) {
            pqb_keccak(state->lanes);
            state->position = 0;
        }
        const uint32_t part = fitting(state, size);
        pqb_copy(next, cursor(state), part);
        next += part;
        size -= part;
        state->position += part;
    }
}

const uint32_t *pqb_shake_squeeze_block(pqb_shake_state *state) {
    pqb_keccak(state->lanes);
    state->position = state->rate;
    return state->lanes;
}
