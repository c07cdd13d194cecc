/* The bootloader's side of an emulated board. */
#ifndef PQB_HARNESS_PORT_H
#define PQB_HARNESS_PORT_H

#include "board_description.h"
#include "lib/format/harness.h"
#include "ports/qemu-common/drivers.h"

#define HARNESS_HIDDEN ((harness_hidden *)PQB_BOARD_RAM_HIDDEN)
_Static_assert(HARNESS_FAULT_NOTES + sizeof(harness_fault_notes) ==
                   PQB_BOARD_RAM_SHARED + PQB_SHARED_SIZE,
               "the host looks for the notes of a fault at the end of the shared pages");

/* What each board defines, beside its drivers and pqb_this_port. */

/* One word of the fuses, by its offset in bytes. */
uint32_t pqb_harness_fuse_read(uint32_t offset);
bool pqb_harness_fuse_write(uint32_t offset, uint32_t word);

/* What the boards share. */

/* The flash driver, but for losing power where the host asks. */
bool pqb_harness_write_or_cut(void *context, uint32_t offset, const void *data, uint32_t size);
bool pqb_harness_erase_or_cut(void *context, uint32_t offset);
bool pqb_harness_erase_block_or_cut(void *context, uint32_t offset);
uint32_t pqb_harness_monotonic_read(void *context);
bool pqb_harness_monotonic_can_hold(void *context, uint32_t value);
bool pqb_harness_monotonic_raise(void *context, uint32_t value);
uint32_t pqb_harness_counter_read(void *context, uint32_t rank);
bool pqb_harness_counter_raise(void *context, uint32_t rank, uint32_t counter);
uint32_t pqb_harness_instructions(void *context);
pqb_inputs pqb_harness_read_inputs(void);

/* Each leaves the boot's report for the host. */
uintptr_t pqb_harness_prepare_start(const pqb_boot_report *report);
void pqb_harness_refused(const pqb_boot_report *report, bool recovery_follows);

/* For a board that erases in blocks of this size too. */
#define HARNESS_BLOCKS(size)                                                                       \
    .flash.erase_block = pqb_harness_erase_block_or_cut, .flash.block_size = (size)

extern const pqb_serial pqb_harness_serial;

/* All of pqb_port but for how the flash is read, `begin`, `prepare_start` and `recovery`.
 * `identity` is the address of a pqb_identity. */
#define HARNESS_PORT(identity)                                                                     \
    PQB_PORT_DEFAULTS(PQB_BOARD_RAM_SHARED), PQB_PORT_IDENTITY(identity), HARNESS_DRIVERS,         \
        .flash.write = pqb_harness_write_or_cut, .flash.erase = pqb_harness_erase_or_cut,          \
        .fault = pqb_harness_boot_fault, .pmp_failed = pqb_harness_pmp_failed,                     \
        .retention = HARNESS_HIDDEN->retention, .instructions = pqb_harness_instructions,          \
        .instructions_at_handoff = &HARNESS_HIDDEN->report.instructions,                           \
        .monotonic_read = pqb_harness_monotonic_read,                                              \
        .monotonic_can_hold = pqb_harness_monotonic_can_hold,                                      \
        .monotonic_raise = pqb_harness_monotonic_raise, .counter_read = pqb_harness_counter_read,  \
        .counter_raise = pqb_harness_counter_raise, .read_inputs = pqb_harness_read_inputs,        \
        .sleep_is_timed = true, .refused = pqb_harness_refused,                                    \
        .watchdog_start = pqb_harness_watchdog_start

#endif
