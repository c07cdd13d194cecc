#include "pqboot/app_wake.h"

#include "client/short.h"
#include "pqboot/app.h"
#include "pqboot/app_board.h"

void pqb_app_sleep_into_wake_program(uint32_t milliseconds) {
    /* Only a full boot can store the server's threat level. */
    pqb_board.shared->app_state.wake = pqb_short_order_is_urgent() ? 0 : PQB_WAKE_REQUEST;
    pqb_app_sleep_for(milliseconds);
}

void pqb_app_ask_for_application(void) {
    pqb_app_restart();
}

bool pqb_app_is_wake_program(void) {
    return pqb_app_status()->why == PQB_STATUS_WHY_TICKET;
}
