#include "host/fleet/hpke/xwing.h"

#include <openssl/core_names.h>
#include <openssl/rand.h>

#include "host/base/error.h"
#include "host/image/keys/key.h"

enum {
    X25519_SIZE = 32,
    MOST_PRIVATE_SIZE = 4096,
    MLKEM_PUBLIC_SIZE = XWING_PUBLIC_SIZE - X25519_SIZE,
    MLKEM_ENC_SIZE = XWING_ENC_SIZE - X25519_SIZE,
    MLKEM_RANDOM_SIZE = XWING_RANDOM_SIZE - X25519_SIZE,
};

struct xwing_key {
    uint8_t public_bytes[XWING_PUBLIC_SIZE];
    uint8_t storage_secret[HPKE_SECRET_SIZE];
    EVP_PKEY_CTX *mlkem;
    EVP_PKEY_CTX *exchange; /* on the private X25519 key, if there is one */
    EVP_PKEY *peer;         /* the other side's X25519 key */
};

typedef struct {
    uint8_t mlkem[HPKE_SECRET_SIZE];
    uint8_t x25519[X25519_SIZE];
} shared_secrets;

static bool get_public(const EVP_PKEY *key, uint8_t *out, size_t size) {
    size_t written = size;
    return EVP_PKEY_get_raw_public_key(key, out, &written) == 1 && written == size;
}

static bool is_private(const EVP_PKEY *key, const char *algorithm) {
    uint8_t bytes[MOST_PRIVATE_SIZE];
    size_t size = sizeof bytes;
    const bool found = key != NULL && EVP_PKEY_is_a(key, algorithm) &&
                       EVP_PKEY_get_raw_private_key(key, bytes, &size) == 1;
    OPENSSL_cleanse(bytes, sizeof bytes);
    return openssl_outcome(found) ||
           FAIL(ERROR_INPUT, "the server needs a private %s key", algorithm);
}

static EVP_PKEY_CTX *new_exchange(EVP_PKEY *own) {
    EVP_PKEY_CTX *exchange = EVP_PKEY_CTX_new_from_pkey(NULL, own, NULL);
    if (exchange != NULL && EVP_PKEY_derive_init(exchange) != 1) {
        EVP_PKEY_CTX_free(exchange);
        return NULL;
    }
    return exchange;
}

static bool hash_private(EVP_MD_CTX *hash, const EVP_PKEY *key) {
    uint8_t bytes[MOST_PRIVATE_SIZE];
    size_t size = sizeof bytes;
    const bool done = EVP_PKEY_get_raw_private_key(key, bytes, &size) == 1 &&
                      EVP_DigestUpdate(hash, bytes, size) == 1;
    OPENSSL_cleanse(bytes, sizeof bytes);
    return done;
}

static bool derive_storage_secret(xwing_key *key, const EVP_PKEY *mlkem, const EVP_PKEY *x25519) {
    static const char label[] = "pqboot/v1/storage";
    EVP_MD_CTX *hash = EVP_MD_CTX_new();
    const bool done = hash != NULL && EVP_DigestInit_ex2(hash, EVP_sha3_256(), NULL) == 1 &&
                      EVP_DigestUpdate(hash, label, sizeof label - 1) == 1 &&
                      hash_private(hash, mlkem) && hash_private(hash, x25519) &&
                      EVP_DigestFinal_ex(hash, key->storage_secret, NULL) == 1;
    EVP_MD_CTX_free(hash);
    return done;
}

/* With no private X25519 key, there is no exchange. */
static xwing_key *new_key(EVP_PKEY *mlkem, EVP_PKEY *x25519, bool has_private) {
    xwing_key *key = OPENSSL_zalloc(sizeof *key);
    bool made = key != NULL && get_public(mlkem, key->public_bytes, MLKEM_PUBLIC_SIZE) &&
                get_public(x25519, key->public_bytes + MLKEM_PUBLIC_SIZE, X25519_SIZE);
    if (made) {
        key->mlkem = EVP_PKEY_CTX_new_from_pkey(NULL, mlkem, NULL);
        key->exchange = has_private ? new_exchange(x25519) : NULL;
        key->peer = EVP_PKEY_new_raw_public_key_ex(
            NULL, ALGORITHM_X25519, NULL, key->public_bytes + MLKEM_PUBLIC_SIZE, X25519_SIZE);
        made = key->mlkem != NULL && key->peer != NULL &&
               (has_private
                    ? key->exchange != NULL && EVP_PKEY_decapsulate_init(key->mlkem, NULL) == 1 &&
                          derive_storage_secret(key, mlkem, x25519)
                    : EVP_PKEY_encapsulate_init(key->mlkem, NULL) == 1);
    }
    if (!made) {
        openssl_fail("use the server's key");
        xwing_key_free(&key);
    }
    return key;
}

xwing_key *xwing_private_key(EVP_PKEY *mlkem, EVP_PKEY *x25519) {
    return is_private(mlkem, ALGORITHM_MLKEM) && is_private(x25519, ALGORITHM_X25519)
               ? new_key(mlkem, x25519, true)
               : NULL;
}

