/* An emulated device: a folder that holds its flash, its fuses and its retention RAM. */
#ifndef PQB_HOST_EMULATOR_DEVICE_H
#define PQB_HOST_EMULATOR_DEVICE_H

#include "host/base/buffer.h"
#include "host/emulator/bridge.h"
#include "host/emulator/debugger.h"
#include "host/emulator/fault.h"
#include "pqboot/port/meter.h"
#include "pqboot/port/port.h"
#include "pqboot/status.h"

/* Whether the secondary slot is in use: a move is unfinished, or a trial unconfirmed. */
bool device_is_mid_update(const char *folder, bool *mid_update);

/* Does what an application would: writes the secondary slot, and asks for an install.
 * The file becomes known to a verifier at the reset that admits it. */
bool device_stage(const char *folder, const buffer *image);

/* The world around one reset. With PQB_CAUSE_POWER_ON, retention RAM is lost. */
typedef struct {
    pqb_inputs inputs;
    double timeout; /* seconds; 0 for none */
    int console;    /* a descriptor for the UART's output, or 0 to drop it */
    int terminal;   /* instead of `console`, a descriptor for both of the UART's directions, or 0.
                     * With one, a device that starts no application waits in serial recovery. */
    bridge *link;   /* NULL for a board with no link */
    debugger *gdb;  /* or NULL. With one, `timeout` counts only the time that the core runs. */
    uint32_t cut_power; /* lose power inside this flash operation, counted from 1; 0 for never */
    bool measure_ram;   /* which adds some instructions to the count */
    bool answer_only;   /* power off once the mailbox is answered, with no application run */
} device_conditions;

typedef enum {
    DEVICE_POWERED_OFF,
    DEVICE_ASLEEP,
    DEVICE_RESET, /* by software, a fault or the watchdog: see `next_cause` */
    DEVICE_REFUSED,
    DEVICE_POWER_CUT,
    DEVICE_TIMED_OUT,
} device_ending;

typedef struct {
    bool booted;               /* the bootloader handed off to an application */
    uint64_t instructions;     /* from reset to hand-off or refusal; 0 if it reached neither */
    uint32_t ram;              /* the bootloader's data and deepest stack, if it was measured */
    uint32_t flash_operations; /* the bootloader's writes and erases */
    pqb_status status;
    pqb_meter meter;
    radio_traffic radio; /* the application's, until the next reset */
    device_ending ending;
    pqb_cause next_cause;
    device_fault fault; /* if that is PQB_CAUSE_FAULT */
} device_boot;

static inline bool device_ran_wake_program(const device_boot *boot) {
    return boot->booted && boot->status.why == PQB_STATUS_WHY_TICKET;
}

/* From the reset to the hand-off. */
static inline energy_estimate device_estimate(const energy_profile *profile,
                                              const device_boot *boot) {
    return device_ran_wake_program(boot)
               ? profile_estimate_wake(profile, boot->instructions, boot->meter.flash_read)
               : profile_estimate(profile, boot->instructions, &boot->meter);
}

/* Runs the device in QEMU from one reset to the next. Fails only if it cannot be run. */
bool device_reset(const char *folder, const device_conditions *conditions, device_boot *boot);

#endif
