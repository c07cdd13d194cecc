/* Byte strings, for code that has no C library. */
#ifndef PQB_LIB_CRYPTO_BYTES_H
#define PQB_LIB_CRYPTO_BYTES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "lib/crypto/verdict.h"

/* A 32-bit word that may overlay bytes of any type. The address must be a multiple of 4. */
typedef uint32_t __attribute__((may_alias)) pqb_word;

/* The two ranges must not overlap. */
void pqb_copy(void *to, const void *from, size_t size);
void pqb_fill(void *to, uint8_t value, size_t size);
/* Zeroes a secret, in a way that the compiler cannot drop. */
void pqb_wipe(void *secret, size_t size);
/* Whether every byte is `value`. Not for secrets. */
bool pqb_all(const void *bytes, uint8_t value, size_t size);
/* PQB_VALID if the strings are equal. The time taken depends on `size` alone. */
pqb_verdict pqb_equal(const void *a, const void *b, size_t size);

/* The compiler must read memory again after this, so it cannot merge a check with its repeat. */
static inline void pqb_barrier(void) {
    __asm__ volatile("" : : : "memory");
}

/* pqb_equal, twice, so that one skipped instruction cannot pass it. A macro, so that each call
 * works out its own arguments: give a size that is a constant or is read from memory. */
#define PQB_EQUAL_TWICE(a, b, size) ((pqb_verdict)(pqb_equal(a, b, size) & pqb_equal(b, a, size)))

static inline uint32_t pqb_min(uint32_t a, uint32_t b) {
    return a < b ? a : b;
}

static inline uint16_t pqb_load_le16(const uint8_t p[2]) {
    return (uint16_t)(p[0] | p[1] << 8);
}

static inline uint32_t pqb_load_le32(const uint8_t p[4]) {
    return (uint32_t)p[0] | (uint32_t)p[1] << 8 | (uint32_t)p[2] << 16 | (uint32_t)p[3] << 24;
}

static inline uint32_t pqb_load_be32(const uint8_t p[4]) {
    return (uint32_t)p[3] | (uint32_t)p[2] << 8 | (uint32_t)p[1] << 16 | (uint32_t)p[0] << 24;
}

static inline void pqb_store_le16(uint8_t p[2], uint16_t value) {
    p[0] = (uint8_t)value;
    p[1] = (uint8_t)(value >> 8);
}

static inline void pqb_store_le32(uint8_t p[4], uint32_t value) {
    pqb_store_le16(p, (uint16_t)value);
    pqb_store_le16(p + 2, (uint16_t)(value >> 16));
}

static inline void pqb_store_be32(uint8_t p[4], uint32_t value) {
    p[0] = (uint8_t)(value >> 24);
    p[1] = (uint8_t)(value >> 16);
    p[2] = (uint8_t)(value >> 8);
    p[3] = (uint8_t)value;
}

#endif
