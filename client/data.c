#include <stddef.h>

#include "pqboot/app_board.h"
#include "pqboot/app_data.h"
#include "pqboot/app_flash.h"
#include "pqboot/try.h"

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

static pqb_err check_range(const pqb_partition *partition, uint32_t offset, uint32_t size) {
    return partition != NULL && offset <= partition->region.size &&
                   size <= partition->region.size - offset
               ? PQB_OK
               : PQB_ERR_APP_USAGE;
}

pqb_err pqb_app_data_read(const pqb_partition *partition, uint32_t offset, void *out,
                          uint32_t size) {
    PQB_TRY(check_range(partition, offset, size));
    return pqb_app_flash_read(partition->region.offset + offset, out, size);
}

pqb_err pqb_app_data_write(const pqb_partition *partition, uint32_t offset, const void *data,
                           uint32_t size) {
    PQB_TRY(check_range(partition, offset, size));
    return pqb_app_flash_write(partition->region.offset + offset, data, size);
}

pqb_err pqb_app_data_erase(const pqb_partition *partition, uint32_t offset, uint32_t size) {
    PQB_TRY(check_range(partition, offset, size));
    return pqb_app_flash_erase(partition->region.offset + offset, size);
}
