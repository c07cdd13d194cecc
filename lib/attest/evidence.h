/* Evidence: the claims of this boot, signed with the ML-DSA-44 key of the device secret. */
#ifndef PQB_LIB_ATTEST_EVIDENCE_H
#define PQB_LIB_ATTEST_EVIDENCE_H

#include "lib/attest/job.h"

/* Writes a token of at most PQB_EVIDENCE_MAX bytes, whose nonce is the job's input and whose
 * pqb_measure is its argument. job->random.encryption is then fresh, and bound to the token. */
pqb_err pqb_evidence_make(pqb_job *job, pqb_cbor_writer *token);

/* Answers PQB_REQUEST_EVIDENCE. */
pqb_err pqb_evidence_answer(pqb_job *job);

#endif
