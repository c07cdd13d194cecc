#include "tests/sim/nor.h"

#include <stdlib.h>
#include <string.h>

#include "lib/crypto/bytes.h"
#include "tests/sim/expect.h"

enum {
    UNIT_ERASED,
    UNIT_USED,   /* written, or touched by a torn operation, whatever it reads as */
    UNIT_BROKEN, /* half done for good, so that its error-correcting code never matches */
};

/* SplitMix64. */
uint32_t nor_random(uint64_t *state) {
    uint64_t z = *state += UINT64_C(0x9E3779B97F4A7C15);
    z = (z ^ z >> 30) * UINT64_C(0xBF58476D1CE4E5B9);
    z = (z ^ z >> 27) * UINT64_C(0x94D049BB133111EB);
    return (uint32_t)(z ^ z >> 31);
}

static uint32_t below(nor_flash *flash, uint32_t limit) {
    return (uint32_t)((uint64_t)nor_random(&flash->random) * limit >> 32);
}

static size_t memory_size(const nor_flash *flash) {
    return 2 * (size_t)flash->size + flash->size / flash->layout.write_unit;
}

static void allocate(nor_flash *flash, uint8_t *old) {
    flash->bytes = old != NULL ? old : malloc(memory_size(flash));
    if (flash->bytes == NULL) {
        abort();
    }
    flash->weak = flash->bytes + flash->size;
    flash->units = flash->weak + flash->size;
}

void nor_free(nor_flash *flash) {
    free(flash->bytes);
    memset(flash, 0, sizeof *flash);
}

void nor_create(nor_flash *flash, const pqb_layout *layout, bool ecc) {
    const pqb_region spare = {layout->secondary.offset - layout->spare_size, layout->spare_size};
    const pqb_region regions[] = {layout->primary,    layout->secondary,  spare,
                                  layout->bundles[0], layout->bundles[1], layout->tables,
                                  layout->journal};
    nor_free(flash);
    flash->layout = *layout;
    flash->ecc = ecc;
    for (uint32_t sector = 0; sector < NOR_MAX_SECTORS; sector++) {
        flash->sectors[sector].gap = true;
    }
    for (size_t i = 0; i < COUNT_OF(regions); i++) {
        const uint32_t end = regions[i].offset + regions[i].size;
        assert_true(end / layout->sector_size < NOR_MAX_SECTORS);
        for (uint32_t at = regions[i].offset; at < end; at += layout->sector_size) {
            flash->sectors[at / layout->sector_size].gap = false;
        }
        flash->size = end > flash->size ? end : flash->size;
    }
    allocate(flash, NULL);
    memset(flash->bytes, 0, memory_size(flash));
    memset(flash->bytes, layout->erased, flash->size);
}

void nor_copy(nor_flash *to, const nor_flash *from) {
    if (to->bytes != NULL && memory_size(to) != memory_size(from)) {
        nor_free(to);
    }
    uint8_t *old = to->bytes;
    *to = *from;
    allocate(to, old);
    memcpy(to->bytes, from->bytes, memory_size(from));
}

static nor_sector *sector_at(nor_flash *flash, uint32_t offset) {
    if (offset >= flash->size || flash->sectors[offset / flash->layout.sector_size].gap) {
        fail_msg("flash: 0x%X is outside every region", offset);
    }
    return &flash->sectors[offset / flash->layout.sector_size];
}

/* Weak bits all read as 0, all as 1, or each as it likes. True if any did the last. */
static bool drift(nor_flash *flash, uint32_t offset, uint32_t size) {
    const uint32_t mood = below(flash, 3);
    bool mixed = false;
    for (uint32_t i = offset; i < offset + size; i++) {
        const uint8_t weak = flash->weak[i];
        if (weak != 0) {
            const uint32_t bits = mood == 2 ? nor_random(&flash->random) : 0xFF * mood;
            flash->bytes[i] = (uint8_t)((flash->bytes[i] & ~weak) | (bits & weak));
            mixed = mood == 2;
        }
    }
    return mixed;
}

