#include "host/image/container.h"

#include <inttypes.h>
#include <string.h>

#include "host/base/names.h"
#include "host/image/keys/key.h"
#include "lib/crypto/bytes.h"
#include "lib/format/components.h"

typedef struct {
    uint32_t number;
    const char *name;
} label;

static const label flag_labels[] = {
    {0x001, "position-independent"},
    {0x004, "encrypted with AES-128"},
    {0x008, "encrypted with AES-256"},
    {0x010, "not bootable"},
    {0x020, "RAM load"},
    {CONTAINER_FLAG_FIXED_ADDRESS, "fixed address"},
    {0x200, "compressed with LZMA1"},
    {0x400, "compressed with LZMA2"},
    {0x800, "compressed with the Thumb filter"},
};

static const label tlv_labels[] = {
    {PQB_TLV_KEYHASH, "key hash"},
    {0x02, "public key"},
    {PQB_TLV_SHA256, "SHA256"},
    {0x11, "SHA384"},
    {0x12, "SHA512"},
    {0x20, "RSA-2048"},
    {0x22, "ECDSA"},
    {0x23, "RSA-3072"},
    {PQB_TLV_ED25519, "Ed25519"},
    {0x25, "pure signature"},
    {0x30, "encryption key (RSA)"},
    {0x31, "encryption key (AES-KW)"},
    {0x32, "encryption key (P-256)"},
    {0x33, "encryption key (X25519)"},
    {0x34, "encryption key (X25519, SHA-512)"},
    {TLV_DEPENDENCY, "dependency"},
    {PQB_TLV_COUNTER, "security counter"},
    {TLV_BOOT_RECORD, "boot record"},
    {0x70, "decompressed size"},
    {0x71, "decompressed hash"},
    {0x72, "decompressed signature"},
    {0x73, "compressed size"},
    {TLV_VENDOR, "vendor"},
    {PQB_TLV_CLASS, "class"},
    {PQB_TLV_HYBRID, "ML-DSA (hybrid)"},
    {PQB_TLV_PQC, "ML-DSA-87"},
    {PQB_TLV_BUNDLE, "bundle"},
    {PQB_TLV_COMPONENTS, "components"},
};

pqb_err refuse(const char *name, pqb_err reason) {
    return REFUSE(reason, "%s: %s", name, reason_explanation(reason));
}

bool tlv_next(span *tlvs, tlv *item) {
    if (tlvs->size < PQB_TLV_HEADER_SIZE) {
        return false;
    }
    const size_t size = pqb_load_le16(tlvs->data + 2);
    const size_t whole = PQB_TLV_HEADER_SIZE + size;
    if (whole > tlvs->size) {
        return false;
    }
    *item = (tlv){pqb_load_le16(tlvs->data), {tlvs->data + PQB_TLV_HEADER_SIZE, size}};
    *tlvs = (span){tlvs->data + whole, tlvs->size - whole};
    return true;
}

bool tlv_find(span tlvs, uint16_t type, tlv *item) {
    while (tlv_next(&tlvs, item)) {
        if (item->type == type) {
            return true;
        }
    }
    return false;
}

/* imgtool takes every type from 0x00A0 to 0xFFFE. */
bool tlv_is_custom(uint32_t type) {
    return type >= 0xA0 && type <= 0xFFFE && (type < PQB_TLV_HYBRID || type > PQB_TLV_COMPONENTS);
}

const char *tlv_name(uint16_t type) {
    for (size_t i = 0; i < sizeof tlv_labels / sizeof tlv_labels[0]; i++) {
        if (tlv_labels[i].number == type) {
            return tlv_labels[i].name;
        }
    }
    return tlv_is_custom(type) ? "custom" : "unknown";
}

void tlv_append_header(buffer *out, uint16_t type, size_t size) {
    uint8_t *header = buffer_extend(out, 0, PQB_TLV_HEADER_SIZE);
    pqb_store_le16(header, type);
    pqb_store_le16(header + 2, (uint16_t)size);
}

void tlv_append(buffer *out, uint16_t type, const void *value, size_t size) {
    tlv_append_header(out, type, size);
    buffer_append(out, value, size);
}

char *container_flag_names(uint32_t flags) {
    AUTO_BUFFER text = {0};
    for (size_t i = 0; i < sizeof flag_labels / sizeof flag_labels[0]; i++) {
        if ((flags & flag_labels[i].number) != 0) {
            buffer_printf(&text, ", %s", flag_labels[i].name);
            flags &= ~flag_labels[i].number;
        }
    }
    if (flags != 0) {
        buffer_printf(&text, ", unknown 0x%" PRIx32, flags);
    }
    return text_format("%s", text.size > 0 ? (const char *)text.data + 2 : "none");
}

