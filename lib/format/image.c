#include "lib/format/image.h"

#include "lib/crypto/bytes.h"
#include "pqboot/try.h"

static pqb_err fetch(const pqb_source *source, uint32_t offset, uint8_t *out, uint32_t size) {
    if (offset > source->size || size > source->size - offset) {
        return PQB_ERR_IMAGE_SIZE;
    }
    return pqb_source_read(source, offset, out, size) ? PQB_OK : PQB_ERR_FLASH_READ;
}

/* Fetches from the start of a TLV or an area. Erased flash there means that the image ends early.
 */
static pqb_err fetch_tlv(const pqb_source *source, uint32_t offset, uint8_t *out, uint32_t size) {
    PQB_TRY(fetch(source, offset, out, size));
    const uint32_t header = pqb_load_le32(out);
    return header == 0 || header == UINT32_MAX ? PQB_ERR_IMAGE_SIZE : PQB_OK;
}

static void consume(pqb_image_reader *reader, const uint8_t *bytes, uint32_t size) {
    if (reader->absorb != NULL) {
        if (reader->load != NULL && bytes != reader->load + reader->offset) {
            pqb_copy(reader->load + reader->offset, bytes, size);
            bytes = reader->load + reader->offset;
        }
        reader->absorb(reader->context, bytes, size);
    }
    reader->offset += size;
}

/* Consumes bytes that the parser or its caller will look at. */
static pqb_err take(pqb_image_reader *reader, uint8_t *out, uint32_t size) {
    PQB_TRY(fetch(reader->source, reader->offset, out, size));
    consume(reader, out, size);
    return PQB_OK;
}

/* Consumes bytes that only the hashes need. The caller has checked that they are in the source. */
static pqb_err pass(pqb_image_reader *reader, uint32_t size) {
    if (reader->absorb == NULL) {
        reader->offset += size;
        return PQB_OK;
    }
    if (reader->load != NULL) {
        return take(reader, reader->load + reader->offset, size);
    }
    if (reader->in_place && reader->source->mapped != NULL) {
        consume(reader, reader->source->mapped + reader->offset, size);
        return PQB_OK;
    }
    while (size > 0) {
        /* Pieces end on multiples of the block size, so that the hashes get whole blocks. */
        const uint32_t piece =
            pqb_min(size, reader->block_size - reader->offset % reader->block_size);
        PQB_TRY(take(reader, reader->block, piece));
        size -= piece;
    }
    return PQB_OK;
}

static pqb_err read_header(pqb_image_reader *reader, pqb_image *image) {
    uint8_t header[PQB_IMAGE_HEADER_SIZE];
    PQB_TRY(take(reader, header, sizeof header));
    if (!pqb_image_has_magic(header)) {
        return PQB_ERR_IMAGE_ABSENT;
    }
    const pqb_image_header stated = pqb_image_header_decode(header);
    const uint32_t protected_size = stated.protected_size;
    image->header_size = stated.header_size;
    image->payload_size = stated.payload_size;
    image->flags = stated.flags;
    image->version = stated.version;
    if (image->header_size < sizeof header || image->header_size % 4 != 0) {
        return PQB_ERR_IMAGE_HEADER;
    }
    if (image->flags != 0) {
        return PQB_ERR_IMAGE_FLAGS;
    }
    /* The stored size is the one to go by: if a glitch left it 0, this would pass for a bundle. */
    pqb_barrier();
    const uint64_t end = (uint64_t)image->header_size + image->payload_size + protected_size;
    if (end > reader->source->size) {
        return PQB_ERR_IMAGE_SIZE;
    }
    image->tail_offset = (uint32_t)end;
    return protected_size == 0 ? PQB_ERR_IMAGE_NOT_PQ : PQB_OK;
}

/* Reads the next TLV's header without consuming it, and checks that the TLV fits in its area. */
static pqb_err look_ahead(pqb_image_reader *reader, const pqb_image *image) {
    const uint32_t left = image->tail_offset - reader->offset;
    if (left < PQB_TLV_HEADER_SIZE) {
        return PQB_ERR_IMAGE_TLV;
    }
    PQB_TRY(fetch_tlv(reader->source, reader->offset, reader->next_tlv, PQB_TLV_HEADER_SIZE));
    return pqb_load_le16(reader->next_tlv + 2) <= left - PQB_TLV_HEADER_SIZE ? PQB_OK
                                                                             : PQB_ERR_IMAGE_TLV;
}

