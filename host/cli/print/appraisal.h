/* An appraisal, as `pqboot attest` prints it. */
#ifndef PQB_HOST_CLI_PRINT_APPRAISAL_H
#define PQB_HOST_CLI_PRINT_APPRAISAL_H

#include "host/fleet/attest/evidence.h"

/* Prints the claims, unless their signature failed. A failed check is recorded as a refusal. */
bool print_appraisal(const char *name, const pqb_claims *claims, unsigned failed);

/* For a device that gave no token, after that failure has been recorded. */
void print_no_evidence(void);

#endif
