/* The device's half of the check-in, whose bytes lib/format/protocol.h describes. */
#ifndef PQB_LIB_ATTEST_CHECKIN_H
#define PQB_LIB_ATTEST_CHECKIN_H

#include "lib/attest/job.h"

/* Answers PQB_REQUEST_CHECKIN_SEAL, and leaves what opens the response in retention RAM. */
pqb_err pqb_checkin_request(pqb_job *job);

/* Answers PQB_REQUEST_CHECKIN_OPEN. Only the true response ends the wait, and only once. */
pqb_err pqb_checkin_take_response(pqb_job *job);

#endif
