#include "tests/secrets/taint.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <valgrind/memcheck.h>

#include "lib/crypto/declassify.h"

void pqb_declassify(void *bytes, size_t size) {
    VALGRIND_MAKE_MEM_DEFINED(bytes, size);
}

void taint_expect(bool condition, const char *what) {
    if (!condition) {
        fprintf(stderr, "expected %s\n", what);
        exit(1);
    }
}

void taint_secret(void *bytes, size_t size) {
    static unsigned short seed[3] = {1, 2, 3};
    for (size_t i = 0; i < size; i++) {
        ((uint8_t *)bytes)[i] = (uint8_t)(erand48(seed) * 256);
    }
    VALGRIND_MAKE_MEM_UNDEFINED(bytes, size);
}

static size_t count_secret(const uint8_t *bytes, size_t size) {
    size_t count = 0;
    for (size_t i = 0; i < size; i++) {
        uint8_t undefined_bits = 0;
        taint_expect(VALGRIND_GET_VBITS(bytes + i, &undefined_bits, 1) == 1, "readable bytes");
        count += undefined_bits != 0;
    }
    return count;
}

void taint_expect_secret(const void *bytes, size_t size) {
    taint_expect(count_secret(bytes, size) == size, "bytes that depend on a secret");
}

void taint_expect_public(const void *bytes, size_t size) {
    taint_expect(count_secret(bytes, size) == 0, "public bytes");
}

int main(void) {
    taint_expect(RUNNING_ON_VALGRIND, "to run under Valgrind");
    taint_run();
    return 0;
}
