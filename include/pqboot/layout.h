/* Where things lie in a board's flash. Later versions only append to pqb_layout, and an application
 * may use a new field only if the status's `format_version` says that the bootloader knows it. */
#ifndef PQBOOT_LAYOUT_H
#define PQBOOT_LAYOUT_H

#include <stdint.h>

#include "pqboot/language.h"

/* A range of flash, in whole sectors. Offsets count from the start of the flash. */
typedef struct {
    uint32_t offset;
    uint32_t size;
} pqb_region;

enum {
    PQB_MAX_PARTITIONS = 8,
    PQB_PARTITION_NAME_SIZE = 16,
};

/* Flash for the application's own data: see pqboot/app_data.h. */
typedef struct {
    char name[PQB_PARTITION_NAME_SIZE]; /* ends with a zero */
    pqb_region region;
} pqb_partition;

typedef struct {
    uint32_t sector_size; /* a power of two; it holds 4 write units, and a journal record */
    uint32_t write_unit;  /* a power of two, up to PQB_MAX_WRITE_UNIT */
    uint8_t erased;       /* what an erased byte reads as: 0xFF or 0x00 */

    /* The two slots have one size. The last `trailer_size` bytes of each hold no image, and their
     * last sector holds MCUboot's trailer marks. */
    pqb_region primary;
    pqb_region secondary;
    uint32_t trailer_size;
    /* Room just below the secondary slot. A swap moves the old image down by this much, and
     * writes two journal records for each such length of image. At least one sector. */
    uint32_t spare_size;

    pqb_region bundles[2];
    pqb_region tables;  /* prepared keys; too small a region means streamed verification */
    pqb_region journal; /* at least three sectors */

    /* What the application may always write. It holds the partitions, and is empty without any. */
    pqb_region data;
    pqb_partition partitions[PQB_MAX_PARTITIONS]; /* the unused ones are last, and all zeros */
} pqb_layout;

/* A bootloader that takes layout files reads its layout from one of these among its constants.
 * `pqboot provision` finds it by its mark, which ends in the format version, and rewrites it. */
#define PQB_LAYOUT_MARK "pqboot layout 1"
typedef struct {
    char mark[sizeof PQB_LAYOUT_MARK];
    pqb_layout layout;
} pqb_layout_record;
PQB_STATIC_ASSERT(sizeof(pqb_layout) <= 512, "the shared pages have this much room for it");

/* The most that a slot holds of an image, from its header to its last TLV. */
static inline uint32_t pqb_layout_capacity(const pqb_layout *layout) {
    return layout->primary.size - layout->trailer_size;
}

#endif
