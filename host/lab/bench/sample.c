#include "host/lab/bench/sample.h"

#include <openssl/core_names.h>
#include <openssl/evp.h>

#include "host/base/error.h"
#include "host/fleet/hpke/hpke.h"
#include "host/image/keys/key.h"
#include "lib/crypto/mlkem.h"

static const struct {
    const char *name; /* OpenSSL's */
    size_t secret_size;
    size_t digest_size;
} algorithms[BENCH_ALGORITHMS] = {
    [BENCH_SHA256] = {"SHA256", 0, 32},
    [BENCH_SHA512] = {"SHA512", 0, 64},
    [BENCH_SHAKE128] = {"SHAKE128", 0, 64},
    [BENCH_SHAKE256] = {"SHAKE256", 0, 64},
    [BENCH_POLY1305] = {"POLY1305", 32, 16},
    [BENCH_HMAC] = {"HMAC", 32, 32},
    [BENCH_ED25519] = {"ED25519", 32, 0},
    [BENCH_MLDSA44] = {"ML-DSA-44", 32, 0},
    [BENCH_MLDSA65] = {"ML-DSA-65", 32, 0},
    [BENCH_MLDSA87] = {"ML-DSA-87", 32, 0},
    [BENCH_SLHDSA128S] = {"SLH-DSA-SHA2-128s", 48, 0},
    [BENCH_SLHDSA256S] = {"SLH-DSA-SHA2-256s", 96, 0},
    [BENCH_CHACHA20] = {"ChaCha20", AEAD_KEY_SIZE + AEAD_NONCE_SIZE, 0},
    [BENCH_X25519] = {"X25519", 32, 0},
    [BENCH_MLKEM768] = {"ML-KEM-768", 64, 0},
    [BENCH_HPKE] = {"HPKE", 64 + 32 + XWING_RANDOM_SIZE, 0},
};

/* Appends `size` bytes of digest to `out`. Only SHAKE has a choice of size. */
static bool hash(const char *name, const void *data, size_t data_size, size_t size, buffer *out) {
    EVP_MD_CTX *context = EVP_MD_CTX_new();
    const EVP_MD *type = EVP_get_digestbyname(name);
    uint8_t *digest = buffer_extend(out, 0, size);
    const bool done = context != NULL && EVP_DigestInit(context, type) == 1 &&
                      EVP_DigestUpdate(context, data, data_size) == 1 &&
                      (EVP_MD_xof(type) ? EVP_DigestFinalXOF(context, digest, size)
                                        : EVP_DigestFinal(context, digest, NULL)) == 1;
    EVP_MD_CTX_free(context);
    return done;
}

static bool authenticate(bench_algorithm algorithm, bench_sample *sample) {
    const size_t size = algorithms[algorithm].digest_size;
    return EVP_Q_mac(NULL, algorithms[algorithm].name, NULL,
                     algorithm == BENCH_HMAC ? "SHA256" : NULL, NULL, sample->key.data,
                     sample->key.size, sample->message.data, sample->message.size,
                     buffer_extend(&sample->answer, 0, size), size, NULL) != NULL;
}

static EVP_PKEY *derive_key(bench_algorithm algorithm, uint8_t *secret) {
    const char *name = algorithms[algorithm].name;
    const size_t size = algorithms[algorithm].secret_size;
    if (algorithm == BENCH_ED25519 || algorithm == BENCH_X25519) {
        return EVP_PKEY_new_raw_private_key_ex(NULL, name, NULL, secret, size);
    }
    const OSSL_PARAM seed[] = {OSSL_PARAM_octet_string("seed", secret, size), OSSL_PARAM_END};
    EVP_PKEY_CTX *context = EVP_PKEY_CTX_new_from_name(NULL, name, NULL);
    EVP_PKEY *key = NULL;
    const bool done = context != NULL && EVP_PKEY_keygen_init(context) == 1 &&
                      EVP_PKEY_CTX_set_params(context, seed) == 1 &&
                      EVP_PKEY_generate(context, &key) == 1;
    EVP_PKEY_CTX_free(context);
    return done ? key : NULL;
}

static bool sign(EVP_PKEY *key, bench_sample *sample) {
    int yes = 1;
    const OSSL_PARAM options[] = {OSSL_PARAM_int(OSSL_SIGNATURE_PARAM_DETERMINISTIC, &yes),
                                  OSSL_PARAM_END};
    EVP_MD_CTX *context = EVP_MD_CTX_new();
    size_t key_size = 0;
    size_t size = key != NULL ? (size_t)EVP_PKEY_get_size(key) : 0;
    const bool done =
        key != NULL && context != NULL && EVP_PKEY_get_raw_public_key(key, NULL, &key_size) == 1 &&
        EVP_PKEY_get_raw_public_key(key, buffer_extend(&sample->key, 0, key_size), &key_size) ==
            1 &&
        EVP_DigestSignInit_ex(context, NULL, NULL, NULL, NULL, key, options) == 1 &&
        EVP_DigestSign(context, buffer_extend(&sample->answer, 0, size), &size,
                       sample->message.data, sample->message.size) == 1;
    EVP_MD_CTX_free(context);
    return done;
}

static bool encrypt_stream(const uint8_t *secret, bench_sample *sample) {
    buffer_append(&sample->key, secret, AEAD_KEY_SIZE + AEAD_NONCE_SIZE);
    AUTO_BUFFER counter_and_nonce = {0};
    buffer_extend(&counter_and_nonce, 0, 4);
    buffer_append(&counter_and_nonce, secret + AEAD_KEY_SIZE, AEAD_NONCE_SIZE);
    int size = (int)sample->message.size;
    uint8_t *out = buffer_extend(&sample->answer, 0, sample->message.size);
    EVP_CIPHER_CTX *context = EVP_CIPHER_CTX_new();
    const bool done =
        context != NULL &&
        EVP_EncryptInit(context, EVP_chacha20(), secret, counter_and_nonce.data) == 1 &&
        EVP_EncryptUpdate(context, out, &size, sample->message.data, size) == 1;
    EVP_CIPHER_CTX_free(context);
    return done;
}

