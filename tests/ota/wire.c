#include "tests/ota/wire.h"

#include <string.h>

#include "lib/crypto/bytes.h"
#include "tests/sim/nor.h"

wire_state wire;

void wire_reset(void (*server)(const pqb_coap_message *request)) {
    wire = (wire_state){.server = server, .delay_ms = 10, .now = UINT32_MAX - 5000};
}

static bool happens(uint32_t percent) {
    return wire.lossy && nor_random(&wire.random) % 100 < percent;
}

static void enqueue(pqb_coap_bytes datagram, uint32_t later_ms) {
    wire_datagram *slot = wire.waiting;
    while (slot->size != 0) {
        assert_true(++slot < wire.waiting + WIRE_MAX_WAITING);
    }
    slot->time = wire.now + wire.delay_ms + later_ms + (happens(20) ? 5000 : 0);
    slot->size = datagram.size;
    memcpy(slot->bytes, datagram.data, datagram.size);
}

void wire_deliver_bytes(pqb_coap_bytes datagram, uint32_t later_ms) {
    if (wire.most_received != 0 && datagram.size > wire.most_received) {
        return;
    }
    if (!happens(30)) {
        enqueue(datagram, later_ms);
    }
    if (happens(10)) {
        enqueue(datagram, later_ms);
    }
}

void wire_deliver(const pqb_coap_message *message, uint32_t later_ms) {
    uint8_t bytes[PQB_COAP_MAX_DATAGRAM];
    const uint32_t size = pqb_coap_write(message, bytes, sizeof bytes);
    assert_int_not_equal(size, 0);
    wire_deliver_bytes((pqb_coap_bytes){bytes, size}, later_ms);
}

pqb_coap_message wire_response(const pqb_coap_message *request, uint8_t code) {
    return (pqb_coap_message){
        .type = PQB_COAP_ACK, .code = code, .id = request->id, .token = request->token};
}

pqb_coap_message wire_block(const pqb_coap_message *request, pqb_coap_bytes resource,
                            uint32_t largest) {
    pqb_coap_message response = wire_response(request, PQB_COAP_SUCCESS + 5);
    const uint32_t offset = request->block2.offset;
    const uint32_t size =
        request->block2.size != 0 ? pqb_min(request->block2.size, largest) : largest;
    assert_true(offset < resource.size);
    response.block2 = (pqb_coap_block){size, offset, resource.size - offset > size};
    response.payload =
        (pqb_coap_bytes){resource.data + offset, pqb_min(size, resource.size - offset)};
    return response;
}

pqb_coap_message wire_sent(uint32_t nth) {
    pqb_coap_message message;
    assert_true(nth < wire.sent_count && nth < WIRE_MAX_KEPT);
    assert_true(pqb_coap_read(&message, wire.sent[nth].bytes, wire.sent[nth].size));
    return message;
}

static bool send_datagram(void *context, const uint8_t *datagram, uint32_t size) {
    (void)context;
    pqb_coap_message request;
    assert_true(pqb_coap_read(&request, datagram, size));
    if (wire.sent_count++ < WIRE_MAX_KEPT) {
        wire_datagram *kept = &wire.sent[wire.sent_count - 1];
        *kept = (wire_datagram){.time = wire.now, .size = size};
        memcpy(kept->bytes, datagram, size);
    }
    const bool fits = wire.most_sent == 0 || size <= wire.most_sent;
    if (wire.server != NULL && fits && request.type == PQB_COAP_CON && !happens(30)) {
        wire.server(&request);
    }
    return !wire.down;
}

static uint32_t due_in(const wire_datagram *datagram) {
    return (int32_t)(datagram->time - wire.now) > 0 ? datagram->time - wire.now : 0;
}

static bool receive_datagram(void *context, uint8_t *datagram, uint32_t capacity,
                             uint32_t timeout_ms, uint32_t *size) {
    (void)context;
    wire_datagram *first = NULL;
    for (wire_datagram *next = wire.waiting; next < wire.waiting + WIRE_MAX_WAITING; next++) {
        if (next->size != 0 && due_in(next) < (first != NULL ? due_in(first) : timeout_ms)) {
            first = next;
        }
    }
    wire.now += first != NULL ? due_in(first) : timeout_ms;
    *size = first != NULL ? first->size : 0;
    if (first != NULL) {
        assert_true(first->size <= capacity);
        memcpy(datagram, first->bytes, first->size);
        first->size = 0;
    }
    return true;
}

static uint32_t milliseconds(void *context) {
    (void)context;
    return wire.now;
}

static void renew(void *context) {
    (void)context;
    wire.renewals++;
}

const pqb_link wire_link = {send_datagram, receive_datagram, milliseconds, renew, NULL};
