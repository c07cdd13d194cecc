/* How the host and an emulated board talk. The host writes the sensors before a reset, and reads
 * the report after it. Device folders keep their bootloader, so these layouts only ever grow. */
#ifndef PQB_LIB_FORMAT_HARNESS_H
#define PQB_LIB_FORMAT_HARNESS_H

#include <stddef.h>

#include "lib/format/harness_endings.h"
#include "pqboot/port/meter.h"
#include "pqboot/port/port.h"

enum {
    HARNESS_RAM_PAINT = 0xA5, /* the host fills RAM that has lost power with this byte */

    /* The fuses hold the identity, then ranks, then security counters. Unused ones are ones. */
    HARNESS_MONOTONIC = 0x1000,
    HARNESS_COUNTERS = 0x2000,
    HARNESS_FUSES_SIZE = 0x4000,
};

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
} harness_sensors;

typedef enum {
    HARNESS_OUTCOME_NONE,
    HARNESS_OUTCOME_BOOTED,
    HARNESS_OUTCOME_REFUSED,
} harness_outcome;

typedef struct {
    uint32_t outcome;
    uint32_t instructions;
    uint32_t ram;
    uint32_t flash_operations;
    pqb_meter meter;
    pqb_status status;
} harness_report;

/* The retention page that the PMP hides from the application. */
typedef struct {
    uint8_t retention[PQB_RETENTION_SIZE];
    harness_sensors sensors;
    harness_report report;
} harness_hidden;
_Static_assert(offsetof(harness_hidden, sensors) == 512 && offsetof(harness_hidden, report) == 640,
               "the host relies on this layout");

typedef struct {
    uint64_t cause; /* mcause */
    uint64_t pc;    /* mepc */
    uint64_t value; /* mtval */
} harness_trap;

/* The host zeroes this before a reset. An older application or bootloader leaves its part so. */
typedef struct {
    harness_trap application; /* what pqb_app_fault saw, with the next two */
    uint64_t caller;
    uint64_t vector;         /* mtvec; 0 if the trap had no handler but the start-up's */
    harness_trap bootloader; /* what the bootloader's fault saw */
} harness_fault_notes;
_Static_assert(offsetof(harness_fault_notes, bootloader) == HARNESS_FAULT_NOTES_BOOTLOADER &&
                   sizeof(pqb_shared) + sizeof(harness_fault_notes) <= PQB_SHARED_SIZE,
               "endings.S relies on this layout");

#endif
