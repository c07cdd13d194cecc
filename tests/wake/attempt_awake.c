/* examples/attempt.h for a wake program. Under `locked` it survives each attempt, as the
 * application does. Under `monitor` any trap ends it, so it makes only the attempt that the test
 * has numbered in retention RAM, and says which that is beforehand. */
#include <stddef.h>

#include "client/monitor.h"
#include "examples/attempt.h"
#include "examples/console.h"
#include "pqboot/app_service.h"

bool attempt_traps(uintptr_t address, attempt_action *action);

static bool is_chosen(void) {
    static uint32_t number;
    return ++number == ((const uint32_t *)pqb_app_place())[1];
}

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
    print(why != NULL ? why : ": SUCCEEDED\n");
}

const char *attempt_catch(attempt_action *action, uintptr_t address) {
    return attempt_traps(address, action) ? ": stopped\n" : NULL;
}

void attempt(const char *verb, const char *object, attempt_action *action, uintptr_t address) {
    if (!pqb_under_monitor()) {
        attempt_report(verb, object, attempt_catch(action, address));
    } else if (is_chosen()) {
        attempt_report(verb, object, ": tried\n");
        action(address);
        attempt_report(verb, object, NULL);
    }
}

/* The build gives this name to the intruder's calls of the monitor. */
pqb_call_result attempt_monitor_call(uintptr_t call, uintptr_t a1, uintptr_t a2, uintptr_t a3,
                                     uintptr_t a4, uintptr_t a5) {
    if (is_chosen()) {
        attempt_report("call", "the monitor", ": tried\n");
        (void)pqb_board.monitor_call(call, a1, a2, a3, a4, a5);
        attempt_report("call", "the monitor", NULL);
    }
    return (pqb_call_result){0, 0};
}

void attempt_call(const char *verb, const char *object, pqb_call_result result) {
    (void)verb, (void)object, (void)result;
}
