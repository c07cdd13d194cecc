/* Randomness for the application, which may have none of its own. */
#ifndef PQB_LIB_ATTEST_SEED_H
#define PQB_LIB_ATTEST_SEED_H

#include "lib/attest/job.h"

/* Answers PQB_REQUEST_SEED. A seed says nothing of the device, or of any other randomness. */
pqb_err pqb_seed_answer(pqb_job *job);

#endif
