/* The parser of MCUboot containers. It reads an image once, front to back, and hands every byte
 * that it reads to the caller, so that the parser and the hashes see the same copy. */
#ifndef PQB_LIB_FORMAT_IMAGE_H
#define PQB_LIB_FORMAT_IMAGE_H

#include "lib/crypto/source.h"
#include "lib/format/image_header.h"
#include "pqboot/reason.h"

#define PQB_CONTEXT_HYBRID "pqboot/v1/hybrid"
#define PQB_CONTEXT_PQC "pqboot/v1/pqc"

enum {
    PQB_TLV_HEADER_SIZE = 4,
    PQB_CLASS_SIZE = 16,
    /* The unprotected area: its own header, SHA256, KEYHASH and ED25519. */
    PQB_IMAGE_TAIL_SIZE = 4 + 36 + 36 + 68,

    PQB_AREA_PROTECTED = 0x6908,
    PQB_AREA_UNPROTECTED = 0x6907,
    PQB_TLV_KEYHASH = 0x01,
    PQB_TLV_SHA256 = 0x10,
    PQB_TLV_ED25519 = 0x24,
    PQB_TLV_COUNTER = 0x50,
    PQB_TLV_CLASS = 0x75,
    PQB_TLV_HYBRID = 0x04A0,
    PQB_TLV_PQC = 0x04A1,
    PQB_TLV_BUNDLE = 0x04A2,
};

/* What an image says of itself. */
typedef struct {
    pqb_version version;
    uint32_t flags;
    uint32_t header_size;
    uint32_t payload_size;
    uint32_t tail_offset; /* where the unprotected area starts */
    uint32_t prefix_size; /* where TLV 0x04A0 starts; tail_offset if there is none */
    uint32_t counter;
    uint32_t bundle_offset;
    uint32_t bundle_size; /* 0 if it carries no bundle */
    bool has_class;
    uint8_t product_class[PQB_CLASS_SIZE];
} pqb_image;

/* The values of the unprotected area. */
typedef struct {
    uint8_t sha256[32];
    uint8_t key_hash[32];
    uint8_t ed25519[64];
} pqb_image_tail;

/* A position in an image. The caller sets the first group of fields and zeroes the rest. */
typedef struct {
    const pqb_source *source;
    /* Receives the signed bytes in order. If NULL, bulk data is skipped without being read. */
    void (*absorb)(void *context, const uint8_t *bytes, uint32_t size);
    void *context;
    uint8_t *block; /* room for bulk data; not needed without `absorb` */
    uint32_t block_size;
    bool in_place; /* bulk data of a mapped source may be absorbed where it lies */
    uint8_t *load; /* if set, what is absorbed is first copied to its offset here */

    uint32_t offset;
    uint8_t next_tlv[PQB_TLV_HEADER_SIZE]; /* read, but not yet absorbed */
} pqb_image_reader;

/* Reads the prefix: the header, the payload and the protected TLVs before the signatures. */
pqb_err pqb_image_read_prefix(pqb_image_reader *reader, pqb_image *image);

/* Reads the next signature TLV, which must have this type and size, into `signature`. If that is
 * NULL the value is treated as bulk data. Call it for PQB_TLV_HYBRID, then PQB_TLV_PQC. */
pqb_err pqb_image_read_signature(pqb_image_reader *reader, const pqb_image *image, uint16_t type,
                                 uint8_t *signature, uint32_t size);

/* Reads the unprotected area, which is not absorbed. It may be read at any time. */
pqb_err pqb_image_read_tail(const pqb_source *source, uint32_t tail_offset, pqb_image_tail *tail);

/* Reads the prefix's structure alone. Nothing in the result is authentic. */
pqb_err pqb_image_peek(const pqb_source *source, pqb_image *image);

/* A bundle that travels alone: no payload, and TLV 0x04A2. It needs no image signatures. */
static inline bool pqb_image_is_bundle(const pqb_image *image) {
    return image->payload_size == 0 && image->bundle_size != 0;
}

static inline uint32_t pqb_image_size(const pqb_image *image) {
    return image->tail_offset + PQB_IMAGE_TAIL_SIZE;
}

#endif
