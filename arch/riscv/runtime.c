/* The two functions that gcc calls even in freestanding code, for a program with no C library. */
#include "lib/crypto/bytes.h"

void *memcpy(void *to, const void *from, size_t size);
void *memset(void *to, int value, size_t size);

void *memcpy(void *to, const void *from, size_t size) {
    pqb_copy(to, from, size);
    return to;
}

void *memset(void *to, int value, size_t size) {
    pqb_fill(to, (uint8_t)value, size);
    return to;
}
