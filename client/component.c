#include <stddef.h>

#include "lib/crypto/bytes.h"
#include "lib/format/components.h"
#include "pqboot/app_board.h"
#include "pqboot/app_component.h"
#include "pqboot/app_flash.h"
#include "pqboot/try.h"

static bool read_flash(void *context, uint32_t offset, void *out, uint32_t size) {
    (void)context;
    return pqb_app_flash_read(offset, out, size) == PQB_OK;
}

static const uint8_t *image_in_place(void) {
    if (pqb_board.image != NULL) {
        return pqb_board.image();
    }
    const pqb_flash *flash = &pqb_board.flash;
    return flash->mapped != NULL ? flash->mapped + flash->layout->primary.offset : NULL;
}

pqb_err pqb_app_component_find(const char *name, pqb_component *component) {
    const pqb_layout *layout = pqb_board.flash.layout;
    if (name == NULL || component == NULL) {
        return PQB_ERR_APP_USAGE;
    }
    *component = (pqb_component){0};
    const pqb_source image = {.mapped = image_in_place(),
                              .read = read_flash,
                              .base = layout->primary.offset,
                              .size = pqb_layout_capacity(layout)};
    pqb_component_entry entry;
    PQB_TRY(pqb_component_find(&image, name, &entry));
    component->data = image.mapped != NULL ? image.mapped + entry.offset : NULL;
    component->size = entry.size;
    component->flash_offset = image.base + entry.offset;
    return PQB_OK;
}

pqb_err pqb_app_component_read(const pqb_component *component, uint32_t offset, void *out,
                               uint32_t size) {
    if (component == NULL || component->size == 0 || offset > component->size ||
        size > component->size - offset) {
        return PQB_ERR_APP_USAGE;
    }
    if (component->data == NULL) {
        return pqb_app_flash_read(component->flash_offset + offset, out, size);
    }
    pqb_copy(out, (const uint8_t *)component->data + offset, size);
    return PQB_OK;
}
