#include "lib/update/staged.h"

#include "lib/crypto/bytes.h"
#include "lib/crypto/sha256.h"

pqb_err pqb_staged_peek(const pqb_device *device, uint32_t at, pqb_image *image) {
    const pqb_source file = pqb_slot_at(device, at);
    return pqb_image_peek(&file, image);
}

uint32_t pqb_staged_latest(const pqb_device *device) {
    const uint32_t first = device->layout->secondary.offset;
    const uint32_t second = first + device->layout->sector_size;
    uint32_t magic = 0;
    (void)pqb_storage_read(&device->storage, second, &magic, sizeof magic);
    return magic == PQB_IMAGE_MAGIC ? second : first;
}

const uint8_t *pqb_staged_digest(const pqb_device *device, uint32_t at) {
    uint8_t *block = device->scratch->block;
    pqb_image image;
    pqb_sha256_state hash;
    if (pqb_staged_peek(device, at, &image) != PQB_OK) {
        return NULL;
    }
    pqb_sha256_init(&hash);
    for (uint32_t done = 0; done < image.tail_offset; done += PQB_BLOCK_SIZE) {
        const uint32_t piece = pqb_min(image.tail_offset - done, PQB_BLOCK_SIZE);
        if (pqb_storage_read(&device->storage, at + done, block, piece) != PQB_OK) {
            return NULL;
        }
        pqb_sha256_update(&hash, block, piece);
    }
    pqb_sha256_final(&hash, block);
    return block;
}

void pqb_staged_forget(const pqb_device *device, uint32_t backup_size) {
    const pqb_layout *layout = device->layout;
    const uint32_t at = pqb_staged_latest(device);
    const uint32_t skipped = at - layout->secondary.offset;
    pqb_image image;
    /* A backup that reaches the sector has overwritten the header already. */
    if (backup_size <= layout->spare_size + skipped &&
        pqb_staged_peek(device, at, &image) == PQB_OK &&
        (skipped != 0 || image.tail_offset < layout->sector_size)) {
        (void)pqb_storage_erase(&device->storage, at, 1);
    }
}
