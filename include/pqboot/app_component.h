/* Components: files that `pqboot sign --component` put in the running image. They are checked,
 * installed and reverted with it, on any bootloader. */
#ifndef PQBOOT_APP_COMPONENT_H
#define PQBOOT_APP_COMPONENT_H

#include <stdint.h>

#include "pqboot/language.h"
#include "pqboot/reason.h"

PQB_BEGIN_DECLS

typedef struct {
    /* Its bytes in place, read-only and aligned to 16. NULL only where the image is not in the
     * address space: under Zephyr or NuttX on an ESP32. */
    const void *data;
    uint32_t size;
    uint32_t flash_offset; /* where it lies in the flash, as for a driver's DMA */
} pqb_component;

/* Finds the component of exactly this name. PQB_ERR_NO_COMPONENT if the image has none. */
pqb_err pqb_app_component_find(const char *name, pqb_component *component);

/* Copies a part of a component, on any board. A range that leaves it gives PQB_ERR_APP_USAGE. */
pqb_err pqb_app_component_read(const pqb_component *component, uint32_t offset, void *out,
                               uint32_t size);

PQB_END_DECLS

#endif
