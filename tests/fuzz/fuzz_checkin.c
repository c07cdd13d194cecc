/* The application's check-in, from its first restart to its offer. The input spoils the server's
 * answers, drains the battery, and loses requests or changes the cause of a restart. When it runs
 * out, all goes well. */
#include <string.h>

#include "lib/crypto/bytes.h"
#include "tests/attest/mock_server.h"
#include "tests/fuzz/support/device.h"
#include "tests/ota/device.h"
#include "tests/ota/wire.h"

enum {
    /* How an answer is spoilt. */
    EDITED = 1,
    OTHER_CODE = 2,
    LOST = 4,
    REPLAYED = 8,

    /* How a restart is: its low bits are the cause. */
    UNANSWERED = 4,
    OTHER_REQUEST = 8,
    DRAINED = 16,

    MAX_CHECK_INS = 2,
    MAX_MESSAGES = 200,
};

static span *script;
static bool spoilt;       /* anything, in this check-in */
static pqb_response said; /* what the server sealed last */
static mock_exchange exchange;

/* Leaves the signing cache in flash, and a threat level for the server to lower. */
static void warm_up(void) {
    hand_off(PQB_HANDOFF_LOCKED);
    (void)challenge(PQB_MEASURE_AT_BOOT);
    assert_int_equal(sim_report_threat(PQB_THREAT_ELEVATED), SIM_RESET);
    restart(PQB_CAUSE_SOFTWARE);
    (void)pqb_app_place();
}

void fuzz_start(void) {
    devices_make(true, warm_up);
}

static void respond(span request, bool replay) {
    if (!replay) {
        said = (pqb_response){PQB_CHECKIN_VERSION, .accepted = 1, .offer = {.size = 77}};
        take_patches(script, &said, offsetof(pqb_response, time));
        said.chain = 0; /* fuzz_short.c takes it from there */
        assert_true(mock_serve(product_keys(0), request, &said, &exchange));
    }
}

static void serve_check_in(const pqb_coap_message *request) {
    static uint8_t body[PQB_CHECKIN_SIZE];
    assert_true(wire.sent_count < MAX_MESSAGES);
    assert_true(request->block1.offset + request->payload.size <= sizeof body);
    pqb_coap_message message = wire_response(request, PQB_COAP_SUCCESS + 4);
    message.block1 = request->block1;
    if (request->code == PQB_COAP_POST) {
        memcpy(body + request->block1.offset, request->payload.data, request->payload.size);
    }
    if (request->block1.more) {
        wire_deliver(&message, 0);
        return;
    }
    const uint8_t how = take_byte(script) % 16;
    AUTO_BUFFER payload = {0};
    if (request->code == PQB_COAP_POST) {
        respond((span){body, sizeof body}, how & REPLAYED);
        buffer_append(&payload, exchange.response, sizeof exchange.response);
    } else {
        buffer_append(&payload, NONCE.data, PQB_CHECKIN_NONCE_SIZE);
    }
    if (how & EDITED) {
        take_edits(script, &payload, (size_t[]){0, payload.size - 16}, 2);
    }
    message.code = how & OTHER_CODE ? take_byte(script) | PQB_COAP_SUCCESS : message.code;
    message.payload = (pqb_coap_bytes){payload.data, (uint32_t)payload.size};
    spoilt |= how != 0;
    if (!(how & LOST)) {
        wire_deliver(&message, 0);
    }
}

static void restart_as_told(void) {
    static const pqb_cause causes[] = {PQB_CAUSE_SOFTWARE, PQB_CAUSE_WAKE, PQB_CAUSE_FAULT,
                                       PQB_CAUSE_POWER_ON};
    const uint8_t how = take_byte(script) % 32;
    sim.inputs.battery = how & DRAINED ? 1 : 100;
    if (how & OTHER_REQUEST) {
        sim.device.shared.mailbox.request = take_byte(script) % 8;
    }
    restart(causes[how % COUNT_OF(causes)]);
    if (!(how & UNANSWERED)) {
        pqb_service_answer_mailbox(&harness.service);
    }
    spoilt |= how != 0;
}

/* Each restart that goes well brings the end nearer, and it takes three at most. */
static pqb_err check_in(void) {
    const pqb_coap client = {.link = &wire_link, .settings = PQB_COAP_DEFAULTS};
    pqb_err result;
    for (restarts = 0; (result = sim_run(run_application, &client)) == SIM_RESET; restarts++) {
        assert_true(pqb_ota_is_checking_in(pqb_app_place()) && restarts < 3);
        restart_as_told();
        if (!pqb_ota_is_checking_in(pqb_app_place())) {
            return PQB_ERR_CHECKIN_NONE; /* the power failed, and took the place with it */
        }
    }
    assert_false(pqb_ota_is_checking_in(pqb_app_place()));
    assert_true(result == PQB_OK || pqb_all(&offer, 0, sizeof offer));
    return result;
}

void fuzz_one(span *input) {
    take_device(input);
    script = input;
    exchange = (mock_exchange){0};
    for (unsigned i = 0; i < MAX_CHECK_INS && input->size > 0; i++) {
        const uint8_t threat = SIM_STATE->threat;
        spoilt = !STATUS.may_check_in;
        said = (pqb_response){0};
        wire_reset(serve_check_in);
        const pqb_err result = check_in();
        const bool accepted =
            said.format_version == PQB_CHECKIN_VERSION && said.accepted &&
            (said.threat < PQB_THREAT_COUNT || said.threat == PQB_THREAT_UNCHANGED);
        if (result == PQB_OK) {
            assert_true(accepted);
            assert_memory_equal(&offer, &said.offer, sizeof offer);
        }
        assert_true(spoilt || result == (accepted ? PQB_OK : PQB_ERR_CHECKIN_REFUSED));
        assert_true(SIM_STATE->threat >= threat || (accepted && SIM_STATE->threat >= said.threat));
    }
    expect_firmware_untouched();
    assert_true(untouched(SIM_LAYOUT->secondary));
}
