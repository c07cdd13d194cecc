#include "host/server/coap/resources.h"

#include <string.h>
#include <time.h>

#include "host/base/process.h"
#include "host/provision/json_file.h"
#include "host/server/coap/options.h"
#include "host/server/service/address.h"

enum {
    BLOB_MAX_AGE = 86400,
};

static bool has_echoed(const exchange *self) {
    const span echo = option_value(self->request, COAP_OPTION_ECHO);
    return echo.size == ECHO_SIZE &&
           echo_is_live(self->challenges, self->now, &self->from, echo.data);
}

/* Answers with the block that was asked for, of a body of `size` bytes. `block` is its start. */
static coap_pdu_code_t send_block(exchange *self, coap_pdu_code_t code, const uint8_t *block,
                                  uint32_t size) {
    self->payload = block;
    self->body_size = size;
    return code;
}

/* Anyone may have one, since this answer is little larger than the request. */
static coap_pdu_code_t get_nonce(exchange *self) {
    if (!option_block(self->request, COAP_OPTION_BLOCK2, &self->has_block2, &self->block2)) {
        return COAP_RESPONSE_CODE_BAD_REQUEST;
    }
    /* A second block would be of another nonce. */
    if (self->block2.num != 0 || block_size(&self->block2) < PQB_CHECKIN_NONCE_SIZE) {
        return COAP_RESPONSE_CODE_BAD_OPTION;
    }
    if (!nonce_make(self->challenges, self->now, self->copied)) {
        return COAP_RESPONSE_CODE_INTERNAL_ERROR;
    }
    self->has_max_age = true;
    return send_block(self, COAP_RESPONSE_CODE_CONTENT, self->copied, PQB_CHECKIN_NONCE_SIZE);
}

static coap_pdu_code_t send_response(exchange *self, const upload *finished) {
    const uint32_t offset = block_offset(&self->block2);
    return offset < PQB_RESPONSE_SIZE ? send_block(self, COAP_RESPONSE_CODE_CHANGED,
                                                   finished->response + offset, PQB_RESPONSE_SIZE)
                                      : COAP_RESPONSE_CODE_BAD_OPTION;
}

static coap_pdu_code_t give_up(exchange *self, const char *what, int seconds) {
    error_record_timeout("%s got 5.03 after waiting %d seconds for the database", what, seconds);
    failure_log_report(&self->state->failures);
    return COAP_RESPONSE_CODE_SERVICE_UNAVAILABLE;
}

static bool is_too_many(const exchange *self, address_proof proof) {
    return !rate_limit_admits(self->state->limit, self->challenges, &self->from, proof,
                              self->arrived);
}

static coap_pdu_code_t await_response(exchange *self) {
    if (self->upload->serial != self->serial) {
        return COAP_RESPONSE_CODE_INCOMPLETE;
    }
    if (self->upload->answered) {
        return send_response(self, self->upload);
    }
    self->resume = await_response;
    return process_clock() - self->arrived < CHECKIN_LIMIT
               ? NO_ANSWER
               : give_up(self, "a check-in", CHECKIN_LIMIT);
}

static coap_pdu_code_t take_block(exchange *self, uint32_t hash, const upload_key *key) {
    span block = {0};
    (void)coap_get_data(self->request, &block.size, &block.data);
    const coap_block_t *position = &self->block1;
    const size_t end = block_offset(position) + block.size;
    if (end + position->m > PQB_CHECKIN_SIZE) {
        self->size1 = PQB_CHECKIN_SIZE;
        return COAP_RESPONSE_CODE_REQUEST_TOO_LARGE;
    }
    if (position->m ? block.size != block_size(position) : end != PQB_CHECKIN_SIZE) {
        return COAP_RESPONSE_CODE_BAD_REQUEST;
    }
    upload *current = upload_claim(&self->state->uploads, hash, key, (int64_t)self->arrived);
    upload_store(current, block_offset(position), block.data, block.size,
                 option_number(self->request, COAP_OPTION_CONTENT_FORMAT));
    if (position->m) {
        return COAP_RESPONSE_CODE_CONTINUE;
    }
    if (!upload_is_whole(current)) {
        return COAP_RESPONSE_CODE_INCOMPLETE;
    }
    if (current->serial == 0) {
        if (is_too_many(self, ADDRESS_PROVEN)) {
            return COAP_RESPONSE_CODE_TOO_MANY_REQUESTS;
        }
        current->serial =
            checkin_queue_submit(self->state->checkins, (span){current->body, sizeof current->body},
                                 upload_answer, current);
    }
    self->upload = current;
    self->serial = current->serial;
    return current->serial != 0 ? await_response(self) : NO_ANSWER;
}

