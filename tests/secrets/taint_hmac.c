#include "lib/crypto/hmac.h"
#include "tests/secrets/taint.h"

void taint_run(void) {
    uint8_t key[200];
    uint8_t message[200];
    uint8_t mac[PQB_SHA256_SIZE];
    uint8_t derived[100];
    /* Keys and messages both shorter and longer than a block. */
    for (size_t size = 1; size <= sizeof key; size += 21) {
        taint_secret(key, size);
        taint_secret(message, size);
        pqb_hmac(mac, key, size, message, size);
        taint_expect_secret(mac, sizeof mac);

        pqb_hkdf_extract(mac, message, size, key, size);
        taint_expect(pqb_hkdf_expand(derived, sizeof derived, mac, message, size), "a derived key");
        taint_expect_secret(derived, sizeof derived);
    }
}