void container_write_header(uint8_t header[PQB_IMAGE_HEADER_SIZE], pqb_version version,
                            size_t header_size, size_t payload_size, size_t protected_size) {
    const pqb_image_header fields = {.header_size = (uint32_t)header_size,
                                     .protected_size = (uint32_t)protected_size,
                                     .payload_size = (uint32_t)payload_size,
                                     .version = version};
    pqb_image_header_encode(header, &fields);
}

bool container_has_magic(span file) {
    return file.size >= 4 && pqb_image_has_magic(file.data);
}

/* Moves `size` bytes from the front of `rest` to `part`. */
static bool take(span *rest, size_t size, span *part) {
    if (size > rest->size) {
        return false;
    }
    *part = (span){rest->data, size};
    *rest = (span){rest->data + size, rest->size - size};
    return true;
}

static pqb_err take_area(span *rest, uint16_t magic, span *tlvs) {
    span header;
    if (!take(rest, PQB_TLV_HEADER_SIZE, &header)) {
        return PQB_ERR_IMAGE_SIZE;
    }
    const size_t size = pqb_load_le16(header.data + 2);
    if (pqb_load_le16(header.data) != magic || size < PQB_TLV_HEADER_SIZE) {
        return PQB_ERR_IMAGE_TLV;
    }
    if (!take(rest, size - PQB_TLV_HEADER_SIZE, tlvs)) {
        return PQB_ERR_IMAGE_SIZE;
    }
    span left = *tlvs;
    for (tlv item; left.size > 0;) {
        if (!tlv_next(&left, &item)) {
            return PQB_ERR_IMAGE_TLV;
        }
    }
    return PQB_OK;
}

static pqb_err split(span file, container *parts) {
    if (!container_has_magic(file)) {
        return PQB_ERR_IMAGE_ABSENT;
    }
    if (file.size < PQB_IMAGE_HEADER_SIZE) {
        return PQB_ERR_IMAGE_SIZE;
    }
    const pqb_image_header header = pqb_image_header_decode(file.data);
    *parts = (container){
        .load_address = header.load_address,
        .flags = header.flags,
        .version = header.version,
        .rest = file,
    };
    if (header.header_size < PQB_IMAGE_HEADER_SIZE) {
        return PQB_ERR_IMAGE_HEADER;
    }
    if (!take(&parts->rest, header.header_size, &parts->header) ||
        !take(&parts->rest, header.payload_size, &parts->payload)) {
        return PQB_ERR_IMAGE_SIZE;
    }
    if (header.protected_size != 0) {
        const pqb_err result = take_area(&parts->rest, PQB_AREA_PROTECTED, &parts->protected_tlvs);
        if (result != PQB_OK) {
            return result;
        }
        if (PQB_TLV_HEADER_SIZE + parts->protected_tlvs.size != header.protected_size) {
            return PQB_ERR_IMAGE_TLV;
        }
    }
    parts->hashed_size = file.size - parts->rest.size;
    return take_area(&parts->rest, PQB_AREA_UNPROTECTED, &parts->unprotected_tlvs);
}

pqb_err container_parse(const char *name, span file, error_class kind, container *parts) {
    const pqb_err result = split(file, parts);
    if (result == PQB_ERR_IMAGE_ABSENT) {
        FAIL(kind, "%s: it is not a signed image: there is no MCUboot header", name);
    } else if (result == PQB_ERR_IMAGE_SIZE) {
        FAIL(kind, "%s: the image is truncated: it ends after %zu bytes", name, file.size);
    } else if (result != PQB_OK) {
        FAIL(kind, "%s: %s", name, reason_explanation(result));
    }
    return result;
}

bool container_hash_matches(const container *parts) {
    static const size_t sizes[] = {32, 48, 64}; /* of the types from PQB_TLV_SHA256 upward */
    for (size_t i = 0; i < sizeof sizes / sizeof sizes[0]; i++) {
        tlv item;
        uint8_t digest[EVP_MAX_MD_SIZE];
        if (tlv_find(parts->unprotected_tlvs, (uint16_t)(PQB_TLV_SHA256 + i), &item)) {
            return item.value.size == sizes[i] &&
                   hash_bytes(tlv_name(item.type), parts->header.data, parts->hashed_size,
                              digest) &&
                   memcmp(digest, item.value.data, sizes[i]) == 0;
        }
    }
    return false;
}
