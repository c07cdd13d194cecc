/* Counts its starts in its place, and sleeps three times. Then it makes a call without the mark. */
#include "examples/console.h"
#include "pqboot/app.h"
#include "pqboot/app_board.h"
#include "pqboot/app_service.h"

/* PQB_CALL_NOTHING, and a harmless instruction where the mark would be. */
static void call_without_the_mark(void) {
    if (pqb_app_status()->handoff == PQB_HANDOFF_LOCKED) {
        pqb_app_fault(); /* there is no monitor to call */
    }
    __asm__ volatile("li a0, 0; ecall; lui zero, 0x50515" : : : "a0", "a1");
    print("napper: the call was served\n");
}

int main(void) {
    uint32_t *starts = pqb_app_place();
    print("napper: start ");
    print_number(++*starts);
    print(pqb_app_answer_waiting() == PQB_REQUEST_NONE ? "\n" : ", with an answer\n");
    switch (*starts) {
    case 1:
        pqb_app_sleep_for(1500);
        break;
    case 2:
        pqb_app_sleep_for(90 * 1000);
        break;
    case 3:
        pqb_board.shared->board = 0; /* as a bootloader of build 0 leaves it */
        pqb_app_sleep_for(777);
        break;
    case 4:
        call_without_the_mark();
        break;
    default:
        break;
    }
    return 0;
}
