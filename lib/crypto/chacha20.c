#include "lib/crypto/chacha20.h"

#include "lib/crypto/bytes.h"
#include "lib/crypto/chacha20_blocks.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "the words are addressed as bytes");

void pqb_chacha20(const uint8_t key[PQB_CHACHA20_KEY_SIZE],
                  const uint8_t nonce[PQB_CHACHA20_NONCE_SIZE], uint32_t counter, uint8_t *text,
                  size_t size) {
    uint32_t state[PQB_CHACHA20_WORDS];
    _Alignas(4) uint8_t block[PQB_CHACHA20_BLOCK] = {0};
    pqb_copy(state, "expand 32-byte k", 4 * PQB_CHACHA20_KEY_AT);
    pqb_copy(state + PQB_CHACHA20_KEY_AT, key, PQB_CHACHA20_KEY_SIZE);
    state[PQB_CHACHA20_COUNTER_AT] = counter;
    pqb_copy(state + PQB_CHACHA20_NONCE_AT, nonce, PQB_CHACHA20_NONCE_SIZE);
    while (size > 0) {
        size_t taken = size < sizeof block ? size : sizeof block;
        if (taken == sizeof block && (uintptr_t)text % 4 == 0) {
            taken = size - size % sizeof block;
            pqb_chacha20_blocks(state, text, size / sizeof block);
        } else {
            pqb_copy(block, text, taken);
            pqb_chacha20_blocks(state, block, 1);
            pqb_copy(text, block, taken);
        }
        text += taken;
        size -= taken;
    }
    pqb_wipe(state, sizeof state);
    pqb_wipe(block, sizeof block);
}
