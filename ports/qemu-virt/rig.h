/* How the host and the emulated board talk. The host writes the sensors before a reset, and reads
 * the report after it. Device folders keep their bootloader, so these layouts only ever grow. */
#ifndef PQB_VIRT_RIG_H
#define PQB_VIRT_RIG_H

#include <stddef.h>

#include "core/meter.h"
#include "pqboot/port.h"

/* The host fills RAM that has lost power with this byte. */
enum {
    VIRT_RAM_PAINT = 0xA5
};

/* The start of flash bank 1. */
typedef struct {
    uint8_t secret[PQB_SECRET_SIZE];
    pqb_root_key roots[PQB_ROOT_COUNT];
    uint32_t handoff; /* a pqb_handoff; with any other value nothing is started */
} virt_identity;
_Static_assert(sizeof(virt_identity) == 172, "the identity is a stored structure");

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
} virt_sensors;

typedef enum {
    VIRT_OUTCOME_NONE,
    VIRT_OUTCOME_BOOTED,
    VIRT_OUTCOME_REFUSED,
} virt_outcome;

typedef struct {
    uint32_t outcome;
    uint32_t instructions;
    uint32_t ram;
    uint32_t flash_operations;
    pqb_meter meter;
    pqb_status status;
} virt_report;

/* The retention page that the PMP hides from the application. */
typedef struct {
    uint8_t retention[PQB_RETENTION_SIZE];
    virt_sensors sensors;
    virt_report report;
} virt_hidden;
_Static_assert(offsetof(virt_hidden, sensors) == 512 && offsetof(virt_hidden, report) == 640,
               "the host relies on this layout");

#endif
