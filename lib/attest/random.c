#include "lib/attest/random.h"

#include "lib/crypto/bytes.h"
#include "lib/crypto/hmac.h"
#include "lib/store/ratchet.h"
#include "lib/store/retention.h"
#include "pqboot/try.h"

_Static_assert(sizeof(pqb_draw) <= PQB_RETAINED_SEQUENCE_SIZE, "it must fit");

/* `out` is zeroed. */
static void read_entropy(const pqb_job *job, uint8_t out[PQB_ENTROPY_SIZE]) {
    if (job->service->entropy != NULL) {
        job->service->entropy(job->device->port->context, out);
    }
}

static pqb_err begin_batch(pqb_job *job) {
    const pqb_service_record *record = &pqb_store_state(job->store)->services;
    pqb_draw *draw = &job->draw;
    PQB_TRY(pqb_store_reserve_batch(job->store));
    *draw = (pqb_draw){.counter = {record->era, record->batch, 0}, .ratchet = PQB_RATCHET_NONE};
    /* With no retention RAM there are no check-ins, and every draw would wear the ratchet. */
    if (job->device->port->retention != NULL) {
        uint8_t entropy[PQB_ENTROPY_SIZE] = {0};
        read_entropy(job, entropy);
        draw->ratchet = pqb_ratchet_step(job->device, entropy, draw->seed) ? PQB_RATCHET_KEPT
                                                                           : PQB_RATCHET_LOST;
        pqb_wipe(entropy, sizeof entropy);
    }
    return PQB_OK;
}

pqb_err pqb_random_advance(pqb_job *job) {
    const pqb_service_record *record = &pqb_store_state(job->store)->services;
    pqb_draw *draw = &job->draw;
    if (pqb_retention_load(job->device, PQB_RETAINED_SEQUENCE, draw, sizeof *draw) &&
        draw->counter.era == record->era && draw->counter.batch == record->batch &&
        draw->counter.index != UINT32_MAX) {
        draw->counter.index++;
    } else {
        PQB_TRY(begin_batch(job));
    }
    pqb_draw kept = *draw;
    pqb_sha256(kept.seed, draw->seed, sizeof draw->seed);
    pqb_retention_store(job->device, PQB_RETAINED_SEQUENCE, &kept, sizeof kept);
    pqb_wipe(&kept, sizeof kept);
    return PQB_OK;
}

pqb_err pqb_random_draw(pqb_job *job, const void *message, uint32_t size) {
    struct {
        pqb_sequence counter;
        uint8_t seed[PQB_DERIVED_SIZE];
        uint8_t message[PQB_SHA256_SIZE];
        uint8_t entropy[PQB_ENTROPY_SIZE];
    } inputs = {0};
    uint8_t key[PQB_DERIVED_SIZE];
    pqb_copy(&inputs.counter, &job->draw.counter, sizeof inputs.counter);
    pqb_copy(inputs.seed, job->draw.seed, sizeof inputs.seed);
    pqb_sha256(inputs.message, message, size);
    read_entropy(job, inputs.entropy);
    pqb_device_derive(key, job->device, PQB_USE_RANDOM, &inputs, sizeof inputs);
    const bool expanded = pqb_hkdf_expand((uint8_t *)&job->random, sizeof job->random, key, "", 0);
    pqb_wipe(key, sizeof key);
    pqb_wipe(&inputs, sizeof inputs);
    return expanded ? PQB_OK : PQB_ERR_SERVICE_REQUEST;
}
