#include "examples/attempt.h"

#include <stddef.h>

#include "arch/riscv/csr.h"
#include "examples/console.h"
#include "pqboot/reason.h"

bool attempt_traps(uintptr_t address, attempt_action *action);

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
    return attempt_traps(address, action) ? exception_name(PQB_CSR_READ(mcause)) : NULL;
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
