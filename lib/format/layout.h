#ifndef PQB_LIB_FORMAT_LAYOUT_H
#define PQB_LIB_FORMAT_LAYOUT_H

#include "pqboot/port/port.h"

enum {
    PQB_JOURNAL_MIN_SECTORS = 3
};

/* `unit` is a power of two. */
static inline uint32_t pqb_round_up(uint32_t size, uint32_t unit) {
    return (size + unit - 1) & ~(unit - 1);
}

/* Whether a range lies within a region. Its numbers may be anything that a register holds. */
static inline bool pqb_region_holds(pqb_region region, uintptr_t offset, uintptr_t size) {
    return offset >= region.offset && size <= region.size &&
           offset - region.offset <= region.size - size;
}

static inline bool pqb_regions_overlap(pqb_region a, pqb_region b) {
    return a.offset < b.offset + b.size && b.offset < a.offset + a.size;
}

/* The end of the primary slot, which holds no image. */
static inline pqb_region pqb_layout_trailer(const pqb_layout *layout) {
    return (pqb_region){layout->primary.offset + pqb_layout_capacity(layout), layout->trailer_size};
}

/* Whether a range lies in the flash that an application may read. */
static inline bool pqb_layout_app_reads(const pqb_layout *layout, uintptr_t offset,
                                        uintptr_t size) {
    return pqb_region_holds(layout->primary, offset, size) ||
           pqb_region_holds(layout->secondary, offset, size) ||
           pqb_region_holds(layout->data, offset, size);
}

/* The same for what it may change. A trial locks the secondary slot too. */
static inline bool pqb_layout_app_changes(const pqb_layout *layout, uintptr_t offset,
                                          uintptr_t size) {
    return pqb_region_holds(pqb_layout_trailer(layout), offset, size) ||
           pqb_region_holds(layout->secondary, offset, size) ||
           pqb_region_holds(layout->data, offset, size);
}

/* Whether a layout keeps the rules in pqboot/port/port.h: sizes, alignment and no overlaps. */
bool pqb_layout_valid(const pqb_layout *layout);

#endif
