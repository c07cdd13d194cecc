#include "lib/attest/seed.h"

#include "lib/attest/cache.h"
#include "lib/attest/random.h"
#include "lib/crypto/bytes.h"
#include "pqboot/try.h"

/* What is signed begins with a CBOR array, so no signature is ever drawn for this message. */
static const char message[] = "pqboot/v1/seed";
_Static_assert(sizeof(pqb_randomness) >= PQB_SEED_SIZE, "one draw is enough");

pqb_err pqb_seed_answer(pqb_job *job) {
    if (pqb_store_state(job->store)->services.era == 0) {
        /* An era begins with the signing cache. */
        pqb_source cache;
        PQB_TRY(pqb_cache_open(job, &cache));
    }
    PQB_TRY(pqb_random_advance(job));
    PQB_TRY(pqb_random_draw(job, message, sizeof message - 1));
    pqb_copy(job->answer, &job->random, PQB_SEED_SIZE);
    job->answer_size = PQB_SEED_SIZE;
    return PQB_OK;
}
