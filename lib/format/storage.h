/* How bytes are laid on a flash, over its driver's callbacks: any length, checked, and counted. The
 * bootloader, the application's library and the host all write through this. */
#ifndef PQB_LIB_FORMAT_STORAGE_H
#define PQB_LIB_FORMAT_STORAGE_H

#include "lib/crypto/bytes.h"
#include "lib/crypto/source.h"
#include "lib/format/layout.h"
#include "lib/format/trailer.h"
#include "pqboot/port/meter.h"
#include "pqboot/port/port.h"
#include "pqboot/reason.h"

typedef struct {
    const pqb_flash *flash;
    pqb_meter *meter;
} pqb_storage;

/* How much of a range a driver takes at once, without crossing the end of a sector. */
static inline uint32_t pqb_storage_piece(uint32_t offset, uint32_t size) {
    return pqb_min(size, PQB_MAX_WRITE_UNIT - offset % PQB_MAX_WRITE_UNIT);
}

pqb_source pqb_storage_source(const pqb_storage *storage, uint32_t offset, uint32_t size);
pqb_err pqb_storage_read(const pqb_storage *storage, uint32_t offset, void *out, uint32_t size);

/* Erases the sector at `offset`, or the block that starts there if a range that ends at `end`
 * reaches each of its sectors. Gives where the erased flash ends, or 0 on failure. */
uint32_t pqb_storage_erase_next(const pqb_storage *storage, uint32_t offset, uint32_t end);

/* Erases every sector that the range reaches. `offset` is the start of one. */
pqb_err pqb_storage_erase(const pqb_storage *storage, uint32_t offset, uint32_t size);

/* The same as pqb_storage_erase_next, but never a block. */
static inline uint32_t pqb_storage_erase_sector(const pqb_storage *storage, uint32_t offset) {
    const pqb_flash *flash = storage->flash;
    storage->meter->sectors_erased++;
    return flash->erase(flash->context, offset) ? offset + flash->layout->sector_size : 0;
}

/* Programs whole write units that are erased, and reads them back. It leaves out the units that
 * would stay erased, which a later write may want. `data` is in RAM, and aligned to 4. */
pqb_err pqb_storage_program(const pqb_storage *storage, uint32_t offset, const uint8_t *data,
                            uint32_t size);

/* Writes a stream of bytes to flash, from the start of a write unit. It erases each sector whose
 * first byte it reaches, leaves units that would stay erased untouched, and reads all back. */
typedef struct {
    const pqb_storage *storage;
    uint32_t offset; /* where `pending` belongs */
    uint32_t end;
    uint32_t ahead;  /* it erases whole blocks as far as this, which at first is `end` */
    uint32_t erased; /* where its last erase ended */
    uint32_t used;
    _Alignas(4) uint8_t pending[PQB_MAX_WRITE_UNIT];
} pqb_writer;

void pqb_writer_init(pqb_writer *writer, const pqb_storage *storage, uint32_t offset,
                     uint32_t size);
/* PQB_ERR_IMAGE_SIZE if the data goes past the writer's range. */
pqb_err pqb_writer_add(pqb_writer *writer, const void *data, uint32_t size);
/* Pads to a whole write unit, and writes what is pending. More may be added afterwards. */
pqb_err pqb_writer_flush(pqb_writer *writer);

/* Copies all of `from` to flash, as a writer does. */
pqb_err pqb_storage_copy(const pqb_storage *storage, uint32_t offset, const pqb_source *from);

/* A slot's trailer marks. A mark that is torn or unreadable is not set. Setting one erases
 * nothing. */
bool pqb_mark_is_set(const pqb_storage *storage, pqb_region slot, pqb_mark mark);
pqb_err pqb_mark_set(const pqb_storage *storage, pqb_region slot, pqb_mark mark);
pqb_err pqb_marks_erase(const pqb_storage *storage, pqb_region slot);

#endif