void nor_drift(nor_flash *flash) {
    const uint32_t size = flash->layout.sector_size;
    for (uint32_t sector = 0; sector * size < flash->size; sector++) {
        if (flash->sectors[sector].weak) {
            drift(flash, sector * size, size);
        }
    }
}

static bool has_broken_unit(const nor_flash *flash, uint32_t offset, uint32_t size) {
    const uint32_t first = offset / flash->layout.write_unit;
    const uint32_t last = (offset + size - 1) / flash->layout.write_unit;
    return memchr(flash->units + first, UNIT_BROKEN, last - first + 1) != NULL;
}

bool nor_read(nor_flash *flash, uint32_t offset, void *out, uint32_t size) {
    const uint32_t sector_size = flash->layout.sector_size;
    bool sound = true;
    for (uint32_t done = 0; done < size;) {
        const uint32_t at = offset + done;
        const uint32_t piece = pqb_min(size - done, sector_size - (at & (sector_size - 1)));
        nor_sector *sector = sector_at(flash, at);
        sector->bytes_read += piece;
        if (sector->weak && (drift(flash, at, piece) || has_broken_unit(flash, at, piece))) {
            sound = !flash->ecc;
        }
        done += piece;
    }
    if (sound) {
        memcpy(out, flash->bytes + offset, size);
    }
    return sound;
}

/* Checks a write, and uses up its units. */
static nor_sector *begin_write(nor_flash *flash, uint32_t offset, uint32_t size) {
    const pqb_layout *layout = &flash->layout;
    nor_sector *sector = sector_at(flash, offset);
    if (size == 0 || (offset | size) % layout->write_unit != 0 ||
        size > layout->sector_size - offset % layout->sector_size) {
        fail_msg("flash: a write of %u bytes at 0x%X is not whole units of a sector", size, offset);
    }
    uint8_t *units = flash->units + offset / layout->write_unit;
    if (!sector->worn && (!pqb_all(units, UNIT_ERASED, size / layout->write_unit) ||
                          !pqb_all(flash->bytes + offset, layout->erased, size))) {
        fail_msg("flash: a write of %u bytes at 0x%X has no finished erase before it", size,
                 offset);
    }
    memset(units, UNIT_USED, size / layout->write_unit);
    sector->writes++;
    return sector;
}

bool nor_write(nor_flash *flash, uint32_t offset, const void *data, uint32_t size) {
    if (begin_write(flash, offset, size)->worn) {
        return false;
    }
    memcpy(flash->bytes + offset, data, size);
    return true;
}

static nor_sector *begin_erase(nor_flash *flash, uint32_t offset) {
    nor_sector *sector = sector_at(flash, offset);
    if (offset % flash->layout.sector_size != 0) {
        fail_msg("flash: an erase at 0x%X is not at a sector's start", offset);
    }
    sector->erases++;
    return sector;
}

static void clear(nor_flash *flash, uint32_t offset) {
    const pqb_layout *layout = &flash->layout;
    memset(flash->bytes + offset, layout->erased, layout->sector_size);
    memset(flash->weak + offset, 0, layout->sector_size);
    memset(flash->units + offset / layout->write_unit, UNIT_ERASED,
           layout->sector_size / layout->write_unit);
    sector_at(flash, offset)->weak = false;
}

bool nor_erase(nor_flash *flash, uint32_t offset) {
    if (begin_erase(flash, offset)->worn) {
        return false;
    }
    clear(flash, offset);
    return true;
}

static void check_block(uint32_t offset, uint32_t size) {
    if (offset % size != 0) {
        fail_msg("flash: an erase at 0x%X is not at a block's start", offset);
    }
}

bool nor_erase_block(nor_flash *flash, uint32_t offset, uint32_t size) {
    const uint32_t step = flash->layout.sector_size;
    check_block(offset, size);
    for (uint32_t at = offset; at < offset + size; at += step) {
        if (sector_at(flash, at)->worn) {
            return false;
        }
    }
    for (uint32_t at = offset; at < offset + size; at += step) {
        nor_erase(flash, at);
    }
    return true;
}

