/* Logs a sample each minute, and reports each hour. Its wake program, logger_wake.c, takes the
 * samples. Where that cannot run, every wake comes here, and the log is the same. */
#include "examples/logger.h"

#include "examples/console.h"
#include "pqboot/app_wake.h"

static void report(const logger_log *log) {
    uint32_t sum = 0;
    for (uint32_t i = 0; i < LOGGER_SAMPLES; i++) {
        sum += log->samples[i];
    }
    print("logger: the mean of ");
    print_number(LOGGER_SAMPLES);
    print(" samples is ");
    print_number(sum / LOGGER_SAMPLES);
    print("\n");
}

int main(void) {
    logger_log *log = pqb_app_place();
    if (pqb_app_confirm() != PQB_OK) {
        return 1;
    }
    if (pqb_app_status()->cause == PQB_CAUSE_WAKE) {
        logger_sample(log);
    }
    if (log->count >= LOGGER_SAMPLES) {
        report(log);
        log->count = 0;
    }
    print("logger: ");
    print_number(log->count);
    print(" samples wait\n");
    pqb_app_sleep_into_wake_program(LOGGER_PERIOD_MS);
    return 0;
}
