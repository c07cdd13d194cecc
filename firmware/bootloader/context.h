/* What the parts of one boot share. */
#ifndef PQB_FIRMWARE_BOOTLOADER_CONTEXT_H
#define PQB_FIRMWARE_BOOTLOADER_CONTEXT_H

#include "lib/format/bundle.h"
#include "lib/store/journal.h"
#include "pqboot/status.h"

enum {
    PQB_BLOCK_SIZE = 8192
};

/* Retention RAM holds the policy's counters, then the check-in that awaits a response, then the
 * index of the services' randomness. A cold boot zeroes all, and every raise of the threat level
 * the check-in. */
enum {
    PQB_RETENTION_SERVICES = 128,
    PQB_RETENTION_RANDOM = PQB_RETENTION_SIZE - 64,
    PQB_RETENTION_SERVICES_SIZE = PQB_RETENTION_RANDOM - PQB_RETENTION_SERVICES,
};

/* What survives sleep. */
typedef struct {
    pqb_counters counters;
    uint8_t bundle[8]; /* the start of the digest of the bundle whose policy they count for */
    uint32_t trial_wakes;
    uint32_t format_version;
} pqb_retained;

/* The large buffers, used one at a time. They hold nothing once a boot has run. */
typedef union {
    uint8_t block[PQB_BLOCK_SIZE];
    pqb_mldsa_work mldsa;
    pqb_ed25519_work ed25519;
} pqb_scratch;

/* The fields that are most used come first, where short instructions reach them. */
typedef struct {
    pqb_storage storage;
    const pqb_port *port;
    pqb_scratch *room;
    const pqb_layout *layout;

    /* PQB_VALID while the last image judged is the primary slot's, and has passed. It is reached
     * apart from the result that the judgement returns, and a start needs both. */
    pqb_verdict cleared;

    pqb_work work; /* what the meter is charging */
    uint32_t clock;
    pqb_meter meter;

    pqb_state state;
    pqb_inputs inputs;
    pqb_journal journal;
    pqb_retained retained;
    pqb_bundle bundle;   /* the one that `state` names; zeroed if it is damaged */
    uint8_t trusted[32]; /* the digest of the stored bundle last checked against the root key */
    uint32_t probed;     /* the flash offset of the staged bundle that was last probed */
    uint8_t trusted_slot;
    bool moved; /* this boot moved an image into the primary slot */
    bool budget_open;
    bool request_waits; /* the mailbox holds a request for the services */

    /* The results, with the meter. */
    pqb_status status;
    uint32_t entry; /* the flash offset of the application's first instruction */
} pqb_boot;

/* Charges instructions from now on to `work`, and returns what they were charged to before. */
pqb_work pqb_charge_to(pqb_boot *boot, pqb_work work);

/* Journals the state, if it has changed. */
pqb_err pqb_commit(pqb_boot *boot);

/* Keeps a reason for the application. The next commit stores it. */
void pqb_note_failure(pqb_boot *boot, pqb_err reason);

/* Forgets any check-in that awaits its response, which then cannot be opened. */
void pqb_cancel_checkin(const pqb_boot *boot);

/* Raises the stored threat level to at least `level`. The next commit stores it. */
void pqb_raise_threat(pqb_boot *boot, uint32_t level);

/* As much of the flash, from `offset`, as an image may fill. */
pqb_source pqb_slot_at(const pqb_boot *boot, uint32_t offset);

#endif
