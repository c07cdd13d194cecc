/* An application that does what FAULT names. Tests find each line by its comment. */
#include <assert.h>
#include <stdint.h>
#include <stdlib.h>

#include <pqboot/app.h>

#ifndef FAULT
#define FAULT store
#endif
#define KEPT __attribute__((noinline, used))

static inline __attribute__((always_inline)) void poke(volatile uint32_t *at) {
    *at = 1; /* store */
}

KEPT static void store(void) {
    poke((volatile uint32_t *)0x8003F004);
}

KEPT static void illegal(void) {
    __asm__ volatile("unimp"); /* illegal */
}

KEPT static void jump(void) {
    void (*volatile nowhere)(void) = NULL;
    nowhere(); /* NOLINT(clang-analyzer-core.CallAndMessage) */ /* jump */
    __asm__ volatile("nop");
}

KEPT static void give_up(void) {
    abort(); /* give_up */
}

KEPT static void fail_an_assertion(void) {
    assert(pqb_app_status()->version.major == 99);
}

/* As an RTOS does: it goes on after an ecall, and gives up on anything else. */
__attribute__((interrupt, aligned(4))) static void handler(void) {
    uintptr_t cause = 0;
    uintptr_t pc = 0;
    __asm__ volatile("csrr %0, mcause; csrr %1, mepc" : "=r"(cause), "=r"(pc));
    if (cause != 11) {
        pqb_app_fault();
    }
    __asm__ volatile("csrw mepc, %0" : : "r"(pc + 4));
}

static void take_an_ecall(void) {
    __asm__ volatile("csrw mtvec, %0; ecall" : : "r"(handler) : "memory");
}

KEPT static void store_with_a_handler(void) {
    take_an_ecall();
    store();
}

KEPT static void give_up_with_a_handler(void) {
    take_an_ecall();
    give_up();
}

int main(void) {
    FAULT();
    return 0;
}
