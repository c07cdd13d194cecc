/* Unicorn runs the unprivileged instructions. It is kept in U-mode, so that each privileged one
 * stops it and comes to the model; so does a call to the ROM, whose bytes are all zero. */
#include <string.h>
#include <unicorn/unicorn.h>

#include "host/lab/cycles/pipeline.h"
#include "tests/esp32/model.h"

enum {
    STUB = 0x1000,
    STUB_SIZE = 0x1000,
    ROM_SIZE = 0x2000,
    KNOWN_BLOCKS = 0x8000,
    LONGEST_BLOCK = 0x2000,
    OPCODE_ATOMIC = 0x2F,
    WFI = 0x10500073,
    CAUSE_FETCH_FAULT = 1,
    CAUSE_LOAD_FAULT = 5,
    CAUSE_STORE_FAULT = 7,
};

typedef struct {
    uint32_t address, size;
    block_cost cost;
} known_block;

static known_block known[KNOWN_BLOCKS], last;
static bool excepted;
static uint32_t fault; /* the cause of an access that the PMP refused, or 0 */
static uint32_t fault_address;

static void check(uc_err result) {
    require(result == UC_ERR_OK, "Unicorn: %s, after 0x%08x", uc_strerror(result), model.now.pc);
}

static void on_exception(uc_engine *uc, uint32_t number, void *context) {
    (void)number, (void)context;
    excepted = true;
    uc_emu_stop(uc);
}

static void guard(uc_engine *uc, uint32_t address, uint32_t access, uint32_t cause) {
    if (fault == 0 && model.now.handed_off && !pmp_allows(address, access)) {
        fault = cause;
        fault_address = address;
        uc_emu_stop(uc);
    }
}

static void require_no_atomics(const uint8_t *code, uint32_t address, uint32_t size) {
    for (uint32_t at = 0; at < size; at += (code[at] & 3) == 3 ? 4 : 2) {
        rule((code[at] & 0x7F) != OPCODE_ATOMIC, "this core has no atomics, at 0x%08x",
             address + at);
    }
}

static const known_block *block_at(uc_engine *uc, uint32_t address, uint32_t size) {
    known_block *block = &known[address / 2 % KNOWN_BLOCKS];
    if (block->address != address || block->size != size) {
        uint8_t code[LONGEST_BLOCK];
        require(size <= sizeof code, "a block at 0x%08x is too long", address);
        check(uc_mem_read(uc, address, code, size));
        if (!model.chip->has_atomics) {
            require_no_atomics(code, address, size);
        }
        *block = (known_block){address, size, pipeline_cost(code, size)};
    }
    return block;
}

/* A block's cycles depend on where it leads, so it is paid for when the next begins. */
static void pay_for_last_block(uint32_t next) {
    spend_instructions(last.cost.instructions, next == last.address + last.size
                                                   ? last.cost.cycles_falling_through
                                                   : last.cost.cycles_leaving);
    last = (known_block){0};
}

/* Otherwise each trial would translate the rest of the boot for itself. */
static void translate_ahead(uc_engine *uc, uint32_t entry) {
    const uint32_t end = entry + glitch_program_entered(entry);
    for (uint32_t address = entry; address < end; address += 2) {
        if (glitch_expects_block(address)) {
            check(uc_ctl_request_cache(uc, (uint64_t)address, &(uc_tb){0}));
        }
    }
}

static void show_to_campaign(uc_engine *uc, uint32_t address, uint32_t size) {
    if (glitch_reaches_program(address)) {
        uint32_t registers[32] = {0};
        for (int i = 1; i < 32; i++) {
            check(uc_reg_read(uc, UC_RISCV_REG_X0 + i, &registers[i]));
        }
        glitch_start_program(registers);
    }
    require(address - STUB >= STUB_SIZE, "nothing is at 0x%08x to run", address);
    /* A block that starts with an illegal instruction has no size. */
    glitch_fetch(address, size != 0 ? size : 2);
    translate_ahead(uc, address);
}

static void on_block(uc_engine *uc, uint64_t start, uint32_t size, void *context) {
    (void)context;
    const uint32_t address = (uint32_t)start;
    pay_for_last_block(address);
    guard(uc, address, MAY_EXECUTE, CAUSE_FETCH_FAULT);
    if (model.time >= model.watchdog_due && model.state == RUNNING) {
        watchdog_bite();
        uc_emu_stop(uc);
    }
    if (fault != 0 || address - ROM < ROM_SIZE) {
        return;
    }
    require(model.chip->sram == model.chip->sram_code ||
                address - model.chip->sram >= model.chip->sram_size,
            "0x%08x is fetched from the data bus", address);
    if (glitch_is_on()) {
        show_to_campaign(uc, address, size);
    }
    if (address - WINDOW < model.chip->mmu_entries * PAGE_SIZE) {
        cache_access(address - WINDOW, size, true);
    }
    last = *block_at(uc, address, size);
}

