#include "lib/crypto/shake.h"
#include "tests/vectors/runner.h"

static void update(void *state, const void *data, size_t size) {
    pqb_shake_update(state, data, size);
}

static void check_shake(int bits) {
    static const uint32_t piece_sizes[VECTOR_WAYS] = {UINT32_MAX, 1, 7, PQB_SHAKE256_RATE,
                                                      PQB_SHAKE128_RATE};
    const uint32_t size = vector_field("out").size;
    for (uint32_t way = 0; way < VECTOR_WAYS; way++) {
        pqb_shake_state state;
        (bits == 128 ? pqb_shake128_init : pqb_shake256_init)(&state);
        vector_feed(vector_field("msg"), way, update, &state);
        pqb_shake_final(&state);

        uint8_t *out = (uint8_t *)vector_allocate(way + size) + way;
        for (uint32_t done = 0, piece = 0; done < size; done += piece) {
            piece = size - done < piece_sizes[way] ? size - done : piece_sizes[way];
            pqb_shake_squeeze(&state, out + done, piece);
        }
        vector_compare("in pieces", "out", out);
    }
}

VECTOR_KIND(shake128, "shake128", check_shake, 128)
VECTOR_KIND(shake256, "shake256", check_shake, 256)
