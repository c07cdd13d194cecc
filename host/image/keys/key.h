/* One key, and what OpenSSL does with it. */
#ifndef PQB_HOST_IMAGE_KEYS_KEY_H
#define PQB_HOST_IMAGE_KEYS_KEY_H

#include <openssl/evp.h>
#include <stdbool.h>

#include "host/base/buffer.h"

/* OpenSSL's names for the algorithms. Users see the same names. */
#define ALGORITHM_ROOT_128S "SLH-DSA-SHA2-128s"
#define ALGORITHM_ROOT_256S "SLH-DSA-SHA2-256s"
#define ALGORITHM_ED25519 "ED25519"
#define ALGORITHM_MLDSA_44 "ML-DSA-44"
#define ALGORITHM_MLDSA_65 "ML-DSA-65"
#define ALGORITHM_MLDSA_87 "ML-DSA-87"
#define ALGORITHM_MLKEM "ML-KEM-768"
#define ALGORITHM_X25519 "X25519"

enum {
    KEY_HASH_SIZE = 32
};

/* A message to sign or verify. The context is that of FIPS 204 and 205; Ed25519's is "". */
typedef struct {
    const char *context;
    const uint8_t *bytes;
    size_t size;
} key_message;

/* Both fail with NULL. */
EVP_PKEY *key_generate(const char *algorithm);
EVP_PKEY *key_from_raw(const char *algorithm, const uint8_t *public_key, size_t size);

void key_free(EVP_PKEY **key);
#define AUTO_KEY __attribute__((cleanup(key_free))) EVP_PKEY *

const char *key_algorithm(const EVP_PKEY *key);
uint32_t key_signature_size(const EVP_PKEY *key);

/* Appends the public key, as its standard encodes it. */
bool key_append_raw(const EVP_PKEY *key, buffer *out);

/* False for an Ed25519 or X25519 key that OpenSSL takes and a device does not: one of small order,
 * or an Ed25519 key that is not a point's canonical encoding. Records no failure. */
bool key_is_usable(const EVP_PKEY *key);

/* SHA-256 of the key's SubjectPublicKeyInfo, which is MCUboot's KEYHASH. */
bool key_hash(const EVP_PKEY *key, uint8_t hash[KEY_HASH_SIZE]);

/* Appends a signature, which is the same whenever the key and the message are. */
bool key_sign(EVP_PKEY *key, const key_message *message, buffer *out);

/* Records no failure. An error inside OpenSSL counts as an invalid signature. */
bool key_verifies(EVP_PKEY *key, const key_message *message, const uint8_t *signature, size_t size);

/* Hashes with "SHA256", "SHA512" or another of OpenSSL's names. */
bool hash_bytes(const char *algorithm, const void *bytes, size_t size, uint8_t *digest);

/* Records "cannot ACTION" with OpenSSL's reason, and is false. */
bool openssl_fail(const char *action);

#endif
