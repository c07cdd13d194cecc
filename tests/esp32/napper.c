/* Counts its starts in its place, and sleeps twice. Then it makes a call without the mark. */
#include "examples/console.h"
#include "pqboot/app.h"
#include "pqboot/app_service.h"

int main(void) {
    uint32_t *starts = pqb_app_place();
    print("napper: start ");
    print_number(++*starts);
    print(pqb_app_answer_waiting() == PQB_REQUEST_NONE ? "\n" : ", with an answer\n");
    if (pqb_app_status()->cause == PQB_CAUSE_FAULT) {
        return 0;
    }
    if (*starts == 1) {
        pqb_app_sleep_for(1500);
    } else if (*starts == 2) {
        pqb_app_sleep_for(90 * 1000);
    } else if (pqb_app_status()->handoff == PQB_HANDOFF_LOCKED) {
        pqb_app_fault(); /* there is no monitor to call */
    }
    /* PQB_CALL_NOTHING, and a harmless instruction where the mark would be. */
    __asm__ volatile("li a0, 0; ecall; lui zero, 0x50515" : : : "a0", "a1");
    print("napper: the call was served\n");
    return 0;
}
