/* A core with the bootloader's RAM, on the board. Unicorn runs the unprivileged instructions. It is
 * kept in U-mode, so that the privileged ones come to a model whose state is plain data. */
#ifndef PQB_GLITCH_CORE_H
#define PQB_GLITCH_CORE_H

#include <unicorn/unicorn.h>

#include "tests/glitch/board.h"

enum {
    RA = 1,
    SP = 2,
    A0 = 10,
    REGISTERS = 32,
    LAST_STEPS_SIZE = 256, /* of the hand-off to a wake program, at the start of the RAM */
};

/* All that decides what an application may do. */
typedef struct {
    uint32_t pmpcfg[4];
    uint32_t pmpaddr[16];
    uint32_t mtvec;
    uint32_t mscratch;
    uint32_t user_mode;
} protection;

typedef struct {
    protection protection;
    uint32_t mstatus;
    uint32_t mepc;
} privileged_state;

typedef struct {
    _Alignas(4096) uint8_t ram[VIRT_BOOT_RAM_SIZE];
    uc_engine *engine;
    privileged_state csr;
    bool stopped;
    uint32_t left_for; /* where it tried to fetch from outside the bootloader, or 0 */
} core;

/* `hook` is called with the core before each instruction or block, as `type` says. */
void core_open(core *self, uc_hook_type type, uc_cb_hookcode_t hook);

void core_reset(core *self);
void core_copy(core *self, const core *from);

/* Runs until it is stopped, traps, stops the board or leaves the bootloader. */
void core_run(core *self, uint32_t pc);
void core_stop(core *self);

uint32_t core_get(const core *self, int number);
void core_get_all(const core *self, uint32_t x[REGISTERS]);
void core_return(core *self, uint32_t value);

/* The bytes of a range of the bootloader's RAM, or NULL. */
uint8_t *core_ram(core *self, uint32_t address, uint32_t size);

/* The same for any memory. */
const uint8_t *core_view(core *self, uint32_t address, uint32_t size);

#endif
