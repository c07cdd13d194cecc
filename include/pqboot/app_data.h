/* Data partitions: flash that the layout gives to the application, and that updates leave alone.
 * They work alike under both hand-offs, also on trial. Their contents are neither signed nor
 * secret. Call these from one thread at a time, as all of the library.
 *
 * Offsets count from the partition's start. A range that leaves the partition or is not aligned,
 * like a NULL partition, gives PQB_ERR_APP_USAGE and changes nothing. */
#ifndef PQBOOT_APP_DATA_H
#define PQBOOT_APP_DATA_H

#include "pqboot/language.h"
#include "pqboot/layout.h"
#include "pqboot/reason.h"

PQB_BEGIN_DECLS

/* Finds a partition by its name, or gives NULL. Letter case is ignored, and '-' and ' ' match
 * '_'. */
const pqb_partition *pqb_app_data_find(const char *name);

/* The size in bytes of a write unit, which is the least that the flash can program. */
uint32_t pqb_app_write_unit(void);

/* Copies bytes of a partition to `out`. */
pqb_err pqb_app_data_read(const pqb_partition *partition, uint32_t offset, void *out,
                          uint32_t size);

/* Writes whole write units, which must be erased, and reads them back. `data` may lie anywhere. */
pqb_err pqb_app_data_write(const pqb_partition *partition, uint32_t offset, const void *data,
                           uint32_t size);

/* Erases whole sectors, of pqb_app_sector_size() bytes. */
pqb_err pqb_app_data_erase(const pqb_partition *partition, uint32_t offset, uint32_t size);

PQB_END_DECLS

#endif
