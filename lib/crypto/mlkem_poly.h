/* The polynomials of ML-KEM (FIPS 203, sections 4.2 and 4.3). Coefficients are never negative, and
 * are reduced only as far as each function says. Nothing divides, and only the two functions that
 * are marked as public branch on their data. */
#ifndef PQB_LIB_CRYPTO_MLKEM_POLY_H
#define PQB_LIB_CRYPTO_MLKEM_POLY_H

#include <stdbool.h>
#include <stdint.h>

#include "lib/crypto/shake.h"

enum {
    PQB_MLKEM_N = 256,
    PQB_MLKEM_Q = 3329,
    PQB_MLKEM_POLY_SIZE = 384, /* at 12 bits a coefficient */
};

typedef struct {
    uint16_t at[PQB_MLKEM_N];
} pqb_mlkem_poly;

typedef struct {
    uint32_t at[PQB_MLKEM_N];
} pqb_mlkem_sum;

/* NTT (algorithm 9). In: below 2q. Out: below 9q. */
void pqb_mlkem_ntt(pqb_mlkem_poly *poly);

/* Adds MultiplyNTTs(a, b) (algorithm 11). In: a below q, b below 9q. Each coefficient grows by less
 * than 18 q^2, so a sum has room for 21 products. */
void pqb_mlkem_multiply_add(pqb_mlkem_sum *sum, const pqb_mlkem_poly *a, const pqb_mlkem_poly *b);

/* NTT^-1 (algorithm 10). In: any. Out: below q. */
void pqb_mlkem_inverse_ntt(pqb_mlkem_sum *sum);

/* SampleNTT (algorithm 7), from a SHAKE128 that is ready to squeeze. Out: below q. Public. */
void pqb_mlkem_sample_uniform(pqb_mlkem_poly *out, pqb_shake_state *xof);

/* SamplePolyCBD with eta = 2 (algorithm 8), of 128 bytes. Out: from q - 2 to q + 2. */
void pqb_mlkem_sample_noise(pqb_mlkem_poly *out, const uint32_t random[PQB_MLKEM_N / 8]);

/* ByteDecode_12 (algorithm 6). False if a coefficient is q or more. Public. */
bool pqb_mlkem_decode(pqb_mlkem_poly *out, const uint8_t bytes[PQB_MLKEM_POLY_SIZE]);

/* Adds Decompress_1(ByteDecode_1(message)). Each coefficient grows by at most (q + 1) / 2. */
void pqb_mlkem_add_message(pqb_mlkem_poly *poly, const uint8_t message[PQB_MLKEM_N / 8]);

/* Writes the 32 * bits bytes of ByteEncode(Compress(a + b)) (section 4.2.1), for at most 10 bits.
 * In: a below q, b below 2q. */
void pqb_mlkem_compress(uint8_t *out, const pqb_mlkem_sum *a, const pqb_mlkem_poly *b,
                        unsigned bits);

#endif
