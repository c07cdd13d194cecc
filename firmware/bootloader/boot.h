/* One boot, from reset until a port may hand off. */
#ifndef PQB_FIRMWARE_BOOTLOADER_BOOT_H
#define PQB_FIRMWARE_BOOTLOADER_BOOT_H

#include "lib/attest/service.h"
#include "lib/policy/policy.h"
#include "lib/update/updater.h"

/* What a boot leaves in retention RAM for the next. */
typedef struct {
    pqb_counters counters;
    uint8_t bundle[8]; /* the start of the digest of the bundle whose policy they count for */
    uint32_t trial_wakes;
    uint32_t format_version;
    pqb_faults faults;
} pqb_budget;

/* The parts of one boot. Each library is handed only its own. */
typedef struct {
    pqb_budget budget;
    pqb_status status;
    uint32_t entry;     /* the flash offset of the application's first instruction */
    bool request_waits; /* the mailbox holds a request for the services */
    bool budget_open;
    uint16_t ticket_wakes; /* those that the last ticket was used for */
    uint16_t ticket_size;  /* of its program; 0 if there was no ticket */
    pqb_inputs inputs;
    pqb_updater updater;
    pqb_verifier verifier;
    pqb_device device;
    pqb_store store;
} pqb_boot;

/* PQB_OK means that the image in the primary slot may be started at boot->entry, under a watchdog
 * and with the secondary slot write-protected if boot->status.trial. Anything else is the reason
 * why nothing may. Either way boot->status and the device's meter tell what was done. As a guard
 * against glitches, the caller also makes sure that the verifier's `cleared` is PQB_VALID before it
 * starts the image.
 */
pqb_err pqb_boot_run(pqb_boot *boot, pqb_scratch *scratch, const pqb_port *port,
                     const pqb_inputs *inputs);

/* Called before `shared` gets the new status, so that one image leaves nothing for the next: no
 * planted seed, and no answer that it did not ask for. */
void pqb_boot_forget_other_image(const pqb_boot *boot, pqb_shared *shared);

/* What the services take from a boot. The caller fills in the rest. */
static inline pqb_service pqb_boot_services(pqb_boot *boot) {
    return (pqb_service){.store = &boot->store,
                         .status = &boot->status,
                         .inputs = &boot->inputs,
                         .request_waits = &boot->request_waits};
}

#endif
