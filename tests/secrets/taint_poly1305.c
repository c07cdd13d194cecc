#include "lib/crypto/bytes.h"
#include "lib/crypto/poly1305.h"
#include "tests/secrets/taint.h"

void taint_run(void) {
    uint8_t key[PQB_POLY1305_KEY_SIZE];
    uint8_t message[200];
    uint8_t tag[PQB_POLY1305_TAG_SIZE];
    for (size_t size = 0; size < sizeof message; size += 7) {
        taint_secret(key, sizeof key);
        taint_secret(message, sizeof message);
        pqb_poly1305_state state;
        pqb_poly1305_init(&state, key);
        pqb_poly1305_update(&state, message, size);
        pqb_poly1305_update(&state, message + 1, size);
        pqb_poly1305_final(&state, tag);
        taint_expect_secret(tag, sizeof tag);

        const pqb_verdict verdict = pqb_equal(tag, message, sizeof tag);
        taint_expect_secret((const uint8_t *)&verdict + 1, 1); /* byte 0 is always 0 */
    }
}
