/* Stores to its own code at every start. Version 1.1 gives up instead, and 1.2 sleeps once it
 * has failed twice. */
#include "examples/console.h"
#include "pqboot/app.h"

int main(void) {
    const uint8_t variant = pqb_app_status()->version.minor;
    print("crasher: ");
    print_number(pqb_app_fault_count());
    print(" faults, cause ");
    print_number(pqb_app_status()->faults.cause);
    print("\n");
    if (variant == 1) {
        pqb_app_fault();
    }
    if (variant == 2 && pqb_app_fault_count() >= 2) {
        pqb_app_sleep();
    }
    __asm__ volatile("auipc t0, 0\n.globl crash\ncrash: sb zero, 0(t0)" : : : "t0");
    return 0;
}
