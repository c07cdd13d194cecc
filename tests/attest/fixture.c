#include "tests/attest/fixture.h"

#include <string.h>

#include "host/image/keys/key.h"
#include "tests/support/boards.h"

service_harness harness;

void hand_off(pqb_handoff handoff) {
    pqb_pmp plan;
    assert_true(board_expected_pmp(board_named(NULL), handoff, STATUS.trial, &plan));
    for (size_t i = 0; i < PQB_PMP_ENTRIES; i++) {
        harness.pmp.address[i] = plan.address[i];
        harness.pmp.config[i] = plan.config[i];
    }
    harness.pmp.count = PQB_PMP_ENTRIES;
    harness.service = pqb_boot_services(&sim.boot);
    harness.service.work = &harness.work;
    harness.service.handoff = handoff;
    harness.service.pmp = &harness.pmp;
    harness.service.shown = &sim.device.shared.status;
}

void restart(pqb_cause cause) {
    assert_int_equal(sim_boot(cause), PQB_OK);
    hand_off(PQB_HANDOFF_LOCKED);
}

void start_services(void) {
    start();
    hand_off(PQB_HANDOFF_LOCKED);
}

static pqb_err answer(const void *argument) {
    pqb_call call = *(const pqb_call *)argument;
    const pqb_err result = pqb_service_answer(&harness.service, &call);
    harness.answer = (span){harness.buffer, call.size};
    return result;
}

pqb_err serve(pqb_request request, uint32_t argument, span input) {
    const pqb_call call = {request, argument, harness.buffer, (uint32_t)input.size,
                           sizeof harness.buffer};
    memset(&harness.work, 0xA5, sizeof harness.work);
    memset(harness.buffer, 0, sizeof harness.buffer);
    memcpy(harness.buffer, input.data, input.size);
    return sim_run(answer, &call);
}

evidence challenge(pqb_measure measure) {
    evidence token;
    assert_int_equal(serve(PQB_REQUEST_EVIDENCE, measure, NONCE), PQB_OK);
    assert_true(evidence_parse(harness.answer, &token));
    return token;
}

expectation expecting(span image) {
    static device_identity identity;
    static known_image known;
    const pqb_source source = pqb_source_memory(image.data, (uint32_t)image.size);
    pqb_image parsed;
    assert_int_equal(pqb_image_peek(&source, &parsed), PQB_OK);
    known = (known_image){.version = parsed.version, .counter = parsed.counter};
    identity = (device_identity){.board = *board_named(NULL), .handoff = harness.service.handoff};
    assert_true(hash_bytes("SHA256", image.data, parsed.tail_offset, known.digest));
    assert_true(identity_derive(&identity, sim.device.secret));
    return (expectation){
        .identity = &identity, .nonce = NONCE, .image = &known, .bundle_known = true};
}

evidence expect_trusted(span image) {
    const evidence token = challenge(PQB_MEASURE_AT_BOOT);
    const expectation expected = expecting(image);
    assert_int_equal(evidence_appraise(&token, &expected), 0);
    return token;
}
