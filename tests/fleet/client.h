/* A CoAP client on libcoap, which sends one message at a time to a server on 127.0.0.1. */
#ifndef PQB_TESTS_FLEET_CLIENT_H
#define PQB_TESTS_FLEET_CLIENT_H

#include <coap3/coap.h>

#include "host/image/container.h"
#include "host/server/service/challenge.h"

/* A Block1 or Block2 option's value, plus one, so that 0 is no option. */
#define BLOCK(number, more, szx) (((uint32_t)(number) << 4 | (uint32_t)(more) << 3 | (szx)) + 1)

typedef struct {
    const char *path;
    bool post;
    uint32_t block1;
    uint32_t block2;
    const char *tag; /* Request-Tags with a slash between them, or NULL */
    span payload;
} question;

typedef struct {
    int code; /* as in 205; 0 until there is an answer */
    uint32_t block2;
    size_t size;
    uint8_t payload[PQB_CHUNK_SIZE];
} reply;

/* Start with {0}. It must not move once it is open. */
typedef struct {
    coap_context_t *context;
    coap_session_t *session;
    uint8_t echo[ECHO_SIZE]; /* the latest from the server, which goes with each question */
    bool has_echo;
    const char *format; /* the bytes of a Content-Format for each question, or NULL */
    reply last;
} client;

/* Each call takes a new source port, and forgets the Echo value. */
bool client_open(client *self, uint16_t port);
void client_close(client *self);
#define AUTO_CLIENT __attribute__((cleanup(client_close))) client

/* Returns the reply's code. */
int client_ask(client *self, const question *asked);

/* Sends one block of a check-in, of 16 << szx bytes. */
int client_send_block(client *self, const uint8_t request[PQB_CHECKIN_SIZE], uint32_t number,
                      uint32_t szx, const char *tag);

/* Each leaves the last reply in `last`, and fails unless that is a success of the right size. */
bool client_get_nonce(client *self);
bool client_post(client *self, const uint8_t request[PQB_CHECKIN_SIZE], uint32_t szx);
bool client_post_short(client *self, const uint8_t request[PQB_SHORT_SIZE]);

#endif
