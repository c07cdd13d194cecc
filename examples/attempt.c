#include "examples/attempt.h"

#include <stddef.h>

#include "arch/riscv/csr.h"
#include "examples/console.h"
#include "pqboot/reason.h"

static void *way_back[5];

void attempt_load(uintptr_t address) {
    (void)*(const volatile uint32_t *)address;
}

void attempt_store(uintptr_t address) {
    *(volatile uint32_t *)address = 0;
}

void attempt_jump(uintptr_t address) {
    ((void (*)(void))address)();
}

void attempt_report(const char *verb, const char *object, const char *why) {
    print(verb);
    print(" ");
    print(object);
    print(why != NULL ? ": stopped (" : ": SUCCEEDED");
    print(why != NULL ? why : "");
    print(why != NULL ? ")\n" : "\n");
}

/* The trap vector. Interrupts are off anyway, so it needs no mret. */
__attribute__((aligned(4))) static void on_trap(void) {
    __builtin_longjmp(way_back, 1);
}

static const char *exception_name(uintptr_t cause) {
    switch (cause) {
    case PQB_MCAUSE_FETCH_FAULT:
        return "fetch fault";
    case PQB_MCAUSE_ILLEGAL:
        return "illegal instruction";
    case PQB_MCAUSE_LOAD_FAULT:
        return "load fault";
    case PQB_MCAUSE_STORE_FAULT:
        return "store fault";
    default:
        return "another exception";
    }
}

const char *attempt_catch(attempt_action *action, uintptr_t address) {
    static uintptr_t usual_vector;
    const char *why = NULL;
    usual_vector = PQB_CSR_READ(mtvec);
    if (__builtin_setjmp(way_back) == 0) {
        PQB_CSR_WRITE(mtvec, on_trap);
        action(address);
    } else {
        why = exception_name(PQB_CSR_READ(mcause));
    }
    PQB_CSR_WRITE(mtvec, usual_vector);
    return why;
}

void attempt(const char *verb, const char *object, attempt_action *action, uintptr_t address) {
    attempt_report(verb, object, attempt_catch(action, address));
}

static const char *refusal_name(uintptr_t status) {
    switch (status) {
#define REASON_CASE(symbol, number, name, explanation)                                             \
    case number:                                                                                   \
        return name;
        PQB_REASONS(REASON_CASE)
#undef REASON_CASE
    default:
        return NULL;
    }
}

void attempt_call(const char *verb, const char *object, pqb_call_result result) {
    attempt_report(verb, object, refusal_name(result.status));
}
