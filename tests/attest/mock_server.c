#include "tests/attest/mock_server.h"

#include <string.h>

#include "host/fleet/hpke/hpke.h"

static bool encrypt_response(hpke_suite *suite, const hpke_context *context, const uint8_t *enc,
                             const pqb_response *answer, uint8_t response[PQB_RESPONSE_SIZE]) {
    uint8_t salt[PQB_CHECKIN_ENC_SIZE + PQB_RESPONSE_NONCE_SIZE];
    uint8_t secret[HPKE_SECRET_SIZE];
    uint8_t prk[HPKE_SECRET_SIZE];
    aead_key key;
    memset(response, 'n', PQB_RESPONSE_NONCE_SIZE);
    memcpy(salt, enc, PQB_CHECKIN_ENC_SIZE);
    memcpy(salt + PQB_CHECKIN_ENC_SIZE, response, PQB_RESPONSE_NONCE_SIZE);
    return hpke_export(suite, context, HPKE_TEXT(PQB_RESPONSE_LABEL), secret, sizeof secret) &&
           hkdf_extract(suite, (hpke_bytes){salt, sizeof salt}, (hpke_bytes){secret, sizeof secret},
                        prk) &&
           hkdf_expand(suite, prk, HPKE_TEXT("key"), key.key, sizeof key.key) &&
           hkdf_expand(suite, prk, HPKE_TEXT("nonce"), key.nonce, sizeof key.nonce) &&
           aead_encrypt(suite, &key, HPKE_EMPTY, (hpke_bytes){answer, sizeof *answer},
                        response + PQB_RESPONSE_NONCE_SIZE);
}

bool mock_serve(const key_set *keys, span request, const pqb_response *answer, mock_exchange *out) {
    AUTO_HPKE_SUITE suite = hpke_suite_new();
    AUTO_XWING_KEY key =
        xwing_private_key(keys->key[KEY_SERVER_MLKEM], keys->key[KEY_SERVER_X25519]);
    hpke_context context;
    const uint8_t *enc = request.data + 1;
    const hpke_bytes ciphertext = {enc + PQB_CHECKIN_ENC_SIZE,
                                   PQB_CHECKIN_PLAIN_SIZE + PQB_TAG_SIZE};
    return suite != NULL && key != NULL && request.size == PQB_CHECKIN_SIZE &&
           request.data[0] == PQB_CHECKIN_VERSION &&
           hpke_setup_recipient(suite, key, enc, HPKE_TEXT(PQB_CHECKIN_INFO), &context) &&
           hpke_decrypt(suite, &context, (hpke_bytes){request.data, 1}, ciphertext, out->plain) &&
           encrypt_response(suite, &context, enc, answer, out->response);
}
