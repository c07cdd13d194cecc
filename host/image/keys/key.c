#include "host/image/keys/key.h"

#include <openssl/core_names.h>
#include <openssl/err.h>
#include <openssl/x509.h>
#include <string.h>

#include "host/base/error.h"
#include "lib/crypto/edwards25519.h"
#include "lib/crypto/x25519.h"

bool openssl_fail(const char *action) {
    const char *reason = ERR_reason_error_string(ERR_peek_last_error());
    ERR_clear_error();
    return FAIL(ERROR_INTERNAL, "OpenSSL cannot %s: %s", action,
                reason != NULL ? reason : "it gives no reason");
}

bool hash_bytes(const char *algorithm, const void *bytes, size_t size, uint8_t *digest) {
    return EVP_Q_digest(NULL, algorithm, NULL, bytes, size, digest, NULL) == 1 ||
           openssl_fail("hash");
}

EVP_PKEY *key_generate(const char *algorithm) {
    EVP_PKEY *key = EVP_PKEY_Q_keygen(NULL, NULL, algorithm);
    if (key == NULL) {
        openssl_fail("generate a key");
    }
    return key;
}

EVP_PKEY *key_from_raw(const char *algorithm, const uint8_t *public_key, size_t size) {
    EVP_PKEY *key = EVP_PKEY_new_raw_public_key_ex(NULL, algorithm, NULL, public_key, size);
    if (key == NULL) {
        openssl_fail("import a public key");
    }
    return key;
}

void key_free(EVP_PKEY **key) {
    EVP_PKEY_free(*key);
    *key = NULL;
}

const char *key_algorithm(const EVP_PKEY *key) {
    const char *name = EVP_PKEY_get0_type_name(key);
    return name != NULL ? name : "unknown";
}

uint32_t key_signature_size(const EVP_PKEY *key) {
    return (uint32_t)EVP_PKEY_get_size(key);
}

bool key_append_raw(const EVP_PKEY *key, buffer *out) {
    size_t size = 0;
    return (EVP_PKEY_get_raw_public_key(key, NULL, &size) == 1 &&
            EVP_PKEY_get_raw_public_key(key, buffer_extend(out, 0, size), &size) == 1) ||
           openssl_fail("export a public key");
}

bool key_is_usable(const EVP_PKEY *key) {
    const bool is_signing = EVP_PKEY_is_a(key, ALGORITHM_ED25519);
    if (!is_signing && !EVP_PKEY_is_a(key, ALGORITHM_X25519)) {
        return true;
    }
    uint8_t raw[PQB_POINT_SIZE];
    size_t size = sizeof raw;
    if (EVP_PKEY_get_raw_public_key(key, raw, &size) != 1) {
        return false;
    }
    if (is_signing) {
        pqb_point point;
        return pqb_point_decode(&point, raw) && !pqb_point_has_small_order(&point);
    }
    static const uint8_t any_scalar[PQB_X25519_SIZE];
    uint8_t shared[PQB_X25519_SIZE];
    return pqb_x25519(shared, any_scalar, raw);
}

bool key_hash(const EVP_PKEY *key, uint8_t hash[KEY_HASH_SIZE]) {
    uint8_t *der = NULL;
    const int size = i2d_PUBKEY(key, &der);
    const bool done = size > 0 ? hash_bytes("SHA256", der, (size_t)size, hash)
                               : openssl_fail("encode a public key");
    OPENSSL_free(der);
    return done;
}

static OSSL_PARAM context_parameter(const key_message *message) {
    if (message->context[0] == '\0') {
        return OSSL_PARAM_construct_end();
    }
    return OSSL_PARAM_construct_octet_string(OSSL_SIGNATURE_PARAM_CONTEXT_STRING,
                                             (char *)message->context, strlen(message->context));
}

bool key_sign(EVP_PKEY *key, const key_message *message, buffer *out) {
    /* The deterministic variants of FIPS 204 and 205. Ed25519 has no other. */
    int deterministic = 1;
    const OSSL_PARAM parameters[] = {
        OSSL_PARAM_construct_int(OSSL_SIGNATURE_PARAM_DETERMINISTIC, &deterministic),
        context_parameter(message), OSSL_PARAM_END};
    EVP_MD_CTX *state = EVP_MD_CTX_new();
    size_t size = key_signature_size(key);
    const bool done = state != NULL &&
                      EVP_DigestSignInit_ex(state, NULL, NULL, NULL, NULL, key, parameters) == 1 &&
                      EVP_DigestSign(state, buffer_extend(out, 0, size), &size, message->bytes,
                                     message->size) == 1;
    EVP_MD_CTX_free(state);
    return done || openssl_fail("sign");
}

bool key_verifies(EVP_PKEY *key, const key_message *message, const uint8_t *signature,
                  size_t size) {
    const OSSL_PARAM parameters[] = {context_parameter(message), OSSL_PARAM_END};
    EVP_MD_CTX *state = EVP_MD_CTX_new();
    const bool valid =
        state != NULL && key_is_usable(key) &&
        EVP_DigestVerifyInit_ex(state, NULL, NULL, NULL, NULL, key, parameters) == 1 &&
        EVP_DigestVerify(state, signature, size, message->bytes, message->size) == 1;
    EVP_MD_CTX_free(state);
    ERR_clear_error();
    return valid;
}
