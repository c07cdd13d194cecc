#include "tests/fleet/client.h"

#include <string.h>

#include "host/base/process.h"

enum {
    PATIENCE = 60 /* seconds */
};

static coap_response_t take_reply(coap_session_t *session, const coap_pdu_t *sent,
                                  const coap_pdu_t *received, const coap_mid_t id) {
    (void)id;
    if (sent == NULL) {
        return COAP_RESPONSE_OK; /* a second answer, after a retransmission */
    }
    client *self = coap_session_get_app_data(session);
    const unsigned code = coap_pdu_get_code(received);
    const uint8_t *data = NULL;
    coap_block_t block;
    coap_opt_iterator_t iterator;
    self->last.code = (int)((code >> 5) * 100 + (code & 31));
    if (coap_get_data(received, &self->last.size, &data) && self->last.size <= PQB_CHUNK_SIZE) {
        memcpy(self->last.payload, data, self->last.size);
    }
    if (coap_get_block(received, COAP_OPTION_BLOCK2, &block)) {
        self->last.block2 = BLOCK(block.num, block.m, block.szx);
    }
    const coap_opt_t *echo = coap_check_option(received, COAP_OPTION_ECHO, &iterator);
    if (echo != NULL && coap_opt_length(echo) == ECHO_SIZE) {
        memcpy(self->echo, coap_opt_value(echo), ECHO_SIZE);
        self->has_echo = true;
    }
    return COAP_RESPONSE_OK;
}

bool client_open(client *self, uint16_t port) {
    if (self->context == NULL) {
        coap_startup();
        self->context = coap_new_context(NULL);
        coap_register_response_handler(self->context, take_reply);
    }
    coap_address_t server;
    coap_address_init(&server);
    server.size = sizeof server.addr.sin;
    server.addr.sin = (struct sockaddr_in){
        .sin_family = AF_INET, .sin_port = htons(port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
    coap_session_release(self->session);
    self->session = coap_new_client_session(self->context, NULL, &server, COAP_PROTO_UDP);
    self->has_echo = false;
    if (self->session == NULL) {
        return FAIL(ERROR_INPUT, "cannot open a CoAP session");
    }
    coap_session_set_app_data(self->session, self);
    return true;
}

void client_close(client *self) {
    coap_session_release(self->session);
    coap_free_context(self->context);
    *self = (client){0};
}

static void add_block(coap_pdu_t *pdu, coap_option_num_t option, uint32_t block) {
    uint8_t bytes[4];
    if (block != 0) {
        coap_add_option(pdu, option, coap_encode_var_safe(bytes, sizeof bytes, block - 1), bytes);
    }
}

/* One option for each part between slashes. */
static void add_text(coap_pdu_t *pdu, coap_option_num_t option, const char *text) {
    while (text != NULL) {
        const size_t size = strcspn(text, "/");
        coap_add_option(pdu, option, size, (const uint8_t *)text);
        text = text[size] == '/' ? text + size + 1 : NULL;
    }
}

int client_ask(client *self, const question *asked) {
    coap_pdu_t *pdu =
        coap_new_pdu(COAP_MESSAGE_CON, asked->post ? COAP_REQUEST_CODE_POST : COAP_REQUEST_CODE_GET,
                     self->session);
    add_text(pdu, COAP_OPTION_URI_PATH, asked->path);
    add_text(pdu, COAP_OPTION_CONTENT_FORMAT, self->format);
    add_block(pdu, COAP_OPTION_BLOCK2, asked->block2);
    add_block(pdu, COAP_OPTION_BLOCK1, asked->block1);
    if (self->has_echo) {
        coap_add_option(pdu, COAP_OPTION_ECHO, ECHO_SIZE, self->echo);
    }
    add_text(pdu, COAP_OPTION_RTAG, asked->tag);
    coap_add_data(pdu, asked->payload.size, asked->payload.data);
    self->last = (reply){0};
    const double deadline = process_clock() + PATIENCE;
    bool waits = coap_send(self->session, pdu) != COAP_INVALID_MID;
    while (waits) {
        waits = coap_io_process(self->context, 1000) >= 0 && self->last.code == 0 &&
                process_clock() < deadline;
    }
    return self->last.code;
}

int client_send_block(client *self, const uint8_t request[PQB_CHECKIN_SIZE], uint32_t number,
                      uint32_t szx, const char *tag) {
    const size_t size = (size_t)16 << szx;
    const size_t left = PQB_CHECKIN_SIZE - number * size;
    return client_ask(self,
                      &(question){.path = "checkin",
                                  .post = true,
                                  .block1 = BLOCK(number, left > size, szx),
                                  .tag = tag,
                                  .payload = {request + number * size, left > size ? size : left}});
}

static bool expect(const client *self, int code, size_t size) {
    return (self->last.code == code && self->last.size == size) ||
           FAIL(ERROR_REFUSED, "the server answered %d with %zu bytes, not %d with %zu",
                self->last.code, self->last.size, code, size);
}

bool client_get_nonce(client *self) {
    client_ask(self, &(question){.path = "nonce"});
    return expect(self, 205, PQB_CHECKIN_NONCE_SIZE);
}

bool client_post(client *self, const uint8_t request[PQB_CHECKIN_SIZE], uint32_t szx) {
    if (!self->has_echo && !client_get_nonce(self)) {
        return false;
    }
    uint32_t number = 0;
    while (client_send_block(self, request, number, szx, NULL) == 231) {
        number++;
    }
    return expect(self, 204, PQB_RESPONSE_SIZE);
}

bool client_post_short(client *self, const uint8_t request[PQB_SHORT_SIZE]) {
    const question post = {.path = "short", .post = true, .payload = {request, PQB_SHORT_SIZE}};
    return (client_ask(self, &post) == 204 && self->last.size == PQB_SHORT_SIZE) ||
           FAIL(ERROR_REFUSED, "a short check-in got %d", self->last.code);
}