static coap_pdu_code_t post_checkin(exchange *self) {
    if (!has_echoed(self)) {
        return COAP_RESPONSE_CODE_UNAUTHORIZED;
    }
    upload_key key = {.from = self->from};
    if (!option_tags(self->request, &key) ||
        !option_block(self->request, COAP_OPTION_BLOCK1, &self->has_block1, &self->block1) ||
        !option_block(self->request, COAP_OPTION_BLOCK2, &self->has_block2, &self->block2)) {
        return COAP_RESPONSE_CODE_BAD_REQUEST;
    }
    const uint32_t hash = peer_hash(self->challenges, &self->from);
    if (self->block2.num == 0) {
        return take_block(self, hash, &key);
    }
    /* RFC 7959, section 3.3: the rest of a response that did not fit in one block. */
    const upload *finished = upload_find(&self->state->uploads, hash, &key, (int64_t)self->arrived);
    return finished != NULL && finished->answered ? send_response(self, finished)
                                                  : COAP_RESPONSE_CODE_INCOMPLETE;
}

static coap_pdu_code_t await_short_reply(exchange *self) {
    const short_reply *reply = self->short_reply;
    if (reply->serial != self->serial) {
        return COAP_RESPONSE_CODE_SERVICE_UNAVAILABLE;
    }
    if (reply->answered) {
        return send_block(self, COAP_RESPONSE_CODE_CHANGED, reply->response, PQB_SHORT_SIZE);
    }
    self->resume = await_short_reply;
    return process_clock() - self->arrived < CHECKIN_LIMIT
               ? NO_ANSWER
               : give_up(self, "a check-in", CHECKIN_LIMIT);
}

/* It needs no Echo, since this answer is no larger than the request. */
static coap_pdu_code_t post_short(exchange *self) {
    span body = {0};
    (void)coap_get_data(self->request, &body.size, &body.data);
    if (!option_block(self->request, COAP_OPTION_BLOCK1, &self->has_block1, &self->block1) ||
        !option_block(self->request, COAP_OPTION_BLOCK2, &self->has_block2, &self->block2) ||
        body.size != PQB_SHORT_SIZE || self->block1.num != 0 || self->block1.m) {
        return COAP_RESPONSE_CODE_BAD_REQUEST;
    }
    if (self->block2.num != 0 || block_size(&self->block2) < PQB_SHORT_SIZE) {
        return COAP_RESPONSE_CODE_BAD_OPTION;
    }
    short_reply *reply =
        short_reply_claim(&self->state->short_replies, peer_hash(self->challenges, &self->from),
                          &self->from, body.data, self->arrived);
    if (reply->serial == 0) {
        if (is_too_many(self, ADDRESS_CLAIMED)) {
            return COAP_RESPONSE_CODE_TOO_MANY_REQUESTS;
        }
        reply->serial =
            checkin_queue_submit(self->state->checkins, body, short_reply_answer, reply);
    }
    self->short_reply = reply;
    self->serial = reply->serial;
    return reply->serial != 0 ? await_short_reply(self) : NO_ANSWER;
}

static bool read_name(const char *path, const char *folder, uint8_t *name, size_t size) {
    return strncmp(path, folder, strlen(folder)) == 0 &&
           hex_parse(path + strlen(folder), name, size);
}

/* A short path gives only the start of the digest. */
static bool read_blob_path(exchange *self) {
    char text[sizeof "blob/" + 2 * DIGEST_SIZE] = {0};
    coap_string_t *path = coap_get_uri_path(self->request);
    if (path != NULL && path->length < sizeof text) {
        memcpy(text, path->s, path->length);
    }
    coap_delete_string(path);
    blob_wait *blob = &self->blob;
    blob->is_prefix = read_name(text, "b/", blob->digest, PQB_BLOB_PREFIX_SIZE);
    return blob->is_prefix || read_name(text, "blob/", blob->digest, DIGEST_SIZE);
}

static coap_pdu_code_t send_blob(exchange *self, uint32_t total) {
    if (block_offset(&self->block2) >= total) {
        return COAP_RESPONSE_CODE_BAD_OPTION;
    }
    self->size2 = self->block2.num == 0 || self->wants_size2 ? total : 0;
    self->has_max_age = true;
    self->max_age = BLOB_MAX_AGE;
    return send_block(self, COAP_RESPONSE_CODE_CONTENT, self->copied, total);
}

