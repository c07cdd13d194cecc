/* The one struct that a port fills for the bootloader. A member that is optional may be left out.
 */
#ifndef PQBOOT_PORT_OPERATIONS_H
#define PQBOOT_PORT_OPERATIONS_H

#include <stdbool.h>
#include <stddef.h>

#include "pqboot/flash_driver.h"
#include "pqboot/mailbox.h"
#include "pqboot/port/costs.h"
#include "pqboot/port/identity.h"
#include "pqboot/port/meter.h"
#include "pqboot/port/serial.h"

PQB_BEGIN_DECLS

enum {
    PQB_ENTROPY_SIZE = 32,
    PQB_RETENTION_SIZE = 512,
    PQB_KEY_RAM_SIZE = 52 * 1024,
};

/* What the board senses at reset. */
typedef struct {
    pqb_cause cause;
    uint32_t battery; /* percent, or PQB_BATTERY_UNKNOWN */
    pqb_threat threat;
    bool tamper;
    bool recovery;    /* the input that asks for serial recovery */
    bool development; /* the secret is not protected, which evidence then says */
    pqb_energy_rates energy;
} pqb_inputs;

/* What prepare_start may give in place of an address. */
enum {
    PQB_START_NOTHING = 0,    /* power off, once the mailbox is answered and the PMP is set */
    PQB_START_IMPOSSIBLE = 1, /* the board cannot run this image: revert a trial, or else recover */
};

/* All that a port learns of a boot. The last two members are set only for prepare_start. */
typedef struct {
    const pqb_status *status;
    const pqb_meter *meter;
    uint32_t image_size; /* of the image that passed, from the start of the primary slot */
    /* Its first instruction, in `load` or else in the mapped flash. With neither it is
     * PQB_START_IMPOSSIBLE. */
    uintptr_t entry;
} pqb_boot_report;

typedef struct {
    pqb_flash flash;

    /* Ways to stop. None returns, and each is given a fresh stack. */

    void (*fault)(void); /* resets, with a fault as the cause */
    void (*power_off)(void);
    /* Optional: the PMP did not take its plan. Without it, the board is powered off. */
    void (*pmp_failed)(void);

    /* Memory. */

    /* NULL if the image runs from the flash. Otherwise RAM for a slot's capacity: each check of the
     * primary slot copies the image there, and hashes the copy. */
    uint8_t *load;
    const uint8_t *secret;     /* PQB_SECRET_SIZE random bytes */
    const pqb_root_key *roots; /* PQB_ROOT_COUNT keys */
    /* A pqb_handoff, where the application cannot change it. An unknown value stops the boot. */
    const volatile uint32_t *handoff;
    pqb_shared *shared;   /* PQB_SHARED_SIZE bytes of RAM that outlive a reset */
    pqb_mailbox *mailbox; /* the one in `shared` */
    /* Optional: PQB_RETENTION_SIZE bytes of RAM that outlive sleep, hidden from the application.
     * Without them every boot is cold. */
    uint8_t *retention;
    /* NULL if the flash is out of a physical attacker's reach. Otherwise PQB_KEY_RAM_SIZE bytes of
     * RAM, aligned to 4, which nothing else can write during a boot or a service. Keys are then
     * sealed in flash, and used only from a checked copy. It must not change over a device's life.
     */
    uint8_t *key_ram;
    /* On a core that loads from another address than it fetches from: what to add to the second. */
    uintptr_t code_to_data;

    /* The build number of the bootloader's version, in evidence. A port raises it when its PMP plan
     * changes, so that a verifier knows which to expect. */
    uint32_t revision;

    /* Counters and randomness. All are optional, and the callbacks get `context`. */

    void *context;
    /* Instructions since reset. Without it, admission costs the budget its reads only. */
    uint32_t (*instructions)(void *context);
    /* Takes minstret as the application's first instruction finds it. Not in the bootloader's RAM.
     * Without it, minstret is never read. */
    uint32_t *instructions_at_handoff;
    /* Without it, the budget reckons with RV32IMAC and mapped flash. */
    const pqb_cost_model *costs;
    /* A number that can only rise, kept outside the flash. */
    uint32_t (*monotonic_read)(void *context);
    bool (*monotonic_raise)(void *context, uint32_t value);
    /* False if that counter is used up, which refuses a bundle of this rank. */
    bool (*monotonic_can_hold)(void *context, uint32_t value);
    /* The highest security counter that was stored for a rank, or 0, kept in the same way. It
     * outlives the journal. Without it, a board that has raised its rank recovers from a lost
     * journal only with a newer bundle. */
    uint32_t (*counter_read)(void *context, uint32_t rank);
    bool (*counter_raise)(void *context, uint32_t rank, uint32_t counter);
    /* Fills `out` from the board's random source, however poor. */
    void (*entropy)(void *context, uint8_t out[PQB_ENTROPY_SIZE]);

    /* The steps of a boot, in order. */

    /* Optional on a board with no bus master. It stops them all, since a transfer that outlived a
     * reset could copy out the secret, and only then may bring the secret into RAM. */
    void (*begin)(void);
    pqb_inputs (*read_inputs)(void);
    /* Optional: readies the application's devices, once the mailbox is answered. It gives the
     * address to start at, which without it is report->entry. It is also called before a wake
     * program, with PQB_STATUS_WHY_TICKET in the status, and its result is then not used. */
    uintptr_t (*prepare_start)(const pqb_boot_report *report);
    /* Optional: no application starts. If it returns, recovery follows or else the power goes off.
     */
    void (*refused)(const pqb_boot_report *report, bool recovery_follows);
    /* Optional: the line for serial recovery. */
    const pqb_serial *recovery;

    /* The watchdog guards a trial. The monitor calls the last four for the application. */

    void (*watchdog_start)(uint32_t seconds);
    void (*watchdog_feed)(void);
    void (*watchdog_stop)(void);
    void (*reset)(void); /* does not return */
    void (*sleep)(void); /* deep sleep, from which the board wakes through the bootloader */
    /* Whether `sleep` sets a timer for shared->sleep_milliseconds. A crash loop is then slowed. */
    bool sleep_is_timed;
} pqb_port;

/* The port defines it. */
extern const pqb_port pqb_this_port;

PQB_END_DECLS

#endif
