#include "host/bench/sample.h"

#include <openssl/core_names.h>
#include <openssl/evp.h>

#include "host/util/error.h"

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
    if (algorithm == BENCH_ED25519) {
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

static bool answer(bench_algorithm algorithm, uint8_t *secret, bench_sample *sample) {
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
    return done || FAIL(STATUS_USAGE, "OpenSSL cannot compute %s", name);
}

void sample_free(bench_sample *sample) {
    buffer_free(&sample->seed);
    buffer_free(&sample->key);
    buffer_free(&sample->message);
    buffer_free(&sample->answer);
}
