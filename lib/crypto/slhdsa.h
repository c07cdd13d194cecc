/* SLH-DSA-SHA2-128s and -256s verification (FIPS 205). */
#ifndef PQB_LIB_CRYPTO_SLHDSA_H
#define PQB_LIB_CRYPTO_SLHDSA_H

#include <stddef.h>

#include "lib/crypto/source.h"
#include "lib/crypto/verdict.h"

/* The values are stored in bundles and fuses. */
typedef enum {
    PQB_SLHDSA_128S = 1,
    PQB_SLHDSA_256S = 2,
} pqb_slhdsa_set;

enum {
    PQB_SLHDSA_MAX_KEY_SIZE = 64,
    PQB_SLHDSA_MAX_SIGNATURE_SIZE = 29792,
};

/* Both are 0 for an unknown set. */
uint32_t pqb_slhdsa_key_size(pqb_slhdsa_set set);
uint32_t pqb_slhdsa_signature_size(pqb_slhdsa_set set);

/* slh_verify, algorithm 24. Reads each byte of the signature once. */
pqb_verdict pqb_slhdsa_verify(pqb_slhdsa_set set, const uint8_t *public_key,
                              const pqb_source *signature, const void *context, size_t context_size,
                              const void *message, size_t message_size);

#endif
