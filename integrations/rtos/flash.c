#include <stddef.h>

#include "pqboot/app.h"
#include "pqboot/app_flash.h"
#include "pqboot_rtos.h"

pqb_err pqb_rtos_flash_write(uint32_t offset, const void *data, uint32_t size,
                             void (*announce)(void)) {
    const pqb_err result = pqb_app_flash_write(offset, data, size);
    if (result == PQB_ERR_APP_ON_TRIAL && announce != NULL && pqb_app_flash_awaits_restart()) {
        announce();
        pqb_app_restart();
    }
    return result;
}
