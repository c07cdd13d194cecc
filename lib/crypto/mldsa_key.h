/* An ML-DSA public key as verification sees it: the hash tr, and the matrix (A | -t1 2^d) in the
 * NTT domain. The matrix has l + 1 columns, and its product with (z, c) is the approximation of w.
 *
 * A prepared key is a byte for the format's version, a byte for the set, two zero bytes, tr, and
 * then the rows of the matrix as mldsa_table.h stores them. It is read once, from first to last. */
#ifndef PQB_LIB_CRYPTO_MLDSA_KEY_H
#define PQB_LIB_CRYPTO_MLDSA_KEY_H

#include "lib/crypto/mldsa_poly.h"
#include "lib/crypto/shake.h"

/* What a pqb_mldsa_work holds. The signature arrives in the polynomials, at their far end. */
typedef struct __attribute__((may_alias)) {
    pqb_mldsa_poly vector[PQB_MLDSA_MAX_COLUMNS + 1];
    pqb_mldsa_poly product;
    pqb_mldsa_poly scratch;
    pqb_shake_state hash;
    uint8_t commitment[PQB_MLDSA_MAX_COMMITMENT_SIZE];
    uint8_t hints[PQB_MLDSA_MAX_HINTS_SIZE];
} pqb_mldsa_memory;

_Static_assert(sizeof(pqb_mldsa_memory) == sizeof(pqb_mldsa_work), "the work area is an exact fit");

/* A way to store a key. Both functions overwrite `scratch`, and fail if the key cannot be read. */
typedef struct {
    /* Also fails if the key is not of this set and form. Overwrites `hash`. */
    bool (*read_tr)(const pqb_mldsa_params *params, const pqb_source *key,
                    uint8_t tr[PQB_MLDSA_TR_SIZE], pqb_mldsa_memory *memory);
    /* Sets `product` to a row of the matrix times `vector`, over 2^32.
     * In: magnitudes up to 10q. Out: up to 3q/4. */
    bool (*multiply_row)(const pqb_mldsa_params *params, const pqb_source *key, uint32_t row,
                         pqb_mldsa_memory *memory);
} pqb_mldsa_key_form;

extern const pqb_mldsa_key_form pqb_mldsa_streamed_form;
extern const pqb_mldsa_key_form pqb_mldsa_prepared_form;

/* One entry of the matrix, from the encoded public key. Out: from 0 to q - 1 in the first l
 * columns, and magnitudes under 10q in the last. */
bool pqb_mldsa_expand_entry(const pqb_mldsa_params *params, const pqb_source *public_key,
                            uint32_t row, uint32_t column, pqb_mldsa_poly *entry);

#endif
