/* An application and its wake program in one. The wake program makes the attempt that the test has
 * left in their place, which should end in a fault. */
#include "examples/console.h"
#include "pqboot/app.h"
#include "pqboot/app_flash.h"
#include "pqboot/app_service.h"
#include "pqboot/app_wake.h"

typedef struct {
    uint32_t verb;
    uint32_t address;
} attempt;

static void make(attempt wanted) {
    uint32_t word = 0;
    switch (wanted.verb) {
    case 'l':
        print_number(*(const volatile uint32_t *)wanted.address);
        break;
    case 's':
        *(volatile uint32_t *)wanted.address = 0;
        break;
    case 'j':
        ((void (*)(void))wanted.address)();
        break;
    case 'r':
        if (pqb_app_flash_read(wanted.address, &word, sizeof word) != PQB_OK) {
            pqb_app_fault();
        }
        break;
    case 'w':
        __asm__ volatile("wfi");
        break;
    default:
        return;
    }
    print("prowler: SUCCEEDED\n");
}

int main(void) {
    const attempt *wanted = pqb_app_place();
    if (pqb_app_is_wake_program()) {
        print("prowler: trying\n");
        make(*wanted);
    } else if (pqb_app_status()->cause == PQB_CAUSE_POWER_ON) {
        pqb_app_sleep_into_wake_program(1);
    }
    pqb_app_power_off();
    return 0;
}