static void on_access(uc_engine *uc, uc_mem_type type, uint64_t start, int size, int64_t value,
                      void *context) {
    (void)value, (void)context;
    const chip_model *chip = model.chip;
    const uint32_t address = (uint32_t)start;
    const bool writes = type == UC_MEM_WRITE || type == UC_MEM_WRITE_UNMAPPED;
    const uint32_t access = writes ? MAY_WRITE : MAY_READ;
    guard(uc, address, access, writes ? CAUSE_STORE_FAULT : CAUSE_LOAD_FAULT);
    if (fault != 0) {
        return;
    }
    if (address - chip->data_window < chip->mmu_entries * PAGE_SIZE) {
        cache_access(address - chip->data_window, (uint32_t)size, false);
    } else if (address - KEPT_RAM < chip->kept_ram_size) {
        apm_check_core(address, access);
    }
}

static bool on_unmapped(uc_engine *uc, uc_mem_type type, uint64_t address, int size, int64_t value,
                        void *context) {
    on_access(uc, type, address, size, value, context);
    require(fault != 0, "nothing is at 0x%08x, which the code after 0x%08x uses", (uint32_t)address,
            last.address);
    return false;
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

/* Maps memory at its address, and at a second if it has one. */
static void map(uc_engine *uc, uint32_t address, uint32_t second, uint32_t size, uint32_t access,
                uint8_t *bytes) {
    check(uc_mem_map_ptr(uc, address, size, access, bytes));
    if (second != 0 && second != address) {
        check(uc_mem_map_ptr(uc, second, size, access, bytes));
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
    check(uc_mem_map(uc, STUB, STUB_SIZE, UC_PROT_ALL));
    check(uc_mem_write(uc, STUB, stub, sizeof stub));
    check(uc_emu_start(uc, STUB, 0, 0, 0));
}

static void on_instruction(uc_engine *uc, uint64_t address, uint32_t size, void *context) {
    (void)context;
    uint32_t ra = 0;
    if (!glitch_is_trial()) {
        check(uc_reg_read(uc, UC_RISCV_REG_RA, &ra));
    }
    if (address - ROM >= ROM_SIZE && glitch_skips((uint32_t)address, ra)) {
        const uint32_t next = (uint32_t)address + size;
        check(uc_reg_write(uc, UC_RISCV_REG_PC, &next));
    }
}

/* Unicorn takes its callbacks as data pointers, which ISO C has no conversion for. */
#define ADD_HOOK(uc, type, callback)                                                               \
    check(uc_hook_add(uc, &(uc_hook){0}, type, __extension__(void *)(callback), NULL, 1, 0))

static uc_engine *open_engine(void) {
    const chip_model *chip = model.chip;
    const uint32_t window_size = chip->mmu_entries * PAGE_SIZE;
    uc_engine *uc = NULL;
    check(uc_open(UC_ARCH_RISCV, UC_MODE_RISCV32, &uc));
    ADD_HOOK(uc, UC_HOOK_INTR, on_exception);
    enter_user_mode(uc);
    check(uc_mem_map(uc, ROM, ROM_SIZE, UC_PROT_EXEC));
    check(uc_mmio_map(uc, REGISTERS, REGISTERS_SIZE, on_register_read, NULL, on_register_write,
                      NULL));
    map(uc, chip->sram, chip->sram_code, chip->sram_size, UC_PROT_ALL, model.sram);
    map(uc, KEPT_RAM, chip->kept_ram_alias, chip->kept_ram_size, UC_PROT_ALL, model.kept_ram);
    map(uc, WINDOW, chip->data_window, window_size, UC_PROT_READ | UC_PROT_EXEC, cache_view());
    memset(known, 0, sizeof known);
    ADD_HOOK(uc, UC_HOOK_BLOCK, on_block);
    if (glitch_is_on()) {
        ADD_HOOK(uc, UC_HOOK_CODE, on_instruction);
    }
    ADD_HOOK(uc, UC_HOOK_MEM_READ | UC_HOOK_MEM_WRITE, on_access);
    ADD_HOOK(uc, UC_HOOK_MEM_READ_UNMAPPED | UC_HOOK_MEM_WRITE_UNMAPPED, on_unmapped);
    return uc;
}

static void run_until_stopped(uc_engine *uc) {
    core_state *now = &model.now;
    for (int i = 1; i < 32; i++) {
        check(uc_reg_write(uc, UC_RISCV_REG_X0 + i, &now->x[i]));
    }
    excepted = false;
    fault = 0;
    const uc_err result = uc_emu_start(uc, now->pc, 0, 0, 0);
    check(fault != 0 ? UC_ERR_OK : result);
    for (int i = 1; i < 32; i++) {
        check(uc_reg_read(uc, UC_RISCV_REG_X0 + i, &now->x[i]));
    }
    check(uc_reg_read(uc, UC_RISCV_REG_PC, &now->pc));
}

static void step(uc_engine *uc) {
    run_until_stopped(uc);
    pay_for_last_block(last.address + last.size);
    if (model.state != RUNNING) {
        return;
    }
    if (fault != 0) {
        trap(fault, fault_address);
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
            /* A campaign reads each block afresh, so stale translations cannot mislead it. */
            model.state = model.state == REMAPPED && glitch_is_on() ? RUNNING : model.state;
        }
        check(uc_close(uc));
    } while (model.state == REMAPPED);
}
