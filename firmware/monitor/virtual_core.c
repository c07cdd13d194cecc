#include "firmware/monitor/virtual_core.h"

#include <stddef.h>

#include "arch/riscv/csr.h"

enum {
    OPCODE_SYSTEM = 0x73,
    INSTRUCTION_MRET = 0x30200073,
    INSTRUCTION_WFI = 0x10500073,
    INSTRUCTION_SIZE = 4,

    /* The funct3 field of a CSR instruction. */
    CSR_WRITE = 1,
    CSR_SET = 2,
    CSR_CLEAR = 3,
    CSR_IMMEDIATE = 4,

    CSR_MISA = 0x301,
    CSR_MSTATUSH = 0x310,
    CSR_MIP = 0x344,
    CSR_MCONFIGPTR = 0xF15,

    /* In misa: the hypervisor, S-mode and U-mode, and what mstatus would have to turn on. */
    ABSENT_EXTENSIONS = 1 << ('H' - 'A') | 1 << ('S' - 'A') | 1 << ('U' - 'A') | 1 << ('F' - 'A') |
                        1 << ('D' - 'A') | 1 << ('Q' - 'A') | 1 << ('V' - 'A'),
    /* In mie and mip: the standard interrupts that are not M-mode's. */
    ABSENT_INTERRUPTS = 0xF777,

    MTVEC_VECTORED = 1,
    MTVEC_MODE = 3,
};

/* A register that is kept here, and the bits of it that a write changes. */
typedef struct {
    uintptr_t *value;
    uintptr_t writable;
} kept_csr;

/* It leaves mie for resume_at to set. */
static uintptr_t present_interrupts(void) {
    PQB_CSR_WRITE(mie, ~(uintptr_t)ABSENT_INTERRUPTS);
    return PQB_CSR_READ(mie);
}

static kept_csr find_kept(pqb_virtual_core *core, uint32_t number) {
    switch (number) {
    case 0x304:
        return (kept_csr){&core->mie, present_interrupts()};
    case 0x305:
        return (kept_csr){&core->mtvec, ~(uintptr_t)MTVEC_MODE | MTVEC_VECTORED};
    case 0x340:
        return (kept_csr){&core->mscratch, UINTPTR_MAX};
    case 0x341:
        return (kept_csr){&core->mepc, ~(uintptr_t)1};
    case 0x342:
        return (kept_csr){&core->mcause, UINTPTR_MAX};
    case 0x343:
        return (kept_csr){&core->mtval, UINTPTR_MAX};
    default:
        return (kept_csr){NULL, 0};
    }
}

/* U-mode cannot mask an interrupt that mie enables, so mie stands in for mstatus.MIE too. */
static void resume_at(const pqb_virtual_core *core, uintptr_t pc) {
    PQB_CSR_WRITE(mie, (core->mstatus & PQB_MSTATUS_MIE) != 0 ? core->mie : 0);
    PQB_CSR_WRITE(mepc, pc);
}

/* The registers that no write changes. misa, mip and mstatush take one and ignore it. */
static bool access_unkept(uint32_t number, bool writes, uintptr_t *value) {
    if (number == CSR_MSTATUSH || number == CSR_MCONFIGPTR) {
        *value = 0;
        return number == CSR_MSTATUSH ? sizeof *value == 4 : !writes;
    }
    if (!pqb_plain_csr_read(number, value)) {
        return false;
    }
    if (number == CSR_MISA || number == CSR_MIP) {
        *value &= ~(uintptr_t)(number == CSR_MISA ? ABSENT_EXTENSIONS : ABSENT_INTERRUPTS);
        return true;
    }
    return !writes;
}

static bool access_csr(pqb_virtual_core *core, pqb_frame *frame, uint32_t instruction) {
    const uint32_t number = instruction >> 20;
    const uint32_t source = instruction >> 15 & 31;
    const uint32_t funct3 = instruction >> 12 & 7;
    const uint32_t operation = funct3 & CSR_CLEAR;
    if ((instruction & 0x7F) != OPCODE_SYSTEM || operation == 0) {
        return false;
    }
    const uintptr_t operand =
        (funct3 & CSR_IMMEDIATE) != 0 || source == 0 ? source : frame->x[source];
    const kept_csr kept = find_kept(core, number);
    uintptr_t old = 0;
    if (kept.value != NULL) {
        old = *kept.value;
        *kept.value = kept.writable & (operation == CSR_WRITE ? operand
                                       : operation == CSR_SET ? old | operand
                                                              : old & ~operand);
    } else if (!access_unkept(number, operation == CSR_WRITE || source != 0, &old)) {
        return false;
    }
    frame->x[instruction >> 7 & 31] = old;
    return true;
}

bool pqb_virtual_execute(pqb_virtual_core *core, pqb_frame *frame, uint32_t instruction) {
    uintptr_t next = PQB_CSR_READ(mepc) + INSTRUCTION_SIZE;
    if (instruction == INSTRUCTION_MRET) {
        core->mstatus =
            PQB_MSTATUS_MPIE | ((core->mstatus & PQB_MSTATUS_MPIE) != 0 ? PQB_MSTATUS_MIE : 0);
        next = core->mepc;
    } else if (instruction == INSTRUCTION_WFI) {
        /* An enabled interrupt ends the wait, whatever mstatus.MIE says. */
        PQB_CSR_WRITE(mie, core->mie);
        __asm__ volatile("wfi");
    } else if (!access_csr(core, frame, instruction)) {
        return false;
    }
    resume_at(core, next);
    return true;
}

bool pqb_virtual_trap(pqb_virtual_core *core, uintptr_t cause) {
    const uintptr_t pc = PQB_CSR_READ(mepc);
    const uintptr_t base = core->mtvec & ~(uintptr_t)MTVEC_MODE;
    if (base == 0 || (cause == PQB_MCAUSE_FETCH_FAULT && pc == base)) {
        return false;
    }
    core->mepc = pc;
    core->mcause = cause == PQB_MCAUSE_USER_ECALL ? PQB_MCAUSE_MACHINE_ECALL : cause;
    core->mtval = PQB_CSR_READ(mtval);
    core->mstatus = (core->mstatus & PQB_MSTATUS_MIE) != 0 ? PQB_MSTATUS_MPIE : 0;
    const bool vectored =
        (core->mtvec & MTVEC_VECTORED) != 0 && (cause & PQB_MCAUSE_INTERRUPT) != 0;
    resume_at(core, base + (vectored ? 4 * (cause & ~PQB_MCAUSE_INTERRUPT) : 0));
    return true;
}
