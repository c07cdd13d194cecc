/* ML-DSA records, and what OpenSSL makes of them. */
#ifndef PQB_TESTS_VECTORS_GENERATE_MLDSA_H
#define PQB_TESTS_VECTORS_GENERATE_MLDSA_H

#include "lib/crypto/mldsa_params.h"

typedef struct {
    pqb_mldsa_set set;
    uint8_t seed[32];
    uint8_t random[32];
    uint8_t key[PQB_MLDSA_MAX_KEY_SIZE];
    uint8_t signature[PQB_MLDSA_MAX_SIGNATURE_SIZE];
    uint8_t context[PQB_MLDSA_MAX_CONTEXT_SIZE + 1];
    uint8_t message[400];
    size_t context_size;
    size_t message_size;
} mldsa_record;

bool mldsa_openssl_accepts(mldsa_record *record);

/* Prints the record. The run ends if OpenSSL's verdict is not the one that was meant. */
void mldsa_print(mldsa_record *record, bool is_valid);

/* Prints records at the limits of z and of the hints, which a signer all but never reaches. */
void mldsa_print_extremes(pqb_mldsa_set set);

#endif
