#include <openssl/core_names.h>

#include "host/fleet/hpke/hpke.h"
#include "host/image/keys/key.h"
#include "lib/crypto/bytes.h"
#include "lib/crypto/hpke.h"
#include "tests/kem/keys.h"
#include "tests/vectors/generator.h"

enum {
    Q = PQB_MLKEM_Q,
    COEFFICIENTS = PQB_MLKEM_K * PQB_MLKEM_N,
};

/* Every length to past two blocks. */
static void generate_sha3(int digest_size) {
    uint8_t message[280];
    uint8_t digest[64];
    for (size_t size = 0; size < sizeof message; size++) {
        generator_random(message, size);
        generator_require(
            hash_bytes(digest_size == 32 ? "SHA3-256" : "SHA3-512", message, size, digest));
        generator_field("msg", message, size);
        generator_field("out", digest, (size_t)digest_size);
        generator_result(true);
    }
}

static void set_coefficient(uint8_t *key, size_t index, uint32_t value) {
    uint8_t *at = key + index * 3 / 2;
    const unsigned shift = index % 2 * 4;
    pqb_store_le16(at, (uint16_t)((pqb_load_le16(at) & ~(0xFFFU << shift)) | value << shift));
}

/* Any coefficients below q make a key. They are from `least` to `most`. */
static void choose_key(uint8_t key[PQB_MLKEM_KEY_SIZE], uint32_t least, uint32_t most) {
    generator_random(key, PQB_MLKEM_KEY_SIZE);
    for (size_t i = 0; i < COEFFICIENTS; i++) {
        set_coefficient(key, i, least + generator_below(most - least + 1));
    }
}

/* About one key in 14 has an entry of A that needs a fourth block of SHAKE128. */
static void generate_encapsulations(int unused) {
    (void)unused;
    for (unsigned i = 0; i < 150; i++) {
        uint8_t ek[PQB_MLKEM_KEY_SIZE];
        uint8_t m[PQB_MLKEM_RANDOM_SIZE];
        choose_key(ek, i % 10 == 0 ? Q - 1 : 0, i % 10 == 1 ? 0 : Q - 1);
        generator_random(m, sizeof m);
        if (i < 4) {
            pqb_fill(m, i < 2 ? 0xFF : 0, sizeof m);
        }
        AUTO_KEY key = key_from_raw(ALGORITHM_MLKEM, ek, sizeof ek);
        EVP_PKEY_CTX *context = EVP_PKEY_CTX_new_from_pkey(NULL, key, NULL);
        const OSSL_PARAM random[] = {OSSL_PARAM_octet_string(OSSL_KEM_PARAM_IKME, m, sizeof m),
                                     OSSL_PARAM_END};
        uint8_t ct[PQB_MLKEM_CIPHERTEXT_SIZE];
        uint8_t ss[PQB_MLKEM_SECRET_SIZE];
        generator_require(
            context != NULL && EVP_PKEY_encapsulate_init(context, random) == 1 &&
            EVP_PKEY_encapsulate(context, ct, &(size_t){sizeof ct}, ss, &(size_t){sizeof ss}) == 1);
        EVP_PKEY_CTX_free(context);
        generator_field("ek", ek, sizeof ek);
        generator_field("m", m, sizeof m);
        generator_field("ct", ct, sizeof ct);
        generator_field("ss", ss, sizeof ss);
        generator_result(true);
    }
}

/* The modulus check at its limit, in the first and last two coefficients of each polynomial. */
static void generate_keys(int unused) {
    (void)unused;
    static const uint32_t values[] = {Q - 1, Q, 4095};
    for (size_t index = 0; index < COEFFICIENTS; index++) {
        for (size_t i = 0; i < 3 && (index + 2) % PQB_MLKEM_N < 4; i++) {
            uint8_t ek[PQB_MLKEM_KEY_SIZE];
            choose_key(ek, 0, Q - 1);
            set_coefficient(ek, index, values[i]);
            AUTO_KEY key = key_from_raw(ALGORITHM_MLKEM, ek, sizeof ek);
            generator_require((key != NULL) == (values[i] < Q));
            generator_field("ek", ek, sizeof ek);
            generator_result(key != NULL);
        }
    }
}

static hpke_bytes print_random(const char *name, uint8_t *room, size_t size) {
    generator_random(room, size);
    generator_field(name, room, size);
    return (hpke_bytes){room, size};
}

/* The ciphertext and the export come from the recipient's keys, so only `enc` is the host sender's.
 */
static void print_exchange(hpke_suite *suite, size_t round) {
    static uint8_t room[4][255 * 32 + AEAD_TAG_SIZE];
    generator_random(room[0], XWING_SEED_SIZE);
    AUTO_XWING_KEY key = xwing_key_from_seed(room[0]);
    AUTO_XWING_KEY public_key = xwing_public_key(xwing_public_bytes(key));
    generator_field("pk", xwing_public_bytes(key), XWING_PUBLIC_SIZE);
    print_random("ikm_e", room[0], XWING_RANDOM_SIZE);
    const hpke_bytes info = print_random("info", room[1], 7 * round);
    uint8_t enc[XWING_ENC_SIZE];
    hpke_context sender;
    hpke_context recipient;
    generator_require(hpke_setup_sender(suite, public_key, room[0], info, enc, &sender) &&
                      hpke_setup_recipient(suite, key, enc, info, &recipient));
    generator_field("enc", enc, sizeof enc);

    recipient.sequence = round % 2 ? (UINT32_MAX - 1) >> (round - 1) : 0;
    pqb_store_be32(room[0], recipient.sequence);
    generator_field("seq", room[0], 4);
    const hpke_bytes aad = print_random("aad", room[0], round);
    const hpke_bytes plain = print_random("pt", room[1], 4 * round * round);
    generator_require(hpke_encrypt(suite, &recipient, aad, plain, room[2]));
    generator_field("ct", room[2], plain.size + AEAD_TAG_SIZE);

    const hpke_bytes label = print_random("context", room[0], PQB_HPKE_MAX_LABEL_SIZE - 2 * round);
    const size_t size = round == 0 ? 255 * 32 : 1 + 11 * (round - 1);
    generator_require(hpke_export(suite, &recipient, label, room[3], size));
    generator_field("out", room[3], size);
    generator_result(true);
}

static void generate_exchanges(int unused) {
    (void)unused;
    AUTO_HPKE_SUITE suite = hpke_suite_new();
    for (size_t round = 0; round <= PQB_HPKE_MAX_LABEL_SIZE / 2; round++) {
        print_exchange(suite, round);
    }
}

VECTOR_GENERATOR(sha3_256, "sha3-256", generate_sha3, 32)
VECTOR_GENERATOR(sha3_512, "sha3-512", generate_sha3, 64)
VECTOR_GENERATOR(encapsulations, "ml-kem-768-encaps", generate_encapsulations, 0)
VECTOR_GENERATOR(keys, "ml-kem-768-ekcheck", generate_keys, 0)
VECTOR_GENERATOR(exchanges, "hpke-sender", generate_exchanges, 0)
