/* The bootloader's side of an emulated board. */
#ifndef PQB_HARNESS_PORT_H
#define PQB_HARNESS_PORT_H

#include "firmware/bootloader/boot.h"
#include "lib/format/harness.h"
#include "ports/qemu-common/drivers.h"

/* What each board defines. */

extern harness_hidden pqb_harness_hidden_page; /* both in its linker script */
extern pqb_shared pqb_harness_shared_pages;
extern const pqb_port pqb_harness_port;
extern const harness_identity *const pqb_harness_own_identity;
pqb_map_function pqb_harness_memory_map;

/* Stops the bus masters, and only then makes the identity readable. */
void pqb_harness_begin(void);
/* Readies the application's devices, and gives the address of its first instruction. */
uintptr_t pqb_harness_prepare_entry(const pqb_boot *boot);

/* One word of the fuses, by its offset in bytes. */
uint32_t pqb_harness_fuse_read(uint32_t offset);
bool pqb_harness_fuse_write(uint32_t offset, uint32_t word);

/* What the boards share. */

/* The flash driver, but for losing power where the host asks. */
bool pqb_harness_write_or_cut(void *context, uint32_t offset, const void *data, uint32_t size);
bool pqb_harness_erase_or_cut(void *context, uint32_t offset);
uint32_t pqb_harness_monotonic_read(void *context);
bool pqb_harness_monotonic_can_hold(void *context, uint32_t value);
bool pqb_harness_monotonic_raise(void *context, uint32_t value);
uint32_t pqb_harness_counter_read(void *context, uint32_t rank);
bool pqb_harness_counter_raise(void *context, uint32_t rank, uint32_t counter);
uint32_t pqb_harness_instructions(void *context);

/* The fields of pqb_port that are the same on each board. */
#define HARNESS_PORT                                                                               \
    .flash.write = pqb_harness_write_or_cut, .flash.erase = pqb_harness_erase_or_cut,              \
    .retention = pqb_harness_hidden_page.retention, .mailbox = &pqb_harness_shared_pages.mailbox,  \
    .instructions = pqb_harness_instructions, .monotonic_read = pqb_harness_monotonic_read,        \
    .monotonic_can_hold = pqb_harness_monotonic_can_hold,                                          \
    .monotonic_raise = pqb_harness_monotonic_raise, .counter_read = pqb_harness_counter_read,      \
    .counter_raise = pqb_harness_counter_raise

pqb_inputs pqb_harness_read_inputs(void);

/* What the board does after a boot that starts no application. */
_Noreturn void pqb_harness_recover(pqb_boot *boot);

#endif
