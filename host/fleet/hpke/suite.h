/* The symmetric algorithms of the check-in, from OpenSSL: SHA3-256, HKDF-SHA256 and
 * ChaCha20-Poly1305.
 *
 * Everything in this folder keeps OpenSSL's contexts for reuse, so each thread needs its own
 * objects. Only the functions that make an object record a failure, so call those before starting
 * threads. The others just return false. */
#ifndef PQB_HOST_FLEET_HPKE_SUITE_H
#define PQB_HOST_FLEET_HPKE_SUITE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    HPKE_SECRET_SIZE = 32,
    AEAD_KEY_SIZE = 32,
    AEAD_NONCE_SIZE = 12,
    AEAD_TAG_SIZE = 16,
};

typedef struct {
    const void *data;
    size_t size;
} hpke_bytes;

/* A string literal without its terminator, and no bytes at all. */
#define HPKE_TEXT(literal) ((hpke_bytes){literal, sizeof(literal) - 1})
#define HPKE_EMPTY HPKE_TEXT("")

typedef struct {
    uint8_t key[AEAD_KEY_SIZE];
    uint8_t nonce[AEAD_NONCE_SIZE];
} aead_key;

typedef struct hpke_suite hpke_suite;

/* Fails with NULL. */
hpke_suite *hpke_suite_new(void);
void hpke_suite_free(hpke_suite **suite);
#define AUTO_HPKE_SUITE __attribute__((cleanup(hpke_suite_free))) hpke_suite *

/* SHA3-256 of the parts, one after another. */
bool sha3_parts(hpke_suite *suite, const hpke_bytes *parts, size_t count,
                uint8_t digest[HPKE_SECRET_SIZE]);

/* RFC 5869. Expansion gives from 1 to 255 * 32 bytes. */
bool hkdf_extract(hpke_suite *suite, hpke_bytes salt, hpke_bytes ikm,
                  uint8_t prk[HPKE_SECRET_SIZE]);
bool hkdf_expand(hpke_suite *suite, const uint8_t prk[HPKE_SECRET_SIZE], hpke_bytes info,
                 uint8_t *out, size_t size);

/* RFC 8439. Writes the ciphertext and then the tag. `out` may be `plain.data`. */
bool aead_encrypt(hpke_suite *suite, const aead_key *key, hpke_bytes aad, hpke_bytes plain,
                  uint8_t *out);
/* Writes `ciphertext` less its tag, and `out` may be `ciphertext.data`. False if it is shorter than
 * a tag; and false, with `out` zeroed, if the tag is wrong. */
bool aead_decrypt(hpke_suite *suite, const aead_key *key, hpke_bytes aad, hpke_bytes ciphertext,
                  uint8_t *out);

/* Returns `succeeded`, after emptying this thread's queue of OpenSSL errors if it is false. */
bool openssl_outcome(bool succeeded);

#endif
