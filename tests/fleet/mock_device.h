/* A device made of OpenSSL, which says whatever a test puts in its claims. */
#ifndef PQB_TESTS_FLEET_MOCK_DEVICE_H
#define PQB_TESTS_FLEET_MOCK_DEVICE_H

#include "host/fleet/attest/evidence.h"
#include "host/image/keys/key.h"
#include "host/server/service/checkin_cipher.h"

/* Start with {0}. */
typedef struct {
    EVP_PKEY *key;
    device_identity identity;
    pqb_claims claims;   /* its nonce and PMP registers are filled in when it encrypts */
    bool keeps_sequence; /* otherwise that comes from a clock, so it rises between processes too */
} mock_device;

/* The same number always gives the same device. */
bool mock_device_init(mock_device *self, uint32_t number);
void mock_device_free(mock_device *self);
#define AUTO_MOCK_DEVICE __attribute__((cleanup(mock_device_free))) mock_device

/* The server's public key in a folder of keys. Fails with NULL. */
xwing_key *mock_server_key(const char *folder);

typedef struct {
    uint8_t request[PQB_CHECKIN_SIZE];
    response_secret secret;
} encrypted_checkin;

bool mock_device_encrypt(mock_device *self, hpke_suite *suite, xwing_key *server_key,
                         const uint8_t nonce[PQB_CHECKIN_NONCE_SIZE], encrypted_checkin *encrypted);

/* Records no failure. */
bool mock_device_decrypt(hpke_suite *suite, const encrypted_checkin *encrypted,
                         const uint8_t response[PQB_RESPONSE_SIZE], pqb_response *opened);

/* The key of the chain that an accepted response begins. */
bool mock_chain_begin(hpke_suite *suite, const encrypted_checkin *encrypted,
                      const uint8_t response[PQB_RESPONSE_SIZE], pqb_chain_step *step);

/* Moves `step` on, and makes the short check-in of the new one. */
bool mock_short_encrypt(hpke_suite *suite, pqb_chain_step *step, const pqb_short_status *status,
                        uint8_t request[PQB_SHORT_SIZE]);

/* Opens both layers, and records no failure. */
bool mock_short_decrypt(hpke_suite *suite, const pqb_chain_step *step,
                        const uint8_t response[PQB_SHORT_SIZE], pqb_short_order *order);

#endif
