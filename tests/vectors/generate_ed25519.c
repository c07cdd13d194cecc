/* Ed25519 signatures: OpenSSL's own, damaged ones, and ones crafted to break a single rule. */
#include <openssl/evp.h>
#include <string.h>

#include "lib/crypto/ed25519.h"
#include "tests/vectors/generator.h"
#include "tests/vectors/reference25519.h"

typedef struct {
    uint8_t signature[PQB_ED25519_SIGNATURE_SIZE];
    uint8_t key[PQB_ED25519_KEY_SIZE];
    uint8_t message[200];
    size_t size;
} signed_message;

static bool openssl_accepts(const signed_message *item) {
    EVP_PKEY *key =
        EVP_PKEY_new_raw_public_key(EVP_PKEY_ED25519, NULL, item->key, sizeof item->key);
    EVP_MD_CTX *context = EVP_MD_CTX_new();
    generator_require(key != NULL && context != NULL &&
                      EVP_DigestVerifyInit(context, NULL, NULL, NULL, key) == 1);
    const int result = EVP_DigestVerify(context, item->signature, sizeof item->signature,
                                        item->message, item->size);
    EVP_MD_CTX_free(context);
    EVP_PKEY_free(key);
    return result == 1;
}

static void print_record(const signed_message *item, bool pass) {
    generator_field("pk", item->key, sizeof item->key);
    generator_field("msg", item->message, item->size);
    generator_field("sig", item->signature, sizeof item->signature);
    generator_result(pass);
}

static void print_if_openssl_agrees(const signed_message *item, bool pass) {
    generator_require(openssl_accepts(item) == pass);
    print_record(item, pass);
}

static signed_message openssl_signs(size_t size) {
    signed_message item = {.size = size};
    generator_random(item.message, size);
    EVP_PKEY *key =
        EVP_PKEY_new_raw_private_key(EVP_PKEY_ED25519, NULL, number_random(32).bytes, 32);
    EVP_MD_CTX *context = EVP_MD_CTX_new();
    generator_require(key != NULL && context != NULL &&
                      EVP_PKEY_get_raw_public_key(key, item.key, &(size_t){sizeof item.key}) == 1 &&
                      EVP_DigestSignInit(context, NULL, NULL, NULL, key) == 1 &&
                      EVP_DigestSign(context, item.signature, &(size_t){sizeof item.signature},
                                     item.message, size) == 1);
    EVP_MD_CTX_free(context);
    EVP_PKEY_free(key);
    return item;
}

static void generate_random(int unused) {
    (void)unused;
    for (size_t i = 0; i < 40; i++) {
        signed_message item = openssl_signs(5 * i + 1);
        print_if_openssl_agrees(&item, true);
        uint8_t *const parts[] = {item.signature, item.signature + 32, item.key, item.message};
        const uint32_t bit = generator_below(i % 4 == 3 ? 8 * (uint32_t)item.size : 256);
        parts[i % 4][bit / 8] ^= (uint8_t)(1U << bit % 8);
        print_if_openssl_agrees(&item, false);
    }
}

/* Signs a random message as RFC 8032 does, S = r + k a, but with any bytes for A and R. */
static signed_message craft(number a, number key, number r, number commitment) {
    signed_message item = {.size = 32};
    uint8_t hashed[3][32];
    memcpy(hashed[0], commitment.bytes, 32);
    memcpy(hashed[1], key.bytes, 32);
    generator_random(hashed[2], 32);
    number k;
    generator_require(EVP_Q_digest(NULL, "SHA512", NULL, hashed, sizeof hashed, k.bytes, NULL));
    const number s = modulo_l(BN_mod_add, r, modulo_l(BN_mod_mul, k, a));
    memcpy(item.signature, hashed[0], 32);
    memcpy(item.signature + 32, s.bytes, 32);
    memcpy(item.key, hashed[1], 32);
    memcpy(item.message, hashed[2], 32);
    return item;
}

