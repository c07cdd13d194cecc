/* The device secret. */
#include "lib/crypto/bytes.h"
#include "ports/esp32/drivers.h"
#include "ports/esp32/hardware.h"

enum {
    FIRST_KEY_BLOCK = 4,
    /* In block 0. */
    READ_DISABLE = 32 + ESP_KEY,
    PURPOSE = 88 + 4 * ESP_KEY,
    PURPOSE_HMAC_UP = 8,
};

/* A block can be given its purpose and be protected without ever getting a key. */
static bool from_blank_key(const uint8_t secret[PQB_SECRET_SIZE]) {
    /* HMAC-SHA-256 of ESP_SECRET_LABEL, under a key of zeros. */
    static const uint8_t blank[PQB_SECRET_SIZE] = {0x67, 0xB0, 0x1E, 0x25, 0x88, 0x5A, 0x35, 0xB4,
                                                   0xFB, 0x90, 0x01, 0x46, 0xA6, 0xBA, 0x06, 0xAE,
                                                   0x41, 0x86, 0xE9, 0x51, 0x2D, 0xC5, 0x36, 0x40,
                                                   0xBA, 0x70, 0x1B, 0xFB, 0x87, 0x4A, 0x59, 0xA6};
    return pqb_equal(secret, blank, sizeof blank) == PQB_VALID;
}

static void derive_from_key(uint8_t secret[PQB_SECRET_SIZE]) {
    static const _Alignas(4) char label[] = ESP_SECRET_LABEL;
    bool derived = false;
    if (pqb_esp_efuse_field(0, PURPOSE, 4) == PURPOSE_HMAC_UP &&
        pqb_esp_efuse_field(0, READ_DISABLE, 1) != 0) {
        pqb_rom_hmac_enable();
        derived =
            pqb_rom_hmac_calculate(FIRST_KEY_BLOCK + ESP_KEY, label, sizeof label - 1, secret) == 0;
        pqb_rom_hmac_disable();
    }
    pqb_rom_sha_enable(); /* disabling HMAC holds the SHA engine in reset too */
    if (!derived || from_blank_key(secret)) {
        pqb_wipe(secret, PQB_SECRET_SIZE);
    }
}

/* The settings alone decide which it is, so a missing key is never made up for. A production
 * device's settings hold zeros in place of a secret, which the boot refuses. */
void pqb_esp_secret_derive(uint8_t secret[PQB_SECRET_SIZE]) {
    const esp_settings *settings = &pqb_esp_this_device;
    if (settings->development == ESP_DEVELOPMENT) {
        pqb_copy(secret, settings->development_secret, PQB_SECRET_SIZE);
    } else {
        derive_from_key(secret);
    }
}

void pqb_esp_secret_forget(void) {
    pqb_wipe(pqb_esp_this_device.development_secret, PQB_SECRET_SIZE);
}
