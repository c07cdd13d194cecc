/* The host must not accept a signature that the device refuses for its key. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

#include "host/image/keys/key.h"
#include "lib/crypto/ed25519.h"

/* R is the identity and S is 0, which fits any message if the key is the identity too. */
static void expect_refused(const uint8_t raw[PQB_ED25519_KEY_SIZE]) {
    static const uint8_t signature[PQB_ED25519_SIGNATURE_SIZE] = {1};
    static pqb_ed25519_work work;
    const key_message message = {"", (const uint8_t *)"any", 3};
    AUTO_KEY key = key_from_raw(ALGORITHM_ED25519, raw, PQB_ED25519_KEY_SIZE);
    assert_non_null(key);
    assert_int_equal(
        pqb_ed25519_verify_streamed(raw, signature, message.bytes, message.size, &work),
        PQB_INVALID);
    assert_false(key_verifies(key, &message, signature, sizeof signature));
}

static void the_identity_verifies_nothing_however_it_is_encoded(void **state) {
    (void)state;
    uint8_t raw[PQB_ED25519_KEY_SIZE] = {1};
    expect_refused(raw);
    raw[sizeof raw - 1] = 0x80; /* x = -0 */
    expect_refused(raw);
    memset(raw, 0xFF, sizeof raw);
    raw[0] = 0xEE; /* y = p + 1 */
    raw[sizeof raw - 1] = 0x7F;
    expect_refused(raw);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_identity_verifies_nothing_however_it_is_encoded),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
