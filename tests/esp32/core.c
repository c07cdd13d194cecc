/* Unicorn runs the unprivileged instructions. It is kept in U-mode, so that each privileged one
 * stops it and comes to the model; so does a call to the ROM, whose bytes are all zero. */
#include <unicorn/unicorn.h>

#include "tests/esp32/model.h"

enum {
    STUB = 0x1000,
    ROM_SIZE = 0x2000,
    WFI = 0x10500073,
    CAUSE_FETCH_FAULT = 1,
    CAUSE_LOAD_FAULT = 5,
    CAUSE_STORE_FAULT = 7,
};

static bool excepted;
static uint32_t fault; /* the cause of an access that the PMP refused, or 0 */

static void check(uc_err result) {
    require(result == UC_ERR_OK, "Unicorn: %s, after 0x%08x", uc_strerror(result), model.now.pc);
}

static void on_exception(uc_engine *uc, uint32_t number, void *context) {
    (void)number, (void)context;
    excepted = true;
    uc_emu_stop(uc);
}

static void guard(uc_engine *uc, uint64_t address, uint32_t access, uint32_t cause) {
    if (fault == 0 && !pmp_allows((uint32_t)address, access)) {
        fault = cause;
        uc_emu_stop(uc);
    }
}

static void on_block(uc_engine *uc, uint64_t address, uint32_t size, void *context) {
    (void)size, (void)context;
    guard(uc, address, MAY_EXECUTE, CAUSE_FETCH_FAULT);
}

static void on_access(uc_engine *uc, uc_mem_type type, uint64_t address, int size, int64_t value,
                      void *context) {
    (void)size, (void)value, (void)context;
    const bool writes = type == UC_MEM_WRITE;
    guard(uc, address, writes ? MAY_WRITE : MAY_READ,
          writes ? CAUSE_STORE_FAULT : CAUSE_LOAD_FAULT);
}

static bool reaches_register(uint64_t offset, unsigned size) {
    require(size == 4 && offset % 4 == 0, "a register is not accessed as a word");
    return fault == 0 && model.state == RUNNING;
}

static uint64_t on_register_read(uc_engine *uc, uint64_t offset, unsigned size, void *context) {
    (void)context;
    const uint32_t value =
        reaches_register(offset, size) ? register_read(REGISTERS + (uint32_t)offset) : 0;
    if (model.state != RUNNING) {
        uc_emu_stop(uc);
    }
    return value;
}

static void on_register_write(uc_engine *uc, uint64_t offset, unsigned size, uint64_t value,
                              void *context) {
    (void)context;
    if (reaches_register(offset, size)) {
        register_write(REGISTERS + (uint32_t)offset, (uint32_t)value);
    }
    if (model.state != RUNNING) {
        uc_emu_stop(uc);
    }
}

/* Where the buses differ, one only fetches and the other does not. */
static void map(uc_engine *uc, uint32_t data, uint32_t code, uint32_t size, uint32_t access,
                uint8_t *bytes) {
    check(uc_mem_map_ptr(uc, data, size, access | (data == code ? UC_PROT_EXEC : 0), bytes));
    if (data != code) {
        check(uc_mem_map_ptr(uc, code, size, UC_PROT_EXEC, bytes));
    }
}

static void enter_user_mode(uc_engine *uc) {
    static const uint32_t stub[] = {
        0xFFF00293, /* li t0, -1 */
        0x3B029073, /* csrw pmpaddr0, t0 */
        0x01F00293, /* li t0, 0x1F */
        0x3A029073, /* csrw pmpcfg0, t0 */
        0x30001073, /* csrw mstatus, zero */
        0x00000297, /* auipc t0, 0 */
        0x01028293, /* addi t0, t0, 16 */
        0x34129073, /* csrw mepc, t0 */
        0x30200073, /* mret */
    };
    check(uc_mem_map(uc, STUB, 0x1000, UC_PROT_ALL));
    check(uc_mem_write(uc, STUB, stub, sizeof stub));
    check(uc_emu_start(uc, STUB, 0, 0, 0));
}

/* Unicorn takes its callbacks as data pointers, which ISO C has no conversion for. */
#define ADD_HOOK(uc, type, callback)                                                               \
    check(uc_hook_add(uc, &(uc_hook){0}, type, __extension__(void *)(callback), NULL, 1, 0))

static uc_engine *open_engine(void) {
    const chip_model *chip = model.chip;
    const uint32_t writable = UC_PROT_READ | UC_PROT_WRITE;
    uc_engine *uc = NULL;
    check(uc_open(UC_ARCH_RISCV, UC_MODE_RISCV32, &uc));
    ADD_HOOK(uc, UC_HOOK_INTR, on_exception);
    enter_user_mode(uc);
    check(uc_mem_map(uc, ROM, ROM_SIZE, UC_PROT_EXEC));
    check(uc_mmio_map(uc, REGISTERS, REGISTERS_SIZE, on_register_read, NULL, on_register_write,
                      NULL));
    map(uc, chip->sram, chip->sram_code, chip->sram_size, writable, model.sram);
    map(uc, KEPT_RAM, KEPT_RAM, chip->kept_ram_size, writable, model.kept_ram);
    for (uint32_t i = 0; i < chip->mmu_entries && model.now.cache_enabled; i++) {
        if (model.now.mmu[i] != 0) {
            map(uc, chip->data_window + i * PAGE_SIZE, WINDOW + i * PAGE_SIZE, PAGE_SIZE,
                UC_PROT_READ, model.flash + (size_t)(model.now.mmu[i] - 1) * PAGE_SIZE);
        }
    }
    if (model.now.handed_off) {
        ADD_HOOK(uc, UC_HOOK_BLOCK, on_block);
        ADD_HOOK(uc, UC_HOOK_MEM_READ | UC_HOOK_MEM_WRITE, on_access);
    }
    return uc;
}

static void run_until_stopped(uc_engine *uc) {
    volatile_state *now = &model.now;
    for (int i = 1; i < 32; i++) {
        check(uc_reg_write(uc, UC_RISCV_REG_X0 + i, &now->x[i]));
    }
    excepted = false;
    fault = 0;
    check(uc_emu_start(uc, now->pc, 0, 0, 0));
    for (int i = 1; i < 32; i++) {
        check(uc_reg_read(uc, UC_RISCV_REG_X0 + i, &now->x[i]));
    }
    check(uc_reg_read(uc, UC_RISCV_REG_PC, &now->pc));
}

static void step(uc_engine *uc) {
    run_until_stopped(uc);
    if (model.state != RUNNING) {
        return;
    }
    if (fault != 0) {
        trap(fault);
        return;
    }
    /* Unicorn has moved past the instruction that stopped it. */
    uint32_t instruction = 0;
    model.now.pc -= 4;
    check(uc_mem_read(uc, model.now.pc, &instruction, sizeof instruction));
    if (model.now.pc - ROM < ROM_SIZE) {
        rom_call();
    } else if (instruction == WFI && !model.now.user_mode) {
        model.state = HALTED;
    } else {
        require(excepted || instruction == WFI, "Unicorn stopped at 0x%08x", model.now.pc);
        execute_privileged(instruction);
    }
}

void core_run(void) {
    do {
        uc_engine *uc = open_engine();
        for (model.state = RUNNING; model.state == RUNNING;) {
            step(uc);
        }
        check(uc_close(uc));
    } while (model.state == REMAPPED);
}
