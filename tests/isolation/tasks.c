/* A small preemptive kernel that knows nothing of the monitor: two tasks under a timer, a yield by
 * ecall, a critical section, wfi, and an interrupt from the UART. */
#include <stdbool.h>

#include "arch/riscv/csr.h"
#include "examples/console.h"
#include "ports/qemu-virt/map.h"
#include "pqboot/app.h"

#define WORD(address) (*(volatile uint32_t *)(address))
#define UART_INTERRUPTS (*(volatile uint8_t *)(VIRT_UART + 1))
#define PLIC_CLAIM WORD(VIRT_PLIC + 0x200004)

enum {
    SLICE = 100, /* ticks of 100 instructions */
    ROUNDS = 50000,
    TIMER = 7,
    EXTERNAL = 11,
    VECTORED = 1,
    UART_SOURCE = 10,
    UART_READY_TO_SEND = 2,
    SAVED_PC = 0,
    SAVED_STATUS = 2,
};

void task_vectors(void);
uintptr_t *schedule(uintptr_t *saved);
void on_device_interrupt(void);

static _Alignas(16) uintptr_t second_stack[256];
static uintptr_t *waiting;
static volatile uint32_t preemptions, yields, device_source, second_rounds, second_result;

uintptr_t *schedule(uintptr_t *saved) {
    const uintptr_t cause = PQB_CSR_READ(mcause);
    if (cause == (PQB_MCAUSE_INTERRUPT | TIMER)) {
        preemptions++;
        WORD(VIRT_MTIMECMP) = WORD(VIRT_MTIME) + SLICE;
    } else if (cause == PQB_MCAUSE_MACHINE_ECALL) {
        yields++;
        saved[SAVED_PC] += 4;
    } else {
        pqb_app_fault();
    }
    uintptr_t *next = waiting;
    waiting = saved;
    return next;
}

__attribute__((interrupt)) void on_device_interrupt(void) {
    device_source = PLIC_CLAIM;
    UART_INTERRUPTS = 0;
    PLIC_CLAIM = device_source;
}

/* Its result depends on every register that it uses outliving every switch. */
static uint32_t compute(uint32_t seed, volatile uint32_t *rounds) {
    uint32_t a = seed;
    uint32_t b = ~seed;
    for (uint32_t i = 0; i < ROUNDS; i++) {
        a = a * 69069 + (b >> 7);
        b ^= a + i;
        *rounds = i;
    }
    return a ^ b;
}

static void second_task(void) {
    second_result = compute(2, &second_rounds);
    for (;;) {
    }
}

static void check(const char *claim, bool holds) {
    print(holds ? "ok: " : "NOT: ");
    print(claim);
    print("\n");
}

static void start_kernel(void) {
    waiting = second_stack + 256 - 32;
    waiting[SAVED_PC] = (uintptr_t)second_task;
    waiting[SAVED_STATUS] = PQB_MSTATUS_MPP | PQB_MSTATUS_MPIE;
    WORD(VIRT_MTIMECMP) = WORD(VIRT_MTIME) + SLICE;
    WORD(VIRT_MTIMECMP + 4) = 0;
    PQB_CSR_WRITE(mtvec, (uintptr_t)task_vectors | VECTORED);
    PQB_CSR_WRITE(mie, 1 << TIMER | 1 << EXTERNAL);
    __asm__ volatile("csrsi mstatus, 8");
}

static void check_critical_section(void) {
    __asm__ volatile("csrci mstatus, 8");
    const uint32_t before = preemptions;
    __asm__ volatile("wfi");
    check("wfi waits for the timer", (PQB_CSR_READ(mip) & 1 << TIMER) != 0);
    check("a masked interrupt waits", preemptions == before);
    __asm__ volatile("csrsi mstatus, 8");
    check("it comes once unmasked", preemptions > before);
}

static void check_device_interrupt(void) {
    WORD(VIRT_PLIC + 4 * UART_SOURCE) = 1;
    WORD(VIRT_PLIC + 0x2000) = 1 << UART_SOURCE;
    UART_INTERRUPTS = UART_READY_TO_SEND;
    while (device_source == 0) {
    }
    check("the UART interrupts", device_source == UART_SOURCE);
}

int main(void) {
    volatile uint32_t rounds = 0;
    const uint32_t alone[2] = {compute(1, &rounds), compute(2, &rounds)};
    start_kernel();
    const uint32_t first_result = compute(1, &rounds);
    check("the tasks take turns", preemptions > 20 && second_rounds > ROUNDS / 2);
    while (second_result == 0) {
    }
    check("their registers survive", first_result == alone[0] && second_result == alone[1]);
    __asm__ volatile("ecall" : : : "memory");
    check("ecall yields", yields == 1);
    check_critical_section();
    check_device_interrupt();
    return 0;
}
