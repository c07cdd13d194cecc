#include "lib/store/keyring.h"

#include "lib/crypto/guard.h"
#include "lib/crypto/sha256.h"

/* In a record from a probe: the bundle is still inside the staged file, at boot->probed. */
enum {
    SLOT_STAGED = 2
};

static void digest_head(const pqb_bundle *bundle, uint8_t out[16]) {
    uint8_t digest[PQB_SHA256_SIZE];
    pqb_sha256(digest, &bundle->head, sizeof bundle->head);
    pqb_copy(out, digest, 16);
}

static bool same_digest(const uint8_t a[32], const uint8_t b[32]) {
    return pqb_equal(a, b, 32) == PQB_VALID;
}

pqb_err pqb_keyring_describe(const pqb_bundle *bundle, const pqb_root_key roots[PQB_ROOT_COUNT],
                             pqb_bundle_record *record) {
    pqb_fill(record, 0, sizeof *record);
    PQB_TRY(pqb_bundle_verify(bundle, roots, record->digest, &record->rank));
    digest_head(bundle, record->head_digest);
    record->present = 1;
    return PQB_OK;
}

static pqb_err describe(pqb_boot *boot, const pqb_bundle *bundle, pqb_bundle_record *record) {
    const pqb_work before = pqb_charge_to(boot, PQB_WORK_BUNDLE);
    const pqb_err result = pqb_keyring_describe(bundle, boot->port->roots, record);
    boot->meter.flash_read += bundle->bytes.size;
    pqb_charge_to(boot, before);
    return result;
}

static pqb_source locate(const pqb_boot *boot, const pqb_bundle_record *record) {
    const pqb_region *region = &boot->layout->bundles[record->slot & 1];
    return record->slot == SLOT_STAGED
               ? pqb_storage_source(&boot->storage, boot->probed, UINT16_MAX)
               : pqb_storage_source(&boot->storage, region->offset, region->size);
}

static pqb_err open_stored(pqb_boot *boot, const pqb_bundle_record *record, pqb_bundle *bundle) {
    if (!record->present) {
        return PQB_ERR_BUNDLE_NEEDED;
    }
    const pqb_source source = locate(boot, record);
    PQB_TRY(pqb_bundle_open(bundle, &source));
    boot->meter.flash_read += sizeof bundle->head;
    uint8_t digest[sizeof record->head_digest];
    digest_head(bundle, digest);
    return pqb_equal(digest, record->head_digest, sizeof digest) == PQB_VALID
               ? PQB_OK
               : PQB_ERR_BUNDLE_CHANGED;
}

pqb_err pqb_keyring_load(pqb_boot *boot) {
    const pqb_err result = open_stored(boot, &boot->state.bundle, &boot->bundle);
    if (result != PQB_OK) {
        pqb_fill(&boot->bundle, 0, sizeof boot->bundle);
    }
    return result;
}

pqb_err pqb_keyring_verify(pqb_boot *boot, const pqb_bundle_record *record, pqb_bundle *bundle) {
    PQB_TRY(open_stored(boot, record, bundle));
    /* A journal that was rewound into a trial still names the bundle from before it. */
    if (record->rank < pqb_keyring_floor(boot)) {
        return PQB_ERR_BUNDLE_RETIRED;
    }
    if (boot->trusted_slot == record->slot && same_digest(boot->trusted, record->digest)) {
        return PQB_OK;
    }
    pqb_bundle_record found;
    PQB_TRY(describe(boot, bundle, &found));
    if (!same_digest(found.digest, record->digest)) {
        return PQB_ERR_BUNDLE_CHANGED;
    }
    pqb_copy(boot->trusted, found.digest, sizeof boot->trusted);
    boot->trusted_slot = record->slot;
    return PQB_OK;
}

static bool digest_keys(pqb_boot *boot, const pqb_bundle_record *record,
                        uint8_t keys[PQB_KEYS_DIGEST_SIZE]) {
    pqb_bundle bundle;
    uint8_t digest[PQB_SHA256_SIZE];
    return open_stored(boot, record, &bundle) == PQB_OK &&
           pqb_bundle_digest_keys(&bundle, digest, keys) == PQB_OK &&
           same_digest(digest, record->digest);
}

