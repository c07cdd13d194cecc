#include "tests/kem/keys.h"

#include <openssl/core_names.h>
#include <stdio.h>
#include <stdlib.h>

#include "host/image/keys/key.h"

static void require(bool succeeded) {
    if (!succeeded) {
        fputs("OpenSSL cannot make a key from a seed\n", stderr);
        exit(2);
    }
}

static void shake256(hpke_bytes first, hpke_bytes second, uint8_t *out, size_t size) {
    EVP_MD_CTX *hash = EVP_MD_CTX_new();
    require(hash != NULL && EVP_DigestInit(hash, EVP_shake256()) &&
            EVP_DigestUpdate(hash, first.data, first.size) &&
            EVP_DigestUpdate(hash, second.data, second.size) &&
            EVP_DigestFinalXOF(hash, out, size));
    EVP_MD_CTX_free(hash);
}

EVP_PKEY *mlkem_key_from_seed(const uint8_t seed[MLKEM_SEED_SIZE]) {
    OSSL_PARAM parameters[] = {OSSL_PARAM_construct_octet_string(OSSL_PKEY_PARAM_ML_KEM_SEED,
                                                                 (void *)seed, MLKEM_SEED_SIZE),
                               OSSL_PARAM_END};
    EVP_PKEY *key = NULL;
    EVP_PKEY_CTX *context = EVP_PKEY_CTX_new_from_name(NULL, ALGORITHM_MLKEM, NULL);
    require(context != NULL && EVP_PKEY_fromdata_init(context) == 1 &&
            EVP_PKEY_fromdata(context, &key, EVP_PKEY_KEYPAIR, parameters) == 1);
    EVP_PKEY_CTX_free(context);
    return key;
}

xwing_key *xwing_key_from_seed(const uint8_t seed[XWING_SEED_SIZE]) {
    struct {
        uint8_t mlkem[MLKEM_SEED_SIZE];
        uint8_t x25519[32];
    } seeds;
    shake256((hpke_bytes){seed, XWING_SEED_SIZE}, HPKE_EMPTY, (uint8_t *)&seeds, sizeof seeds);
    AUTO_KEY mlkem = mlkem_key_from_seed(seeds.mlkem);
    AUTO_KEY x25519 = EVP_PKEY_new_raw_private_key_ex(NULL, ALGORITHM_X25519, NULL, seeds.x25519,
                                                      sizeof seeds.x25519);
    xwing_key *key = xwing_private_key(mlkem, x25519);
    require(key != NULL);
    return key;
}

void xwing_derive_seed(hpke_bytes ikm, uint8_t seed[XWING_SEED_SIZE]) {
    /* LabeledDerive: the version, the KEM, the label after its length, and the output's length. */
    shake256(ikm,
             HPKE_TEXT("HPKE-v1KEM\x64\x7a\x00\x0d"
                       "DeriveKeyPair\x00\x20"),
             seed, XWING_SEED_SIZE);
}
