/* Prints what the CSR instructions, mret and exceptions do. Up to "done", the output must be the
 * same on the real M-mode and on the monitor's imitation of it. The rest tells the cores apart. */
#include <stddef.h>

#include "arch/riscv/csr.h"
#include "examples/attempt.h"
#include "examples/console.h"

#define SHOW(instructions, operand)                                                                \
    do {                                                                                           \
        uintptr_t value = (operand);                                                               \
        __asm__ volatile("" instructions "\n" : "+r"(value) : : "t0");                             \
        show(instructions, value);                                                                 \
    } while (0)

/* In status.S. */
uint32_t status_checksum(void);

static void show(const char *what, uintptr_t value) {
    print(what);
    print(" -> ");
    print_number((uint32_t)value);
    print("\n");
}

static void write_read_only(uintptr_t value) {
    PQB_CSR_WRITE(mhartid, value);
}

static void read_missing(uintptr_t value) {
    __asm__ volatile("csrr %0, 0x7FF" : "+r"(value));
}

static void read_upper_half(uintptr_t value) {
    __asm__ volatile("csrr %0, 0xB80" : "+r"(value));
}

/* It names mstatus as a CSR instruction would, but its funct3 is none of theirs. */
static void resemble_a_csr_instruction(uintptr_t value) {
    __asm__ volatile(".word 0x30000073" : "+r"(value));
}

static void break_here(uintptr_t value) {
    __asm__ volatile("ebreak" : "+r"(value));
}

static void call_environment(uintptr_t value) {
    __asm__ volatile("ecall" : "+r"(value));
}

static void show_exception(const char *what, attempt_action *action, uintptr_t operand) {
    __asm__ volatile("csrsi mstatus, 8");
    (void)attempt_catch(action, operand);
    show(what, PQB_CSR_READ(mcause));
    show("  mepc", PQB_CSR_READ(mepc));
    show("  mtval", PQB_CSR_READ(mtval));
    show("  mstatus", PQB_CSR_READ(mstatus));
}

static void write_upper_status(uintptr_t value) {
    __asm__ volatile("csrw 0x310, %0" : : "r"(value));
}

static void read_configuration(uintptr_t value) {
    __asm__ volatile("csrr %0, 0xF15" : "+r"(value));
}

static void show_modes(void) {
    show("modes in misa", PQB_CSR_READ(misa) & (1 << ('S' - 'A') | 1 << ('U' - 'A')));
    __asm__ volatile("csrci mstatus, 8");
    PQB_CSR_WRITE(mie, UINTPTR_MAX);
    show("interrupts in mie", PQB_CSR_READ(mie));
    show("mstatush is illegal", attempt_catch(write_upper_status, 0) != NULL);
    show("mconfigptr is illegal", attempt_catch(read_configuration, 0) != NULL);
}

int main(void) {
    SHOW("csrrw %0, mscratch, %0", 0x12345670);
    SHOW("csrrs %0, mscratch, %0", 0x80000001);
    SHOW("csrrc %0, mscratch, %0", 0x00000030);
    SHOW("csrrsi %0, mscratch, 30", 0);
    SHOW("csrrci %0, mscratch, 5", 0);
    SHOW("csrrwi %0, mscratch, 17", 0);
    SHOW("csrrw %0, mscratch, zero", 1);
    SHOW("csrr %0, mscratch", 1);
    SHOW("csrw mscratch, %0; csrr zero, mscratch; csrs mscratch, zero; csrr %0, mscratch", 6);
    SHOW("csrrw sp, mscratch, sp; mv %0, sp; csrrw sp, mscratch, sp", 0);
    SHOW("csrw mcause, %0; csrr %0, mcause", 3);
    SHOW("csrw mtval, %0; csrr %0, mtval", 77);
    SHOW("csrw mie, %0; csrrw %0, mie, zero", 0x888);
    SHOW("csrc mip, %0; csrr %0, mip", 0x80);
    SHOW("csrr %0, mhartid", 1);
    show("extensions", PQB_CSR_READ(misa) & 0xFFFF);
    SHOW("csrr %0, misa; csrrw %0, misa, %0; andi %0, %0, 0x7FF", 0);
    SHOW("csrr t0, minstret; csrr %0, minstret; sltu %0, t0, %0", 0);
    show("mcycleh is illegal", attempt_catch(read_upper_half, 0) != NULL);
    SHOW("csrw mstatus, %0; la t0, 1f; csrw mepc, t0; mret; 1: csrr %0, mstatus; andi %0, %0, 0x88",
         0x1880);
    SHOW("csrw mstatus, %0; la t0, 1f; csrw mepc, t0; mret; 1: csrr %0, mstatus; andi %0, %0, 0x88",
         0x1808);
    show_exception("a write to mhartid", write_read_only, 0);
    show_exception("a missing CSR", read_missing, 0);
    show_exception("no CSR instruction", resemble_a_csr_instruction, 0);
    show_exception("ebreak", break_here, 0);
    show_exception("ecall", call_environment, 0);
    show_exception("a load from nowhere", attempt_load, 8);
    show("every instruction on mstatus", status_checksum());
    print("done\n");
    show_modes();
    return 0;
}
