/* Flash operations over a port's callbacks: any length, checked, and counted. */
#ifndef PQB_LIB_STORE_STORAGE_H
#define PQB_LIB_STORE_STORAGE_H

#include "lib/crypto/source.h"
#include "lib/format/trailer.h"
#include "pqboot/port.h"
#include "pqboot/port/meter.h"
#include "pqboot/reason.h"

typedef struct {
    const pqb_flash *flash;
    pqb_meter *meter;
} pqb_storage;

/* `unit` is a power of two. */
static inline uint32_t pqb_round_up(uint32_t size, uint32_t unit) {
    return (size + unit - 1) & ~(unit - 1);
}

pqb_source pqb_storage_source(const pqb_storage *storage, uint32_t offset, uint32_t size);
pqb_err pqb_storage_read(const pqb_storage *storage, uint32_t offset, void *out, uint32_t size);

/* Erases every sector that the range reaches. `offset` is the start of one. */
pqb_err pqb_storage_erase(const pqb_storage *storage, uint32_t offset, uint32_t size);

/* Writes a stream of bytes to flash, from the start of a write unit. It erases each sector whose
 * first byte it reaches, leaves units that would stay erased untouched, and reads all back. */
typedef struct {
    const pqb_storage *storage;
    uint32_t offset; /* where `pending` belongs */
    uint32_t end;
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

/* A slot's trailer marks. A mark that is torn or unreadable is not set. */
bool pqb_mark_is_set(const pqb_storage *storage, pqb_region slot, pqb_mark mark);
pqb_err pqb_mark_set(const pqb_storage *storage, pqb_region slot, pqb_mark mark);
pqb_err pqb_marks_erase(const pqb_storage *storage, pqb_region slot);

#endif
