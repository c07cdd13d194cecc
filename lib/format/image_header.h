/* The first bytes of an MCUboot container, for the device and the host. These judge nothing. */
#ifndef PQB_LIB_FORMAT_IMAGE_HEADER_H
#define PQB_LIB_FORMAT_IMAGE_HEADER_H

#include "lib/crypto/bytes.h"
#include "pqboot/types.h"

#define PQB_IMAGE_MAGIC 0x96F3B83DU

enum {
    PQB_IMAGE_AT_LOAD_ADDRESS = 4,
    PQB_IMAGE_AT_HEADER_SIZE = 8,
    PQB_IMAGE_AT_PROTECTED_SIZE = 10,
    PQB_IMAGE_AT_PAYLOAD_SIZE = 12,
    PQB_IMAGE_AT_FLAGS = 16,
    PQB_IMAGE_AT_VERSION = 20,
    PQB_IMAGE_HEADER_SIZE = 32,
};

typedef struct {
    uint32_t load_address;
    uint32_t header_size;    /* with its padding; under 2^16 */
    uint32_t protected_size; /* with the area's own header; under 2^16 */
    uint32_t payload_size;
    uint32_t flags;
    pqb_version version;
} pqb_image_header;

/* A version, as a header or a dependency stores it. */
static inline pqb_version pqb_version_decode(const uint8_t bytes[8]) {
    return (pqb_version){bytes[0], bytes[1], pqb_load_le16(bytes + 2), pqb_load_le32(bytes + 4)};
}

static inline void pqb_version_encode(uint8_t bytes[8], pqb_version version) {
    bytes[0] = version.major;
    bytes[1] = version.minor;
    pqb_store_le16(bytes + 2, version.revision);
    pqb_store_le32(bytes + 4, version.build);
}

static inline bool pqb_image_has_magic(const uint8_t bytes[4]) {
    return pqb_load_le32(bytes) == PQB_IMAGE_MAGIC;
}

static inline pqb_image_header pqb_image_header_decode(const uint8_t bytes[PQB_IMAGE_HEADER_SIZE]) {
    return (pqb_image_header){
        .load_address = pqb_load_le32(bytes + PQB_IMAGE_AT_LOAD_ADDRESS),
        .header_size = pqb_load_le16(bytes + PQB_IMAGE_AT_HEADER_SIZE),
        .protected_size = pqb_load_le16(bytes + PQB_IMAGE_AT_PROTECTED_SIZE),
        .payload_size = pqb_load_le32(bytes + PQB_IMAGE_AT_PAYLOAD_SIZE),
        .flags = pqb_load_le32(bytes + PQB_IMAGE_AT_FLAGS),
        .version = pqb_version_decode(bytes + PQB_IMAGE_AT_VERSION),
    };
}

static inline void pqb_image_header_encode(uint8_t bytes[PQB_IMAGE_HEADER_SIZE],
                                           const pqb_image_header *header) {
    pqb_fill(bytes, 0, PQB_IMAGE_HEADER_SIZE);
    pqb_store_le32(bytes, PQB_IMAGE_MAGIC);
    pqb_store_le32(bytes + PQB_IMAGE_AT_LOAD_ADDRESS, header->load_address);
    pqb_store_le16(bytes + PQB_IMAGE_AT_HEADER_SIZE, (uint16_t)header->header_size);
    pqb_store_le16(bytes + PQB_IMAGE_AT_PROTECTED_SIZE, (uint16_t)header->protected_size);
    pqb_store_le32(bytes + PQB_IMAGE_AT_PAYLOAD_SIZE, header->payload_size);
    pqb_store_le32(bytes + PQB_IMAGE_AT_FLAGS, header->flags);
    pqb_version_encode(bytes + PQB_IMAGE_AT_VERSION, header->version);
}

#endif
