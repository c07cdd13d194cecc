/* The privileged part of these cores, which is not the standard one that Unicorn has. */
#include "tests/esp32/model.h"

enum {
    MSTATUS = 0x300,
    MISA = 0x301, /* it reads as 0 here, so it shows no S-mode, as on the chips */
    MTVEC = 0x305,
    MSCRATCH = 0x340,
    MEPC = 0x341,
    MCAUSE = 0x342,
    MTVAL = 0x343,
    PMPADDR = 0x3B0,
    MPCCR = 0x7E2,
    MSTATUS_MPP = 0x1800,
    LOCKED = 0x80,

    ECALL = 0x00000073,
    MRET = 0x30200073,
    CAUSE_ILLEGAL = 2,
    CAUSE_USER_ECALL = 8,
};

static uint32_t config_of(uint32_t entry) {
    return model.now.csr[PMPCFG + entry / 4] >> 8 * (entry % 4) & 0xFF;
}

static bool matches(uint32_t entry, uint32_t address) {
    const uint32_t *bound = &model.now.csr[PMPADDR + entry];
    const uint32_t word = address >> 2;
    switch (config_of(entry) >> 3 & 3) {
    case 1:
        return word >= (entry > 0 ? bound[-1] : 0) && word < *bound;
    case 2:
        return word == *bound;
    case 3:
        return ((word ^ *bound) & ~(*bound ^ (*bound + 1))) == 0;
    default:
        return false;
    }
}

bool pmp_allows(uint32_t address, uint32_t access) {
    uint32_t found = 0;
    bool allowed = !model.now.user_mode;
    for (uint32_t entry = 0; entry < 16; entry++) {
        const uint32_t config = config_of(entry);
        if (matches(entry, address)) {
            found++;
            allowed = (config & access) != 0 || (!model.now.user_mode && (config & LOCKED) == 0);
        }
    }
    require(found <= 1, "PMP entries overlap at 0x%08x", address);
    return allowed;
}

void trap(uint32_t cause, uint32_t value) {
    core_state *now = &model.now;
    require(now->handed_off, "the bootloader traps at 0x%08x, with cause %u", now->pc, cause);
    now->csr[MEPC] = now->pc;
    now->csr[MCAUSE] = cause;
    now->csr[MTVAL] = value;
    now->csr[MSTATUS] = now->user_mode ? 0 : MSTATUS_MPP;
    now->user_mode = false;
    now->pc = now->csr[MTVEC] & ~0xFFU;
}

static void hand_off(void) {
    if (!model.now.handed_off) {
        model.now.handed_off = true;
        model.state = REMAPPED;
        check_hand_off();
    }
}

static void write_csr(uint32_t number, uint32_t value) {
    uint32_t *csr = &model.now.csr[number];
    if (number >= PMPADDR && number < PMPADDR + 16 && (config_of(number - PMPADDR) & LOCKED) != 0) {
        return;
    }
    if (number >= PMPCFG && number < PMPCFG + 4) {
        const uint32_t kept = (*csr >> 7 & 0x01010101) * 0xFF;
        *csr = (*csr & kept) | (value & ~kept);
        if (number == PMPCFG + 3 && (model.now.csr[PMPCFG] & LOCKED) != 0) {
            hand_off();
        }
        return;
    }
    if (number == MPCCR) {
        model.now.count = value;
    }
    require(number != MTVEC || (value & 0xFC) == 0, "mtvec is not aligned to 256 bytes");
    *csr = number == MSTATUS && model.board.lacks_user_mode ? value | MSTATUS_MPP : value;
}

static void access_csr(uint32_t instruction) {
    core_state *now = &model.now;
    const uint32_t number = instruction >> 20;
    const uint32_t source = instruction >> 15 & 31;
    const uint32_t operation = instruction >> 12 & 3;
    require((instruction & 0x7F) == 0x73 && operation != 0 &&
                (number == MSTATUS || number == MISA || number == MTVEC || number - MSCRATCH < 4 ||
                 number - PMPCFG < 4 || number - PMPADDR < 16 || number - MPCER < 3),
            "the instruction 0x%08x at 0x%08x is not modelled", instruction, now->pc);
    const uint32_t operand = (instruction >> 14 & 1) != 0 ? source : now->x[source];
    const uint32_t count = counter_read();
    const uint32_t old = number == MPCCR ? count : now->csr[number];
    now->x[instruction >> 7 & 31] = old;
    now->x[0] = 0;
    now->pc += 4;
    if (operation == 1 || source != 0) {
        write_csr(number, operation == 1   ? operand
                          : operation == 2 ? old | operand
                                           : old & ~operand);
    }
}

void execute_privileged(uint32_t instruction) {
    core_state *now = &model.now;
    if (now->user_mode) {
        trap(instruction == ECALL ? CAUSE_USER_ECALL : CAUSE_ILLEGAL,
             instruction == ECALL ? 0 : instruction);
    } else if (instruction == MRET) {
        now->user_mode = (now->csr[MSTATUS] & MSTATUS_MPP) == 0;
        now->pc = now->csr[MEPC];
        hand_off();
    } else {
        access_csr(instruction);
    }
}
