/* How the host and an emulated board talk. The host writes the sensors before a reset, and reads
 * the report after it. Device folders keep their bootloader, so these layouts only ever grow. */
#ifndef PQB_RIG_H
#define PQB_RIG_H

#include <stddef.h>

#include "lib/format/meter.h"
#include "ports/qemu-common/endings.h"
#include "pqboot/port.h"

enum {
    RIG_RAM_PAINT = 0xA5, /* the host fills RAM that has lost power with this byte */

    /* The fuses hold the identity, then ranks, then security counters. Unused ones are ones. */
    RIG_MONOTONIC = 0x1000,
    RIG_COUNTERS = 0x2000,
    RIG_FUSES_SIZE = 0x4000,
    RIG_DEVELOPMENT = 1,
};

/* The start of the fuses. */
typedef struct {
    uint8_t secret[PQB_SECRET_SIZE];
    pqb_root_key roots[PQB_ROOT_COUNT];
    uint32_t handoff;     /* a pqb_handoff; with any other value nothing is started */
    uint32_t development; /* RIG_DEVELOPMENT, or unused */
} rig_identity;
_Static_assert(sizeof(rig_identity) == 176, "the identity is a stored structure");

typedef struct {
    uint32_t cause;
    uint32_t battery;
    uint32_t threat;
    uint32_t tamper;
    uint32_t recovery;
    pqb_energy_rates energy;
    uint32_t cut_power;   /* lose power inside this flash operation, counted from 1 */
    uint32_t measure_ram; /* report how deep the stack went, at a small cost in instructions */
    uint32_t serial;      /* someone is on the UART, so recovery is worth waiting in */
    uint32_t answer_only; /* stop once the mailbox is answered, before the application starts */
    uint32_t reserved[21];
} rig_sensors;

typedef enum {
    RIG_OUTCOME_NONE,
    RIG_OUTCOME_BOOTED,
    RIG_OUTCOME_REFUSED,
} rig_outcome;

typedef struct {
    uint32_t outcome;
    uint32_t instructions;
    uint32_t ram;
    uint32_t flash_operations;
    pqb_meter meter;
    pqb_status status;
} rig_report;

/* The retention page that the PMP hides from the application. */
typedef struct {
    uint8_t retention[PQB_RETENTION_SIZE];
    rig_sensors sensors;
    rig_report report;
} rig_hidden;
_Static_assert(offsetof(rig_hidden, sensors) == 512 && offsetof(rig_hidden, report) == 640,
               "the host relies on this layout");

typedef struct {
    uint64_t cause; /* mcause */
    uint64_t pc;    /* mepc */
    uint64_t value; /* mtval */
} rig_trap;

/* The host zeroes this before a reset. An older application or bootloader leaves its part so. */
typedef struct {
    rig_trap application; /* what pqb_app_fault saw, with the next two */
    uint64_t caller;
    uint64_t vector;     /* mtvec; 0 if the trap had no handler but the start-up's */
    rig_trap bootloader; /* what pqb_board_trap saw */
} rig_fault_notes;
_Static_assert(offsetof(rig_fault_notes, bootloader) == RIG_FAULT_NOTES_BOOTLOADER &&
                   sizeof(pqb_shared) + sizeof(rig_fault_notes) <= PQB_SHARED_SIZE,
               "endings.S relies on this layout");

#endif
