#include <stddef.h>

#include "client/flash.h"
#include "core/try.h"
#include "crypto/bytes.h"
#include "pqboot/app_board.h"
#include "pqboot/app_data.h"

/* As the layout file's reader does it. */
static char fold(char letter) {
    if (letter >= 'A' && letter <= 'Z') {
        return (char)(letter - 'A' + 'a');
    }
    return (char)(letter == '-' || letter == ' ' ? '_' : letter);
}

static bool is_named(const pqb_partition *partition, const char *name) {
    for (uint32_t i = 0; i < PQB_PARTITION_NAME_SIZE && partition->name[i] == fold(name[i]); i++) {
        if (name[i] == '\0') {
            return partition->region.size != 0;
        }
    }
    return false;
}

const pqb_partition *pqb_app_data_find(const char *name) {
    const pqb_partition *partitions = pqb_board.flash.layout->partitions;
    for (uint32_t i = 0; i < PQB_MAX_PARTITIONS; i++) {
        if (is_named(&partitions[i], name)) {
            return &partitions[i];
        }
    }
    return NULL;
}

uint32_t pqb_app_write_unit(void) {
    return pqb_board.flash.layout->write_unit;
}

static pqb_err check_range(const pqb_partition *partition, uint32_t offset, uint32_t size,
                           uint32_t unit) {
    return partition != NULL && offset <= partition->region.size &&
                   size <= partition->region.size - offset && (offset | size) % unit == 0
               ? PQB_OK
               : PQB_ERR_APP_USAGE;
}

/* How much of a range can be moved at once, without crossing the end of a sector. */
static uint32_t piece_at(uint32_t offset, uint32_t size) {
    return pqb_min(size, PQB_MAX_WRITE_UNIT - offset % PQB_MAX_WRITE_UNIT);
}

pqb_err pqb_app_data_read(const pqb_partition *partition, uint32_t offset, void *out,
                          uint32_t size) {
    PQB_TRY(check_range(partition, offset, size, 1));
    for (uint32_t done = 0, piece = 0; done < size; done += piece) {
        const uint32_t at = partition->region.offset + offset + done;
        piece = piece_at(at, size - done);
        PQB_TRY(pqb_storage_read(pqb_app_storage(), at, (uint8_t *)out + done, piece));
    }
    return PQB_OK;
}

/* Drivers take aligned RAM. */
static pqb_err write_piece(uint32_t at, const uint8_t *data, uint32_t size) {
    static _Alignas(4) uint8_t copy[PQB_MAX_WRITE_UNIT];
    const pqb_storage *storage = pqb_app_storage();
    const pqb_flash *flash = storage->flash;
    PQB_TRY(pqb_storage_read(storage, at, copy, size));
    if (!pqb_all(copy, flash->layout->erased, size)) {
        return PQB_ERR_FLASH_WRITE;
    }
    pqb_copy(copy, data, size);
    if (!flash->write(flash->context, at, copy, size)) {
        return PQB_ERR_FLASH_WRITE;
    }
    PQB_TRY(pqb_storage_read(storage, at, copy, size));
    return pqb_equal(copy, data, size) == PQB_VALID ? PQB_OK : PQB_ERR_FLASH_WRITE;
}

pqb_err pqb_app_data_write(const pqb_partition *partition, uint32_t offset, const void *data,
                           uint32_t size) {
    PQB_TRY(check_range(partition, offset, size, pqb_app_write_unit()));
    for (uint32_t done = 0, piece = 0; done < size; done += piece) {
        const uint32_t at = partition->region.offset + offset + done;
        piece = piece_at(at, size - done);
        PQB_TRY(write_piece(at, (const uint8_t *)data + done, piece));
    }
    return PQB_OK;
}

pqb_err pqb_app_data_erase(const pqb_partition *partition, uint32_t offset, uint32_t size) {
    PQB_TRY(check_range(partition, offset, size, pqb_board.flash.layout->sector_size));
    return pqb_storage_erase(pqb_app_storage(), partition->region.offset + offset, size);
}
