/* The device's short check-ins. The input writes the server's reply, spoils its response, raises
 * the threat level, and changes the slot as an application that was taken over might. */
#include <string.h>

#include "lib/attest/short.h"
#include "lib/crypto/aead.h"
#include "lib/crypto/chacha20.h"
#include "tests/fuzz/support/device.h"
#include "tests/ota/device.h"
#include "tests/ota/wire.h"

enum {
    MAX_WAKES = 6,
    MAX_STEPS = 3 * MAX_WAKES,
};

static pqb_short_slot *const slot = &sim.device.shared.app_state.short_checkin;
static pqb_chain_step steps[MAX_STEPS];
static span *script;
static uint8_t allowed; /* the lowest level that the device may now store */
static size_t spent;    /* steps */

static void begin_chain(void) {
    assert_int_equal(sim_report_threat(PQB_THREAT_HIGH), SIM_RESET);
    restart(PQB_CAUSE_SOFTWARE);
    ((pqb_ota_place *)pqb_app_place())->seeded = true;
    pqb_chain_begin(&harness.service, (const uint8_t[PQB_CHAIN_KEY_SIZE]){0}, &(pqb_response){0});
}

void fuzz_start(void) {
    static const uint8_t zeros[PQB_CHAIN_KEY_SIZE];
    for (size_t i = 0; i < MAX_STEPS; i++) {
        pqb_chacha20(i == 0 ? zeros : steps[i - 1].next, zeros, 1, (uint8_t *)&steps[i],
                     sizeof steps[i]);
    }
    devices_make(true, begin_chain);
}

static void seal_reply(const pqb_chain_step *step, buffer *out) {
    static const uint8_t zeros[PQB_AEAD_NONCE_SIZE];
    pqb_short_response response = {.reply.order.threat = PQB_THREAT_UNCHANGED};
    pqb_short_reply *reply = &response.reply;
    take_patches(script, reply, offsetof(pqb_short_reply, order_tag));
    allowed = reply->order.threat < allowed ? reply->order.threat : allowed;
    pqb_aead_encrypt(step->order_key, zeros, "", 0, (uint8_t *)&reply->order, sizeof reply->order,
                     reply->order_tag);
    pqb_aead_encrypt(step->response_key, zeros, "", 0, (uint8_t *)reply, sizeof *reply,
                     response.tag);
    buffer_append(out, &response, sizeof response);
}

/* It takes each step once, and refuses anything but a short check-in. */
static void serve_short(const pqb_coap_message *request) {
    pqb_coap_message message = wire_response(request, PQB_COAP_INCOMPLETE);
    AUTO_BUFFER payload = {0};
    for (size_t i = spent; request->payload.size == PQB_SHORT_SIZE && i < MAX_STEPS; i++) {
        if (memcmp(request->payload.data, steps[i].pseudonym, PQB_PSEUDONYM_SIZE) == 0) {
            spent = i + 1;
            seal_reply(&steps[i], &payload);
            take_edits(script, &payload, NULL, 0);
            message.code = (PQB_COAP_SUCCESS + 4) ^ take_byte(script);
            message.payload = (pqb_coap_bytes){payload.data, (uint32_t)payload.size};
        }
    }
    if (message.code != PQB_COAP_EMPTY) {
        wire_deliver(&message, 0);
    }
}

static void wake(pqb_cause cause) {
    restart(cause);
    pqb_service_answer_mailbox(&harness.service);
    assert_in_range(SIM_STATE->threat, allowed, PQB_THREAT_HIGH);
}

void fuzz_one(span *input) {
    enum {
        TAMPER = 1,
        DRAINED = 2,
        PATCHED = 4,
        SILENT = 8
    };
    take_device(input);
    script = input;
    allowed = PQB_THREAT_HIGH;
    spent = 0;
    for (unsigned i = 0; i < MAX_WAKES && input->size > 0; i++) {
        const uint8_t how = take_byte(input);
        sim.inputs.tamper = how & TAMPER;
        sim.inputs.battery = how & DRAINED ? 50 : 100;
        allowed = how & TAMPER ? PQB_THREAT_HIGH : allowed;
        if (how & PATCHED) {
            take_patches(input, slot, sizeof *slot);
        }
        wake(PQB_CAUSE_WAKE);
        sim.inputs.tamper = false;
        if (!(how & SILENT)) {
            wire_reset(serve_short);
            const pqb_err result = check_in_over(&wire_link, (pqb_coap_settings)PQB_COAP_DEFAULTS);
            assert_true(restarts <= 1 && (result != PQB_OK || wire.sent_count == 1));
        }
    }
    sim.inputs.battery = 100;
    wake(PQB_CAUSE_WAKE);
    expect_firmware_untouched();
}
