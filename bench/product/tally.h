/* What the reporter tells the host of its own work since the last reset. */
#ifndef PQB_BENCH_PRODUCT_TALLY_H
#define PQB_BENCH_PRODUCT_TALLY_H

#include "pqboot/mailbox.h"
#include "pqboot/port/meter.h"

/* It lies at the start of pqb_app_place(). */
typedef struct {
    pqb_meter flash;
    uint32_t instructions; /* the client's, without those of the link and the flash drivers */
    uint32_t result;       /* a pqb_err, once it sleeps */
} bench_tally;

#endif
