#include "lib/format/crc32.h"

#define SHIFT(x) ((x) >> 1 ^ ((x)&1U) * 0xEDB88320U)
#define NIBBLE(x) SHIFT(SHIFT(SHIFT(SHIFT(x))))
#define FOUR(x) NIBBLE(x), NIBBLE((x) + 1), NIBBLE((x) + 2), NIBBLE((x) + 3)

uint32_t pqb_crc32(uint32_t crc, const uint8_t *bytes, uint32_t size) {
    static const uint32_t table[16] = {FOUR(0U), FOUR(4U), FOUR(8U), FOUR(12U)};
    crc = ~crc;
    for (uint32_t i = 0; i < size; i++) {
        crc ^= bytes[i];
        crc = crc >> 4 ^ table[crc & 15];
        crc = crc >> 4 ^ table[crc & 15];
    }
    return ~crc;
}
