#include "lib/verify/admit.h"

#include "lib/crypto/guard.h"
#include "lib/store/monotonic.h"
#include "lib/store/tables.h"
#include "lib/verify/bundle.h"
#include "lib/verify/scan.h"

/* Each judgement is made twice. The first names the reason for a refusal. The second, the gate,
 * goes back to the findings and takes no result from the first. */

static pqb_err require(pqb_verdict verdict, pqb_err otherwise) {
    return verdict == PQB_VALID ? PQB_OK : otherwise;
}

static pqb_err require_equal(const void *a, const void *b, uint32_t size, pqb_err otherwise) {
    return require(pqb_equal(a, b, size), otherwise);
}

static pqb_verdict verdict_of(bool holds) {
    return holds ? PQB_VALID : PQB_INVALID;
}

static pqb_verdict scanned_slot_at(const pqb_device *device, const pqb_scan *scan,
                                   uint32_t offset) {
    const pqb_source slot = pqb_slot_at(device, offset);
    return verdict_of(scan->slot.base == offset && scan->slot.mapped == slot.mapped);
}

/* In the order that names the likeliest cause: damage, then a wrong key, then a forgery. */
static pqb_err judge_signatures(const pqb_scan *scan) {
    if (scan->checks & PQB_CHECK_ED25519) {
        PQB_TRY(require(scan->digest, PQB_ERR_IMAGE_DIGEST));
        PQB_TRY(require(scan->key, PQB_ERR_IMAGE_KEY));
        PQB_TRY(require(scan->ed25519, PQB_ERR_IMAGE_ED25519));
    }
    if (scan->checks & PQB_CHECK_HYBRID) {
        PQB_TRY(require(scan->hybrid, PQB_ERR_IMAGE_HYBRID));
    }
    return scan->checks & PQB_CHECK_PQC ? require(scan->pqc, PQB_ERR_IMAGE_PQC) : PQB_OK;
}

/* The class and the counter, by the rules. */
static pqb_err judge_claims(const pqb_verifier *verifier, const pqb_bundle_record *record,
                            const pqb_scan *scan, uint32_t counter) {
    const pqb_bundle_head *head = &scan->keys.bundle->head;
    const uint32_t floor =
        pqb_rule_counter_floor(PQB_RULES_CURRENT, pqb_verify_bundle_change(verifier, record),
                               verifier->state->counter, head->counter);
    return pqb_rule_image(head->product_class, floor, scan->image.product_class, counter);
}

/* The seal's key needs the image's SHA-256 before the image is read, so take the claim. */
__attribute__((noinline)) static pqb_err read_claim(pqb_scan *scan, uint8_t sha256[32]) {
    pqb_image_tail tail;
    PQB_TRY(pqb_image_peek(&scan->slot, &scan->image));
    if (scan->image.payload_size == 0) {
        return PQB_ERR_IMAGE_EMPTY;
    }
    if (scan->image.prefix_size == scan->image.tail_offset) {
        return PQB_ERR_IMAGE_NOT_PQ;
    }
    PQB_TRY(pqb_image_read_tail(&scan->slot, scan->image.tail_offset, &tail));
    pqb_copy(sha256, tail.sha256, sizeof tail.sha256);
    return PQB_OK;
}

/* `claimed_counter` is from another reading of the image than the scan's. */
__attribute__((noinline)) static pqb_verdict admission_gate(const pqb_verifier *verifier,
                                                            const pqb_bundle_record *record,
                                                            const pqb_scan *scan,
                                                            uint32_t claimed_counter) {
    const bool is_current = claimed_counter == scan->found.counter &&
                            judge_claims(verifier, record, scan, claimed_counter) == PQB_OK &&
                            record->rank >= pqb_monotonic_rank(verifier->device);
    return verdict_of(is_current) &
           pqb_equal(verifier->trusted, record->digest, sizeof verifier->trusted) & scan->digest &
           scan->key & scan->ed25519 & scan->hybrid & scan->pqc;
}

