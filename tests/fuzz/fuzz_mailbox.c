/* The mailbox and the services behind it, across resets of any cause. A check-in's response is
 * sealed by the server's key whatever it says, and may be edited afterwards. */
#include <string.h>

#include "tests/attest/fixture.h"
#include "tests/attest/mock_server.h"
#include "tests/fuzz/support/device.h"

enum {
    MAX_REQUESTS = 4
};

static pqb_mailbox *const mailbox = &sim.device.shared.mailbox;
static uint8_t checkin[PQB_CHECKIN_SIZE]; /* the latest that the device sealed */
static bool awaits_response;

static void answer(pqb_cause cause) {
    restart(cause);
    pqb_service_answer_mailbox(&harness.service);
}

static void begin_check_in(void) {
    assert_int_equal(sim_report_threat(PQB_THREAT_ELEVATED), SIM_RESET);
    restart(PQB_CAUSE_SOFTWARE);
    *mailbox =
        (pqb_mailbox){PQB_MAILBOX_MAGIC, PQB_REQUEST_CHECKIN_SEAL, .size = PQB_CHECKIN_NONCE_SIZE};
    answer(PQB_CAUSE_SOFTWARE);
    assert_int_equal(mailbox->result, PQB_OK);
}

void fuzz_start(void) {
    devices_make(true, begin_check_in);
}

/* Returns whether the mailbox holds the server's true response. */
static bool take_request(span *input) {
    static const uint32_t sizes[] = {0, PQB_NONCE_MIN, PQB_CHECKIN_NONCE_SIZE, PQB_NONCE_MAX};
    const uint8_t request = take_byte(input);
    *mailbox = (pqb_mailbox){PQB_MAILBOX_MAGIC, request % 8, take_byte(input),
                             .size = sizes[request / 8 % 4]};
    mock_exchange exchange = {0};
    if (mailbox->request == PQB_REQUEST_CHECKIN_OPEN) {
        pqb_response response = {.format_version = PQB_CHECKIN_VERSION, .accepted = 1};
        take_patches(input, &response, sizeof response);
        assert_true(
            mock_serve(product_keys(0), (span){checkin, sizeof checkin}, &response, &exchange));
        memcpy(mailbox->data, exchange.response, PQB_RESPONSE_SIZE);
        mailbox->size = PQB_RESPONSE_SIZE;
    }
    take_patches(input, mailbox, offsetof(pqb_mailbox, data) + PQB_RESPONSE_SIZE);
    return mailbox->request == PQB_REQUEST_CHECKIN_OPEN &&
           memcmp(mailbox->data, exchange.response, PQB_RESPONSE_SIZE) == 0;
}

static void check_answer(const pqb_mailbox *asked, bool may_open) {
    assert_in_range(mailbox->size, 0, sizeof mailbox->data);
    assert_true(mailbox->result == PQB_OK || mailbox->size == 0);
    assert_true(memcmp(mailbox->data + mailbox->size, asked->data + mailbox->size,
                       sizeof mailbox->data - mailbox->size) == 0);
    if (mailbox->result != PQB_OK) {
        return;
    }
    evidence token;
    if (asked->request == PQB_REQUEST_EVIDENCE) {
        assert_true(evidence_parse((span){mailbox->data, mailbox->size}, &token));
        assert_memory_equal(token.claims.image, STATUS.image_digest, sizeof token.claims.image);
    } else if (asked->request == PQB_REQUEST_CHECKIN_SEAL) {
        memcpy(checkin, mailbox->data, sizeof checkin);
        awaits_response = true;
    } else if (asked->request == PQB_REQUEST_CHECKIN_OPEN) {
        assert_true(may_open);
        awaits_response = false;
    }
}

void fuzz_one(span *input) {
    static const pqb_cause causes[] = {PQB_CAUSE_SOFTWARE, PQB_CAUSE_WAKE, PQB_CAUSE_FAULT,
                                       PQB_CAUSE_POWER_ON};
    take_device(input);
    memcpy(checkin, mailbox->data, sizeof checkin);
    awaits_response = true;
    for (unsigned i = 0; i < MAX_REQUESTS && input->size > 0; i++) {
        const pqb_cause cause = causes[take_byte(input) % COUNT_OF(causes)];
        const bool may_open = take_request(input) && awaits_response;
        const pqb_mailbox asked = *mailbox;
        const uint8_t threat = SIM_STATE->threat;
        answer(cause);
        assert_true(SIM_STATE->threat >= threat || may_open);
        assert_true(SIM_STATE->threat <= PQB_THREAT_HIGH);
        assert_int_not_equal(mailbox->magic, PQB_MAILBOX_MAGIC);
        if (asked.magic == PQB_MAILBOX_MAGIC && mailbox->magic == PQB_MAILBOX_ANSWERED) {
            check_answer(&asked, may_open);
        }
        awaits_response = awaits_response && SIM_STATE->threat <= threat;
    }
    expect_firmware_untouched();
    assert_true(untouched(SIM_LAYOUT->secondary));
}
