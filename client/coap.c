/* Bodies and replies, block by block (RFC 7959).
 *
 * A link may drop large datagrams in silence. So a block that is larger than any that has crossed
 * in this transfer gets only some of the patience. The transfer then goes on with the smallest
 * blocks, and doubles them for as long as they arrive. */
#include "pqboot/coap.h"

#include "client/coap_exchange.h"
#include "client/http.h"
#include "lib/crypto/bytes.h"
#include "lib/format/protocol.h"
#include "pqboot/try.h"

#define BLOB_FOLDER "blob/"
#define SHORT_FOLDER "b/"

enum {
    TAG_SIZE = 4,
    MAX_UPLOADS = 3,
    DOUBT_SHARE = 4,    /* a size that has not crossed yet gets one such part of the patience */
    PROBE_TIMEOUTS = 8, /* and at most this long, once smaller blocks have crossed in its place */
    FIRST_HOLD = 64,    /* blocks before a size that failed again is tried; it then doubles */
    MAX_LOWERINGS = 12,
    MAX_BODY = 16 * PQB_COAP_MAX_BLOCKS, /* which blocks of any size can number */
};

typedef struct {
    pqb_coap *coap;
    const pqb_coap_request *request;
    uint8_t tag[TAG_SIZE];
    uint8_t etag[PQB_COAP_MAX_ETAG]; /* the first that a block of the reply had */
    uint32_t etag_size;
    char short_path[sizeof SHORT_FOLDER + 2 * PQB_BLOB_PREFIX_SIZE];
    bool lowered; /* the last block went unanswered, and is to be tried in a smaller size */
    pqb_coap_message response;
} operation;

static bool is_success(const pqb_coap_message *response) {
    return response->code / 32 == PQB_COAP_SUCCESS / 32;
}

/* The server may ask for smaller blocks, never for larger ones. */
static void shrink_blocks(pqb_coap *coap, const pqb_coap_block *block) {
    if (block->size != 0 && block->size < coap->transfer.block_size) {
        coap->transfer.block_size = coap->transfer.largest = block->size;
    }
}

static void lower_blocks(pqb_coap *coap) {
    const uint32_t before = coap->transfer.lowerings;
    coap->transfer.block_size = before == 0 ? PQB_COAP_MIN_BLOCK : coap->transfer.block_size / 2;
    coap->transfer.hold = before == 0 ? 0 : (uint32_t)FIRST_HOLD << (before - 1);
    coap->transfer.lowerings = (uint8_t)pqb_min(before + 1, MAX_LOWERINGS);
}

/* After a block has crossed. A block's offset is a multiple of its size. */
static void raise_blocks(pqb_coap *coap, uint32_t next_offset) {
    const uint32_t larger = 2 * coap->transfer.block_size;
    if (coap->transfer.hold != 0) {
        coap->transfer.hold--;
    } else if (larger <= coap->transfer.largest && next_offset % larger == 0) {
        coap->transfer.block_size = larger;
    }
}

/* Raises `largest` to `size`. */
static void note_crossing(uint16_t *largest, uint32_t size) {
    *largest = size > *largest ? (uint16_t)size : *largest;
}

static bool is_untried(uint32_t size, uint32_t largest) {
    return size > PQB_COAP_MIN_BLOCK && size > largest;
}

/* `awaited` is the size of the response's payload. Success may only mean self->lowered. */
static pqb_err exchange_block(operation *self, const pqb_coap_message *message, uint32_t awaited) {
    pqb_coap *coap = self->coap;
    const uint32_t whole = coap->settings.patience_ms;
    const uint32_t share = whole / DOUBT_SHARE;
    const bool doubtful =
        share != 0 && (is_untried(message->payload.size, coap->transfer.delivered) ||
                       is_untried(awaited, coap->transfer.received));
    uint32_t patience = self->lowered ? whole - share : whole;
    if (doubtful) {
        patience = coap->transfer.lowerings == 0
                       ? share
                       : pqb_min(share, PROBE_TIMEOUTS * coap->timeout_ms);
    }
    const pqb_err result = pqb_coap_exchange_within(coap, message, &self->response, patience);
    self->lowered = doubtful && result == PQB_ERR_COAP_TIMEOUT;
    if (self->lowered) {
        lower_blocks(coap);
        return PQB_OK;
    }
    PQB_TRY(result);
    note_crossing(&coap->transfer.delivered, message->payload.size);
    note_crossing(&coap->transfer.received, self->response.payload.size);
    return PQB_OK;
}

