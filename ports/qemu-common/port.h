/* The bootloader's side of an emulated board. */
#ifndef PQB_RIG_PORT_H
#define PQB_RIG_PORT_H

#include "core/context.h"
#include "ports/qemu-common/drivers.h"
#include "ports/qemu-common/rig.h"

/* What each board defines. */

extern rig_hidden rig_hidden_page; /* in its linker script */
extern const pqb_port rig_port;
extern const rig_identity *const rig_own_identity;
pqb_map_function rig_memory_map;

/* Stops the bus masters, and only then makes the identity readable. */
void rig_begin(void);
/* Readies the application's devices, and gives the address of its first instruction. */
uintptr_t rig_prepare_entry(const pqb_boot *boot);

/* One word of the fuses, by its offset in bytes. */
uint32_t rig_fuse_read(uint32_t offset);
bool rig_fuse_write(uint32_t offset, uint32_t word);

/* What the boards share. */

/* The flash driver, but for losing power where the host asks. */
bool rig_write_or_cut(void *context, uint32_t offset, const void *data, uint32_t size);
bool rig_erase_or_cut(void *context, uint32_t offset);
uint32_t rig_monotonic_read(void *context);
bool rig_monotonic_can_hold(void *context, uint32_t value);
bool rig_monotonic_raise(void *context, uint32_t value);
uint32_t rig_instructions(void *context);

/* The fields of pqb_port that are the same on each board. */
#define RIG_PORT                                                                                   \
    .flash.write = rig_write_or_cut, .flash.erase = rig_erase_or_cut,                              \
    .retention = rig_hidden_page.retention, .mailbox = &rig_shared_pages.mailbox,                  \
    .instructions = rig_instructions, .monotonic_read = rig_monotonic_read,                        \
    .monotonic_can_hold = rig_monotonic_can_hold, .monotonic_raise = rig_monotonic_raise

pqb_inputs rig_read_inputs(void);

/* What the board does after a boot that starts no application. */
_Noreturn void rig_recover(pqb_boot *boot);

#endif
