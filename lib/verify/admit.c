#include "lib/verify/admit.h"

#include "lib/crypto/guard.h"
#include "lib/store/keyring.h"
#include "lib/store/tables.h"
#include "lib/verify/examine.h"
#include "lib/verify/rules.h"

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

static pqb_verdict examined_slot_at(const pqb_boot *boot, const pqb_exam *exam, uint32_t offset) {
    const pqb_source slot = pqb_slot_at(boot, offset);
    return verdict_of(exam->slot.base == offset && exam->slot.mapped == slot.mapped);
}

/* In the order that names the likeliest cause: damage, then a wrong key, then a forgery. */
static pqb_err judge_signatures(const pqb_exam *exam) {
    if (exam->checks & PQB_CHECK_ED25519) {
        PQB_TRY(require(exam->digest, PQB_ERR_IMAGE_DIGEST));
        PQB_TRY(require(exam->key, PQB_ERR_IMAGE_KEY));
        PQB_TRY(require(exam->ed25519, PQB_ERR_IMAGE_ED25519));
    }
    if (exam->checks & PQB_CHECK_HYBRID) {
        PQB_TRY(require(exam->hybrid, PQB_ERR_IMAGE_HYBRID));
    }
    return exam->checks & PQB_CHECK_PQC ? require(exam->pqc, PQB_ERR_IMAGE_PQC) : PQB_OK;
}

/* The class and the counter, by the rules. */
static pqb_err judge_claims(pqb_boot *boot, const pqb_bundle_record *record, const pqb_exam *exam,
                            uint32_t counter) {
    const pqb_bundle_head *head = &exam->bundle->head;
    const uint32_t floor = pqb_rule_counter_floor(
        PQB_RULES_CURRENT, pqb_keyring_change(boot, record), boot->state.counter, head->counter);
    return pqb_rule_image(head->product_class, floor, exam->image.product_class, counter);
}

/* The seal's key needs the image's SHA-256 before the image is read, so take the claim. */
__attribute__((noinline)) static pqb_err read_claim(pqb_exam *exam, uint8_t sha256[32]) {
    pqb_image_tail tail;
    PQB_TRY(pqb_image_peek(&exam->slot, &exam->image));
    if (exam->image.payload_size == 0) {
        return PQB_ERR_IMAGE_EMPTY;
    }
    if (exam->image.prefix_size == exam->image.tail_offset) {
        return PQB_ERR_IMAGE_NOT_PQ;
    }
    PQB_TRY(pqb_image_read_tail(&exam->slot, exam->image.tail_offset, &tail));
    pqb_copy(sha256, tail.sha256, sizeof tail.sha256);
    return PQB_OK;
}

/* `claimed_counter` is from another reading of the image than the examination's. */
__attribute__((noinline)) static pqb_verdict admission_gate(pqb_boot *boot,
                                                            const pqb_bundle_record *record,
                                                            const pqb_exam *exam,
                                                            uint32_t claimed_counter) {
    const bool is_current = claimed_counter == exam->found.counter &&
                            judge_claims(boot, record, exam, claimed_counter) == PQB_OK &&
                            record->rank >= pqb_keyring_floor(boot);
    return verdict_of(is_current) & pqb_equal(boot->trusted, record->digest, sizeof boot->trusted) &
           exam->digest & exam->key & exam->ed25519 & exam->hybrid & exam->pqc;
}

