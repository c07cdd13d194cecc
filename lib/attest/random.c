#include "lib/attest/random.h"

#include "lib/crypto/bytes.h"
#include "lib/crypto/hmac.h"
#include "lib/store/retention.h"
#include "pqboot/try.h"

_Static_assert(sizeof(pqb_sequence) <= PQB_RETAINED_SEQUENCE_SIZE, "it must fit");

pqb_err pqb_random_advance(pqb_store *store, pqb_sequence *value) {
    const pqb_service_record *record = &pqb_store_state(store)->services;
    if (pqb_retention_load(store->device, PQB_RETAINED_SEQUENCE, value, sizeof *value) &&
        value->era == record->era && value->batch == record->batch && value->index != UINT32_MAX) {
        value->index++;
    } else {
        PQB_TRY(pqb_store_reserve_batch(store));
        *value = (pqb_sequence){record->era, record->batch, 0};
    }
    pqb_retention_store(store->device, PQB_RETAINED_SEQUENCE, value, sizeof *value);
    return PQB_OK;
}

pqb_err pqb_random_draw(pqb_job *job, const pqb_sequence *counter, const void *message,
                        uint32_t size) {
    const pqb_port *port = job->device->port;
    struct {
        pqb_sequence counter;
        uint8_t message[PQB_SHA256_SIZE];
        uint8_t entropy[PQB_ENTROPY_SIZE];
    } inputs = {0};
    uint8_t key[PQB_DERIVED_SIZE];
    pqb_copy(&inputs.counter, counter, sizeof *counter);
    pqb_sha256(inputs.message, message, size);
    if (job->service->entropy != NULL) {
        job->service->entropy(port->context, inputs.entropy);
    }
    pqb_device_derive(key, job->device, PQB_USE_RANDOM, &inputs, sizeof inputs);
    const bool expanded = pqb_hkdf_expand((uint8_t *)&job->random, sizeof job->random, key, "", 0);
    pqb_wipe(key, sizeof key);
    pqb_wipe(&inputs, sizeof inputs);
    return expanded ? PQB_OK : PQB_ERR_SERVICE_REQUEST;
}
