/* A CoAP client on the link in memory, and a resource for it to fetch. */
#ifndef PQB_TESTS_OTA_CLIENT_H
#define PQB_TESTS_OTA_CLIENT_H

#include <string.h>

#include "tests/ota/wire.h"

static pqb_coap coap;
static uint8_t resource[3000];
static uint8_t reply[sizeof resource];

/* A new client with the standard's timing, in its first transfer. Its seed goes on from the last.
 */
static inline void connect_to(void (*server)(const pqb_coap_message *request)) {
    static uint8_t seed[PQB_COAP_SEED_SIZE];
    for (size_t i = 0; i < sizeof resource; i++) {
        resource[i] = (uint8_t)(i + i / 251);
    }
    wire_reset(server);
    coap = (pqb_coap){.link = &wire_link, .settings = PQB_COAP_DEFAULTS, .seed = seed};
    assert_int_equal(pqb_coap_begin(&coap), PQB_OK);
}

static inline pqb_coap_message block_for(const pqb_coap_message *request, uint32_t largest) {
    return wire_block(request, (pqb_coap_bytes){resource, sizeof resource}, largest);
}

static inline void serve_blocks(const pqb_coap_message *request) {
    const pqb_coap_message response = block_for(request, PQB_COAP_MAX_BLOCK);
    wire_deliver(&response, 0);
}

/* Makes a request, whose reply must be the right bytes of the resource if it succeeds. */
static inline pqb_err fetch(pqb_coap_request request) {
    request.path = "x";
    request.reply = reply;
    memset(reply, 0, sizeof reply);
    const pqb_err result = pqb_coap_fetch(&coap, &request);
    if (result == PQB_OK) {
        assert_memory_equal(reply, resource + request.offset, request.reply_size);
    }
    return result;
}

static inline pqb_err get(uint32_t offset, uint32_t size) {
    return fetch((pqb_coap_request){.offset = offset, .reply_size = size, .partial = true});
}

#endif
