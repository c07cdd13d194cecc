/* The signing cache: the public half of the device's ML-DSA key, expanded into the last sectors of
 * the `tables` region. Signing with a changed matrix would leak the key, so the cache counts only
 * while it matches the seal in the journal. The era (see lib/attest/random.h) is stored before it.
 */
#ifndef PQB_LIB_ATTEST_CACHE_H
#define PQB_LIB_ATTEST_CACHE_H

#include "lib/attest/job.h"

/* The cache's sectors. Their size is 0 if the prepared keys of some bundle would reach them. */
pqb_region pqb_cache_region(const pqb_layout *layout);

/* Derives the signing key as job->seed, and gives its cache, just checked and built if need be. The
 * state then has the device's id and an era. A cache that was changed raises the threat level. */
pqb_err pqb_cache_open(pqb_job *job, pqb_source *cache);

#endif
