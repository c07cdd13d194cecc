/* MCUboot's container in general, whoever made it: enough to write one, describe one, or say why
 * it is not ours. Whether an image is valid is decided by lib/format/image.h, as on the device. */
#ifndef PQB_HOST_IMAGE_CONTAINER_H
#define PQB_HOST_IMAGE_CONTAINER_H

#include "host/base/buffer.h"
#include "host/base/error.h"
#include "lib/format/image.h"

enum {
    CONTAINER_MAX_FILE = 64 << 20,
    CONTAINER_MAX_AREA = 0xFFFF,

    CONTAINER_FLAG_FIXED_ADDRESS = 0x100,

    TLV_DEPENDENCY = 0x40,
    TLV_BOOT_RECORD = 0x60,
    TLV_VENDOR = 0x74,
};

/* Bytes that something else owns. */
typedef struct {
    const uint8_t *data;
    size_t size;
} span;

static inline span span_of(const buffer *bytes) {
    return (span){bytes->data, bytes->size};
}

typedef struct {
    uint16_t type;
    span value;
} tlv;

typedef struct {
    uint32_t load_address;
    uint32_t flags;
    pqb_version version;
    span header; /* with its padding */
    span payload;
    span protected_tlvs; /* each area without its own four-byte header */
    span unprotected_tlvs;
    size_t hashed_size;
    span rest; /* what follows the image */
} container;

bool container_has_magic(span file);

/* Splits a file into its parts, and checks that each TLV fits. A failure has this class. */
pqb_err container_parse(const char *name, span file, error_class kind, container *parts);

/* Checks the image against its SHA-256, -384 or -512 TLV. Records no failure. */
bool container_hash_matches(const container *parts);

/* The flags in words, as in "encrypted with AES-128, RAM load". The caller frees it. */
char *container_flag_names(uint32_t flags);

/* Takes the first TLV off `tlvs`. False if no whole one is left. */
bool tlv_next(span *tlvs, tlv *item);
bool tlv_find(span tlvs, uint16_t type, tlv *item);

/* "custom" in the vendors' range, and "unknown" elsewhere, if the type has no name. */
const char *tlv_name(uint16_t type);
bool tlv_is_custom(uint32_t type);

/* Appends a TLV's or an area's four-byte header, or a whole TLV. The size must fit 16 bits. */
void tlv_append_header(buffer *out, uint16_t type, size_t size);
void tlv_append(buffer *out, uint16_t type, const void *value, size_t size);

/* Fills in the first 32 bytes of an image. `protected_size` counts the area's own header. */
void container_write_header(uint8_t header[PQB_IMAGE_HEADER_SIZE], pqb_version version,
                            size_t header_size, size_t payload_size, size_t protected_size);

/* Records "NAME: " and the reason's explanation as a refusal, and returns the reason. */
pqb_err refuse(const char *name, pqb_err reason);

/* REFUSE(reason, format, ...): the same, with a message of the caller's. */
#define REFUSE(reason, ...) (error_record(ERROR_REFUSED, __VA_ARGS__), (reason))

#endif
