#include "tests/secrets/count.h"

#include <stdio.h>

#include "bench/measure.h"

enum {
    ROUNDS = 40
};

static void fill(uint8_t *secrets, size_t size, unsigned round) {
    uint32_t random = round;
    for (size_t i = 0; i < size; i++) {
        random = random * 1664525U + 1013904223U;
        secrets[i] = round == 0 ? 0 : round == 1 ? 0xFF : (uint8_t)(random >> 24);
    }
}

bool count_is_constant(const char *name, void (*kernel)(void), void *secrets, size_t size,
                       void (*adjust)(void)) {
    uint32_t first = 0;
    for (unsigned round = 0; round < ROUNDS; round++) {
        fill(secrets, size, round);
        if (adjust != NULL) {
            adjust();
        }
        const uint32_t count = measure(kernel).instructions;
        first = round == 0 ? count : first;
        if (count != first || count == 0) {
            printf("%s: %lu instructions at first, but %lu in round %u\n", name,
                   (unsigned long)first, (unsigned long)count, round);
            return false;
        }
    }
    return true;
}
