#include "host/server/resources.h"

#include <string.h>
#include <time.h>

#include "host/attest/json_file.h"
#include "host/fleet/blob.h"
#include "host/server/options.h"

enum {
    BLOB_MAX_AGE = 86400,
};

/* A request, and what is to be said in answer. An option that is 0 or absent is left out. */
typedef struct {
    server *server;
    upload_table *uploads;
    const coap_pdu_t *request;
    peer from;
    int64_t now;

    bool has_format;
    bool has_max_age;
    uint32_t max_age;
    bool has_block1;
    bool has_block2;
    coap_block_t block1;
    coap_block_t block2;
    uint32_t size1;
    uint32_t size2;
    span payload;
    uint8_t room[PQB_CHUNK_SIZE];
} exchange;

static uint32_t block_size(const coap_block_t *block) {
    return 16U << block->szx;
}

static uint32_t block_offset(const coap_block_t *block) {
    return block->num * block_size(block);
}

static bool has_echoed(const exchange *self) {
    const span echo = option_value(self->request, COAP_OPTION_ECHO);
    return echo.size == ECHO_SIZE &&
           echo_is_live(&self->server->stamps, self->now, &self->from, echo.data);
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
    if (!nonce_make(&self->server->stamps, self->now, self->room)) {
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
    upload *current = upload_claim(self->uploads, hash, key, self->now);
    upload_store(current, block_offset(place), block.data, block.size,
                 option_number(self->request, COAP_OPTION_CONTENT_FORMAT));
    if (place->m) {
        self->has_block2 = false;
        return COAP_RESPONSE_CODE_CONTINUE;
    }
    if (!upload_is_whole(current)) {
        return COAP_RESPONSE_CODE_INCOMPLETE;
    }
    if (!current->answered) {
        server_check_in(self->server, current->body, self->now, current->response);
        current->answered = true;
    }
    return send_response(self, current);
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
    const uint32_t hash = peer_hash(&self->server->stamps, &self->from);
    if (self->block2.num == 0) {
        return take_block(self, hash, &key);
    }
    /* RFC 7959, section 3.3: the rest of a response that did not fit in one block. */
    const upload *finished = upload_find(self->uploads, hash, &key, self->now);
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

static const fleet_release *offered_blob(const fleet *from, const uint8_t digest[DIGEST_SIZE]) {
    for (size_t i = 0; i < from->release_count; i++) {
        const fleet_release *release = &from->releases[i];
        if (release->state == RELEASE_OFFERED && memcmp(release->blob, digest, DIGEST_SIZE) == 0) {
            return release;
        }
    }
    return NULL;
}

static coap_pdu_code_t get_blob(exchange *self) {
    fleet *from = &self->server->fleet;
    uint8_t digest[DIGEST_SIZE];
    if (!read_blob_path(self, digest)) {
        return COAP_RESPONSE_CODE_NOT_FOUND;
    }
    if (!has_echoed(self)) {
        return COAP_RESPONSE_CODE_UNAUTHORIZED;
    }
    if (!option_block(self->request, COAP_OPTION_BLOCK2, &self->has_block2, &self->block2)) {
        return COAP_RESPONSE_CODE_BAD_REQUEST;
    }
    if (!fleet_refresh(from)) {
        return COAP_RESPONSE_CODE_SERVICE_UNAVAILABLE;
    }
    const fleet_release *release = offered_blob(from, digest);
    if (release == NULL) {
        return COAP_RESPONSE_CODE_NOT_FOUND;
    }
    const uint32_t total = blob_size((uint32_t)release->size);
    const uint32_t offset = block_offset(&self->block2);
    if (!choose_block(self, total)) {
        return COAP_RESPONSE_CODE_BAD_OPTION;
    }
    /* A block's size divides a chunk's, so it lies within one. */
    if (!release_read_chunk(from, release, offset / PQB_CHUNK_SIZE, self->room)) {
        return COAP_RESPONSE_CODE_SERVICE_UNAVAILABLE;
    }
    self->payload.data = self->room + offset % PQB_CHUNK_SIZE;
    self->size2 =
        offset == 0 || option_value(self->request, COAP_OPTION_SIZE2).data != NULL ? total : 0;
    self->has_max_age = true;
    self->max_age = BLOB_MAX_AGE;
    return COAP_RESPONSE_CODE_CONTENT;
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

static bool add_number(coap_pdu_t *pdu, bool wanted, coap_option_num_t option, uint32_t value) {
    uint8_t bytes[4];
    return !wanted || coap_add_option(pdu, option, coap_encode_var_safe(bytes, sizeof bytes, value),
                                      bytes) != 0;
}

static uint32_t block_bits(const coap_block_t *block) {
    return block->num << 4 | (uint32_t)block->m << 3 | block->szx;
}

static bool add_echo(const exchange *self, coap_pdu_t *out) {
    uint8_t echo[ECHO_SIZE];
    return echo_make(&self->server->stamps, self->now, &self->from, echo) &&
           coap_add_option(out, COAP_OPTION_ECHO, sizeof echo, echo) != 0;
}

/* Every success carries a new Echo value, so a client that passes each one on is never challenged,
 * and the server need not remember who has echoed. Without Max-Age a cache would keep an error for
 * a minute, and give a challenge back to the request that meets it. */
static bool write_answer(const exchange *self, coap_pdu_code_t code, coap_pdu_t *out) {
    if (COAP_RESPONSE_CLASS(code) != 2) {
        return add_number(out, true, COAP_OPTION_MAXAGE, 0) &&
               add_number(out, self->size1 != 0, COAP_OPTION_SIZE1, self->size1) &&
               (code != COAP_RESPONSE_CODE_UNAUTHORIZED || add_echo(self, out));
    }
    return add_number(out, self->has_format && self->payload.size != 0, COAP_OPTION_CONTENT_FORMAT,
                      COAP_MEDIATYPE_APPLICATION_OCTET_STREAM) &&
           add_number(out, self->has_max_age, COAP_OPTION_MAXAGE, self->max_age) &&
           add_number(out, self->has_block2, COAP_OPTION_BLOCK2, block_bits(&self->block2)) &&
           add_number(out, self->has_block1, COAP_OPTION_BLOCK1, block_bits(&self->block1)) &&
           add_number(out, self->size2 != 0, COAP_OPTION_SIZE2, self->size2) &&
           add_echo(self, out) && coap_add_data(out, self->payload.size, self->payload.data) != 0;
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
    const resource_state *state = coap_get_app_data(coap_session_get_context(session));
    const route *chosen = coap_resource_get_userdata(resource);
    const bool understood = options_are_understood(request);
    if (!understood && coap_pdu_get_type(request) != COAP_MESSAGE_CON) {
        return; /* with no code, libcoap sends nothing */
    }
    exchange self = {.server = state->server,
                     .uploads = state->uploads,
                     .request = request,
                     .from = peer_of(session),
                     .now = time(NULL)};
    const coap_pdu_code_t code = understood ? follow(chosen, &self) : COAP_RESPONSE_CODE_BAD_OPTION;
    coap_pdu_set_code(
        response, write_answer(&self, code, response) ? code : COAP_RESPONSE_CODE_INTERNAL_ERROR);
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
            return FAIL(STATUS_USAGE, "cannot set up libcoap");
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
