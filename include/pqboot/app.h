/* The library that an application links. Results are PQB_OK, which is not 0, or a reason.
 * Call it from one thread at a time. */
#ifndef PQBOOT_APP_H
#define PQBOOT_APP_H

#include "pqboot/language.h"
#include "pqboot/status.h"

PQB_BEGIN_DECLS

/* The running image's version, how it was checked, and why anything was refused or reverted. */
const pqb_status *pqb_app_status(void);

/* Keeps an image that is on trial, and stops the trial's watchdog. Otherwise it does nothing, so
 * call it at every start, once the application has shown that it works. */
pqb_err pqb_app_confirm(void);

/* Restarts the trial's watchdog, if it is running. */
void pqb_app_feed_watchdog(void);

/* Starts writing an update to the secondary slot, and withdraws any request to install. `offset`
 * is 0, or resumes at a multiple of pqb_app_sector_size(). In a boot that began on trial the slot
 * holds the image to revert to, and is locked: confirm, then restart. */
pqb_err pqb_app_stage_begin(uint32_t offset);

/* Optional, after pqb_app_stage_begin: says at which offset the update will end. The slot is then
 * erased that far in large blocks, which takes less than half the energy. */
void pqb_app_stage_expect(uint32_t size);

/* Appends any number of bytes. All whole sectors are in flash when it returns. */
pqb_err pqb_app_stage_write(const void *data, uint32_t size);

/* Ends the writing, and asks the next boot to admit and install what was staged. */
pqb_err pqb_app_request_install(void);

/* The size in bytes of a flash sector, which is the least that can be erased. */
uint32_t pqb_app_sector_size(void);

/* Raises the stored threat level. Under the `locked` hand-off the device restarts so that the
 * bootloader can store it, unless it is that high already and no check-in is pending. */
pqb_err pqb_app_report_threat(pqb_threat level);

/* Restarts through the bootloader. That installs a requested update, and reverts an unconfirmed
 * one. */
void pqb_app_restart(void);

/* Enters deep sleep. A trial continues after the wake. */
void pqb_app_sleep(void);

/* Enters deep sleep, with the board's timer set to wake it. Without this, an ESP32 wakes at once.
 * An emulated board has no such timer, and wakes when `pqboot run` says. */
void pqb_app_sleep_for(uint32_t milliseconds);

/* Powers the board off. Returning from main does this too. */
void pqb_app_power_off(void);

/* Restarts with a fault as the cause, as a trap does until the application sets its own vector. */
void pqb_app_fault(void);

/* Gives evidence the cause and address of a fault, if the trap registers no longer hold them when
 * pqb_app_fault is called. Call it just before that. */
void pqb_app_note_fault(uintptr_t mcause, uintptr_t pc);

/* How many times in a row this image has ended in a fault or a watchdog's reset, up to 255. A sleep
 * or pqb_app_restart ends the row. It is 0 under a bootloader that does not count. */
uint32_t pqb_app_fault_count(void);

/* Ends the row of faults that pqb_app_fault_count counts. An application that never sleeps calls
 * this once it has run well for a while. */
void pqb_app_clear_faults(void);

PQB_END_DECLS

#endif
