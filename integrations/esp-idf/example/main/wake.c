/* The wake program. It counts each wake, and asks for the application when a check-in is due. */
#include "pqboot/app_wake.h"
#include "sdkconfig.h"

extern uint32_t wakes; /* sensor.c's, in RTC RAM */

int main(void) {
    if (++wakes % CONFIG_SENSOR_WAKES != 0) {
        pqb_app_sleep_into_wake_program(CONFIG_SENSOR_SLEEP_SECONDS * 1000);
    }
    pqb_app_ask_for_application();
    return 0;
}