static bool agree(uint8_t *secret, bench_sample *sample) {
    AUTO_KEY peer = derive_key(BENCH_X25519, secret);
    AUTO_KEY own = derive_key(BENCH_X25519, sample->message.data);
    EVP_PKEY_CTX *context = EVP_PKEY_CTX_new_from_pkey(NULL, own, NULL);
    size_t size = HPKE_SECRET_SIZE;
    const bool done = context != NULL && peer != NULL && key_append_raw(peer, &sample->key) &&
                      EVP_PKEY_derive_init(context) == 1 &&
                      EVP_PKEY_derive_set_peer(context, peer) == 1 &&
                      EVP_PKEY_derive(context, buffer_extend(&sample->answer, 0, size), &size) == 1;
    EVP_PKEY_CTX_free(context);
    return done;
}

static bool encapsulate(uint8_t *secret, bench_sample *sample) {
    AUTO_KEY key = derive_key(BENCH_MLKEM768, secret);
    EVP_PKEY_CTX *context = EVP_PKEY_CTX_new_from_pkey(NULL, key, NULL);
    const OSSL_PARAM random[] = {
        OSSL_PARAM_octet_string(OSSL_KEM_PARAM_IKME, sample->message.data, sample->message.size),
        OSSL_PARAM_END};
    size_t size = PQB_MLKEM_CIPHERTEXT_SIZE;
    size_t secret_size = PQB_MLKEM_SECRET_SIZE;
    uint8_t *out = buffer_extend(&sample->answer, 0, size + secret_size);
    const bool done = context != NULL && key_append_raw(key, &sample->key) &&
                      EVP_PKEY_encapsulate_init(context, random) == 1 &&
                      EVP_PKEY_encapsulate(context, out, &size, out + size, &secret_size) == 1;
    EVP_PKEY_CTX_free(context);
    return done;
}

/* `secret` is the seeds of the recipient's two keys, then the sender's randomness. */
static bool encrypt_sample(uint8_t *secret, bench_sample *sample) {
    uint8_t *scalar = secret + algorithms[BENCH_MLKEM768].secret_size;
    const uint8_t *random = scalar + algorithms[BENCH_X25519].secret_size;
    AUTO_KEY mlkem = derive_key(BENCH_MLKEM768, secret);
    AUTO_KEY x25519 = derive_key(BENCH_X25519, scalar);
    if (mlkem == NULL || x25519 == NULL || !key_append_raw(mlkem, &sample->key) ||
        !key_append_raw(x25519, &sample->key)) {
        return false;
    }
    buffer_append(&sample->key, random, XWING_RANDOM_SIZE);
    AUTO_HPKE_SUITE suite = hpke_suite_new();
    AUTO_XWING_KEY key = xwing_public_key(sample->key.data);
    AUTO_HPKE_CONTEXT context;
    const hpke_bytes plain = {sample->message.data, sample->message.size};
    uint8_t *out = buffer_extend(&sample->answer, 0, plain.size + AEAD_TAG_SIZE + XWING_ENC_SIZE);
    return suite != NULL && key != NULL &&
           hpke_setup_sender(suite, key, random, HPKE_EMPTY, out + plain.size + AEAD_TAG_SIZE,
                             &context) &&
           hpke_encrypt(suite, &context, HPKE_EMPTY, plain, out);
}

static bool answer(bench_algorithm algorithm, uint8_t *secret, bench_sample *sample) {
    switch (algorithm) {
    case BENCH_CHACHA20:
        return encrypt_stream(secret, sample);
    case BENCH_X25519:
        return agree(secret, sample);
    case BENCH_MLKEM768:
        return encapsulate(secret, sample);
    case BENCH_HPKE:
        return encrypt_sample(secret, sample);
    default:
        break;
    }
    if (algorithm >= BENCH_ED25519) {
        buffer_append(&sample->seed, secret, algorithms[algorithm].secret_size);
        EVP_PKEY *key = derive_key(algorithm, secret);
        const bool done = sign(key, sample);
        EVP_PKEY_free(key);
        return done;
    }
    if (algorithms[algorithm].secret_size > 0) {
        buffer_append(&sample->key, secret, algorithms[algorithm].secret_size);
        return authenticate(algorithm, sample);
    }
    return hash(algorithms[algorithm].name, sample->message.data, sample->message.size,
                algorithms[algorithm].digest_size, &sample->answer);
}

bool sample_make(bench_algorithm algorithm, uint64_t seed, size_t message_size,
                 bench_sample *sample) {
    const char *name = algorithms[algorithm].name;
    const size_t secret_size = algorithms[algorithm].secret_size;
    AUTO_BUFFER label = {0};
    AUTO_BUFFER stream = {0};
    buffer_printf(&label, "%s %llu", name, (unsigned long long)seed);
    bool done = hash("SHAKE256", label.data, label.size, secret_size + message_size, &stream);
    buffer_append(&sample->message, stream.data + secret_size, message_size);
    done = done && answer(algorithm, stream.data, sample);
    return done || FAIL(ERROR_INTERNAL, "OpenSSL cannot compute %s", name);
}

void sample_free(bench_sample *sample) {
    buffer_free(&sample->seed);
    buffer_free(&sample->key);
    buffer_free(&sample->message);
    buffer_free(&sample->answer);
}
