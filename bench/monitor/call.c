/* Measures an empty call on the monitor of the shipped boot.bin, whose symbols it is linked
 * against. It starts the monitor itself, with the PMP wide open so that it can see the monitor's
 * stack, and sends two words to the UART: the instructions, and the bytes of that stack. */
#include <stddef.h>

#include "arch/riscv/csr.h"
#include "firmware/monitor/monitor.h"
#include "lib/format/pmp.h"
#include "ports/qemu-virt/map.h"
#include "pqboot/reason.h"

extern volatile uint32_t __stack_bottom[], __stack_top[];
#define PAINT 0xA5A5A5A5U

void bench_start(void);

/* Reading minstret is a trap too, so the cost of one reading is taken off. */
static uint32_t count_call(void) {
    uint32_t counts[3];
    __asm__ volatile("csrr %0, minstret\n"
                     "csrr %1, minstret\n"
                     "li a0, %3\n"
                     "call pqb_monitor_call\n"
                     "csrr %2, minstret"
                     : "=&r"(counts[0]), "=&r"(counts[1]), "=&r"(counts[2])
                     : "i"(PQB_CALL_NOTHING)
                     : "ra", "a0", "a1");
    return (counts[2] - counts[1]) - (counts[1] - counts[0]);
}

/* 0 if the call fails. */
static uint32_t measure_stack(void) {
    const size_t words = ((uintptr_t)__stack_top - (uintptr_t)__stack_bottom) / 4;
    for (size_t i = 0; i < words; i++) {
        __stack_bottom[i] = PAINT;
    }
    if (pqb_monitor_call(PQB_CALL_NOTHING, 0, 0, 0, 0, 0).status != PQB_OK) {
        return 0;
    }
    size_t untouched = 0;
    while (__stack_bottom[untouched] == PAINT) {
        untouched++;
    }
    return 4 * (words - untouched);
}

static void send(uint32_t word) {
    for (unsigned shift = 0; shift < 32; shift += 8) {
        *(volatile uint8_t *)VIRT_UART = (uint8_t)(word >> shift);
    }
}

__attribute__((used)) static void in_user_mode(void) {
    send(count_call());
    send(measure_stack());
    (void)pqb_monitor_call(PQB_CALL_POWER_OFF, 0, 0, 0, 0, 0);
}

__attribute__((naked)) static void enter_user_mode(void) {
    __asm__("la sp, bench_stack_top\nj in_user_mode");
}

__attribute__((used)) static void in_machine_mode(void) {
    PQB_CSR_WRITE(pmpaddr0, UINTPTR_MAX);
    PQB_CSR_WRITE(pmpcfg0, PQB_PMP_NAPOT | PQB_ACCESS_ALL);
    pqb_monitor_start((uintptr_t)enter_user_mode);
}

__attribute__((naked)) void bench_start(void) {
    __asm__("la sp, __stack_top\nj in_machine_mode");
}
