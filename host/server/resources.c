#include "host/server/resources.h"

#include <string.h>
#include <time.h>

#include "host/base/process.h"
#include "host/provision/json_file.h"
#include "host/server/options.h"

enum {
    BLOB_MAX_AGE = 86400,
    /* In seconds. A thread that is stuck beyond its own limits leaves the loop to answer. */
    CHECKIN_LIMIT = CHECKIN_PATIENCE + 3,
    BLOB_LIMIT = CHECKIN_PATIENCE,
    FRESHNESS_LIMIT = 1,
};

static uint32_t block_size(const coap_block_t *block) {
    return 16U << block->szx;
}

static uint32_t block_offset(const coap_block_t *block) {
    return block->num * block_size(block);
}

static bool has_echoed(const exchange *self) {
    const span echo = option_value(self->request, COAP_OPTION_ECHO);
    return echo.size == ECHO_SIZE && echo_is_live(self->stamps, self->now, &self->from, echo.data);
}

/* Sets the payload's size, and Block2, for a body of `total` bytes. False if it starts past them.
 */
static bool choose_block(exchange *self, uint32_t total) {
    const uint32_t offset = block_offset(&self->block2);
    if (offset >= total) {
        return false;
    }
    self->block2.m = total - offset > block_size(&self->block2);
    self->has_block2 = self->has_block2 || self->block2.m;
    self->payload.size = self->block2.m ? block_size(&self->block2) : total - offset;
    return true;
}

/* Anyone may have one, since this answer is little larger than the request. */
static coap_pdu_code_t get_nonce(exchange *self) {
    if (!option_block(self->request, COAP_OPTION_BLOCK2, &self->has_block2, &self->block2)) {
        return COAP_RESPONSE_CODE_BAD_REQUEST;
    }
    /* A second block would be of another nonce. */
    if (!choose_block(self, PQB_CHECKIN_NONCE_SIZE) ||
        self->payload.size != PQB_CHECKIN_NONCE_SIZE) {
        return COAP_RESPONSE_CODE_BAD_OPTION;
    }
    if (!nonce_make(self->stamps, self->now, self->room)) {
        return COAP_RESPONSE_CODE_INTERNAL_ERROR;
    }
    self->has_max_age = true;
    self->payload.data = self->room;
    return COAP_RESPONSE_CODE_CONTENT;
}

static coap_pdu_code_t send_response(exchange *self, const upload *finished) {
    if (!choose_block(self, PQB_RESPONSE_SIZE)) {
        return COAP_RESPONSE_CODE_BAD_OPTION;
    }
    self->payload.data = finished->response + block_offset(&self->block2);
    return COAP_RESPONSE_CODE_CHANGED;
}

static coap_pdu_code_t give_up(exchange *self, const char *what, int seconds) {
    error_record_timeout("%s got 5.03 after waiting %d seconds for the database", what, seconds);
    trouble_report(&self->state->log);
    return COAP_RESPONSE_CODE_SERVICE_UNAVAILABLE;
}

