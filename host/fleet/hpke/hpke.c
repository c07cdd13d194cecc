#include "host/fleet/hpke/hpke.h"

#include <string.h>

#include "host/base/buffer.h"

/* key_schedule_context, of section 5.1. */
typedef struct {
    uint8_t mode;
    uint8_t psk_id_hash[HPKE_SECRET_SIZE];
    uint8_t info_hash[HPKE_SECRET_SIZE];
} schedule;

static hpke_bytes append_labeled(buffer *out, const char *label, hpke_bytes value) {
    static const uint8_t algorithms[] = {0x64, 0x7A, 0x00, 0x01, 0x00, 0x03};
    const hpke_bytes parts[] = {
        HPKE_TEXT("HPKE-v1"),
        HPKE_TEXT("HPKE"),
        {algorithms, sizeof algorithms},
        {label, strlen(label)},
        value,
    };
    for (size_t i = 0; i < sizeof parts / sizeof *parts; i++) {
        buffer_append(out, parts[i].data, parts[i].size);
    }
    return (hpke_bytes){out->data, out->size};
}

static bool labeled_extract(hpke_suite *suite, hpke_bytes salt, const char *label, hpke_bytes ikm,
                            uint8_t prk[HPKE_SECRET_SIZE]) {
    AUTO_BUFFER joined = {0};
    return hkdf_extract(suite, salt, append_labeled(&joined, label, ikm), prk);
}

static bool labeled_expand(hpke_suite *suite, const uint8_t prk[HPKE_SECRET_SIZE],
                           const char *label, hpke_bytes info, uint8_t *out, size_t size) {
    AUTO_BUFFER joined = {0};
    buffer_extend(&joined, (uint8_t)(size >> 8), 1);
    buffer_extend(&joined, (uint8_t)size, 1);
    return hkdf_expand(suite, prk, append_labeled(&joined, label, info), out, size);
}

/* Wipes `shared`. */
static bool schedule_keys(hpke_suite *suite, uint8_t shared[HPKE_SECRET_SIZE], hpke_bytes info,
                          hpke_context *context) {
    schedule hashes = {.mode = 0};
    const hpke_bytes bound = {&hashes, sizeof hashes};
    uint8_t secret[HPKE_SECRET_SIZE];
    context->sequence = 0;
    const bool done =
        labeled_extract(suite, HPKE_EMPTY, "psk_id_hash", HPKE_EMPTY, hashes.psk_id_hash) &&
        labeled_extract(suite, HPKE_EMPTY, "info_hash", info, hashes.info_hash) &&
        labeled_extract(suite, (hpke_bytes){shared, HPKE_SECRET_SIZE}, "secret", HPKE_EMPTY,
                        secret) &&
        labeled_expand(suite, secret, "key", bound, context->base.key, AEAD_KEY_SIZE) &&
        labeled_expand(suite, secret, "base_nonce", bound, context->base.nonce, AEAD_NONCE_SIZE) &&
        labeled_expand(suite, secret, "exp", bound, context->exporter_secret, HPKE_SECRET_SIZE);
    OPENSSL_cleanse(shared, HPKE_SECRET_SIZE);
    OPENSSL_cleanse(secret, sizeof secret);
    return done;
}

void hpke_context_wipe(hpke_context *context) {
    OPENSSL_cleanse(context, sizeof *context);
}

bool hpke_setup_recipient(hpke_suite *suite, xwing_key *key, const uint8_t enc[XWING_ENC_SIZE],
                          hpke_bytes info, hpke_context *context) {
    uint8_t shared[HPKE_SECRET_SIZE];
    return xwing_decapsulate(suite, key, enc, shared) &&
           schedule_keys(suite, shared, info, context);
}

bool hpke_setup_sender(hpke_suite *suite, xwing_key *key, const uint8_t *random, hpke_bytes info,
                       uint8_t enc[XWING_ENC_SIZE], hpke_context *context) {
    uint8_t shared[HPKE_SECRET_SIZE];
    return xwing_encapsulate(suite, key, random, enc, shared) &&
           schedule_keys(suite, shared, info, context);
}

typedef bool aead_operation(hpke_suite *, const aead_key *, hpke_bytes, hpke_bytes, uint8_t *);

static bool next_message(aead_operation *operation, hpke_suite *suite, hpke_context *context,
                         hpke_bytes aad, hpke_bytes in, uint8_t *out) {
    aead_key key = context->base;
    for (size_t i = 0; i < sizeof context->sequence; i++) {
        key.nonce[AEAD_NONCE_SIZE - 1 - i] ^= (uint8_t)(context->sequence >> 8 * i);
    }
    const bool done = context->sequence != UINT32_MAX && operation(suite, &key, aad, in, out);
    context->sequence += done;
    OPENSSL_cleanse(&key, sizeof key);
    return done;
}

bool hpke_encrypt(hpke_suite *suite, hpke_context *context, hpke_bytes aad, hpke_bytes plain,
                  uint8_t *out) {
    return next_message(aead_encrypt, suite, context, aad, plain, out);
}

bool hpke_decrypt(hpke_suite *suite, hpke_context *context, hpke_bytes aad, hpke_bytes ciphertext,
                  uint8_t *out) {
    return next_message(aead_decrypt, suite, context, aad, ciphertext, out);
}

bool hpke_export(hpke_suite *suite, const hpke_context *context, hpke_bytes label, uint8_t *out,
                 size_t size) {
    return labeled_expand(suite, context->exporter_secret, "sec", label, out, size);
}
