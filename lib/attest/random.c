#include "lib/attest/random.h"

#include "lib/crypto/bytes.h"
#include "lib/crypto/hmac.h"
#include "pqboot/try.h"

typedef struct {
    uint32_t index; /* the last that was used */
    uint8_t mac[PQB_DERIVED_SIZE];
} retained_index;
_Static_assert(sizeof(retained_index) <= PQB_RETENTION_SIZE - PQB_RETENTION_RANDOM, "it must fit");

static void authenticate(const pqb_boot *boot, const pqb_sequence *value,
                         uint8_t mac[PQB_DERIVED_SIZE]) {
    pqb_derive(mac, boot->port->secret, PQB_USE_RANDOM_INDEX, value, sizeof *value);
}

/* Whether retention RAM holds an index of this batch, which is then in `value`. */
static bool load_index(const pqb_boot *boot, pqb_sequence *value) {
    retained_index retained;
    uint8_t mac[PQB_DERIVED_SIZE];
    if (boot->port->retention == NULL) {
        return false;
    }
    pqb_copy(&retained, boot->port->retention + PQB_RETENTION_RANDOM, sizeof retained);
    value->index = retained.index;
    authenticate(boot, value, mac);
    return pqb_equal(mac, retained.mac, sizeof mac) == PQB_VALID;
}

static void store_index(const pqb_boot *boot, const pqb_sequence *value) {
    retained_index retained = {.index = value->index};
    if (boot->port->retention != NULL) {
        authenticate(boot, value, retained.mac);
        pqb_copy(boot->port->retention + PQB_RETENTION_RANDOM, &retained, sizeof retained);
    }
}

/* The journal runs out of record numbers before the batch could wrap. */
pqb_err pqb_random_advance(pqb_boot *boot, pqb_sequence *value) {
    pqb_service_record *record = &boot->state.services;
    *value = (pqb_sequence){record->era, record->batch, 0};
    if (load_index(boot, value) && value->index != UINT32_MAX) {
        value->index++;
    } else {
        *value = (pqb_sequence){record->era, ++record->batch, 0};
        PQB_TRY(pqb_commit(boot));
    }
    store_index(boot, value);
    return PQB_OK;
}

pqb_err pqb_random_draw(pqb_job *job, const pqb_sequence *counter, const void *message,
                        uint32_t size) {
    const pqb_port *port = job->boot->port;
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
    pqb_derive(key, port->secret, PQB_USE_RANDOM, &inputs, sizeof inputs);
    const bool expanded = pqb_hkdf_expand((uint8_t *)&job->random, sizeof job->random, key, "", 0);
    pqb_wipe(key, sizeof key);
    pqb_wipe(&inputs, sizeof inputs);
    return expanded ? PQB_OK : PQB_ERR_SERVICE_REQUEST;
}