static coap_pdu_code_t await_response(exchange *self) {
    if (self->upload->ticket != self->ticket) {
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
    const coap_block_t *place = &self->block1;
    const size_t end = block_offset(place) + block.size;
    if (end + place->m > PQB_CHECKIN_SIZE) {
        self->size1 = PQB_CHECKIN_SIZE;
        return COAP_RESPONSE_CODE_REQUEST_TOO_LARGE;
    }
    if (place->m ? block.size != block_size(place) : end != PQB_CHECKIN_SIZE) {
        return COAP_RESPONSE_CODE_BAD_REQUEST;
    }
    upload *current = upload_claim(&self->state->uploads, hash, key, (int64_t)self->arrived);
    upload_store(current, block_offset(place), block.data, block.size,
                 option_number(self->request, COAP_OPTION_CONTENT_FORMAT));
    if (place->m) {
        self->has_block2 = false;
        return COAP_RESPONSE_CODE_CONTINUE;
    }
    if (!upload_is_whole(current)) {
        return COAP_RESPONSE_CODE_INCOMPLETE;
    }
    if (current->ticket == 0) {
        checkin_queue_submit(&self->state->checkins, current);
    }
    self->upload = current;
    self->ticket = current->ticket;
    return current->ticket != 0 ? await_response(self) : NO_ANSWER;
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
    const uint32_t hash = peer_hash(self->stamps, &self->from);
    if (self->block2.num == 0) {
        return take_block(self, hash, &key);
    }
    /* RFC 7959, section 3.3: the rest of a response that did not fit in one block. */
    const upload *finished = upload_find(&self->state->uploads, hash, &key, (int64_t)self->arrived);
    return finished != NULL && finished->answered ? send_response(self, finished)
                                                  : COAP_RESPONSE_CODE_INCOMPLETE;
}

static bool read_blob_path(const exchange *self, uint8_t digest[DIGEST_SIZE]) {
    static const char folder[] = "blob/";
    char text[sizeof folder + 2 * DIGEST_SIZE] = {0};
    coap_string_t *path = coap_get_uri_path(self->request);
    if (path != NULL && path->length == sizeof text - 1) {
        memcpy(text, path->s, path->length);
    }
    coap_delete_string(path);
    return strncmp(text, folder, strlen(folder)) == 0 &&
           hex_parse(text + strlen(folder), digest, DIGEST_SIZE);
}

static coap_pdu_code_t send_block(exchange *self, uint32_t total) {
    if (!choose_block(self, total)) {
        return COAP_RESPONSE_CODE_BAD_OPTION;
    }
    self->payload.data = self->room;
    self->size2 = self->block2.num == 0 || self->wants_size2 ? total : 0;
    self->has_max_age = true;
    self->max_age = BLOB_MAX_AGE;
    return COAP_RESPONSE_CODE_CONTENT;
}

/* A blob that is not in memory needs a round of upkeep. So that a withdrawal counts at once, a
 * first block waits for one too, though briefly, and it may be a round that fails. */
static coap_pdu_code_t await_block(exchange *self) {
    upkeep *keeper = &self->state->upkeep;
    const bool has_asked = self->ticket != 0;
    const bool has_tried = has_asked && keeper->ended >= self->ticket;
    const bool is_current = has_asked && keeper->current >= self->ticket;
    const double waited = process_clock() - self->arrived;
    uint32_t total = 0;
    const blob_reading found = blob_cache_read(&keeper->cache, self->digest,
                                               block_offset(&self->block2), self->room, &total);
    const bool may_wait = waited < FRESHNESS_LIMIT && self->state->postponed.count < MAX_POSTPONED;
    if (found == BLOB_READ && (self->block2.num != 0 || has_tried || !may_wait)) {
        return send_block(self, total);
    }
    if (found == BLOB_UNKNOWN && is_current) {
        return COAP_RESPONSE_CODE_NOT_FOUND;
    }
    if (!has_asked || is_current) {
        self->ticket = upkeep_ask(keeper);
    }
    self->resume = await_block;
    return waited < BLOB_LIMIT ? NO_ANSWER : give_up(self, "a download", BLOB_LIMIT);
}

static coap_pdu_code_t get_blob(exchange *self) {
    if (!read_blob_path(self, self->digest)) {
        return COAP_RESPONSE_CODE_NOT_FOUND;
    }
    if (!has_echoed(self)) {
        return COAP_RESPONSE_CODE_UNAUTHORIZED;
    }
    if (!option_block(self->request, COAP_OPTION_BLOCK2, &self->has_block2, &self->block2)) {
        return COAP_RESPONSE_CODE_BAD_REQUEST;
    }
    self->wants_size2 = option_value(self->request, COAP_OPTION_SIZE2).data != NULL;
    return await_block(self);
}

static peer peer_of(const coap_session_t *session) {
    const coap_address_t *address = coap_session_get_addr_remote(session);
    const uint16_t port = coap_address_get_port(address);
    peer result = {{0}};
    if (address->addr.sa.sa_family == AF_INET6) {
        memcpy(result.bytes, &address->addr.sin6.sin6_addr, 16);
        memcpy(result.bytes + 16, &address->addr.sin6.sin6_scope_id, 4);
    } else {
        /* As IPv6 maps it, so that servers on either kind of socket agree. */
        memset(result.bytes + 10, 0xFF, 2);
        memcpy(result.bytes + 12, &address->addr.sin.sin_addr, 4);
    }
    memcpy(result.bytes + 20, &port, sizeof port);
    return result;
}

typedef struct {
    const char *path; /* NULL for every other path */
    coap_request_t method;
    coap_pdu_code_t (*answer)(exchange *self);
} route;

static coap_pdu_code_t follow(const route *chosen, exchange *self) {
    if (coap_pdu_get_code(self->request) != (coap_pdu_code_t)chosen->method) {
        uint8_t digest[DIGEST_SIZE];
        return chosen->path != NULL || read_blob_path(self, digest) ? COAP_RESPONSE_CODE_NOT_ALLOWED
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
                     .stamps = &state->stamps,
                     .request = request,
                     .from = peer_of(session),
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
    static route routes[] = {
        {"nonce", COAP_REQUEST_GET, get_nonce},
        {"checkin", COAP_REQUEST_POST, post_checkin},
        {NULL, COAP_REQUEST_GET, get_blob},
    };
    coap_set_app_data(context, state);
    for (route *next = routes; next < routes + sizeof routes / sizeof routes[0]; next++) {
        coap_resource_t *resource = next->path != NULL
                                        ? coap_resource_init(coap_make_str_const(next->path), 0)
                                        : coap_resource_unknown_init(NULL);
        if (resource == NULL) {
            return FAIL(ERROR_INPUT, "cannot set up libcoap");
        }
        coap_resource_set_userdata(resource, next);
        /* Left to itself, libcoap says that it has deleted a blob. */
        for (coap_request_t method = COAP_REQUEST_GET; method <= COAP_REQUEST_IPATCH; method++) {
            coap_register_handler(resource, method, handle);
        }
        coap_add_resource(context, resource);
    }
    return true;
}
