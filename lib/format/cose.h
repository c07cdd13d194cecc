/* The framing of a tagged COSE_Sign1 (RFC 9052, section 4.2) with no unprotected header. */
#ifndef PQB_LIB_FORMAT_COSE_H
#define PQB_LIB_FORMAT_COSE_H

#include "lib/format/cbor_writer.h"

/* The protected header of evidence: {alg: ML-DSA-44}, which is {1: -48} (RFC 9964). */
#define PQB_COSE_MLDSA44 "\xA1\x01\x38\x2F"

enum {
    PQB_COSE_MLDSA44_SIZE = sizeof PQB_COSE_MLDSA44 - 1,
    PQB_COSE_TAG_SIGN1 = 18,
    PQB_COSE_FRAMING = 32, /* at least what either function adds to its strings */
};

typedef struct {
    const uint8_t *header; /* the protected one, encoded */
    uint32_t header_size;
    const uint8_t *payload;
    uint32_t payload_size;
    const uint8_t *signature;
    uint32_t signature_size;
} pqb_cose_sign1;

/* The Sig_structure (section 4.4), with no external data. It does not look at the signature. */
void pqb_cose_write_signed_part(pqb_cbor_writer *writer, const pqb_cose_sign1 *message);

void pqb_cose_write(pqb_cbor_writer *writer, const pqb_cose_sign1 *message);

#endif
