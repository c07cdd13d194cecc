/* Randomness for a device that may have no entropy at all.
 *
 * It is derived from the device secret, a counter, a seed, the message, and the board's entropy if
 * any. The counter is an era, a batch and an index. The index is in retention RAM, and moves before
 * each use. When it is lost the next batch is journalled, and when the journal is lost the next era
 * begins. Should a counter repeat even so, only the very same message gets the same randomness.
 *
 * The seed is what a later thief lacks (P7). Each batch takes one from lib/store/ratchet.h, and
 * each draw replaces it with its hash. */
#ifndef PQB_LIB_ATTEST_RANDOM_H
#define PQB_LIB_ATTEST_RANDOM_H

#include "lib/attest/job.h"

/* Moves the counter and the seed on, and leaves what one draw needs in job->draw. The state must
 * have an era. */
pqb_err pqb_random_advance(pqb_job *job);

/* Fills job->random, for this message. Each advance is for one draw. */
pqb_err pqb_random_draw(pqb_job *job, const void *message, uint32_t size);

#endif
