/* A wake program that does what the test has left in the application's retention RAM. */
#include "pqboot/app.h"
#include "pqboot/app_service.h"
#include "pqboot/app_wake.h"

enum {
    SLEEP_AGAIN,
    PLAIN_SLEEP,
    RAISE_THREAT,
    ASK_EVIDENCE,
    TRAP,
    LOAD,
    RETURN,
    POWER_OFF,
    JUMP,
    HANG,
};

/* Its first value comes from the program's own bytes. */
static volatile uint32_t initialised = 0x600D;
static volatile uint32_t zeroed;

int main(void) {
    const uint32_t *place = pqb_app_place();
    const uintptr_t address = place[2];
    if (initialised != 0x600D || zeroed != 0 || !pqb_app_is_wake_program()) {
        pqb_app_fault();
    }
    switch (place[1]) {
    case PLAIN_SLEEP:
        pqb_app_sleep();
        break;
    case RAISE_THREAT:
        (void)pqb_app_report_threat(PQB_THREAT_HIGH);
        break;
    case ASK_EVIDENCE:
        (void)pqb_app_ask_evidence("eight or more", PQB_NONCE_MIN, PQB_MEASURE_AT_BOOT);
        break;
    case TRAP:
        __asm__ volatile("unimp");
        break;
    case LOAD:
        zeroed = *(const volatile uint32_t *)address;
        break;
    case RETURN:
        return 0;
    case POWER_OFF:
        pqb_app_power_off();
        break;
    case JUMP:
        ((void (*)(void))address)();
        break;
    case HANG:
        for (;;) {
            __asm__ volatile("wfi");
        }
    default:
        break;
    }
    pqb_app_sleep_into_wake_program(0);
    return 0;
}
