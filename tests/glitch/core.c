#include "tests/glitch/core.h"

#include <err.h>
#include <string.h>

#include "host/base/error.h"
#include "tests/glitch/symbols.h"

enum {
    STUB = 0x1000,
    PAGE_SIZE = 0x1000,
    CAUSE_ILLEGAL = 2,
    OPCODE_SYSTEM = 0x73,
    MRET = 0x30200073,

    MSTATUS = 0x300,
    MTVEC = 0x305,
    MSCRATCH = 0x340,
    MEPC = 0x341,
    PMPCFG = 0x3A0,
    PMPADDR = 0x3B0,
    MSTATUS_MPP = 0x1800,
};

/* A range of addresses that the board answers. */
typedef struct {
    core *core;
    uint32_t start;
} window;

/* Where the code that runs from RAM lies. */
static uint32_t ram_code;
static uint32_t ram_code_size;

static void check(uc_err result) {
    if (result != UC_ERR_OK) {
        errx(2, "Unicorn: %s", uc_strerror(result));
    }
}

/* Unicorn 2.0 builds a tree of pages to lock at every store, though it has no threads to lock out.
 * These take the place of its two functions, which nearly halves the campaign's time. */
void *page_collection_lock_riscv32(void);
void page_collection_unlock_riscv32(void);

void *page_collection_lock_riscv32(void) {
    return NULL;
}

void page_collection_unlock_riscv32(void) {
}

uint32_t core_get(const core *self, int number) {
    uint32_t value = 0;
    check(uc_reg_read(self->engine, UC_RISCV_REG_X0 + number, &value));
    return value;
}

static void set(core *self, int number, uint32_t value) {
    if (number != 0) {
        check(uc_reg_write(self->engine, UC_RISCV_REG_X0 + number, &value));
    }
}

static void jump(core *self, uint32_t pc) {
    check(uc_reg_write(self->engine, UC_RISCV_REG_PC, &pc));
}

void core_get_all(const core *self, uint32_t x[REGISTERS]) {
    for (int i = 0; i < REGISTERS; i++) {
        x[i] = core_get(self, i);
    }
}

void core_return(core *self, uint32_t value) {
    set(self, A0, value);
    jump(self, core_get(self, RA));
}

void core_stop(core *self) {
    self->stopped = true;
    check(uc_emu_stop(self->engine));
}

uint8_t *core_ram(core *self, uint32_t address, uint32_t size) {
    const uint32_t offset = address - VIRT_BOOT_RAM;
    return offset < sizeof self->ram && size <= sizeof self->ram - offset ? self->ram + offset
                                                                          : NULL;
}

const uint8_t *core_view(core *self, uint32_t address, uint32_t size) {
    const uint8_t *bytes = core_ram(self, address, size);
    return bytes != NULL ? bytes : board_view(address, size);
}

/* NULL for a register that reads as zero, as the instruction counter does here. `frozen` takes the
 * bits that a PMP lock keeps. */
static uint32_t *find_csr(privileged_state *csr, uint32_t number, uint32_t *frozen) {
    protection *kept = &csr->protection;
    if (number - PMPCFG < 4) {
        *frozen = (kept->pmpcfg[number - PMPCFG] >> 7 & 0x01010101) * 0xFF;
        return &kept->pmpcfg[number - PMPCFG];
    }
    if (number - PMPADDR < 16) {
        *frozen = 0U - (((const uint8_t *)kept->pmpcfg)[number - PMPADDR] >> 7);
        return &kept->pmpaddr[number - PMPADDR];
    }
    switch (number) {
    case MSTATUS:
        return &csr->mstatus;
    case MTVEC:
        return &kept->mtvec;
    case MSCRATCH:
        return &kept->mscratch;
    case MEPC:
        return &csr->mepc;
    default:
        return NULL;
    }
}

static void access_csr(core *self, uint32_t instruction) {
    const uint32_t source = instruction >> 15 & 31;
    const uint32_t operand = (instruction >> 14 & 1) != 0 ? source : core_get(self, (int)source);
    uint32_t frozen = 0;
    uint32_t *csr = find_csr(&self->csr, instruction >> 20, &frozen);
    const uint32_t old = csr != NULL ? *csr : 0;
    const uint32_t results[] = {old, operand, old | operand, old & ~operand};
    if (csr != NULL) {
        *csr = (old & frozen) | (results[instruction >> 12 & 3] & ~frozen);
    }
    set(self, (int)(instruction >> 7 & 31), old);
}

/* Any real trap resets the board. */
static void on_exception(uc_engine *engine, uint32_t cause, void *context) {
    core *self = context;
    uint32_t next = 0;
    uint32_t instruction = 0;
    check(uc_reg_read(engine, UC_RISCV_REG_PC, &next));
    const uint8_t *bytes = core_view(self, next - 4, 4);
    if (bytes != NULL && cause == CAUSE_ILLEGAL && !self->csr.protection.user_mode) {
        memcpy(&instruction, bytes, 4);
    }
    if (instruction == MRET) {
        self->csr.protection.user_mode = (self->csr.mstatus & MSTATUS_MPP) == 0;
        jump(self, self->csr.mepc);
    } else if ((instruction & 0x7F) == OPCODE_SYSTEM && (instruction >> 12 & 3) != 0) {
        access_csr(self, instruction);
    } else {
        core_stop(self);
    }
}

