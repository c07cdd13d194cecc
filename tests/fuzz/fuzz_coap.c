/* The device's CoAP client and downloader, against a server that answers each request correctly
 * and then spoils the answer as the input says. When the input runs out, it is honest. */
#include <string.h>

#include "host/fleet/blob.h"
#include "pqboot/ota.h"
#include "tests/fuzz/support/device.h"
#include "tests/ota/wire.h"

enum {
    RELEASE_SIZE = 2500,
    MAX_MESSAGES = 1000,
};

static span *script;
static buffer blob;
static pqb_offer offer = {.size = RELEASE_SIZE};

void fuzz_start(void) {
    devices_make(false, NULL);
    assert_true(blob_make((span){V2.data, RELEASE_SIZE}, offer.key, &blob));
    offer.blob[0] = 1;
}

/* The client's buffer is larger than most datagrams, so ASan would miss a read past their end. */
static void read_alone(span datagram) {
    AUTO_EXACT copy = exact_copy(datagram);
    pqb_coap_message message;
    if (pqb_coap_read(&message, copy.data, (uint32_t)copy.size)) {
        assert_true(message.token.size <= PQB_COAP_MAX_TOKEN);
        assert_true(message.echo.size <= PQB_COAP_MAX_ECHO);
        assert_true(message.payload.size == 0 ||
                    message.payload.data + message.payload.size == copy.data + copy.size);
    }
}

static void spoil(pqb_coap_message *message, uint8_t how) {
    static const uint8_t codes[] = {PQB_COAP_EMPTY, PQB_COAP_CONTINUE, PQB_COAP_UNAUTHORIZED,
                                    PQB_COAP_INCOMPLETE, PQB_COAP_TOO_LARGE};
    if (how & 1) {
        const uint8_t choice = take_byte(script);
        message->type = (pqb_coap_type)(choice % 4);
        message->code = choice / 4 < COUNT_OF(codes) * 8 ? codes[choice / 32] : message->code;
    }
    if (message->code == PQB_COAP_EMPTY) {
        *message = (pqb_coap_message){.type = message->type, .id = message->id};
    } else if (how & 2) {
        message->echo = (pqb_coap_bytes){V1.data, take_byte(script) % 48U};
    } else if (how & 4) {
        message->block1.size = 16U << take_byte(script) % 7;
        message->block1.offset = 0;
    }
}

static void serve(const pqb_coap_message *request) {
    assert_true(wire.sent_count < MAX_MESSAGES);
    const uint8_t how = take_byte(script);
    const uint32_t largest = how & 8 ? 16U << take_byte(script) % 7 : PQB_COAP_MAX_BLOCK;
    const uint32_t size = request->code == PQB_COAP_GET ? (uint32_t)blob.size : PQB_RESPONSE_SIZE;
    pqb_coap_message message = wire_response(request, PQB_COAP_CONTINUE);
    if (!request->block1.more && request->block2.offset < size) {
        message = wire_block(request, (pqb_coap_bytes){blob.data, size}, largest);
    }
    message.block1 = request->block1;
    spoil(&message, how);

    AUTO_BUFFER datagram = {0};
    uint8_t *room = buffer_extend(&datagram, 0, PQB_COAP_MAX_DATAGRAM);
    datagram.size = pqb_coap_write(&message, room, PQB_COAP_MAX_DATAGRAM);
    if (how & 16) {
        take_edits(script, &datagram, (size_t[]){0, PQB_COAP_HEADER_SIZE + PQB_COAP_MAX_TOKEN}, 2);
    }
    read_alone(span_of(&datagram));
    /* It is sent once, twice, late or never. */
    for (unsigned i = 0; i < (how / 64U + 1) % 4 && datagram.size <= PQB_COAP_MAX_DATAGRAM; i++) {
        wire_deliver_bytes((pqb_coap_bytes){datagram.data, (uint32_t)datagram.size},
                           how & 32 ? 2500 : i);
    }
}

static void post(pqb_coap *coap) {
    uint8_t reply[PQB_RESPONSE_SIZE];
    const pqb_coap_request request = {.path = "checkin",
                                      .body = V1.data,
                                      .body_size = PQB_CHECKIN_SIZE,
                                      .reply = reply,
                                      .reply_size = sizeof reply};
    assert_int_equal(pqb_coap_begin(coap), PQB_OK);
    if (pqb_coap_fetch(coap, &request) != PQB_OK) {
        assert_true(wire.sent_count > 0);
    }
}

/* The slot gets nothing but the release's own bytes, and only all of them ask for an install. */
static void download(pqb_ota *ota) {
    const pqb_layout *layout = SIM_LAYOUT;
    const pqb_err result = pqb_ota_download(ota, &offer, 0);
    const uint8_t *slot = sim.device.flash.bytes + layout->secondary.offset;
    const uint8_t *release = V2.data;
    for (size_t i = 0; i < RELEASE_SIZE; i++) {
        if (slot[i] != release[i] && (result == PQB_OK || slot[i] != layout->erased)) {
            fail_msg("byte %zu of the slot is not the release's", i);
        }
    }
    assert_int_equal(pqb_mark_is_set(&sim.boot.device.storage, layout->secondary, PQB_MARK_MAGIC),
                     result == PQB_OK);
}

void fuzz_one(span *input) {
    static pqb_ota ota;
    pqb_ota_place place = {.seeded = 1};
    take_device(input);
    const uint8_t options = take_byte(input);
    pqb_coap_settings settings = PQB_COAP_DEFAULTS;
    settings.block_size >>= options / 4 % 4;
    script = input;
    wire_reset(serve);
    pqb_ota_init(&ota, &wire_link, &settings, &place);
    if (options & 1) {
        post(&ota.coap);
    }
    for (unsigned tries = 0; tries < 2 && !(options & 1) && place.staged[0] == 0; tries++) {
        download(&ota);
    }
    expect_firmware_untouched();
    assert_true(untouched(SIM_LAYOUT->journal));
}
