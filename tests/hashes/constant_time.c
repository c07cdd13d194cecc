/* On RV32, HMAC and Poly1305 retire the same number of instructions whatever the secrets are. */
#include <stdio.h>
#include <string.h>

#include "bench/measure.h"
#include "lib/crypto/hmac.h"
#include "lib/crypto/poly1305.h"

static uint8_t key[32], message[100], out[32];
static size_t size;

static void hmac(void) {
    pqb_hmac(out, key, sizeof key, message, size);
}

static void poly1305(void) {
    pqb_poly1305_state state;
    pqb_poly1305_init(&state, key);
    pqb_poly1305_update(&state, message, size);
    pqb_poly1305_final(&state, out);
}

/* All zeros, all ones, a Poly1305 sum that reaches p, and then whatever the last output was. */
static void choose_secrets(unsigned round) {
    memset(key, round == 1 ? 0xFF : 0, sizeof key);
    memset(message, round == 0 ? 0 : 0xFF, sizeof message);
    key[0] |= round == 2;
    if (round > 2) {
        pqb_sha256(key, out, sizeof out);
        pqb_sha256(message, key, sizeof key);
    }
}

static bool is_constant(const char *name, void (*function)(void)) {
    uint32_t first = 0;
    for (unsigned round = 0; round < 50; round++) {
        choose_secrets(round);
        const uint32_t count = measure(function).instructions;
        first = round == 0 ? count : first;
        if (count != first || count == 0) {
            printf("%s of %u bytes varies in round %u\n", name, (unsigned)size, round);
            return false;
        }
    }
    return true;
}

int main(void) {
    for (size = 32; size <= sizeof message; size += 17) {
        if (!is_constant("HMAC", hmac) || !is_constant("Poly1305", poly1305)) {
            return 1;
        }
    }
    return 0;
}
