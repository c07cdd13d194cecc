/* OpenSSL's ML-DSA signatures, whole and corrupted. */
#include "tests/vectors/generate_mldsa.h"

#include <openssl/core_names.h>
#include <openssl/evp.h>
#include <string.h>

#include "lib/crypto/bytes.h"
#include "tests/vectors/generator.h"

static const char *algorithm(const mldsa_record *record) {
    return record->set == PQB_MLDSA_44   ? "ML-DSA-44"
           : record->set == PQB_MLDSA_65 ? "ML-DSA-65"
                                         : "ML-DSA-87";
}

static EVP_PKEY *seeded_key(const char *name, uint8_t seed[32]) {
    const OSSL_PARAM options[] = {OSSL_PARAM_octet_string(OSSL_PKEY_PARAM_ML_DSA_SEED, seed, 32),
                                  OSSL_PARAM_END};
    EVP_PKEY_CTX *context = EVP_PKEY_CTX_new_from_name(NULL, name, NULL);
    EVP_PKEY *key = NULL;
    generator_require(context != NULL && EVP_PKEY_keygen_init(context) == 1 &&
                      EVP_PKEY_CTX_set_params(context, options) == 1 &&
                      EVP_PKEY_generate(context, &key) == 1);
    EVP_PKEY_CTX_free(context);
    return key;
}

/* Fills in the key and the signature from the rest of the record. */
static void sign_record(mldsa_record *record) {
    const OSSL_PARAM options[] = {OSSL_PARAM_octet_string(OSSL_SIGNATURE_PARAM_CONTEXT_STRING,
                                                          record->context, record->context_size),
                                  OSSL_PARAM_octet_string(OSSL_SIGNATURE_PARAM_TEST_ENTROPY,
                                                          record->random, sizeof record->random),
                                  OSSL_PARAM_END};
    EVP_PKEY *key = seeded_key(algorithm(record), record->seed);
    EVP_MD_CTX *context = EVP_MD_CTX_new();
    generator_require(
        context != NULL &&
        EVP_PKEY_get_raw_public_key(key, record->key, &(size_t){sizeof record->key}) == 1 &&
        EVP_DigestSignInit_ex(context, NULL, NULL, NULL, NULL, key, options) == 1 &&
        EVP_DigestSign(context, record->signature, &(size_t){sizeof record->signature},
                       record->message, record->message_size) == 1);
    EVP_MD_CTX_free(context);
    EVP_PKEY_free(key);
}

/* Fills in a random message and context of these sizes, a new key, and its signature. */
static void sign(mldsa_record *record, size_t message_size, size_t context_size) {
    record->message_size = message_size;
    record->context_size = context_size;
    generator_random(record->message, message_size);
    generator_random(record->context, context_size);
    generator_random(record->random, sizeof record->random);
    generator_random(record->seed, sizeof record->seed);
    sign_record(record);
}

bool mldsa_openssl_accepts(mldsa_record *record) {
    const OSSL_PARAM options[] = {OSSL_PARAM_octet_string(OSSL_SIGNATURE_PARAM_CONTEXT_STRING,
                                                          record->context, record->context_size),
                                  OSSL_PARAM_END};
    EVP_PKEY *key = EVP_PKEY_new_raw_public_key_ex(NULL, algorithm(record), NULL, record->key,
                                                   pqb_mldsa_key_size(record->set));
    EVP_MD_CTX *context = EVP_MD_CTX_new();
    generator_require(key != NULL && context != NULL);
    const bool accepts =
        EVP_DigestVerifyInit_ex(context, NULL, NULL, NULL, NULL, key, options) == 1 &&
        EVP_DigestVerify(context, record->signature, pqb_mldsa_signature_size(record->set),
                         record->message, record->message_size) == 1;
    EVP_MD_CTX_free(context);
    EVP_PKEY_free(key);
    return accepts;
}

