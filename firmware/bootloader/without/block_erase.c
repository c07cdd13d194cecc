/* Every erase is of one sector. */
#include "lib/format/storage.h"

uint32_t pqb_storage_erase_next(const pqb_storage *storage, uint32_t offset, uint32_t end) {
    (void)end;
    return pqb_storage_erase_sector(storage, offset);
}