static bool on_bad_fetch(uc_engine *engine, uc_mem_type type, uint64_t address, int size,
                         int64_t value, void *context) {
    (void)engine, (void)type, (void)size, (void)value;
    core *self = context;
    self->left_for = self->stopped ? self->left_for : (uint32_t)address;
    self->stopped = true;
    return false;
}

static uint64_t on_read(uc_engine *engine, uint64_t offset, unsigned size, void *context) {
    (void)engine;
    const window *self = context;
    uint32_t value = 0;
    if (!board_read(self->start + (uint32_t)offset, size, &value)) {
        core_stop(self->core);
    }
    return value;
}

static void on_write(uc_engine *engine, uint64_t offset, unsigned size, uint64_t value,
                     void *context) {
    (void)engine;
    const window *self = context;
    if (self->core->stopped ||
        !board_write(self->start + (uint32_t)offset, size, (uint32_t)value)) {
        core_stop(self->core);
    }
}

static void map_board(core *self, uint32_t start, uint32_t end) {
    static window windows[8];
    static size_t used;
    window *added = &windows[used++];
    *added = (window){self, start};
    check(uc_mmio_map(self->engine, start, end - start, on_read, added, on_write, added));
}

static void enter_user_mode(core *self) {
    static const uint32_t stub[] = {
        0xFFF00293, /* li t0, -1 */
        0x3B029073, /* csrw pmpaddr0, t0 */
        0x3A0FD073, /* csrwi pmpcfg0, 0x1F */
        0x30001073, /* csrw mstatus, zero */
        0x34101073, /* csrw mepc, zero */
        MRET,
    };
    check(uc_mem_map(self->engine, STUB, PAGE_SIZE, UC_PROT_ALL));
    check(uc_mem_write(self->engine, STUB, stub, sizeof stub));
    (void)uc_emu_start(self->engine, STUB, 0, 0, 0); /* it ends by fetching from 0 */
    check(uc_mem_unmap(self->engine, STUB, PAGE_SIZE));
}

/* Unicorn takes its callbacks as data pointers, which ISO C has no conversion for. */
#define ADD_HOOK(self, type, callback)                                                             \
    check(uc_hook_add((self)->engine, &(uc_hook){0}, (int)(type), __extension__(void *)(callback), \
                      self, (uint64_t)1, (uint64_t)0))

void core_open(core *self, uc_hook_type type, uc_cb_hookcode_t hook) {
    ram_code = symbol_address("__data_start") - VIRT_BOOT_RAM;
    ram_code_size = symbol_address("__data_end") - VIRT_BOOT_RAM - ram_code;
    check(uc_open(UC_ARCH_RISCV, UC_MODE_RISCV32, &self->engine));
    enter_user_mode(self);
    /* With a list of exits, and none in it, starting again keeps the translated code. */
    check(uc_ctl_exits_enable(self->engine));
    check(uc_mem_map(self->engine, VIRT_FLASH, VIRT_BOOT_SIZE, UC_PROT_READ | UC_PROT_EXEC));
    check(uc_mem_write(self->engine, VIRT_FLASH, board_view(VIRT_FLASH, VIRT_BOOT_SIZE),
                       VIRT_BOOT_SIZE));
    check(uc_mem_map_ptr(self->engine, VIRT_BOOT_RAM, sizeof self->ram, UC_PROT_ALL, self->ram));
    map_board(self, VIRT_UART, VIRT_FLASH);
    map_board(self, VIRT_FLASH + VIRT_BOOT_SIZE, VIRT_WATCHDOG + PAGE_SIZE);
    map_board(self, VIRT_APP_RAM, VIRT_RAM + VIRT_RAM_SIZE);
    ADD_HOOK(self, UC_HOOK_INTR, on_exception);
    ADD_HOOK(self, UC_HOOK_MEM_FETCH_PROT, on_bad_fetch);
    ADD_HOOK(self, type, hook);
}

/* Unicorn does not notice what the host writes. */
static void forget_other_code(core *self, const core *from, uint32_t offset, uint32_t size) {
    const uint64_t start = VIRT_BOOT_RAM + offset;
    if (memcmp(self->ram + offset, from->ram + offset, size) != 0) {
        check(uc_ctl_remove_cache(self->engine, start, start + size));
    }
}

/* The start-up code then stores the code that runs from RAM, which Unicorn notices. */
void core_reset(core *self) {
    memset(self->ram, HARNESS_RAM_PAINT, sizeof self->ram);
    /* The standard leaves MPP open at reset, so it has the value that is worst to keep. */
    self->csr = (privileged_state){.mstatus = MSTATUS_MPP};
    for (int i = 0; i < REGISTERS; i++) {
        set(self, i, 0);
    }
}

void core_copy(core *self, const core *from) {
    forget_other_code(self, from, ram_code, ram_code_size);
    if (board_sleeps()) {
        forget_other_code(self, from, 0, LAST_STEPS_SIZE);
    }
    memcpy(self->ram, from->ram, sizeof self->ram);
    self->csr = from->csr;
    for (int i = 0; i < REGISTERS; i++) {
        set(self, i, core_get(from, i));
    }
}

void core_run(core *self, uint32_t pc) {
    self->stopped = false;
    self->left_for = 0;
    /* An error is an access to nothing, which traps, or to the device that ends QEMU. */
    (void)uc_emu_start(self->engine, pc, 0, 0, 0);
}
