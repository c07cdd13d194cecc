#include "lib/format/trailer.h"

#include "lib/crypto/bytes.h"

/* MCUboot's two magics: one for an alignment of 8, and one that follows the alignment as a u16. */
static const uint8_t magics[2][PQB_TRAILER_MAGIC_SIZE] = {
    {0x77, 0xC2, 0x95, 0xF3, 0x60, 0xD2, 0xEF, 0x7F, 0x35, 0x52, 0x50, 0x0F, 0x2C, 0xB6, 0x79,
     0x80},
    {0x00, 0x00, 0x2D, 0xE1, 0x5D, 0x29, 0x41, 0x0B, 0x8D, 0x77, 0x67, 0x9C, 0x11, 0x0F, 0x1F,
     0x8A}};

pqb_mark_image pqb_trailer_mark(pqb_mark mark, uint32_t write_unit) {
    const uint32_t alignment = write_unit > 8 ? write_unit : 8;
    const uint32_t magic_room = alignment == 8 ? PQB_TRAILER_MAGIC_SIZE : alignment;
    pqb_mark_image image = {magic_room + (uint32_t)mark * alignment, 1, {PQB_TRAILER_FLAG_SET}};
    if (mark == PQB_MARK_MAGIC) {
        image.from_end = image.size = PQB_TRAILER_MAGIC_SIZE;
        pqb_copy(image.bytes, magics[alignment != 8], PQB_TRAILER_MAGIC_SIZE);
        if (alignment != 8) {
            pqb_store_le16(image.bytes, (uint16_t)alignment);
        }
    }
    return image;
}
