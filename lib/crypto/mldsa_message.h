/* The message representative mu of pure ML-DSA (FIPS 204, algorithms 2 and 3). */
#ifndef PQB_LIB_CRYPTO_MLDSA_MESSAGE_H
#define PQB_LIB_CRYPTO_MLDSA_MESSAGE_H

#include "lib/crypto/mldsa_params.h"
#include "lib/crypto/shake.h"

/* Starts the hash that gives mu, with all that comes before the message. The context has at most
 * PQB_MLDSA_MAX_CONTEXT_SIZE bytes. */
static inline void pqb_mldsa_start_message(pqb_shake_state *hash,
                                           const uint8_t tr[PQB_MLDSA_TR_SIZE], const void *context,
                                           size_t context_size) {
    const uint8_t prefix[2] = {0, (uint8_t)context_size};
    pqb_shake256_init(hash);
    pqb_shake_update(hash, tr, PQB_MLDSA_TR_SIZE);
    pqb_shake_update(hash, prefix, sizeof prefix);
    pqb_shake_update(hash, context, context_size);
}

#endif
