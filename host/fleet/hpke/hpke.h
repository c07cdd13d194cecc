/* HPKE in base mode (RFC 9180), with the KEM MLKEM768-X25519, HKDF-SHA256 and ChaCha20-Poly1305.
 * OpenSSL's own HPKE does not have this KEM. No function here records a failure. */
#ifndef PQB_HOST_FLEET_HPKE_HPKE_H
#define PQB_HOST_FLEET_HPKE_HPKE_H

#include "host/fleet/hpke/xwing.h"

/* One exchange, on either side. It is secret: `AUTO_HPKE_CONTEXT context;` wipes it. */
typedef struct {
    aead_key base;
    uint8_t exporter_secret[HPKE_SECRET_SIZE];
    uint32_t sequence;
} hpke_context;

void hpke_context_wipe(hpke_context *context);
#define AUTO_HPKE_CONTEXT __attribute__((cleanup(hpke_context_wipe))) hpke_context

/* SetupBaseR, with a private key. A wrong key or `info` shows only when nothing decrypts. */
bool hpke_setup_recipient(hpke_suite *suite, xwing_key *key, const uint8_t enc[XWING_ENC_SIZE],
                          hpke_bytes info, hpke_context *context);

/* SetupBaseS, with a public key. `random` is as for xwing_encapsulate. */
bool hpke_setup_sender(hpke_suite *suite, xwing_key *key, const uint8_t *random, hpke_bytes info,
                       uint8_t enc[XWING_ENC_SIZE], hpke_context *context);

/* As aead_encrypt and aead_decrypt, for the next of at most 2^32 - 1 messages. One that does not
 * decrypt is not counted. */
bool hpke_encrypt(hpke_suite *suite, hpke_context *context, hpke_bytes aad, hpke_bytes plain,
                  uint8_t *out);
bool hpke_decrypt(hpke_suite *suite, hpke_context *context, hpke_bytes aad, hpke_bytes ciphertext,
                  uint8_t *out);

bool hpke_export(hpke_suite *suite, const hpke_context *context, hpke_bytes label, uint8_t *out,
                 size_t size);

#endif