pqb_err pqb_admit(pqb_verifier *verifier, const pqb_bundle_record *record, uint32_t offset,
                  pqb_image_record *admitted, pqb_image *image) {
    pqb_bundle bundle;
    uint8_t claimed[32];
    pqb_scan scan = {.slot = pqb_slot_at(verifier->device, offset),
                     .keys = {verifier->device, &bundle, record->digest},
                     .claimed_sha256 = claimed,
                     .wake = &verifier->wake,
                     .checks = PQB_CHECK_ALL};
    verifier->cleared = PQB_INVALID;
    PQB_TRY(read_claim(&scan, claimed));
    const uint32_t claimed_counter = scan.image.counter;
    PQB_TRY(pqb_verify_bundle(verifier, record, &bundle));
    PQB_TRY(pqb_scan_image(&scan));
    PQB_TRY(judge_signatures(&scan));
    PQB_TRY(require_equal(scan.found.sha256, claimed, sizeof claimed, PQB_ERR_IMAGE_DIGEST));
    PQB_TRY(judge_claims(verifier, record, &scan, scan.image.counter));
    const volatile pqb_verdict gate = admission_gate(verifier, record, &scan, claimed_counter) &
                                      scanned_slot_at(verifier->device, &scan, offset);
    PQB_CONFIRM(gate == PQB_VALID);
    pqb_copy_checked(admitted, &scan.found, sizeof *admitted);
    pqb_copy(image, &scan.image, sizeof *image);
    verifier->cleared =
        gate & scanned_slot_at(verifier->device, &scan, verifier->device->layout->primary.offset);
    return PQB_OK;
}

static pqb_err compare_with_record(const pqb_scan *scan, const pqb_image_record *record) {
    const pqb_image_record *found = &scan->found;
    if (scan->checks & PQB_CHECK_ED25519) {
        return require_equal(found->sha256, record->sha256, sizeof found->sha256,
                             PQB_ERR_IMAGE_CHANGED);
    }
    if (scan->checks & PQB_CHECK_PQC) {
        return require_equal(found->prefix_sha512, record->prefix_sha512,
                             sizeof found->prefix_sha512, PQB_ERR_IMAGE_CHANGED);
    }
    return require_equal(found->seal, record->seal, sizeof found->seal, PQB_ERR_IMAGE_CHANGED);
}

/* Whatever the mode, one of the three values that cover the image must be the admitted one. Those
 * that were not computed are zero, as is a record of no image. */
__attribute__((noinline)) static pqb_verdict recheck_gate(const pqb_verifier *verifier,
                                                          const pqb_scan *scan) {
    const pqb_image_record *found = &scan->found;
    const pqb_image_record *record = &verifier->state->image;
    return (pqb_equal(found->seal, record->seal, sizeof found->seal) |
            pqb_equal(found->sha256, record->sha256, sizeof found->sha256) |
            pqb_equal(found->prefix_sha512, record->prefix_sha512, sizeof found->prefix_sha512)) &
           verdict_of(record->size != 0) &
           scanned_slot_at(verifier->device, scan, verifier->device->layout->primary.offset);
}

pqb_err pqb_recheck(pqb_verifier *verifier, const pqb_bundle *bundle, pqb_mode mode,
                    bool just_moved, pqb_image *image) {
    static const uint8_t checks[PQB_MODE_COUNT] = {
        [PQB_MODE_SEALED] = PQB_CHECK_SEAL,
        [PQB_MODE_CLASSICAL] = PQB_CHECK_ED25519,
        [PQB_MODE_HYBRID] = PQB_CHECK_ED25519 | PQB_CHECK_HYBRID,
        [PQB_MODE_PQC] = PQB_CHECK_PQC,
    };
    const pqb_state *state = verifier->state;
    pqb_scan scan = {.slot =
                         pqb_slot_at(verifier->device, verifier->device->layout->primary.offset),
                     .keys = {verifier->device, bundle, state->bundle.digest},
                     .claimed_sha256 = state->image.sha256,
                     .wake = &verifier->wake,
                     .checks = checks[mode] | (just_moved ? PQB_CHECK_ED25519 : 0U),
                     .prepared = pqb_tables_ready(state),
                     .in_place = true};
    verifier->cleared = PQB_INVALID;
    PQB_TRY(pqb_scan_image(&scan));
    PQB_TRY(compare_with_record(&scan, &state->image));
    PQB_TRY(judge_signatures(&scan));
    verifier->cleared = recheck_gate(verifier, &scan);
    PQB_CONFIRM(verifier->cleared == PQB_VALID);
    pqb_copy(image, &scan.image, sizeof *image);
    return PQB_OK;
}
