#include "lib/format/layout_record.h"

#include "lib/crypto/bytes.h"

typedef struct {
    uint16_t in_layout;
    uint16_t at;
    uint16_t size;
} field;

#define FIELD(member, at)                                                                          \
    { offsetof(pqb_layout, member), at, sizeof((pqb_layout *)0)->member }

/* Three unused bytes follow `erased`. Older databases may hold anything there. */
static const field fields[] = {
    FIELD(sector_size, 0), FIELD(write_unit, 4),    FIELD(erased, 8),      FIELD(primary, 12),
    FIELD(secondary, 20),  FIELD(trailer_size, 28), FIELD(spare_size, 32), FIELD(bundles, 36),
    FIELD(tables, 52),     FIELD(journal, 60),      FIELD(data, 68),       FIELD(partitions, 76),
};
static const field *const fields_end = fields + sizeof fields / sizeof fields[0];

void pqb_layout_encode(uint8_t bytes[PQB_STORED_LAYOUT_SIZE], const pqb_layout *layout) {
    pqb_fill(bytes, 0, PQB_STORED_LAYOUT_SIZE);
    for (const field *each = fields; each < fields_end; each++) {
        pqb_copy(bytes + each->at, (const uint8_t *)layout + each->in_layout, each->size);
    }
}

void pqb_layout_decode(const uint8_t bytes[PQB_STORED_LAYOUT_SIZE], pqb_layout *layout) {
    pqb_fill(layout, 0, sizeof *layout);
    for (const field *each = fields; each < fields_end; each++) {
        pqb_copy((uint8_t *)layout + each->in_layout, bytes + each->at, each->size);
    }
}

bool pqb_layout_record_replace(uint8_t *bootloader, size_t size, const pqb_layout *built_in,
                               const pqb_layout *wanted) {
    uint8_t record[sizeof PQB_LAYOUT_MARK + PQB_STORED_LAYOUT_SIZE];
    pqb_copy(record, PQB_LAYOUT_MARK, sizeof PQB_LAYOUT_MARK);
    pqb_layout_encode(record + sizeof PQB_LAYOUT_MARK, built_in);
    /* The record is a word-aligned constant, wherever the linker put it. */
    for (size_t at = 0; at + sizeof record <= size; at += 4) {
        if (bootloader[at] == record[0] &&
            pqb_equal(bootloader + at, record, sizeof record) == PQB_VALID) {
            pqb_layout_encode(bootloader + at + sizeof PQB_LAYOUT_MARK, wanted);
            return true;
        }
    }
    return false;
}
