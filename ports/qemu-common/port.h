/* The bootloader's side of an emulated board. */
#ifndef PQB_RIG_PORT_H
#define PQB_RIG_PORT_H

#include "firmware/bootloader/context.h"
#include "ports/qemu-common/drivers.h"
#include "ports/qemu-common/rig.h"

/* What each board defines. */

extern rig_hidden pqb_rig_hidden_page; /* both in its linker script */
extern pqb_shared pqb_rig_shared_pages;
extern const pqb_port pqb_rig_port;
extern const rig_identity *const pqb_rig_own_identity;
pqb_map_function pqb_rig_memory_map;

/* Stops the bus masters, and only then makes the identity readable. */
void pqb_rig_begin(void);
/* Readies the application's devices, and gives the address of its first instruction. */
uintptr_t pqb_rig_prepare_entry(const pqb_boot *boot);

/* One word of the fuses, by its offset in bytes. */
uint32_t pqb_rig_fuse_read(uint32_t offset);
bool pqb_rig_fuse_write(uint32_t offset, uint32_t word);

/* What the boards share. */

/* The flash driver, but for losing power where the host asks. */
bool pqb_rig_write_or_cut(void *context, uint32_t offset, const void *data, uint32_t size);
bool pqb_rig_erase_or_cut(void *context, uint32_t offset);
uint32_t pqb_rig_monotonic_read(void *context);
bool pqb_rig_monotonic_can_hold(void *context, uint32_t value);
bool pqb_rig_monotonic_raise(void *context, uint32_t value);
uint32_t pqb_rig_counter_read(void *context, uint32_t rank);
bool pqb_rig_counter_raise(void *context, uint32_t rank, uint32_t counter);
uint32_t pqb_rig_instructions(void *context);

/* The fields of pqb_port that are the same on each board. */
#define RIG_PORT                                                                                   \
    .flash.write = pqb_rig_write_or_cut, .flash.erase = pqb_rig_erase_or_cut,                      \
    .retention = pqb_rig_hidden_page.retention, .mailbox = &pqb_rig_shared_pages.mailbox,          \
    .instructions = pqb_rig_instructions, .monotonic_read = pqb_rig_monotonic_read,                \
    .monotonic_can_hold = pqb_rig_monotonic_can_hold, .monotonic_raise = pqb_rig_monotonic_raise,  \
    .counter_read = pqb_rig_counter_read, .counter_raise = pqb_rig_counter_raise

pqb_inputs pqb_rig_read_inputs(void);

/* What the board does after a boot that starts no application. */
_Noreturn void pqb_rig_recover(pqb_boot *boot);

#endif
