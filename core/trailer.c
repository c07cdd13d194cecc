#include "core/trailer.h"

#include "crypto/bytes.h"

/* MCUboot's two magics: one for an alignment of 8, and one that follows the alignment as a u16. */
static const uint8_t magic_8[PQB_TRAILER_MAGIC_SIZE] = {
    0x77, 0xC2, 0x95, 0xF3, 0x60, 0xD2, 0xEF, 0x7F, 0x35, 0x52, 0x50, 0x0F, 0x2C, 0xB6, 0x79, 0x80};
static const uint8_t magic_wide[PQB_TRAILER_MAGIC_SIZE - 2] = {
    0x2D, 0xE1, 0x5D, 0x29, 0x41, 0x0B, 0x8D, 0x77, 0x67, 0x9C, 0x11, 0x0F, 0x1F, 0x8A};

pqb_mark_image pqb_trailer_mark(pqb_mark mark, uint32_t write_unit) {
    const uint32_t alignment = write_unit > 8 ? write_unit : 8;
    if (mark != PQB_MARK_MAGIC) {
        const uint32_t magic_room = alignment == 8 ? PQB_TRAILER_MAGIC_SIZE : alignment;
        return (pqb_mark_image){magic_room + (uint32_t)mark * alignment, 1, {PQB_TRAILER_FLAG_SET}};
    }
    pqb_mark_image image = {PQB_TRAILER_MAGIC_SIZE, PQB_TRAILER_MAGIC_SIZE, {0}};
    if (alignment == 8) {
        pqb_copy(image.bytes, magic_8, sizeof magic_8);
    } else {
        pqb_store_le16(image.bytes, (uint16_t)alignment);
        pqb_copy(image.bytes + 2, magic_wide, sizeof magic_wide);
    }
    return image;
}
