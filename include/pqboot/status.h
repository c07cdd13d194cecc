/* What a boot did. The bootloader leaves this for the application. Later versions only append, and
 * an application may run on an older bootloader or a newer one: see PQB_STATUS_HAS. */
#ifndef PQBOOT_STATUS_H
#define PQBOOT_STATUS_H

#include <stddef.h>

#include "pqboot/language.h"
#include "pqboot/reason.h"
#include "pqboot/types.h"

enum {
    PQB_STATUS_VERSION = 1,
    PQB_STATUS_WHY_TICKET = 7, /* in `why`: only the wake program was checked, and it runs */
};

/* What happened to updates in this boot. The numbers are stable. */
typedef enum {
    PQB_UPDATE_NONE,
    PQB_UPDATE_POSTPONED, /* the battery is under the policy's limit; the request stays */
    PQB_UPDATE_DROPPED,   /* it failed admission */
    PQB_UPDATE_INSTALLED,
    PQB_UPDATE_CONFIRMED,
    PQB_UPDATE_REVERTED,
    PQB_UPDATE_FELL_BACK, /* the primary image was damaged, and another was restored */
    PQB_UPDATE_COUNT,
} pqb_update_event;

/* The cause of a fault is an exception's code, as in mcause, or one of these. All are stable. */
enum {
    PQB_FAULT_CALL = 0x100, /* of pqb_app_fault, with no trap behind it */
    PQB_FAULT_INTERRUPT,    /* one that had no handler */
    PQB_FAULT_WATCHDOG,
    PQB_FAULT_UNKNOWN, /* nothing left a note of it */
};

/* The running image's faults in a row: see pqb_app_fault_count. All zeros if there is none. */
typedef struct {
    uint8_t count;    /* it stops at 255 */
    uint8_t paused;   /* whether the bootloader sleeps before it starts the application */
    uint16_t cause;   /* of the last */
    uint32_t address; /* of the instruction that trapped, or that a call returns to; 0 if unknown */
} pqb_faults;

typedef struct {
    uint16_t format_version;
    uint16_t size;
    pqb_version version;       /* of the running image */
    uint32_t counter;          /* the device's security counter */
    uint32_t epoch;            /* of the bundle in use */
    uint16_t failure;          /* a pqb_err: what failed in this boot, or PQB_NO_FAILURE */
    uint16_t last_failure;     /* the latest failure, of this boot or an earlier one */
    uint8_t cause;             /* pqb_cause */
    uint8_t warm;              /* whether the policy's counters survived */
    uint8_t battery;           /* percent, as the policy saw it */
    uint8_t threat;            /* pqb_threat */
    uint8_t admission;         /* whether admission ran */
    uint8_t mode;              /* pqb_mode of the re-check; PQB_MODE_NONE if there was none */
    uint8_t why;               /* pqb_why: what chose that mode */
    uint8_t update;            /* pqb_update_event */
    uint8_t trial;             /* whether the image must confirm, or be reverted */
    uint8_t may_check_in;      /* whether the policy allows the radio at this battery level */
    uint16_t watchdog_seconds; /* the trial watchdog's period; 0 if it is not running */
    uint8_t image_digest[32];
    uint8_t stored_threat; /* pqb_threat: the part of `threat` that is not the board's input */
    uint8_t handoff;       /* pqb_handoff */
    uint8_t noted_threat;  /* pqb_threat: a report of no more than this would store nothing new */
    uint8_t rejections;    /* how many updates were dropped or reverted, modulo 256 */
    pqb_faults faults;
} pqb_status;
PQB_STATIC_ASSERT(sizeof(pqb_status) >= 72, "applications rely on this layout");

/* Whether the bootloader filled in a field. Every one does those of version 1, up to `rejections`.
 * Past its own `size`, a status holds whatever the RAM held. */
#define PQB_STATUS_HAS(status, field)                                                              \
    ((status)->size >= offsetof(pqb_status, field) + sizeof((status)->field))

#endif
