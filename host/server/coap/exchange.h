/* A CoAP request and its answer, which may have to wait for another thread. */
#ifndef PQB_HOST_SERVER_COAP_EXCHANGE_H
#define PQB_HOST_SERVER_COAP_EXCHANGE_H

#include <coap3/coap.h>

#include "host/image/container.h"
#include "host/server/coap/short_replies.h"
#include "host/server/coap/uploads.h"
#include "host/server/service/blob_wait.h"

/* In place of a code: nothing is to be sent yet. */
#define NO_ANSWER COAP_EMPTY_CODE

/* An option that is 0 or absent is left out. */
typedef struct exchange {
    struct resource_state *state;
    const challenger *challenges;
    const coap_pdu_t *request; /* it is gone once the exchange waits */
    peer from;
    int64_t now;
    double arrived; /* by process_clock */

    /* Set with NO_ANSWER, to be asked again later. Without it the request is dropped. */
    coap_pdu_code_t (*resume)(struct exchange *self);
    upload *upload;           /* the check-in that it awaits */
    short_reply *short_reply; /* or the short one */
    uint64_t serial;          /* that check-in's */
    blob_wait blob;

    bool has_format;
    bool has_max_age;
    uint32_t max_age;
    bool has_block1;
    bool has_block2;
    bool wants_size2;
    coap_block_t block1;
    coap_block_t block2;
    uint32_t size1;
    uint32_t size2;
    uint32_t body_size;
    const uint8_t *payload;         /* the body, from the start of block2; or NULL */
    uint8_t copied[PQB_CHUNK_SIZE]; /* for a payload that is kept nowhere else */
} exchange;

static inline uint32_t block_size(const coap_block_t *block) {
    return 16U << block->szx;
}

static inline uint32_t block_offset(const coap_block_t *block) {
    return block->num * block_size(block);
}

/* Gives `out` its code, options and payload. */
void exchange_answer(const exchange *self, coap_pdu_code_t code, coap_pdu_t *out);

#endif
