/* What the checks of ML-DSA's verification and signing share. */
#ifndef PQB_TESTS_VECTORS_CHECK_MLDSA_H
#define PQB_TESTS_VECTORS_CHECK_MLDSA_H

#include "lib/crypto/mldsa.h"
#include "tests/vectors/runner.h"

/* A sink's callback, whose context is a vector_bytes with room to grow. */
bool mldsa_append(void *context, const void *data, uint32_t size);

/* Whether the record's `sig` verifies. */
bool mldsa_verifies(pqb_mldsa_set set, bool is_prepared, pqb_source key, vector_bytes context,
                    vector_bytes message);

#endif