pqb_bundle_change pqb_keyring_change(pqb_boot *boot, const pqb_bundle_record *record) {
    const pqb_state *state = &boot->state;
    const bool trying = state->phase == PQB_PHASE_INSTALLING || state->phase == PQB_PHASE_TRIAL;
    const pqb_bundle_record *confirmed = trying ? &state->previous_bundle : &state->bundle;
    uint8_t keys[2][PQB_KEYS_DIGEST_SIZE];
    if (record->rank <= confirmed->rank) {
        return PQB_BUNDLE_SAME;
    }
    /* Damage to either bundle must not pass for a change of keys. */
    return digest_keys(boot, confirmed, keys[0]) && digest_keys(boot, record, keys[1]) &&
                   pqb_equal(keys[0], keys[1], sizeof keys[0]) != PQB_VALID
               ? PQB_BUNDLE_NEW_KEYS
               : PQB_BUNDLE_NEWER;
}

/* Whether an offered bundle, which is not the one in use, may follow it. */
static pqb_err check_successor(const pqb_boot *boot, const pqb_bundle *bundle, uint32_t rank) {
    const pqb_port *port = boot->port;
    const pqb_state *state = &boot->state;
    const uint32_t floor = pqb_keyring_floor(boot);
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

pqb_err pqb_keyring_offer(pqb_boot *boot, const pqb_source *offered, bool probe,
                          pqb_bundle_record *record) {
    const pqb_bundle_record *current = &boot->state.bundle;
    pqb_bundle bundle;
    PQB_TRY(pqb_bundle_open(&bundle, offered));
    if (bundle.bytes.size != offered->size) {
        return PQB_ERR_BUNDLE_FORMAT;
    }
    PQB_TRY(describe(boot, &bundle, record));
    if (!current->present || !same_digest(record->digest, current->digest)) {
        PQB_TRY_TWICE(check_successor(boot, &bundle, record->rank));
    } else if (pqb_keyring_verify(boot, current, &bundle) == PQB_OK) {
        record->slot = current->slot;
        return PQB_OK;
    }

    record->slot = current->slot ^ 1;
    const pqb_region region = boot->layout->bundles[record->slot];
    if (offered->size > region.size) {
        return PQB_ERR_BUNDLE_FORMAT;
    }
    if (probe) {
        record->slot = SLOT_STAGED;
        boot->probed = offered->base;
        return PQB_OK;
    }
    /* Written even if the slot seems to hold it already, since a cut may have left it weak. */
    pqb_fill(boot->trusted, 0, sizeof boot->trusted);
    const pqb_work before = pqb_charge_to(boot, PQB_WORK_BUNDLE);
    const pqb_err result = pqb_storage_copy(&boot->storage, region.offset, offered);
    pqb_charge_to(boot, before);
    return result;
}

uint32_t pqb_keyring_floor(const pqb_boot *boot) {
    const pqb_port *port = boot->port;
    return port->monotonic_read != NULL ? port->monotonic_read(port->context) : 0;
}

uint32_t pqb_keyring_counter(const pqb_boot *boot, const pqb_state *state) {
    const pqb_port *port = boot->port;
    const uint32_t floor = pqb_keyring_floor(boot);
    const uint32_t rank =
        state->previous_bundle.present ? state->previous_bundle.rank : state->bundle.rank;
    return port->counter_read != NULL
               ? port->counter_read(port->context, rank > floor ? rank : floor)
               : 0;
}

pqb_err pqb_keyring_retire_older(const pqb_boot *boot) {
    const pqb_port *port = boot->port;
    const pqb_state *state = &boot->state;
    const uint32_t rank = state->bundle.rank;
    const uint32_t floor = pqb_keyring_floor(boot);
    const uint32_t counter = pqb_keyring_counter(boot, state);
    PQB_CONFIRM(rank >= floor && state->counter >= counter);
    if (state->phase == PQB_PHASE_TRIAL) {
        return PQB_OK;
    }
    /* The counter goes first, so that the rank in force is never without one. A raise that fails is
     * tried at each boot, and until then the journal holds the value. */
    if (port->counter_raise != NULL && state->counter > counter) {
        (void)port->counter_raise(port->context, rank, state->counter);
    }
    if (port->monotonic_raise != NULL && rank > floor) {
        (void)port->monotonic_raise(port->context, rank);
    }
    return PQB_OK;
}
