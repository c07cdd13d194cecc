/* What lies where on a board. The bootloader turns it into PMP entries. */
#ifndef PQBOOT_PORT_MEMORY_MAP_H
#define PQBOOT_PORT_MEMORY_MAP_H

#include <stdbool.h>

#include "pqboot/layout.h"

PQB_BEGIN_DECLS

enum {
    PQB_MAX_AREAS = 16
};

typedef enum {
    PQB_AREA_HIDDEN,      /* the secret, the journal, hidden retention RAM, and bus masters */
    PQB_AREA_BOOTLOADER,  /* its code, its bundles and its prepared keys */
    PQB_AREA_IMAGE,       /* what the application runs from */
    PQB_AREA_TRAILER,     /* the end of the primary slot */
    PQB_AREA_SECONDARY,   /* the secondary slot and the spare */
    PQB_AREA_APP_RAM,     /* with the shared pages */
    PQB_AREA_APP_DEVICES, /* none of them can master the bus, write flash or reset the board */
    PQB_AREA_DATA,        /* the data partitions */
    PQB_AREA_KINDS,
} pqb_area_kind;

typedef struct {
    uint32_t start;
    uint32_t end;
    pqb_area_kind kind;
} pqb_area;

/* The areas are in order, do not overlap and are aligned to 4 bytes. What none of them covers, such
 * as the bootloader's RAM, is open under `locked` and closed under `monitor`. */
typedef struct {
    pqb_area areas[PQB_MAX_AREAS];
    uint32_t count;
    uint32_t pmp_entries; /* how many the plan may use */
    /* The core ignores the order of entries, so an application could use a spare one. */
    bool any_entry_permits;
} pqb_memory_map;

/* The places in a layout that an area may start or end at, as a board's description names them. */
typedef enum {
    PQB_POINT_NONE,
    PQB_POINT_PRIMARY,
    PQB_POINT_TRAILER,
    PQB_POINT_PRIMARY_END,
    PQB_POINT_SPARE,
    PQB_POINT_SECONDARY_END,
    PQB_POINT_DATA, /* with no partitions, these two are the primary slot's end */
    PQB_POINT_DATA_END,
    PQB_POINT_JOURNAL,
    PQB_POINT_JOURNAL_END,
    PQB_POINT_CAPACITY, /* a size, for an image that is copied to RAM */
    PQB_POINTS,
} pqb_anchor;

/* Its offset in the flash. Always inline, so that a constant point costs one or two loads. */
static inline __attribute__((always_inline)) uint32_t pqb_layout_point(const pqb_layout *layout,
                                                                       pqb_anchor point) {
    const uint32_t primary_end = layout->primary.offset + layout->primary.size;
    const uint32_t data = layout->data.size != 0 ? layout->data.offset : primary_end;
    switch (point) {
    case PQB_POINT_PRIMARY:
        return layout->primary.offset;
    case PQB_POINT_TRAILER:
        return primary_end - layout->trailer_size;
    case PQB_POINT_PRIMARY_END:
        return primary_end;
    case PQB_POINT_SPARE:
        return layout->secondary.offset - layout->spare_size;
    case PQB_POINT_SECONDARY_END:
        return layout->secondary.offset + layout->secondary.size;
    case PQB_POINT_DATA:
        return data;
    case PQB_POINT_DATA_END:
        return data + layout->data.size;
    case PQB_POINT_JOURNAL:
        return layout->journal.offset;
    case PQB_POINT_JOURNAL_END:
        return layout->journal.offset + layout->journal.size;
    case PQB_POINT_CAPACITY:
        return pqb_layout_capacity(layout);
    default:
        return 0;
    }
}

/* Fills a map, leaving out empty areas. With too many areas, it is one that no plan accepts. */
void pqb_memory_map_set(pqb_memory_map *map, const pqb_area *areas, uint32_t count,
                        uint32_t pmp_entries);

PQB_END_DECLS

#endif
