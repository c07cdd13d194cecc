/* A link in memory, with a clock that moves only while the client waits. */
#ifndef PQB_TESTS_OTA_WIRE_H
#define PQB_TESTS_OTA_WIRE_H

#include "client/coap_message.h"
#include "pqboot/coap.h"
#include "tests/sim/expect.h"

enum {
    WIRE_MAX_WAITING = 32,
    WIRE_MAX_KEPT = 64,
};

typedef struct {
    uint32_t time;
    uint32_t size;
    uint8_t bytes[PQB_COAP_MAX_DATAGRAM];
} wire_datagram;

typedef struct {
    /* Gets each confirmable request that is not lost. NULL for no server. */
    void (*server)(const pqb_coap_message *request);
    uint32_t delay_ms; /* of each answer */
    bool lossy;        /* each way loses 30 %; answers are also repeated and held back */
    bool down;
    uint32_t most_sent, most_received; /* a larger datagram is lost; 0 for no limit */
    uint64_t random;

    uint32_t now;
    uint32_t renewals;
    uint32_t sent_count;
    wire_datagram sent[WIRE_MAX_KEPT]; /* the client's first datagrams */
    wire_datagram waiting[WIRE_MAX_WAITING];
} wire_state;

extern wire_state wire;
extern const pqb_link wire_link;

/* Starts afresh, with a clock that is about to wrap. */
void wire_reset(void (*server)(const pqb_coap_message *request));

/* Sends the client a message, `wire.delay_ms` and this much later. */
void wire_deliver(const pqb_coap_message *message, uint32_t later_ms);
void wire_deliver_bytes(pqb_coap_bytes datagram, uint32_t later_ms);

/* An acknowledgement that carries a response with this code. */
pqb_coap_message wire_response(const pqb_coap_message *request, uint8_t code);

/* 2.05, with the block of `resource` that the request asks for, in a size of at most `largest`. */
pqb_coap_message wire_block(const pqb_coap_message *request, pqb_coap_bytes resource,
                            uint32_t largest);

/* The client's nth datagram, from 0. */
pqb_coap_message wire_sent(uint32_t nth);

#endif