/* The most payload that answers a request for the reply from this many bytes on. */
static uint32_t awaited_from(const operation *self, uint32_t done) {
    const uint32_t block_size = self->coap->transfer.block_size;
    return self->request->partial ? block_size
                                  : pqb_min(self->request->reply_size - done, block_size);
}

static bool abbreviates(const operation *self) {
    return self->request->abbreviate && !self->coap->transfer.needs_whole_paths;
}

/* A message with no body, which asks for the reply from this many bytes on. */
static pqb_coap_message ask_from(const operation *self, uint32_t done) {
    const pqb_coap_request *request = self->request;
    const uint32_t block_size = self->coap->transfer.block_size;
    const bool in_blocks = request->partial || request->reply_size > block_size;
    return (pqb_coap_message){.code = request->body != NULL ? PQB_COAP_POST : PQB_COAP_GET,
                              .path = abbreviates(self) ? self->short_path : request->path,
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
        PQB_TRY(exchange_block(self, &message, more ? 0 : awaited_from(self, 0)));
        if (self->lowered) {
            continue;
        }
        shrink_blocks(self->coap, &response->block1);
        if (!more || !is_success(response)) {
            return PQB_OK;
        }
        if (response->block1.size == 0) {
            return PQB_ERR_COAP_REPLY;
        }
        done += size;
        raise_blocks(self->coap, done);
    }
}

/* Starts again if the server lost the earlier blocks, as by a restart, or wants smaller ones. */
static pqb_err upload(operation *self) {
    for (uint32_t attempt = 0; attempt < MAX_UPLOADS; attempt++) {
        const uint32_t largest = self->coap->transfer.largest;
        PQB_TRY(send_blocks(self));
        const uint8_t code = self->response.code;
        if (code != PQB_COAP_INCOMPLETE && code != PQB_COAP_CONTINUE &&
            (code != PQB_COAP_TOO_LARGE || self->coap->transfer.largest == largest)) {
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
    raise_blocks(self->coap, request->offset + *done);
    return PQB_OK;
}

/* A server that knows short paths asks for an Echo before it says that one names nothing. */
static bool wants_whole_paths(const operation *self) {
    return abbreviates(self) && self->response.code == PQB_COAP_NOT_FOUND &&
           self->coap->transfer.echo_size == 0;
}

static pqb_err ask(operation *self, uint32_t done) {
    for (;;) {
        const pqb_coap_message message = ask_from(self, done);
        PQB_TRY(exchange_block(self, &message, awaited_from(self, done)));
        if (!self->lowered) {
            if (!wants_whole_paths(self)) {
                return PQB_OK;
            }
            self->coap->transfer.needs_whole_paths = true;
        }
    }
}

pqb_err pqb_coap_fetch(pqb_coap *coap, const pqb_coap_request *request) {
    const uint32_t block_size = coap->transfer.largest;
    if (block_size == 0 || request->offset % block_size != 0 || request->body_size > MAX_BODY ||
        request->reply_size > MAX_BODY || request->offset > MAX_BODY - request->reply_size ||
        (request->body != NULL && request->offset != 0)) {
        return PQB_ERR_APP_USAGE;
    }
    if (pqb_http_is_link(coap->link)) {
        return pqb_http_fetch(coap->link, request);
    }
    operation self = {.coap = coap, .request = request};
    if (request->abbreviate) {
        pqb_copy(self.short_path, SHORT_FOLDER, sizeof SHORT_FOLDER - 1);
        pqb_copy(self.short_path + sizeof SHORT_FOLDER - 1, request->path + sizeof BLOB_FOLDER - 1,
                 2 * PQB_BLOB_PREFIX_SIZE);
    }
    uint32_t done = 0;
    PQB_TRY(request->body != NULL ? upload(&self) : ask(&self, 0));
    PQB_TRY(take_block(&self, &done));
    while (done < request->reply_size) {
        PQB_TRY(ask(&self, done));
        PQB_TRY(take_block(&self, &done));
    }
    return PQB_OK;
}
