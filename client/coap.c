/* Bodies and replies, block by block (RFC 7959). */
#include "pqboot/coap.h"

#include "client/coap_exchange.h"
#include "client/http.h"
#include "lib/crypto/bytes.h"
#include "pqboot/try.h"

enum {
    TAG_SIZE = 4,
    MAX_UPLOADS = 3,
    MAX_BODY = 16 * PQB_COAP_MAX_BLOCKS, /* which blocks of any size can number */
};

typedef struct {
    pqb_coap *coap;
    const pqb_coap_request *request;
    uint8_t tag[TAG_SIZE];
    uint8_t etag[PQB_COAP_MAX_ETAG]; /* the first that a block of the reply had */
    uint32_t etag_size;
    pqb_coap_message response;
} operation;

static bool is_success(const pqb_coap_message *response) {
    return response->code / 32 == PQB_COAP_SUCCESS / 32;
}

/* The server may ask for smaller blocks, never for larger ones. */
static void shrink_blocks(pqb_coap *coap, const pqb_coap_block *block) {
    if (block->size != 0) {
        coap->transfer.block_size = pqb_min(coap->transfer.block_size, block->size);
    }
}

/* A message with no body, which asks for the reply from this many bytes on. */
static pqb_coap_message ask_from(const operation *self, uint32_t done) {
    const pqb_coap_request *request = self->request;
    const uint32_t block_size = self->coap->transfer.block_size;
    const bool in_blocks = request->partial || request->reply_size > block_size;
    return (pqb_coap_message){.code = request->body != NULL ? PQB_COAP_POST : PQB_COAP_GET,
                              .path = request->path,
                              .block2 = {.size = in_blocks || request->offset != 0 ? block_size : 0,
                                         .offset = request->offset + done},
                              .request_tag = {self->tag, request->body != NULL ? TAG_SIZE : 0}};
}

/* Sends the body once, and stops at the last block's response or the first that is no success. */
static pqb_err send_blocks(operation *self) {
    const pqb_coap_request *request = self->request;
    const pqb_coap_message *response = &self->response;
    pqb_coap_random(self->coap, self->tag, sizeof self->tag);
    for (uint32_t done = 0;;) {
        pqb_coap_message message = ask_from(self, 0);
        const uint32_t block_size = self->coap->transfer.block_size;
        const uint32_t size = pqb_min(request->body_size - done, block_size);
        const bool more = done + size < request->body_size;
        message.block1 = (pqb_coap_block){block_size, done, more};
        message.block2.size = more ? 0 : message.block2.size;
        message.payload = (pqb_coap_bytes){request->body + done, size};
        PQB_TRY(pqb_coap_exchange(self->coap, &message, &self->response));
        shrink_blocks(self->coap, &response->block1);
        if (!more || !is_success(response)) {
            return PQB_OK;
        }
        if (response->block1.size == 0) {
            return PQB_ERR_COAP_REPLY;
        }
        done += size;
    }
}

/* Starts again if the server lost the earlier blocks, as by a restart, or wants smaller ones. */
static pqb_err upload(operation *self) {
    for (uint32_t attempt = 0; attempt < MAX_UPLOADS; attempt++) {
        const uint32_t block_size = self->coap->transfer.block_size;
        PQB_TRY(send_blocks(self));
        const uint8_t code = self->response.code;
        if (code != PQB_COAP_INCOMPLETE && code != PQB_COAP_CONTINUE &&
            (code != PQB_COAP_TOO_LARGE || self->coap->transfer.block_size == block_size)) {
            return PQB_OK;
        }
    }
    return PQB_ERR_COAP_REFUSED;
}

/* Blocks with different ETags are of different versions of the resource (section 2.4). */
static bool is_same_version(operation *self) {
    const pqb_coap_bytes etag = self->response.etag;
    if (etag.size == 0) {
        return true;
    }
    if (self->etag_size == 0) {
        self->etag_size = etag.size;
        pqb_copy(self->etag, etag.data, etag.size);
    }
    return etag.size == self->etag_size && pqb_equal(etag.data, self->etag, etag.size) == PQB_VALID;
}

/* Adds the response's payload to the reply, if it is the block that was asked for. Without a
 * Block2 option it is the whole resource. */
static pqb_err take_block(operation *self, uint32_t *done) {
    const pqb_coap_request *request = self->request;
    const pqb_coap_block *block = &self->response.block2;
    const pqb_coap_bytes payload = self->response.payload;
    if (!is_success(&self->response)) {
        return PQB_ERR_COAP_REFUSED;
    }
    if (block->offset != request->offset + *done || !is_same_version(self)) {
        return PQB_ERR_COAP_BLOCK;
    }
    const uint32_t wanted = request->reply_size - *done;
    const bool too_short = block->more ? payload.size != block->size : payload.size < wanted;
    const bool too_long = payload.size + block->more > wanted && !request->partial;
    if (too_short || too_long) {
        return PQB_ERR_COAP_REPLY;
    }
    const uint32_t size = pqb_min(payload.size, wanted);
    pqb_copy(request->reply + *done, payload.data, size);
    *done += size;
    shrink_blocks(self->coap, block);
    return PQB_OK;
}

static pqb_err ask(operation *self, uint32_t done) {
    const pqb_coap_message message = ask_from(self, done);
    return pqb_coap_exchange(self->coap, &message, &self->response);
}

pqb_err pqb_coap_fetch(pqb_coap *coap, const pqb_coap_request *request) {
    const uint32_t block_size = coap->transfer.block_size;
    if (block_size == 0 || request->offset % block_size != 0 || request->body_size > MAX_BODY ||
        request->reply_size > MAX_BODY || request->offset > MAX_BODY - request->reply_size ||
        (request->body != NULL && request->offset != 0)) {
        return PQB_ERR_APP_USAGE;
    }
    if (pqb_http_is_link(coap->link)) {
        return pqb_http_fetch(coap->link, request);
    }
    operation self = {.coap = coap, .request = request};
    uint32_t done = 0;
    PQB_TRY(request->body != NULL ? upload(&self) : ask(&self, 0));
    PQB_TRY(take_block(&self, &done));
    while (done < request->reply_size) {
        PQB_TRY(ask(&self, done));
        PQB_TRY(take_block(&self, &done));
    }
    return PQB_OK;
}
