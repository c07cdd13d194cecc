/* What a board gives the bootloader: a geometry and a handful of callbacks. */
#ifndef PQBOOT_PORT_H
#define PQBOOT_PORT_H

#include <stdbool.h>

#include "pqboot/mailbox.h"
#include "pqboot/port/costs.h"
#include "pqboot/port/flash.h"
#include "pqboot/port/memory_map.h"
#include "pqboot/port/meter.h"
#include "pqboot/port/serial.h"

enum {
    PQB_SECRET_SIZE = 32,
    PQB_ROOT_COUNT = 2, /* the root key, and a spare */
    PQB_ENTROPY_SIZE = 32,
    PQB_RETENTION_SIZE = 512,
    PQB_KEY_RAM_SIZE = 52 * 1024,
};

typedef struct {
    uint8_t set; /* 1 for SLH-DSA-SHA2-128s, 2 for -256s; anything else means no key */
    uint8_t reserved[3];
    uint8_t key[64];
} pqb_root_key;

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

typedef struct {
    pqb_flash flash;
    /* NULL if the image runs from the flash. Otherwise RAM for a slot's capacity: each check of the
     * primary slot copies the image there, and hashes the copy. */
    uint8_t *load;
    const uint8_t *secret;     /* PQB_SECRET_SIZE random bytes */
    const pqb_root_key *roots; /* PQB_ROOT_COUNT keys */
    /* PQB_RETENTION_SIZE bytes of RAM that outlive sleep, hidden from the application. NULL makes
     * every boot cold. */
    uint8_t *retention;
    pqb_mailbox *mailbox; /* NULL if the board has none */
    /* NULL if the flash is out of a physical attacker's reach. Otherwise PQB_KEY_RAM_SIZE bytes of
     * RAM, aligned to 4, which nothing else can write during a boot or a service. Keys are then
     * sealed in flash, and used only from a checked copy. It must not change over a device's life.
     */
    uint8_t *key_ram;

    /* Optional: instructions since reset. Without it, admission costs the budget its reads only. */
    uint32_t (*instructions)(void *context);

    /* Optional: without it, the budget reckons with RV32IMAC and mapped flash. */
    const pqb_cost_model *costs;

    /* Optional: a number that can only rise, kept outside the flash. */
    uint32_t (*monotonic_read)(void *context);
    bool (*monotonic_raise)(void *context, uint32_t value);
    /* Optional: false if the counter is used up, which refuses a bundle of this rank. */
    bool (*monotonic_can_hold)(void *context, uint32_t value);
    /* Optional: the highest security counter that was stored for a rank, or 0, kept in the same
     * way. It outlives the journal. Without it, a board that has raised its rank recovers from a
     * lost journal only with a newer bundle. */
    uint32_t (*counter_read)(void *context, uint32_t rank);
    bool (*counter_raise)(void *context, uint32_t rank, uint32_t counter);
    void *context;

    /* The build number of the bootloader's version, in evidence. A port raises it when its PMP plan
     * changes, so that a verifier knows which to expect. */
    uint32_t revision;
} pqb_port;

#endif
