/* The SHA engine, HMAC and the random number generator. */
#define OPENSSL_SUPPRESS_DEPRECATED /* only the old interface compresses a single block */
#include <openssl/hmac.h>
#include <openssl/rand.h>
#include <openssl/sha.h>
#include <string.h>

#include "tests/esp32/model.h"

enum {
    MODE = 0x00,
    START = 0x10,
    CONTINUE = 0x14,
    BUSY = 0x18,
    STATE = 0x40,
    MESSAGE = 0x80,
    MODE_SHA256 = 2,
    /* wolfSSL was measured at 768 cycles for a block. Writing its words takes 192 here. */
    MEASURED_BLOCK_CYCLES = 768,
    BLOCK_CYCLES = MEASURED_BLOCK_CYCLES - 192,
    FIRST_KEY_BLOCK = 4,
    PURPOSE_HMAC_UP = 8,
};

static bool is_busy(void) {
    return model.time < model.digital.sha_done_at;
}

/* The reset of HMAC or of DS holds SHA too. */
static void require_out_of_reset(void) {
    for (size_t i = 0; i < 3; i++) {
        rule(!is_set(model.chip->crypto_resets[i]), "SHA is used while it, HMAC or DS is in reset");
    }
}

static void compress(uint32_t base, bool starts) {
    uint32_t *state = &REGISTER(base + STATE);
    SHA256_CTX context;
    require(REGISTER(base + MODE) == MODE_SHA256, "only SHA-256 is modelled");
    require_out_of_reset();
    SHA256_Init(&context);
    for (size_t i = 0; i < 8 && !starts; i++) {
        context.h[i] = __builtin_bswap32(state[i]);
    }
    SHA256_Transform(&context, (const uint8_t *)&REGISTER(base + MESSAGE));
    for (size_t i = 0; i < 8; i++) {
        state[i] = __builtin_bswap32(context.h[i]);
    }
    model.digital.sha_done_at = model.time + (uint64_t)BLOCK_CYCLES * model.cycle_ticks;
    meter.hashed += SHA256_CBLOCK;
}

/* A poll lasts until the engine is done, which spares the emulator the loop. */
static void sha_read(uint32_t base, uint32_t offset) {
    if (offset == BUSY) {
        REGISTER(base + BUSY) = is_busy();
        spend(ON_HASH, is_busy() ? model.digital.sha_done_at - model.time : 0);
    } else {
        rule(!is_busy(), "the SHA engine is read while it is busy");
    }
}

static void sha_written(uint32_t base, uint32_t offset, uint32_t old) {
    (void)old;
    rule(!is_busy(), "the SHA engine is written while it is busy");
    if (offset == START || offset == CONTINUE) {
        compress(base, offset == START);
    } else if (offset != MODE && offset < STATE) {
        not_modelled(base + offset);
    }
}

const block_rules sha_rules = {sha_read, sha_written};

uint32_t hmac_calculate(uint32_t key_block, const uint8_t *message, uint32_t size, uint32_t to) {
    const uint32_t key = key_block - FIRST_KEY_BLOCK;
    const char *master = master_reaching(to, MAY_READ, true);
    require(key < 6, "HMAC is asked for block %u, which holds no key", key_block);
    rule(is_set(model.chip->hmac_clock) && is_set(model.chip->sha_clock),
         "HMAC is used with its clock or SHA's gated");
    require_out_of_reset();
    apm_check_core(model.chip->hmac, MAY_WRITE);
    rule(master == NULL, "the secret is derived while %s may be running", master);
    if (fuse_get(0, 88 + 4 * key, 4) != PURPOSE_HMAC_UP) {
        return 1;
    }
    HMAC(EVP_sha256(), fuse_key(key), 32, message, size, model.secret, NULL);
    model.has_secret = true;
    memcpy(ram_at(to, sizeof model.secret), model.secret, sizeof model.secret);
    const uint64_t blocks = size / SHA256_CBLOCK + 4;
    spend(ON_HASH, blocks * MEASURED_BLOCK_CYCLES * model.cycle_ticks);
    meter.hashed += blocks * SHA256_CBLOCK;
    return 0;
}

static void random_read(uint32_t base, uint32_t offset) {
    RAND_bytes((uint8_t *)&REGISTER(base + offset), 4);
}

const block_rules random_rules = {random_read, NULL};
