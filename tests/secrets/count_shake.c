#include "lib/crypto/shake.h"
#include "tests/secrets/count.h"

static uint8_t secret[301];

static void shake256(void) {
    pqb_shake_state state;
    pqb_shake256_init(&state);
    pqb_shake_update(&state, secret, sizeof secret);
    pqb_shake_update(&state, secret, sizeof secret);
    pqb_shake_final(&state);
    pqb_shake_squeeze(&state, secret, sizeof secret);
}

int main(void) {
    return !count_is_constant("SHAKE256", shake256, secret, sizeof secret, NULL);
}