xwing_key *xwing_public_key(const uint8_t bytes[XWING_PUBLIC_SIZE]) {
    AUTO_KEY mlkem = key_from_raw(ALGORITHM_MLKEM, bytes, MLKEM_PUBLIC_SIZE);
    AUTO_KEY x25519 = key_from_raw(ALGORITHM_X25519, bytes + MLKEM_PUBLIC_SIZE, X25519_SIZE);
    return mlkem != NULL && x25519 != NULL ? new_key(mlkem, x25519, false) : NULL;
}

xwing_key *xwing_key_copy(const xwing_key *key) {
    return new_key(EVP_PKEY_CTX_get0_pkey(key->mlkem), EVP_PKEY_CTX_get0_pkey(key->exchange), true);
}

void xwing_key_free(xwing_key **key) {
    if (*key != NULL) {
        EVP_PKEY_CTX_free((*key)->mlkem);
        EVP_PKEY_CTX_free((*key)->exchange);
        EVP_PKEY_free((*key)->peer);
        OPENSSL_clear_free(*key, sizeof **key);
        *key = NULL;
    }
}

const uint8_t *xwing_public_bytes(const xwing_key *key) {
    return key->public_bytes;
}

const uint8_t *xwing_storage_secret(const xwing_key *key) {
    return key->storage_secret;
}

static bool agree(EVP_PKEY_CTX *exchange, EVP_PKEY *peer, uint8_t secret[X25519_SIZE]) {
    size_t size = X25519_SIZE;
    return exchange != NULL && EVP_PKEY_derive_set_peer_ex(exchange, peer, 0) == 1 &&
           EVP_PKEY_derive(exchange, secret, &size) == 1;
}

static bool combine(hpke_suite *suite, const xwing_key *key, const shared_secrets *secrets,
                    const uint8_t enc[XWING_ENC_SIZE], uint8_t secret[HPKE_SECRET_SIZE]) {
    const hpke_bytes parts[] = {
        {secrets, sizeof *secrets},
        {enc + MLKEM_ENC_SIZE, X25519_SIZE},
        {key->public_bytes + MLKEM_PUBLIC_SIZE, X25519_SIZE},
        HPKE_TEXT("\\.//^\\"),
    };
    return sha3_parts(suite, parts, sizeof parts / sizeof *parts, secret);
}

static bool encapsulate_mlkem(xwing_key *key, const uint8_t *random, uint8_t *enc,
                              uint8_t secret[HPKE_SECRET_SIZE]) {
    const OSSL_PARAM entropy[] = {
        OSSL_PARAM_construct_octet_string(OSSL_KEM_PARAM_IKME, (void *)random, MLKEM_RANDOM_SIZE),
        OSSL_PARAM_END};
    size_t enc_size = MLKEM_ENC_SIZE;
    size_t size = HPKE_SECRET_SIZE;
    return EVP_PKEY_CTX_set_params(key->mlkem, entropy) == 1 &&
           EVP_PKEY_encapsulate(key->mlkem, enc, &enc_size, secret, &size) == 1;
}

static bool encapsulate_x25519(xwing_key *key, const uint8_t *scalar, uint8_t *enc,
                               uint8_t secret[X25519_SIZE]) {
    AUTO_KEY own =
        EVP_PKEY_new_raw_private_key_ex(NULL, ALGORITHM_X25519, NULL, scalar, X25519_SIZE);
    EVP_PKEY_CTX *exchange = own != NULL ? new_exchange(own) : NULL;
    const bool done = agree(exchange, key->peer, secret) && get_public(own, enc, X25519_SIZE);
    EVP_PKEY_CTX_free(exchange);
    return done;
}

bool xwing_encapsulate(hpke_suite *suite, xwing_key *key, const uint8_t *random,
                       uint8_t enc[XWING_ENC_SIZE], uint8_t secret[HPKE_SECRET_SIZE]) {
    uint8_t fresh[XWING_RANDOM_SIZE];
    const uint8_t *seed = random != NULL ? random : fresh;
    shared_secrets secrets;
    const bool done =
        (random != NULL || RAND_priv_bytes(fresh, sizeof fresh) == 1) &&
        encapsulate_mlkem(key, seed, enc, secrets.mlkem) &&
        encapsulate_x25519(key, seed + MLKEM_RANDOM_SIZE, enc + MLKEM_ENC_SIZE, secrets.x25519) &&
        combine(suite, key, &secrets, enc, secret);
    OPENSSL_cleanse(fresh, sizeof fresh);
    OPENSSL_cleanse(&secrets, sizeof secrets);
    return openssl_outcome(done);
}

bool xwing_decapsulate(hpke_suite *suite, xwing_key *key, const uint8_t enc[XWING_ENC_SIZE],
                       uint8_t secret[HPKE_SECRET_SIZE]) {
    shared_secrets secrets;
    size_t size = sizeof secrets.mlkem;
    const bool done =
        EVP_PKEY_decapsulate(key->mlkem, secrets.mlkem, &size, enc, MLKEM_ENC_SIZE) == 1 &&
        EVP_PKEY_set1_encoded_public_key(key->peer, enc + MLKEM_ENC_SIZE, X25519_SIZE) == 1 &&
        agree(key->exchange, key->peer, secrets.x25519) &&
        combine(suite, key, &secrets, enc, secret);
    OPENSSL_cleanse(&secrets, sizeof secrets);
    return openssl_outcome(done);
}
