#include "lib/verify/bundle.h"

#include "lib/crypto/guard.h"
#include "lib/crypto/sha256.h"
#include "lib/store/bundles.h"
#include "lib/store/monotonic.h"

static bool same_digest(const uint8_t a[32], const uint8_t b[32]) {
    return pqb_equal(a, b, 32) == PQB_VALID;
}

static pqb_err describe(pqb_device *device, const pqb_bundle *bundle, pqb_bundle_record *record) {
    const pqb_work before = pqb_charge_to(device, PQB_WORK_BUNDLE);
    const pqb_err result = pqb_bundles_describe(bundle, device->port->roots, record);
    device->meter.flash_read += bundle->bytes.size;
    pqb_charge_to(device, before);
    return result;
}

pqb_err pqb_verify_bundle(pqb_verifier *verifier, const pqb_bundle_record *record,
                          pqb_bundle *bundle) {
    PQB_TRY(pqb_bundles_open(verifier->device, record, verifier->staged_at, bundle));
    /* A journal that was rewound into a trial still names the bundle from before it. */
    if (record->rank < pqb_monotonic_rank(verifier->device)) {
        return PQB_ERR_BUNDLE_RETIRED;
    }
    if (verifier->trusted_slot == record->slot && same_digest(verifier->trusted, record->digest)) {
        return PQB_OK;
    }
    pqb_bundle_record found;
    PQB_TRY(describe(verifier->device, bundle, &found));
    if (!same_digest(found.digest, record->digest)) {
        return PQB_ERR_BUNDLE_CHANGED;
    }
    pqb_copy(verifier->trusted, found.digest, sizeof verifier->trusted);
    verifier->trusted_slot = record->slot;
    return PQB_OK;
}

static bool digest_keys(const pqb_verifier *verifier, const pqb_bundle_record *record,
                        uint8_t keys[PQB_KEYS_DIGEST_SIZE]) {
    pqb_bundle bundle;
    uint8_t digest[PQB_SHA256_SIZE];
    return pqb_bundles_open(verifier->device, record, verifier->staged_at, &bundle) == PQB_OK &&
           pqb_bundle_digest_keys(&bundle, digest, keys) == PQB_OK &&
           same_digest(digest, record->digest);
}

pqb_bundle_change pqb_verify_bundle_change(const pqb_verifier *verifier,
                                           const pqb_bundle_record *record) {
    const pqb_state *state = verifier->state;
    const bool trying = state->phase == PQB_PHASE_INSTALLING || state->phase == PQB_PHASE_TRIAL;
    const pqb_bundle_record *confirmed = trying ? &state->previous_bundle : &state->bundle;
    uint8_t keys[2][PQB_KEYS_DIGEST_SIZE];
    if (record->rank <= confirmed->rank) {
        return PQB_BUNDLE_SAME;
    }
    /* Damage to either bundle must not pass for a change of keys. */
    return digest_keys(verifier, confirmed, keys[0]) && digest_keys(verifier, record, keys[1]) &&
                   pqb_equal(keys[0], keys[1], sizeof keys[0]) != PQB_VALID
               ? PQB_BUNDLE_NEW_KEYS
               : PQB_BUNDLE_NEWER;
}

/* Whether an offered bundle, which is not the one in use, may follow it. */
static pqb_err check_successor(const pqb_verifier *verifier, const pqb_bundle *bundle,
                               uint32_t rank) {
    const pqb_port *port = verifier->device->port;
    const pqb_state *state = verifier->state;
    const uint32_t floor = pqb_monotonic_rank(verifier->device);
    /* If the security counter was lost with the journal, only a newer bundle can state it. */
    const bool counter_lost = !state->bundle.present && port->counter_read == NULL && floor != 0;
    if (rank < floor || (counter_lost && rank == floor)) {
        return PQB_ERR_BUNDLE_RETIRED;
    }
    PQB_TRY(pqb_rule_successor((uint64_t)state->bundle.rank + state->bundle.present,
                               state->product_class, rank, bundle->head.product_class));
    return port->monotonic_can_hold == NULL || rank == floor ||
                   port->monotonic_can_hold(port->context, rank)
               ? PQB_OK
               : PQB_ERR_BUNDLE_NO_ROOM;
}

pqb_err pqb_verify_offered_bundle(pqb_verifier *verifier, const pqb_source *offered,
                                  pqb_bundle_record *record) {
    const pqb_bundle_record *current = &verifier->state->bundle;
    pqb_bundle bundle;
    PQB_TRY(pqb_bundle_open(&bundle, offered));
    if (bundle.bytes.size != offered->size) {
        return PQB_ERR_BUNDLE_FORMAT;
    }
    PQB_TRY(describe(verifier->device, &bundle, record));
    if (!current->present || !same_digest(record->digest, current->digest)) {
        PQB_TRY_TWICE(check_successor(verifier, &bundle, record->rank));
    } else if (pqb_verify_bundle(verifier, current, &bundle) == PQB_OK) {
        record->slot = current->slot;
        return PQB_OK;
    }

    record->slot = PQB_BUNDLE_STAGED;
    verifier->staged_at = offered->base;
    return offered->size <= verifier->device->layout->bundles[(current->slot & 1) ^ 1].size
               ? PQB_OK
               : PQB_ERR_BUNDLE_FORMAT;
}
