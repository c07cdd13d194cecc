/* Decrypting a check-in and encrypting its response: see lib/format/protocol.h. */
#ifndef PQB_HOST_SERVER_SERVICE_CHECKIN_CIPHER_H
#define PQB_HOST_SERVER_SERVICE_CHECKIN_CIPHER_H

#include "host/fleet/hpke/hpke.h"
#include "host/image/container.h"
#include "lib/format/short.h"

/* It is secret, and it belongs to one request. */
typedef struct {
    uint8_t enc[PQB_CHECKIN_ENC_SIZE];
    uint8_t secret[HPKE_SECRET_SIZE];
} response_secret;

/* On either side, once the context is set up. No function here records a failure. */
bool response_secret_export(hpke_suite *suite, const hpke_context *context,
                            const uint8_t request[PQB_CHECKIN_SIZE], response_secret *secret);

/* What follows from a response's nonce. It is secret too. */
typedef struct {
    uint8_t nonce[PQB_RESPONSE_NONCE_SIZE];
    aead_key cipher;
    uint8_t chain[PQB_CHAIN_KEY_SIZE];
} response_keys;

/* `nonce` is NULL for a new one. */
bool response_keys_derive(hpke_suite *suite, const response_secret *secret, const uint8_t *nonce,
                          response_keys *keys);

bool request_decrypt(hpke_suite *suite, xwing_key *key, const uint8_t request[PQB_CHECKIN_SIZE],
                     uint8_t plain[PQB_CHECKIN_PLAIN_SIZE], response_secret *secret);

/* False if the length is too great, or the padding is not zeros. */
bool request_token(const uint8_t plain[PQB_CHECKIN_PLAIN_SIZE], span *token);

bool response_encrypt(hpke_suite *suite, const response_keys *keys, const pqb_response *response,
                      uint8_t out[PQB_RESPONSE_SIZE]);

#endif