static pqb_err read_optional_tlv(pqb_image_reader *reader, pqb_image *image, bool *has_counter) {
    const uint32_t size = pqb_load_le16(reader->next_tlv + 2);
    uint8_t counter[4];
    consume(reader, reader->next_tlv, PQB_TLV_HEADER_SIZE);
    switch (pqb_load_le16(reader->next_tlv)) {
    case PQB_TLV_COUNTER:
        if (*has_counter || size != sizeof counter) {
            return PQB_ERR_IMAGE_TLV;
        }
        *has_counter = true;
        PQB_TRY(take(reader, counter, size));
        image->counter = pqb_load_le32(counter);
        return PQB_OK;
    case PQB_TLV_CLASS:
        if (image->has_class || size != PQB_CLASS_SIZE) {
            return PQB_ERR_IMAGE_TLV;
        }
        image->has_class = true;
        return take(reader, image->product_class, size);
    case PQB_TLV_BUNDLE:
        if (image->bundle_size != 0 || size == 0) {
            return PQB_ERR_IMAGE_TLV;
        }
        image->bundle_offset = reader->offset;
        image->bundle_size = size;
        return pass(reader, size);
    case PQB_TLV_PQC:
        return PQB_ERR_IMAGE_TLV;
    default:
        return pass(reader, size);
    }
}

static bool is_tlv(const uint8_t header[PQB_TLV_HEADER_SIZE], uint32_t type, uint32_t size) {
    return pqb_load_le16(header) == type && pqb_load_le16(header + 2) == size;
}

pqb_err pqb_image_read_prefix(pqb_image_reader *reader, pqb_image *image) {
    pqb_fill(image, 0, sizeof *image);
    PQB_TRY(read_header(reader, image));
    PQB_TRY(pass(reader, image->header_size - PQB_IMAGE_HEADER_SIZE + image->payload_size));

    const uint32_t area_size = image->tail_offset - reader->offset;
    uint8_t area[PQB_TLV_HEADER_SIZE];
    PQB_TRY(fetch_tlv(reader->source, reader->offset, area, sizeof area));
    consume(reader, area, sizeof area);
    if (area_size < sizeof area || !is_tlv(area, PQB_AREA_PROTECTED, area_size)) {
        return PQB_ERR_IMAGE_TLV;
    }
    bool has_counter = false;
    while (reader->offset < image->tail_offset) {
        PQB_TRY(look_ahead(reader, image));
        if (pqb_load_le16(reader->next_tlv) == PQB_TLV_HYBRID) {
            break;
        }
        PQB_TRY(read_optional_tlv(reader, image, &has_counter));
    }
    image->prefix_size = reader->offset;
    return PQB_OK;
}

pqb_err pqb_image_read_signature(pqb_image_reader *reader, const pqb_image *image, uint16_t type,
                                 uint8_t *signature, uint32_t size) {
    if (reader->offset == image->tail_offset) {
        return PQB_ERR_IMAGE_NOT_PQ;
    }
    if (type == PQB_TLV_PQC) {
        PQB_TRY(look_ahead(reader, image));
    }
    if (!is_tlv(reader->next_tlv, type, size)) {
        /* A first signature of another size comes from a key of another parameter set. */
        return type == PQB_TLV_HYBRID ? PQB_ERR_IMAGE_HYBRID : PQB_ERR_IMAGE_TLV;
    }
    consume(reader, reader->next_tlv, PQB_TLV_HEADER_SIZE);
    PQB_TRY(signature != NULL ? take(reader, signature, size) : pass(reader, size));
    return type == PQB_TLV_PQC && reader->offset != image->tail_offset ? PQB_ERR_IMAGE_TLV : PQB_OK;
}

pqb_err pqb_image_read_tail(const pqb_source *source, uint32_t tail_offset, pqb_image_tail *tail) {
    uint8_t area[PQB_IMAGE_TAIL_SIZE];
    PQB_TRY(fetch_tlv(source, tail_offset, area, sizeof area));
    if (!is_tlv(area, PQB_AREA_UNPROTECTED, sizeof area) || !is_tlv(area + 4, PQB_TLV_SHA256, 32) ||
        !is_tlv(area + 40, PQB_TLV_KEYHASH, 32) || !is_tlv(area + 76, PQB_TLV_ED25519, 64)) {
        return PQB_ERR_IMAGE_TLV;
    }
    pqb_copy(tail->sha256, area + 8, sizeof tail->sha256);
    pqb_copy(tail->key_hash, area + 44, sizeof tail->key_hash);
    pqb_copy(tail->ed25519, area + 80, sizeof tail->ed25519);
    return PQB_OK;
}

pqb_err pqb_image_peek(const pqb_source *source, pqb_image *image) {
    pqb_image_reader reader = {.source = source};
    return pqb_image_read_prefix(&reader, image);
}
