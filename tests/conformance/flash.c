/* The flash driver, against the contract in pqboot/port/port.h. */
#include "lib/crypto/bytes.h"
#include "lib/format/storage.h"
#include "tests/conformance/conformance.h"

#define FLASH (&pqb_this_port.flash)

enum {
    GUARD = 0x5A
};

static _Alignas(4) uint8_t data[PQB_MAX_WRITE_UNIT + 8];

static bool read(uint32_t offset, uint8_t *out, uint32_t size) {
    pqb_meter meter = {0};
    const pqb_storage storage = {FLASH, &meter};
    return pqb_storage_read(&storage, offset, out, size) == PQB_OK;
}

static bool write(uint32_t offset, uint32_t size) {
    for (uint32_t i = 0; i < size; i++) {
        data[i] = pattern_at(offset + i);
    }
    return FLASH->write(FLASH->context, offset, data, size);
}

static bool erase(uint32_t offset) {
    return FLASH->erase(FLASH->context, offset);
}

/* Whether a range holds what write() puts there, or else is erased. */
static bool holds(uint32_t offset, uint32_t size, bool written) {
    for (uint32_t at = offset, piece = 0; at < offset + size; at += piece) {
        piece = pqb_min(offset + size - at, PQB_MAX_WRITE_UNIT);
        if (!read(at, data, piece)) {
            return false;
        }
        for (uint32_t i = 0; i < piece; i++) {
            if (data[i] != (written ? pattern_at(at + i) : FLASH->layout->erased)) {
                return false;
            }
        }
    }
    return true;
}

/* Erases a sector and fills it, with one write of `first` bytes and then the largest that fit. */
static bool fill_sector(uint32_t offset, uint32_t first) {
    const uint32_t size = FLASH->layout->sector_size;
    bool done = erase(offset);
    for (uint32_t at = 0, piece = first; done && at < size;) {
        done = write(offset + at, piece);
        at += piece;
        piece = pqb_min(size - at, PQB_MAX_WRITE_UNIT);
    }
    return done && holds(offset, size, true);
}

static bool reads_any_range(uint32_t offset) {
    for (uint32_t variant = 0; variant < 4 * 4 * 9; variant++) {
        const uint32_t from = offset + variant % 4;
        const uint32_t to = 1 + variant / 4 % 4;
        const uint32_t size = 1 + variant / 16;
        pqb_fill(data, GUARD, sizeof data);
        bool right =
            read(from, data + to, size) && data[to - 1] == GUARD && data[to + size] == GUARD;
        for (uint32_t i = 0; i < size; i++) {
            right = right && data[to + i] == pattern_at(from + i);
        }
        if (!right) {
            return false;
        }
    }
    return true;
}

static bool mark(uint32_t sector) {
    return erase(sector) && write(sector, PQB_MAX_WRITE_UNIT);
}

static bool is_marked(uint32_t sector) {
    return holds(sector, PQB_MAX_WRITE_UNIT, true);
}

/* Whether `visit` is true of the first and the last sector of each region. */
static bool at_each_end(bool (*visit)(uint32_t sector)) {
    const pqb_layout *layout = FLASH->layout;
    const pqb_region regions[] = {
        layout->primary,
        layout->secondary,
        {layout->secondary.offset - layout->spare_size, layout->spare_size},
        layout->bundles[0],
        layout->bundles[1],
        layout->tables,
        layout->journal};
    for (const pqb_region *next = regions; next < regions + sizeof regions / sizeof *next; next++) {
        if (next->size != 0 &&
            !(visit(next->offset) && visit(next->offset + next->size - layout->sector_size))) {
            return false;
        }
    }
    return true;
}

/* The first whole block in the secondary slot that has a sector of it on either side. */
static bool erases_a_block_alone(void) {
    const uint32_t sector = FLASH->layout->sector_size;
    const uint32_t size = FLASH->block_size;
    const uint32_t block = pqb_round_up(FLASH->layout->secondary.offset + sector, size);
    return mark(block - sector) && mark(block) && mark(block + size - sector) &&
           mark(block + size) && FLASH->erase_block(FLASH->context, block) &&
           holds(block, size, false) && is_marked(block - sector) && is_marked(block + size);
}

void check_flash(void) {
    const uint32_t size = FLASH->layout->sector_size;
    const uint32_t unit = FLASH->layout->write_unit;
    const uint32_t middle = FLASH->layout->secondary.offset;
    check("the largest writes read back", fill_sector(middle - size, PQB_MAX_WRITE_UNIT) &&
                                              fill_sector(middle + size, PQB_MAX_WRITE_UNIT));
    check("writes may start at any unit", fill_sector(middle, unit));
    check("reads may have any address and length", reads_any_range(middle - 4));
    check("an erase clears its sector", erase(middle) && holds(middle, size, false));
    check("an erase spares the sectors beside it",
          holds(middle - size, size, true) && holds(middle + size, size, true));
    check("a write spares the units beside it",
          write(middle + unit, unit) && holds(middle, unit, false) &&
              holds(middle + 2 * unit, size - 2 * unit, false));
    check("units may be written in any order",
          write(middle, unit) && holds(middle, 2 * unit, true));
    if (FLASH->erase_block != NULL) {
        check("a large erase clears its block, and no more", erases_a_block_alone());
    }
    check("the regions exist, and do not alias", at_each_end(mark) && at_each_end(is_marked));
}

void check_flash_kept(void) {
    check("the flash outlasts it", at_each_end(is_marked));
}
