/* What logger and logger-wake share, in the retention RAM of pqb_app_place(). */
#ifndef PQB_EXAMPLES_LOGGER_H
#define PQB_EXAMPLES_LOGGER_H

#include "pqboot/app.h"
#include "pqboot/app_service.h"

enum {
    LOGGER_SAMPLES = 60,
    LOGGER_PERIOD_MS = 60 * 1000,
};

typedef struct {
    uint32_t count;
    uint8_t samples[LOGGER_SAMPLES];
} logger_log;

/* The battery stands in for a sensor. */
static inline void logger_sample(logger_log *log) {
    if (log->count < LOGGER_SAMPLES) {
        log->samples[log->count++] = pqb_app_status()->battery;
    }
}

#endif
