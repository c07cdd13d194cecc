#include "lib/format/layout.h"

#include "lib/format/journal_record.h"

static bool is_power_of_two(uint32_t value) {
    return value != 0 && (value & (value - 1)) == 0;
}

static bool geometry_valid(const pqb_layout *layout) {
    const uint32_t sector = layout->sector_size;
    return is_power_of_two(sector) && is_power_of_two(layout->write_unit) &&
           layout->write_unit <= PQB_MAX_WRITE_UNIT && sector >= PQB_MAX_WRITE_UNIT &&
           sector >= 4 * layout->write_unit && (layout->erased == 0x00 || layout->erased == 0xFF) &&
           (layout->trailer_size | layout->spare_size) % sector == 0 && layout->trailer_size != 0 &&
           layout->trailer_size < layout->primary.size && layout->spare_size != 0 &&
           layout->spare_size <= layout->secondary.offset &&
           layout->primary.size == layout->secondary.size &&
           pqb_record_slot_size(layout) <= sector &&
           layout->journal.size / sector >= PQB_JOURNAL_MIN_SECTORS;
}

bool pqb_layout_valid(const pqb_layout *layout) {
    if (!geometry_valid(layout)) {
        return false;
    }
    const pqb_region regions[] = {
        layout->primary,
        {layout->secondary.offset - layout->spare_size,
         layout->secondary.size + layout->spare_size},
        layout->bundles[0],
        layout->bundles[1],
        layout->tables,
        layout->journal,
        layout->data,
    };
    for (unsigned i = 0; i < sizeof regions / sizeof regions[0]; i++) {
        if ((regions[i].offset | regions[i].size) % layout->sector_size != 0 ||
            regions[i].size > UINT32_MAX - regions[i].offset) {
            return false;
        }
        for (unsigned j = 0; j < i; j++) {
            if (pqb_regions_overlap(regions[i], regions[j])) {
                return false;
            }
        }
    }
    return true;
}
