/* An application with a transport of its own: it applies a patch that lies in the flash, halfway
 * through the secondary slot and after its size, and restarts into the result. */
#include "examples/console.h"
#include "pqboot/app.h"
#include "pqboot/app_flash.h"
#include "pqboot/app_patch.h"
#include "pqboot/try.h"

static pqb_err carry(void) {
    const pqb_region slot = pqb_app_flash_layout()->secondary;
    const uint32_t parcel = slot.offset + slot.size / 2;
    uint32_t size = 0;
    uint8_t packet[100];
    PQB_TRY(pqb_app_flash_read(parcel, &size, sizeof size));
    PQB_TRY(pqb_app_patch_begin(0));
    for (uint32_t done = 0; done < size; done += sizeof packet) {
        const uint32_t piece = size - done < sizeof packet ? size - done : sizeof packet;
        PQB_TRY(pqb_app_flash_read(parcel + (uint32_t)sizeof size + done, packet, piece));
        PQB_TRY(pqb_app_patch_write(packet, piece));
    }
    return pqb_app_patch_end();
}

int main(void) {
    print_greeting("carrier");
    const pqb_err result = carry();
    if (result == PQB_OK) {
        pqb_app_restart();
    }
    print(result == PQB_ERR_PATCH_BASE ? "not my patch\n" : "not applied\n");
    return 0;
}