/* A secret scalar and its multiple of the base point. */
typedef struct {
    number scalar;
    curve_point point;
} pair;

static pair random_pair(void) {
    const number scalar = number_random(8);
    return (pair){scalar, curve_multiply(scalar, curve_base())};
}

/* With a point of small order in the key, the equation holds for one message in eight or more. */
static signed_message craft_until(bool accepted, number a, curve_point key, pair nonce) {
    for (unsigned tries = 0;; tries++) {
        generator_require(tries < 1000);
        const signed_message item =
            craft(a, curve_encode(key), nonce.scalar, curve_encode(nonce.point));
        if (openssl_accepts(&item) == accepted) {
            return item;
        }
    }
}

/* Each failing S or R here satisfies the equation, or would with a cofactor or without R's sign. */
static void generate_malleated(int unused) {
    (void)unused;
    const pair key = random_pair();
    const pair nonce = random_pair();
    const number zero = number_small(0);
    const number sign = number_near_power(255, 0);
    const number r = curve_encode(nonce.point);
    const struct {
        number scalar, encoded;
        bool pass;
    } nonces[] = {
        {nonce.scalar, r, true},
        {nonce.scalar, unreduced(BN_mod_add, r, sign), false},
        {nonce.scalar, curve_encode(curve_add(nonce.point, curve_order_8())), false},
        {zero, number_small(1), true},               /* the identity */
        {zero, number_offset(number_p(), 1), false}, /* the same, with y = p + 1 */
        {zero, number_offset(sign, 1), false},       /* the same, with a sign on x = 0 */
        {zero, number_small(2), false},              /* not on the curve */
    };
    for (size_t i = 0; i < sizeof nonces / sizeof *nonces; i++) {
        const signed_message item =
            craft(key.scalar, curve_encode(key.point), nonces[i].scalar, nonces[i].encoded);
        print_if_openssl_agrees(&item, nonces[i].pass);
    }
    /* S + L, and on through the multiples that fit. */
    signed_message item = craft(key.scalar, curve_encode(key.point), nonce.scalar, r);
    number s = zero;
    memcpy(s.bytes, item.signature + 32, 32);
    for (unsigned i = 0; i < 14; i++) {
        s = unreduced(BN_mod_add, s, number_l());
        memcpy(item.signature + 32, s.bytes, 32);
        print_if_openssl_agrees(&item, false);
    }
}

static void generate_torsion(int unused) {
    (void)unused;
    const pair key = random_pair();
    const pair nonce = random_pair();
    const curve_point generator = curve_order_8();
    for (uint32_t i = 0; i < 8; i++) {
        /* Anyone can sign for a key of small order. OpenSSL accepts that; the device must not. */
        const curve_point small = curve_multiply(number_small(i), generator);
        signed_message item = craft_until(true, number_small(0), small, nonce);
        print_record(&item, false);
        /* A key of mixed order is usable, by the equation that has no cofactor. */
        for (int accepted = i == 0; accepted < 2; accepted++) {
            item = craft_until(accepted, key.scalar, curve_add(key.point, small), nonce);
            print_record(&item, accepted);
        }
    }
}

/* Nobody can sign for these keys, so only preparing them shows whether they are refused. */
static void generate_keys(int unused) {
    (void)unused;
    for (int32_t y = 2; y < 19; y++) {
        curve_point point;
        print_number("pk", number_small((uint32_t)y));
        generator_result(curve_lift(&point, number_small((uint32_t)y)));
        print_number("pk", number_offset(number_p(), y));
        generator_result(false);
    }
}

VECTOR_GENERATOR(ed25519, "ed25519", generate_random, 0)
VECTOR_GENERATOR(malleated, "ed25519-malleated", generate_malleated, 0)
VECTOR_GENERATOR(torsion, "ed25519-torsion", generate_torsion, 0)
VECTOR_GENERATOR(keys, "ed25519-key", generate_keys, 0)
