/* Erasing in large blocks, which on SPI NOR flash takes a quarter of the time. A bootloader may be
 * built without it. */
#include "lib/format/storage.h"

uint32_t pqb_storage_erase_next(const pqb_storage *storage, uint32_t offset, uint32_t end) {
    const pqb_flash *flash = storage->flash;
    const uint32_t size = flash->block_size;
    if (flash->erase_block != NULL && (offset & (size - 1)) == 0 && offset < end &&
        end - offset > size - flash->layout->sector_size &&
        flash->erase_block(flash->context, offset)) {
        storage->meter->blocks_erased++;
        storage->meter->block_kib = (uint16_t)(size / 1024);
        return offset + size;
    }
    return pqb_storage_erase_sector(storage, offset);
}
