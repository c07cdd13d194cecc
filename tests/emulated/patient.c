/* Outlasts a watchdog of one second twice: first by feeding it, then by confirming. */
#include "pqboot/app.h"

/* QEMU's clock gives each instruction a nanosecond, and a turn of this loop has at least four. */
static void wait_a_while(void) {
    for (volatile uint32_t turn = 0; turn < 25000000; turn++) {
    }
}

int main(void) {
    for (unsigned i = 0; i < 11 && pqb_app_status()->trial; i++) {
        pqb_app_feed_watchdog();
        wait_a_while();
    }
    if (pqb_app_confirm() != PQB_OK) {
        return 1;
    }
    for (unsigned i = 0; i < 11 && pqb_app_status()->trial; i++) {
        wait_a_while();
    }
    return 0;
}
