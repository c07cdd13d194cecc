/* A bundle and its policy, which the root key signs however they were edited. The host describes
 * it, the policy decides some boots, and the device is offered it. */
#include <string.h>

#include "host/image/describe.h"
#include "tests/fuzz/support/device.h"

enum {
    DECISIONS = 8
};

void fuzz_start(void) {
    devices_make(false, NULL);
}

static bool starts_with(const buffer *bytes, const uint8_t *start, size_t size) {
    return bytes->size >= size && memcmp(bytes->data, start, size) == 0;
}

/* Returns whether the bundle is as the root signed it, here or when it made the first one. */
static bool take_bundle(span *input, buffer *bundle) {
    const span base = FIRST_BUNDLE;
    pqb_bundle_head head;
    memcpy(&head, base.data, sizeof head);
    const size_t body = pqb_bundle_offset(&head, PQB_BUNDLE_SIGNATURE);
    head.epoch = 2;
    take_patches(input, &head.policy, sizeof head.policy);
    buffer_append(bundle, &head, sizeof head);
    buffer_append(bundle, base.data + sizeof head, body - sizeof head);
    const size_t landmarks[] = {0, offsetof(pqb_bundle_head, product_class), body};
    take_edits(input, bundle, landmarks, COUNT_OF(landmarks));
    notary_sign(PQB_CONTEXT_BUNDLE, "SHA512", span_of(bundle));
    AUTO_BUFFER original = {0};
    buffer_append(&original, bundle->data, bundle->size);
    buffer_append(bundle, base.data + body, base.size - body);
    take_edits(input, bundle, landmarks, COUNT_OF(landmarks));
    return starts_with(bundle, original.data, original.size) ||
           starts_with(bundle, base.data, body);
}

/* No battery, budget or history takes a boot under its table's floor. */
static void decide(span *input, const pqb_policy *policy) {
    const pqb_costs costs = {.mode = {2000000, 14000000, 15000000, 24000000}};
    pqb_counters counters = {0};
    for (unsigned i = 0; i < DECISIONS; i++) {
        const uint8_t choice = take_byte(input);
        const pqb_situation now = {take_byte(input), (pqb_threat)(choice / 2 % PQB_THREAT_COUNT),
                                   i == 0 || choice % 2 ? PQB_WAKE_COLD : PQB_WAKE_WARM};
        pqb_policy_begin(policy, now.wake, &costs, &counters);
        const pqb_mode mode = pqb_policy_decide(policy, &now, &costs, &counters).mode;
        assert_in_range(mode, pqb_policy_band(policy->tables[now.threat][now.wake], 0)->mode,
                        PQB_MODE_PQC);
    }
}

static void offer(span bundle, const pqb_bundle *verified) {
    AUTO_BUFFER file = {0};
    assert_true(bundle_wrap(bundle, &file));
    assert_int_equal(sim_stage(span_of(&file)), PQB_OK);
    expect_boot(PQB_CAUSE_SOFTWARE, V1);
    if (STATUS.update == PQB_UPDATE_INSTALLED) {
        assert_true(verified != NULL && STATUS.epoch == verified->head.epoch && STATUS.epoch > 1);
        expect_boot(PQB_CAUSE_WAKE, V1);
        expect_boot(PQB_CAUSE_POWER_ON, V1);
    } else {
        assert_true(untouched(SIM_LAYOUT->primary) && untouched(SIM_LAYOUT->bundles[0]));
    }
    assert_true(STATUS.epoch == 1 && sim.device.monotonic == 1);
}

void fuzz_one(span *input) {
    AUTO_BUFFER bytes = {0};
    take_device(input);
    const bool offered = take_byte(input) % 4 == 0;
    const bool intact = take_bundle(input, &bytes);
    AUTO_EXACT bundle = exact_copy(span_of(&bytes));
    pqb_bundle opened;
    if (explained(bundle_open("input", bundle, &opened) == PQB_OK, "input")) {
        json_t *description = describe_bundle(&opened);
        assert_non_null(description);
        json_decref(description);
        error_clear();
        decide(input, &opened.head.policy);
    }
    const bool valid =
        explained(bundle_verify("input", bundle, product_keys(0), &opened) == PQB_OK, "input");
    assert_true(intact || !valid);
    if (offered) {
        offer(bundle, valid ? &opened : NULL);
    }
}
