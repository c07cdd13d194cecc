/* A flash driver, as the bootloader and the application's library use it. */
#ifndef PQBOOT_FLASH_DRIVER_H
#define PQBOOT_FLASH_DRIVER_H

#include <stdbool.h>
#include <stddef.h>

#include "pqboot/layout.h"

enum {
    PQB_MAX_WRITE_UNIT = 512
};

/* Each callback returns false on failure. `write` gets whole, aligned write units, each at most
 * once between erases, and never crosses a sector's end. */
typedef struct {
    const uint8_t *mapped; /* the flash's address, or NULL if it must be `read` */
    bool (*read)(void *context, uint32_t offset, void *out, uint32_t size);
    bool (*write)(void *context, uint32_t offset, const void *data, uint32_t size);
    bool (*erase)(void *context, uint32_t offset); /* one sector */
    void *context;
    const pqb_layout *layout;
    /* Optional: erases `block_size` bytes at a multiple of that, in less time than their sectors
     * would take. If it fails, they are erased one by one. */
    bool (*erase_block)(void *context, uint32_t offset);
    uint32_t block_size; /* a power of two, of at least two sectors */
} pqb_flash;

#endif
