#include "host/server/service/checkin_cipher.h"

#include <openssl/rand.h>
#include <string.h>

#include "lib/crypto/bytes.h"

enum {
    ENC_OFFSET = 1,
    CIPHERTEXT_OFFSET = ENC_OFFSET + PQB_CHECKIN_ENC_SIZE,
    LENGTH_SIZE = 2,
};

bool response_secret_export(hpke_suite *suite, const hpke_context *context,
                            const uint8_t request[PQB_CHECKIN_SIZE], response_secret *secret) {
    memcpy(secret->enc, request + ENC_OFFSET, sizeof secret->enc);
    return hpke_export(suite, context, HPKE_TEXT(PQB_RESPONSE_LABEL), secret->secret,
                       sizeof secret->secret);
}

/* RFC 9458, section 4.4. */
bool response_keys_derive(hpke_suite *suite, const response_secret *secret, const uint8_t *nonce,
                          response_keys *keys) {
    uint8_t salt[PQB_CHECKIN_ENC_SIZE + PQB_RESPONSE_NONCE_SIZE];
    uint8_t prk[HPKE_SECRET_SIZE];
    aead_key *key = &keys->cipher;
    if (nonce != NULL) {
        memcpy(keys->nonce, nonce, sizeof keys->nonce);
    } else if (RAND_bytes(keys->nonce, sizeof keys->nonce) != 1) {
        return false;
    }
    memcpy(salt, secret->enc, PQB_CHECKIN_ENC_SIZE);
    memcpy(salt + PQB_CHECKIN_ENC_SIZE, keys->nonce, sizeof keys->nonce);
    const bool derived =
        hkdf_extract(suite, (hpke_bytes){salt, sizeof salt},
                     (hpke_bytes){secret->secret, sizeof secret->secret}, prk) &&
        hkdf_expand(suite, prk, HPKE_TEXT("key"), key->key, sizeof key->key) &&
        hkdf_expand(suite, prk, HPKE_TEXT("nonce"), key->nonce, sizeof key->nonce) &&
        hkdf_expand(suite, prk, HPKE_TEXT(PQB_CHAIN_LABEL), keys->chain, sizeof keys->chain);
    OPENSSL_cleanse(prk, sizeof prk);
    return derived;
}

bool request_decrypt(hpke_suite *suite, xwing_key *key, const uint8_t request[PQB_CHECKIN_SIZE],
                     uint8_t plain[PQB_CHECKIN_PLAIN_SIZE], response_secret *secret) {
    AUTO_HPKE_CONTEXT context;
    const hpke_bytes ciphertext = {request + CIPHERTEXT_OFFSET,
                                   PQB_CHECKIN_SIZE - CIPHERTEXT_OFFSET};
    return request[0] == PQB_CHECKIN_VERSION &&
           hpke_setup_recipient(suite, key, request + ENC_OFFSET, HPKE_TEXT(PQB_CHECKIN_INFO),
                                &context) &&
           hpke_decrypt(suite, &context, (hpke_bytes){request, ENC_OFFSET}, ciphertext, plain) &&
           response_secret_export(suite, &context, request, secret);
}

bool request_token(const uint8_t plain[PQB_CHECKIN_PLAIN_SIZE], span *token) {
    const uint32_t capacity = PQB_CHECKIN_PLAIN_SIZE - LENGTH_SIZE;
    const uint32_t size = pqb_load_le16(plain);
    *token = (span){plain + LENGTH_SIZE, size};
    return size <= capacity && pqb_all(token->data + size, 0, capacity - size);
}

bool response_encrypt(hpke_suite *suite, const response_keys *keys, const pqb_response *response,
                      uint8_t out[PQB_RESPONSE_SIZE]) {
    memcpy(out, keys->nonce, sizeof keys->nonce);
    return aead_encrypt(suite, &keys->cipher, HPKE_EMPTY, (hpke_bytes){response, sizeof *response},
                        out + PQB_RESPONSE_NONCE_SIZE);
}
