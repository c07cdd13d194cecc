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
} pqb_flash;

#endif
