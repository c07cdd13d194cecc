#include "host/fleet/hpke/suite.h"

#include <limits.h>
#include <openssl/core_names.h>
#include <openssl/err.h>
#include <openssl/kdf.h>
#include <string.h>

#include "host/image/keys/key.h"

struct hpke_suite {
    EVP_MD_CTX *sha3;
    EVP_KDF_CTX *hkdf;
    EVP_CIPHER_CTX *aead;
};

/* Each context keeps its own reference to its algorithm. */
static bool make_contexts(hpke_suite *suite) {
    EVP_MD *sha3 = EVP_MD_fetch(NULL, "SHA3-256", NULL);
    EVP_KDF *hkdf = EVP_KDF_fetch(NULL, "HKDF", NULL);
    EVP_CIPHER *aead = EVP_CIPHER_fetch(NULL, "ChaCha20-Poly1305", NULL);
    suite->sha3 = EVP_MD_CTX_new();
    suite->hkdf = EVP_KDF_CTX_new(hkdf);
    suite->aead = EVP_CIPHER_CTX_new();
    const OSSL_PARAM digest[] = {
        OSSL_PARAM_construct_utf8_string(OSSL_KDF_PARAM_DIGEST, "SHA256", 0), OSSL_PARAM_END};
    const bool made = suite->sha3 != NULL && suite->hkdf != NULL && suite->aead != NULL &&
                      EVP_DigestInit_ex2(suite->sha3, sha3, NULL) == 1 &&
                      EVP_KDF_CTX_set_params(suite->hkdf, digest) == 1 &&
                      EVP_CipherInit_ex2(suite->aead, aead, NULL, NULL, 1, NULL) == 1;
    EVP_MD_free(sha3);
    EVP_KDF_free(hkdf);
    EVP_CIPHER_free(aead);
    return made;
}

hpke_suite *hpke_suite_new(void) {
    hpke_suite *suite = OPENSSL_zalloc(sizeof *suite);
    if (suite == NULL || !make_contexts(suite)) {
        openssl_fail("provide SHA3-256, HKDF and ChaCha20-Poly1305");
        hpke_suite_free(&suite);
    }
    return suite;
}

void hpke_suite_free(hpke_suite **suite) {
    if (*suite != NULL) {
        EVP_MD_CTX_free((*suite)->sha3);
        EVP_KDF_CTX_free((*suite)->hkdf);
        EVP_CIPHER_CTX_free((*suite)->aead);
        OPENSSL_free(*suite);
        *suite = NULL;
    }
}

bool openssl_outcome(bool succeeded) {
    if (!succeeded) {
        ERR_clear_error();
    }
    return succeeded;
}

bool sha3_parts(hpke_suite *suite, const hpke_bytes *parts, size_t count,
                uint8_t digest[HPKE_SECRET_SIZE]) {
    bool done = EVP_DigestInit_ex2(suite->sha3, NULL, NULL) == 1;
    for (size_t i = 0; done && i < count; i++) {
        done = EVP_DigestUpdate(suite->sha3, parts[i].data, parts[i].size) == 1;
    }
    return openssl_outcome(done && EVP_DigestFinal_ex(suite->sha3, digest, NULL) == 1);
}

/* OpenSSL takes a null pointer to mean that the last call's value stays. */
static OSSL_PARAM octets(const char *name, hpke_bytes bytes) {
    return OSSL_PARAM_construct_octet_string(name, bytes.size > 0 ? (void *)bytes.data : "",
                                             bytes.size);
}

static bool derive(hpke_suite *suite, int mode, hpke_bytes key, OSSL_PARAM other, uint8_t *out,
                   size_t size) {
    const OSSL_PARAM parameters[] = {OSSL_PARAM_construct_int(OSSL_KDF_PARAM_MODE, &mode),
                                     octets(OSSL_KDF_PARAM_KEY, key), other, OSSL_PARAM_END};
    return openssl_outcome(EVP_KDF_derive(suite->hkdf, out, size, parameters) == 1);
}

bool hkdf_extract(hpke_suite *suite, hpke_bytes salt, hpke_bytes ikm,
                  uint8_t prk[HPKE_SECRET_SIZE]) {
    return derive(suite, EVP_KDF_HKDF_MODE_EXTRACT_ONLY, ikm, octets(OSSL_KDF_PARAM_SALT, salt),
                  prk, HPKE_SECRET_SIZE);
}

bool hkdf_expand(hpke_suite *suite, const uint8_t prk[HPKE_SECRET_SIZE], hpke_bytes info,
                 uint8_t *out, size_t size) {
    return derive(suite, EVP_KDF_HKDF_MODE_EXPAND_ONLY, (hpke_bytes){prk, HPKE_SECRET_SIZE},
                  octets(OSSL_KDF_PARAM_INFO, info), out, size);
}

/* With a null `out`, the bytes are only authenticated. */
static bool feed(EVP_CIPHER_CTX *cipher, uint8_t *out, hpke_bytes in) {
    int written = 0;
    return in.size == 0 || (in.size <= INT_MAX &&
                            EVP_CipherUpdate(cipher, out, &written, in.data, (int)in.size) == 1);
}

/* Encrypts and writes `tag`, or decrypts and checks it. */
static bool run_cipher(EVP_CIPHER_CTX *cipher, bool encrypts, const aead_key *key, hpke_bytes aad,
                       hpke_bytes in, uint8_t *out, uint8_t tag[AEAD_TAG_SIZE]) {
    OSSL_PARAM tags[] = {
        OSSL_PARAM_construct_octet_string(OSSL_CIPHER_PARAM_AEAD_TAG, tag, AEAD_TAG_SIZE),
        OSSL_PARAM_END};
    uint8_t nothing = 0;
    int written = 0;
    return openssl_outcome(
        EVP_CipherInit_ex2(cipher, NULL, key->key, key->nonce, encrypts, NULL) == 1 &&
        (encrypts || EVP_CIPHER_CTX_set_params(cipher, tags) == 1) && feed(cipher, NULL, aad) &&
        feed(cipher, out, in) && EVP_CipherFinal_ex(cipher, &nothing, &written) == 1 &&
        (!encrypts || EVP_CIPHER_CTX_get_params(cipher, tags) == 1));
}

bool aead_encrypt(hpke_suite *suite, const aead_key *key, hpke_bytes aad, hpke_bytes plain,
                  uint8_t *out) {
    return run_cipher(suite->aead, true, key, aad, plain, out, out + plain.size);
}

bool aead_decrypt(hpke_suite *suite, const aead_key *key, hpke_bytes aad, hpke_bytes ciphertext,
                  uint8_t *out) {
    if (ciphertext.size < AEAD_TAG_SIZE) {
        return false;
    }
    const hpke_bytes text = {ciphertext.data, ciphertext.size - AEAD_TAG_SIZE};
    uint8_t tag[AEAD_TAG_SIZE];
    memcpy(tag, (const uint8_t *)text.data + text.size, sizeof tag);
    const bool decrypted = run_cipher(suite->aead, false, key, aad, text, out, tag);
    if (!decrypted) {
        OPENSSL_cleanse(out, text.size);
    }
    return decrypted;
}
