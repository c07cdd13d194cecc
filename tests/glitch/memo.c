#include "tests/glitch/memo.h"

#include <string.h>

enum {
    ENTRIES = 1 << 20,
    LANES = 4,
};

static struct {
    uint64_t key;
    uint32_t value;
} entries[ENTRIES];

uint64_t fingerprint(uint64_t seed, const void *bytes, size_t size) {
    const uint8_t *next = bytes;
    uint64_t lanes[LANES] = {seed, size, ~seed, ~size};
    uint64_t words[2 * LANES];
    for (; size >= sizeof words; size -= sizeof words, next += sizeof words) {
        memcpy(words, next, sizeof words);
#pragma GCC unroll 4
        for (size_t i = 0; i < LANES; i++) {
            lanes[i] = mix(lanes[i] ^ words[2 * i], words[2 * i + 1]);
        }
    }
    memset(words, 0, sizeof words);
    memcpy(words, next, size);
    for (size_t i = 0; i < LANES; i++) {
        seed = mix(seed, mix(lanes[i] ^ words[2 * i], words[2 * i + 1]));
    }
    return seed;
}

uint32_t memo_get(uint64_t key) {
    return entries[key % ENTRIES].key == key ? entries[key % ENTRIES].value : 0;
}

void memo_put(uint64_t key, uint32_t value) {
    entries[key % ENTRIES].key = key;
    entries[key % ENTRIES].value = value;
}