pqb_err pqb_admit(pqb_boot *boot, const pqb_bundle_record *record, uint32_t offset,
                  pqb_image_record *admitted, pqb_image *image) {
    pqb_bundle bundle;
    uint8_t claimed[32];
    pqb_exam exam = {.slot = pqb_slot_at(boot, offset),
                     .bundle = &bundle,
                     .bundle_digest = record->digest,
                     .claimed_sha256 = claimed,
                     .checks = PQB_CHECK_ALL};
    boot->cleared = PQB_INVALID;
    boot->status.admission = 1;
    PQB_TRY(read_claim(&exam, claimed));
    const uint32_t claimed_counter = exam.image.counter;
    PQB_TRY(pqb_keyring_verify(boot, record, &bundle));
    PQB_TRY(pqb_examine(boot, &exam));
    PQB_TRY(judge_signatures(&exam));
    PQB_TRY(require_equal(exam.found.sha256, claimed, sizeof claimed, PQB_ERR_IMAGE_DIGEST));
    PQB_TRY(judge_claims(boot, record, &exam, exam.image.counter));
    const volatile pqb_verdict gate = admission_gate(boot, record, &exam, claimed_counter) &
                                      examined_slot_at(boot, &exam, offset);
    PQB_CONFIRM(gate == PQB_VALID);
    pqb_copy_checked(admitted, &exam.found, sizeof *admitted);
    pqb_copy(image, &exam.image, sizeof *image);
    boot->cleared = gate & examined_slot_at(boot, &exam, boot->layout->primary.offset);
    return PQB_OK;
}

static pqb_err compare_with_record(const pqb_exam *exam, const pqb_image_record *record) {
    const pqb_image_record *found = &exam->found;
    if (exam->checks & PQB_CHECK_ED25519) {
        return require_equal(found->sha256, record->sha256, sizeof found->sha256,
                             PQB_ERR_IMAGE_CHANGED);
    }
    if (exam->checks & PQB_CHECK_PQC) {
        return require_equal(found->prefix_sha512, record->prefix_sha512,
                             sizeof found->prefix_sha512, PQB_ERR_IMAGE_CHANGED);
    }
    return require_equal(found->seal, record->seal, sizeof found->seal, PQB_ERR_IMAGE_CHANGED);
}

/* Whatever the mode, one of the three values that cover the image must be the admitted one. Those
 * that were not computed are zero, as is a record of no image. */
__attribute__((noinline)) static pqb_verdict recheck_gate(const pqb_boot *boot,
                                                          const pqb_exam *exam) {
    const pqb_image_record *found = &exam->found;
    const pqb_image_record *record = &boot->state.image;
    return (pqb_equal(found->seal, record->seal, sizeof found->seal) |
            pqb_equal(found->sha256, record->sha256, sizeof found->sha256) |
            pqb_equal(found->prefix_sha512, record->prefix_sha512, sizeof found->prefix_sha512)) &
           verdict_of(record->size != 0) &
           examined_slot_at(boot, exam, boot->layout->primary.offset);
}

pqb_err pqb_recheck(pqb_boot *boot, pqb_mode mode, pqb_image *image) {
    static const uint8_t checks[PQB_MODE_COUNT] = {
        [PQB_MODE_SEALED] = PQB_CHECK_SEAL,
        [PQB_MODE_CLASSICAL] = PQB_CHECK_ED25519,
        [PQB_MODE_HYBRID] = PQB_CHECK_ED25519 | PQB_CHECK_HYBRID,
        [PQB_MODE_PQC] = PQB_CHECK_PQC,
    };
    const pqb_state *state = &boot->state;
    pqb_exam exam = {.slot = pqb_slot_at(boot, boot->layout->primary.offset),
                     .bundle = &boot->bundle,
                     .bundle_digest = state->bundle.digest,
                     .claimed_sha256 = state->image.sha256,
                     /* Of a fresh copy, the signatures must have arrived whole too. */
                     .checks = checks[mode] | (boot->moved ? PQB_CHECK_ED25519 : 0U),
                     .prepared = pqb_tables_ready(boot),
                     .in_place = true};
    boot->cleared = PQB_INVALID;
    PQB_TRY(pqb_examine(boot, &exam));
    PQB_TRY(compare_with_record(&exam, &state->image));
    PQB_TRY(judge_signatures(&exam));
    boot->cleared = recheck_gate(boot, &exam);
    PQB_CONFIRM(boot->cleared == PQB_VALID);
    pqb_copy(image, &exam.image, sizeof *image);
    return PQB_OK;
}
