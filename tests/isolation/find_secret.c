/* find_secret SECRET FILE: exits with 1 if FILE holds eight bytes in a row of the device secret, of
 * its HMAC pads or their hash states, or of a key derived from it alone, in either byte order. */
#include <stdio.h>
#include <string.h>

#include "host/base/file.h"
#include "lib/crypto/hmac.h"
#include "lib/store/derive.h"

enum {
    SIZE = PQB_SECRET_SIZE,
    PIECE = 8,
    USES = 32,
    FILE_LIMIT = 1 << 20,
};

static bool holds(const buffer *file, const char *name, const void *value, uint8_t pad) {
    uint8_t forms[2][SIZE];
    for (size_t i = 0; i < SIZE; i++) {
        forms[0][i] = forms[1][i ^ 3] = ((const uint8_t *)value)[i] ^ pad;
    }
    for (size_t i = 0; i < sizeof forms; i += PIECE) {
        if (memmem(file->data, file->size, &forms[i / SIZE][i % SIZE], PIECE) != NULL) {
            printf("it holds %s\n", name);
            return true;
        }
    }
    return false;
}

int main(int count, char **arguments) {
    AUTO_BUFFER key_file = {0};
    AUTO_BUFFER file = {0};
    if (count != 3 || !file_read(arguments[1], FILE_LIMIT, &key_file) || key_file.size != SIZE ||
        !file_read(arguments[2], FILE_LIMIT, &file)) {
        return 2;
    }
    const uint8_t *secret = key_file.data;
    pqb_hmac_state hmac;
    pqb_hmac_init(&hmac, secret, SIZE);
    bool found = holds(&file, "the secret", secret, 0) ||
                 holds(&file, "the inner pad", secret, 0x36) ||
                 holds(&file, "the outer pad", secret, 0x5C) ||
                 holds(&file, "the inner state", hmac.inner.hash, 0) ||
                 holds(&file, "the outer state", hmac.outer, 0);
    for (unsigned use = 1; use < USES && !found; use++) {
        uint8_t key[PQB_DERIVED_SIZE];
        pqb_derive(key, secret, (pqb_use)use, "", 0);
        found = holds(&file, "a derived key", key, 0);
    }
    return found;
}