static coap_pdu_code_t await_block(exchange *self) {
    uint32_t total = 0;
    switch (blob_await(&self->blob, self->state->upkeep, block_offset(&self->block2),
                       self->state->postponed.count < MAX_POSTPONED, self->copied, &total)) {
    case BLOB_WAIT_READ:
        return send_blob(self, total);
    case BLOB_WAIT_ABSENT:
        return COAP_RESPONSE_CODE_NOT_FOUND;
    case BLOB_WAIT_TIMED_OUT:
        return give_up(self, "a download", BLOB_LIMIT);
    default:
        self->resume = await_block;
        return NO_ANSWER;
    }
}

static coap_pdu_code_t get_blob(exchange *self) {
    if (!read_blob_path(self)) {
        return COAP_RESPONSE_CODE_NOT_FOUND;
    }
    if (!has_echoed(self)) {
        return COAP_RESPONSE_CODE_UNAUTHORIZED;
    }
    if (!option_block(self->request, COAP_OPTION_BLOCK2, &self->has_block2, &self->block2)) {
        return COAP_RESPONSE_CODE_BAD_REQUEST;
    }
    self->wants_size2 = option_value(self->request, COAP_OPTION_SIZE2).data != NULL;
    self->blob.arrived = self->arrived;
    return await_block(self);
}

typedef struct {
    const char *path; /* NULL for every other path */
    coap_request_t method;
    coap_pdu_code_t (*answer)(exchange *self);
} route;

static coap_pdu_code_t follow(const route *chosen, exchange *self) {
    if (coap_pdu_get_code(self->request) != (coap_pdu_code_t)chosen->method) {
        return chosen->path != NULL || read_blob_path(self) ? COAP_RESPONSE_CODE_NOT_ALLOWED
                                                            : COAP_RESPONSE_CODE_NOT_FOUND;
    }
    const int64_t accepted = option_number(self->request, COAP_OPTION_ACCEPT);
    self->has_format = accepted == COAP_MEDIATYPE_APPLICATION_OCTET_STREAM;
    return accepted < 0 || self->has_format ? chosen->answer(self)
                                            : COAP_RESPONSE_CODE_NOT_ACCEPTABLE;
}

static void handle(coap_resource_t *resource, coap_session_t *session, const coap_pdu_t *request,
                   const coap_string_t *query, coap_pdu_t *response) {
    (void)query;
    resource_state *state = coap_get_app_data(coap_session_get_context(session));
    exchange self = {.state = state,
                     .challenges = &state->challenges,
                     .request = request,
                     .from = address_peer(&coap_session_get_addr_remote(session)->addr.sa),
                     .now = time(NULL),
                     .arrived = process_clock()};
    coap_pdu_code_t code = NO_ANSWER;
    if (!options_are_understood(request)) {
        code =
            coap_pdu_get_type(request) == COAP_MESSAGE_CON ? COAP_RESPONSE_CODE_BAD_OPTION : code;
    } else if (!postponed_has(&state->postponed, session, request)) {
        code = follow(coap_resource_get_userdata(resource), &self);
    }
    if (code != NO_ANSWER) {
        exchange_answer(&self, code, response);
        return;
    }
    /* libcoap sends an acknowledgement that has no code, but no other message. */
    coap_pdu_set_type(response, COAP_MESSAGE_NON);
    if (self.resume != NULL) {
        postponed_add(&state->postponed, session, &self);
    }
}

bool resources_add(coap_context_t *context, resource_state *state) {
    static const route routes[] = {
        {"nonce", COAP_REQUEST_GET, get_nonce},
        {"checkin", COAP_REQUEST_POST, post_checkin},
        {"short", COAP_REQUEST_POST, post_short},
        {NULL, COAP_REQUEST_GET, get_blob},
    };
    coap_set_app_data(context, state);
    for (const route *next = routes; next < routes + sizeof routes / sizeof routes[0]; next++) {
        coap_resource_t *resource = next->path != NULL
                                        ? coap_resource_init(coap_make_str_const(next->path), 0)
                                        : coap_resource_unknown_init(NULL);
        if (resource == NULL) {
            return FAIL(ERROR_INTERNAL, "cannot set up libcoap");
        }
        coap_resource_set_userdata(resource, (void *)next);
        /* Left to itself, libcoap says that it has deleted a blob. */
        for (coap_request_t method = COAP_REQUEST_GET; method <= COAP_REQUEST_IPATCH; method++) {
            coap_register_handler(resource, method, handle);
        }
        coap_add_resource(context, resource);
    }
    return true;
}
