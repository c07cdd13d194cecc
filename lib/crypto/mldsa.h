/* ML-DSA-44, -65 and -87 verification (FIPS 204). */
#ifndef PQB_LIB_CRYPTO_MLDSA_H
#define PQB_LIB_CRYPTO_MLDSA_H

#include <stddef.h>

#include "lib/crypto/source.h"
#include "lib/crypto/verdict.h"

/* The values are stored in bundles. */
typedef enum {
    PQB_MLDSA_44 = 44,
    PQB_MLDSA_65 = 65,
    PQB_MLDSA_87 = 87,
} pqb_mldsa_set;

enum {
    PQB_MLDSA_MAX_KEY_SIZE = 2592,
    PQB_MLDSA_MAX_SIGNATURE_SIZE = 4627,
    PQB_MLDSA_WORK_SIZE = 10596,
};

/* Nearly all the memory that these functions use, so that a caller can share it. */
typedef struct {
    uint32_t words[PQB_MLDSA_WORK_SIZE / 4];
} pqb_mldsa_work;

/* All three are 0 for an unknown set. A prepared key's size is a multiple of 4. */
uint32_t pqb_mldsa_key_size(pqb_mldsa_set set);
uint32_t pqb_mldsa_signature_size(pqb_mldsa_set set);
uint32_t pqb_mldsa_prepared_size(pqb_mldsa_set set);

/* Does all the work that depends on the key alone, and writes the result to `out`. Here and
 * below, a public key's source must have exactly the key's size. */
bool pqb_mldsa_prepare(pqb_mldsa_set set, const pqb_source *public_key, const pqb_sink *out,
                       pqb_mldsa_work *work);

/* Where in `work` the caller puts the signature, which verification then overwrites. */
uint8_t *pqb_mldsa_signature_buffer(pqb_mldsa_set set, pqb_mldsa_work *work);

/* ML-DSA.Verify, algorithm 3, with a prepared key. If mapped, the key is aligned to 4 bytes.
 * It is read once, in order, in pieces of at most 768 bytes; its source may be longer.
 *
 * The key must come from a trusted pqb_mldsa_prepare, and stay out of an attacker's reach. One with
 * blank rows verifies nothing, but one that an attacker chose can verify anything. */
pqb_verdict pqb_mldsa_verify(pqb_mldsa_set set, const pqb_source *prepared_key, const void *context,
                             size_t context_size, const void *message, size_t message_size,
                             pqb_mldsa_work *work);

/* The same, straight from the public key. */
pqb_verdict pqb_mldsa_verify_streamed(pqb_mldsa_set set, const pqb_source *public_key,
                                      const void *context, size_t context_size, const void *message,
                                      size_t message_size, pqb_mldsa_work *work);

#endif
