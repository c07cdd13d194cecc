/* Ed25519 verification (RFC 8032, section 5.1.7), by the equation that has no cofactor. It refuses
 * S >= L, points that are off the curve or not canonically encoded, and keys of small order. It
 * takes variable time: all its data is public. */
#ifndef PQB_LIB_CRYPTO_ED25519_H
#define PQB_LIB_CRYPTO_ED25519_H

#include <stddef.h>

#include "lib/crypto/source.h"
#include "lib/crypto/verdict.h"

enum {
    PQB_ED25519_KEY_SIZE = 32,
    PQB_ED25519_SIGNATURE_SIZE = 64,
    PQB_ED25519_PREPARED_SIZE = 24996,
    PQB_ED25519_WORK_SIZE = 4928,
};

/* Room for temporary tables, so that a caller can share it. */
typedef struct {
    uint32_t words[PQB_ED25519_WORK_SIZE / 4];
} pqb_ed25519_work;

/* Writes the key and the comb tables for it and the base point. False if the sink fails,
 * or for a refused key, of which nothing is written. */
bool pqb_ed25519_prepare(const uint8_t public_key[PQB_ED25519_KEY_SIZE], const pqb_sink *out,
                         pqb_ed25519_work *work);

/* If mapped, the prepared key is aligned to 4 bytes. It must come from a trusted
 * pqb_ed25519_prepare, and stay out of an attacker's reach. Blank tables verify nothing, but tables
 * that an attacker chose can verify anything. */
pqb_verdict pqb_ed25519_verify(const pqb_source *prepared_key,
                               const uint8_t signature[PQB_ED25519_SIGNATURE_SIZE],
                               const void *message, size_t message_size);

pqb_verdict pqb_ed25519_verify_streamed(const uint8_t public_key[PQB_ED25519_KEY_SIZE],
                                        const uint8_t signature[PQB_ED25519_SIGNATURE_SIZE],
                                        const void *message, size_t message_size,
                                        pqb_ed25519_work *work);

#endif