/* Takes cells part of the way to `goal`, or to the erased value if that is NULL. The bytes before
 * a stretch are done, and those after it untouched. Its own bits are all weak, or mixed. */
static void tear(nor_flash *flash, uint32_t offset, const uint8_t *goal, uint32_t size) {
    uint32_t start = below(flash, size);
    uint32_t end = start + 1 + below(flash, pqb_min(size - start, 32));
    const uint32_t reach = below(flash, 8);
    if (reach < 2) {
        start = end = reach * size; /* it looks as if it never began, or had finished */
    } else if (reach < 5) {
        start = 0;
        end = size;
    }
    const bool all_weak = below(flash, 2) == 0;
    for (uint32_t i = 0; i < end; i++) {
        uint8_t *byte = &flash->bytes[offset + i];
        uint8_t *weak = &flash->weak[offset + i];
        const uint8_t target = goal != NULL ? goal[i] : flash->layout.erased;
        const uint8_t pending = (uint8_t)((*byte ^ target) | *weak);
        if (i < start) {
            *byte = target;
            *weak = 0;
        } else if (all_weak) {
            *weak = pending;
        } else if (pending != 0) {
            const uint32_t bits = nor_random(&flash->random);
            *byte ^= (uint8_t)(pending & bits);
            *weak = (uint8_t)(pending & bits >> 8 & bits >> 16);
            flash->units[(offset + i) / flash->layout.write_unit] = UNIT_BROKEN;
        }
    }
    sector_at(flash, offset)->weak = true;
}

void nor_tear_write(nor_flash *flash, uint32_t offset, const void *data, uint32_t size) {
    begin_write(flash, offset, size);
    tear(flash, offset, data, size);
}

void nor_tear_erase(nor_flash *flash, uint32_t offset) {
    const pqb_layout *layout = &flash->layout;
    begin_erase(flash, offset);
    memset(flash->units + offset / layout->write_unit, UNIT_USED,
           layout->sector_size / layout->write_unit);
    tear(flash, offset, NULL, layout->sector_size);
}

/* A block's cells are erased together, so each of its sectors is torn in a way of its own. */
void nor_tear_block(nor_flash *flash, uint32_t offset, uint32_t size) {
    check_block(offset, size);
    for (uint32_t at = offset; at < offset + size; at += flash->layout.sector_size) {
        nor_tear_erase(flash, at);
    }
}

void nor_break(nor_flash *flash, uint32_t offset) {
    sector_at(flash, offset)->weak = true;
    flash->units[offset / flash->layout.write_unit] = UNIT_BROKEN;
}

void nor_replace(nor_flash *flash, pqb_region region, const void *data, size_t size) {
    const uint32_t unit = flash->layout.write_unit;
    assert_true(size <= region.size);
    for (uint32_t done = 0; done < region.size; done += flash->layout.sector_size) {
        clear(flash, region.offset + done);
    }
    if (size != 0) {
        memcpy(flash->bytes + region.offset, data, size);
        memset(flash->units + region.offset / unit, UNIT_USED, (size + unit - 1) / unit);
    }
}

nor_sector nor_total(const nor_flash *flash, pqb_region region) {
    const uint32_t size = flash->layout.sector_size;
    nor_sector total = {0};
    for (uint32_t i = region.offset / size; i * size < region.offset + region.size; i++) {
        total.erases += flash->sectors[i].erases;
        total.writes += flash->sectors[i].writes;
        total.bytes_read += flash->sectors[i].bytes_read;
    }
    return total;
}

void nor_clear_counts(nor_flash *flash) {
    for (nor_sector *sector = flash->sectors; sector < flash->sectors + NOR_MAX_SECTORS; sector++) {
        sector->erases = sector->writes = sector->bytes_read = 0;
    }
}
