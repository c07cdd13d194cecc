/* A row of a matrix in the NTT domain, stored at 24 bits to the coefficient and in the order in
 * which a product with a vector reads it.
 *
 * A row is a sequence of strips, and a strip holds the same 32 coefficients of every entry. Within
 * it come the first four of each entry in turn, as three little-endian words, then the next four.
 */
#ifndef PQB_LIB_CRYPTO_MLDSA_TABLE_H
#define PQB_LIB_CRYPTO_MLDSA_TABLE_H

#include "lib/crypto/bytes.h"
#include "lib/crypto/mldsa_poly.h"

enum {
    PQB_MLDSA_STRIP_LENGTH = 32
};

static inline uint32_t pqb_mldsa_strip_size(uint32_t entries) {
    return 3 * PQB_MLDSA_STRIP_LENGTH * entries;
}

/* Whether a strip looks like erased or zeroed flash, or any other repeated word. Equal entries make
 * a matrix for which anyone can sign. A real strip starts with uniform coefficients, so the chance
 * that four words agree is below 2^-90. Blank runs shorter than a strip may go unseen. */
static inline bool pqb_mldsa_strip_is_blank(const pqb_word *strip) {
    return strip[0] == strip[1] && strip[0] == strip[2] && strip[0] == strip[3];
}

/* Makes the strip that begins at coefficient `first`. In: from -2^23 to 2^23 - 1. */
void pqb_mldsa_pack_strip(pqb_word *strip, const pqb_mldsa_poly *row, uint32_t entries,
                          uint32_t first);

/* Sets the strip's coefficients of `out` to the inner product of the row and `vector`, over 2^32.
 * In: 1 to 8 entries, any bytes at all in `strip`, magnitudes up to 10q in `vector`.
 * Out: magnitudes under 0.66q. */
void pqb_mldsa_multiply_strip(pqb_mldsa_poly *out, const pqb_word *strip,
                              const pqb_mldsa_poly *vector, uint32_t entries, uint32_t first);

#endif
