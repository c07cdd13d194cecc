/* The permutation Keccak-f[1600] (FIPS 202, section 3). */
#ifndef PQB_LIB_CRYPTO_KECCAK_H
#define PQB_LIB_CRYPTO_KECCAK_H

#include <stdint.h>

enum {
    PQB_KECCAK_ROUNDS = 24
};

extern const uint64_t pqb_keccak_round_constants[PQB_KECCAK_ROUNDS];

/* Lane (x, y) has its low half at index 2(x + 5y), and its high half after that. The time taken
 * does not depend on the data. A copy of an intermediate state may be left on the stack. */
void pqb_keccak(uint32_t lanes[50]);

#endif