void mldsa_print(mldsa_record *record, bool is_valid) {
    generator_require(mldsa_openssl_accepts(record) == is_valid);
    generator_field("pk", record->key, pqb_mldsa_key_size(record->set));
    generator_field("msg", record->message, record->message_size);
    generator_field("ctx", record->context, record->context_size);
    generator_field("sig", record->signature, pqb_mldsa_signature_size(record->set));
    generator_result(is_valid);
}

/* Prints the record with one bit of `part` flipped. */
static void print_corrupted(mldsa_record *record, uint8_t *part, size_t size) {
    uint8_t *byte = part + generator_below((uint32_t)size);
    const uint8_t bit = (uint8_t)(1U << generator_below(8));
    *byte ^= bit;
    mldsa_print(record, false);
    *byte ^= bit;
}

static void print_corruptions(mldsa_record *record) {
    const pqb_mldsa_params *params = pqb_mldsa_find_params(record->set);
    uint8_t *z = record->signature + params->commitment_size;
    uint8_t *hints = z + params->columns * pqb_mldsa_packed_size(params->z_bits);
    print_corrupted(record, record->signature, params->commitment_size);
    print_corrupted(record, z, (size_t)(hints - z));
    print_corrupted(record, hints, params->omega);
    print_corrupted(record, hints + params->omega, params->rows);
    print_corrupted(record, record->key, pqb_mldsa_key_size(record->set));
    print_corrupted(record, record->message, record->message_size);
    print_corrupted(record, record->context, record->context_size);
}

/* If the context's length wrapped to 0, this would be the message that was signed. */
static void print_long_context(mldsa_record *record) {
    sign(record, sizeof record->context, 0);
    memcpy(record->context, record->message, sizeof record->context);
    record->context_size = sizeof record->context;
    record->message_size = 0;
    mldsa_print(record, false);
}

static void generate_mldsa(int set) {
    mldsa_record record = {.set = (pqb_mldsa_set)set};
    for (size_t i = 0; i < 12; i++) {
        sign(&record, 1 + generator_below(sizeof record.message), 1 + generator_below(255));
        mldsa_print(&record, true);
        if (i < 2) {
            print_corruptions(&record);
        }
    }
    sign(&record, 0, 0);
    mldsa_print(&record, true);
    sign(&record, 32, PQB_MLDSA_MAX_CONTEXT_SIZE);
    mldsa_print(&record, true);
    print_long_context(&record);
    mldsa_print_extremes(record.set);
}

static void print_with_secrets(mldsa_record *record) {
    generator_field("seed", record->seed, sizeof record->seed);
    generator_field("rnd", record->random, sizeof record->random);
    mldsa_print(record, true);
}

/* Records for the signer to reproduce. */
static void generate_signing(int set) {
    /* With a seed and randomness of zeros, these are the first 16-bit messages that have an attempt
     * with exactly omega hints, and with one more. */
    static const uint16_t at_omega[] = {79, 32};
    mldsa_record record = {.set = (pqb_mldsa_set)set, .message_size = 2};
    for (size_t i = 0; i < 2; i++) {
        pqb_store_le16(record.message, at_omega[i]);
        sign_record(&record);
        print_with_secrets(&record);
    }
    for (uint32_t i = 0; i < 60; i++) {
        const uint32_t longest = PQB_MLDSA_MAX_CONTEXT_SIZE;
        sign(&record, i == 0 ? 0 : generator_below(sizeof record.message),
             i < 2 ? i * longest : generator_below(longest));
        print_with_secrets(&record);
    }
}

VECTOR_GENERATOR(ml_dsa_44_sign, "ml-dsa-44-sign", generate_signing, PQB_MLDSA_44)
VECTOR_GENERATOR(ml_dsa_44, "ml-dsa-44", generate_mldsa, PQB_MLDSA_44)
VECTOR_GENERATOR(ml_dsa_65, "ml-dsa-65", generate_mldsa, PQB_MLDSA_65)
VECTOR_GENERATOR(ml_dsa_87, "ml-dsa-87", generate_mldsa, PQB_MLDSA_87)
