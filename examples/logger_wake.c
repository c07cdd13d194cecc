/* logger's wake program. It takes a sample, and at every 60th asks for the application. */
#include "examples/logger.h"
#include "pqboot/app_wake.h"

int main(void) {
    logger_log *log = pqb_app_place();
    logger_sample(log);
    if (log->count < LOGGER_SAMPLES) {
        pqb_app_sleep_into_wake_program(LOGGER_PERIOD_MS);
    }
    pqb_app_ask_for_application();
    return 0;
}
