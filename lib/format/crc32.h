/* The CRC-32 of IEEE 802.3, gzip and xz. It finds accidents, and no attacks. */
#ifndef PQB_LIB_FORMAT_CRC32_H
#define PQB_LIB_FORMAT_CRC32_H

#include <stdint.h>

/* `crc` is that of the bytes before these, or 0. */
uint32_t pqb_crc32(uint32_t crc, const uint8_t *bytes, uint32_t size);

#endif
