/* Remembering results by a 64-bit fingerprint of their whole input. */
#ifndef PQB_GLITCH_MEMO_H
#define PQB_GLITCH_MEMO_H

#include <stddef.h>
#include <stdint.h>

static inline uint64_t mix(uint64_t a, uint64_t b) {
    __extension__ const unsigned __int128 product =
        (unsigned __int128)(a ^ 0x9E3779B97F4A7C15U) * (b ^ 0xD1B54A32D192ED03U);
    return (uint64_t)product ^ (uint64_t)(product >> 64);
}

uint64_t fingerprint(uint64_t seed, const void *bytes, size_t size);

/* 0 if nothing is known. A new entry may push out an old one. */
uint32_t memo_get(uint64_t key);
void memo_put(uint64_t key, uint32_t value);

#endif
