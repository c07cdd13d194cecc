/* What the tests that also run on RV32, where there is no cmocka, have in common. */
#ifndef PQB_TESTS_MLDSA_EXPECT_H
#define PQB_TESTS_MLDSA_EXPECT_H

#include <stdio.h>
#include <stdlib.h>

#include "lib/crypto/mldsa_poly.h"

enum {
    Q = PQB_MLDSA_Q,
    N = PQB_MLDSA_N,
};

#define EXPECT(condition) expect(condition, #condition, __func__)

static inline void expect(bool condition, const char *text, const char *test) {
    if (!condition) {
        printf("%s: expected %s\n", test, text);
        exit(1);
    }
}

/* From 0 to q - 1. */
static inline int32_t residue(int64_t value) {
    const int32_t remainder = (int32_t)(value % Q);
    return remainder < 0 ? remainder + Q : remainder;
}

#endif
