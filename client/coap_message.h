/* CoAP messages as bytes (RFC 7252, section 3). */
#ifndef PQB_CLIENT_COAP_MESSAGE_H
#define PQB_CLIENT_COAP_MESSAGE_H

#include <stdbool.h>
#include <stdint.h>

typedef enum {
    PQB_COAP_CON,
    PQB_COAP_NON,
    PQB_COAP_ACK,
    PQB_COAP_RST,
} pqb_coap_type;

/* A code is its class, times 32, plus its detail. */
enum {
    PQB_COAP_EMPTY = 0,
    PQB_COAP_GET = 1,
    PQB_COAP_POST = 2,
    PQB_COAP_SUCCESS = 2 * 32,
    PQB_COAP_CONTINUE = 2 * 32 + 31,
    PQB_COAP_UNAUTHORIZED = 4 * 32 + 1,
    PQB_COAP_NOT_FOUND = 4 * 32 + 4,
    PQB_COAP_INCOMPLETE = 4 * 32 + 8,
    PQB_COAP_TOO_LARGE = 4 * 32 + 13,
    PQB_COAP_TOO_MANY = 4 * 32 + 29,
    PQB_COAP_SERVER_ERROR = 5 * 32,
    PQB_COAP_RESERVED = 6 * 32, /* and every code after it */
};

enum {
    PQB_COAP_HEADER_SIZE = 4,
    PQB_COAP_MAX_TOKEN = 8,
    PQB_COAP_MAX_ETAG = 8,
    PQB_COAP_MAX_BLOCKS = 1 << 20,
};

typedef struct {
    const uint8_t *data;
    uint32_t size;
} pqb_coap_bytes;

/* A Block1 or Block2 option (RFC 7959, section 2.2). */
typedef struct {
    uint32_t size;   /* a power of two from 16 to 1024; 0 if there is no such option */
    uint32_t offset; /* the block's number, under PQB_COAP_MAX_BLOCKS, times its size */
    bool more;
} pqb_coap_block;

/* Whatever has size 0 is left out. */
typedef struct {
    pqb_coap_type type;
    uint8_t code;
    uint16_t id;
    pqb_coap_bytes token;
    pqb_coap_bytes etag; /* only read */
    const char *path;    /* only written; NULL for none */
    pqb_coap_block block1;
    pqb_coap_block block2;
    pqb_coap_bytes echo;
    pqb_coap_bytes request_tag; /* only written */
    pqb_coap_bytes payload;
    bool not_understood; /* only read: a critical option is unknown, repeated or out of range */
    bool has_header;     /* only read: the type and id hold, even after a format error */
} pqb_coap_message;

/* Returns the datagram's size, or 0 if it does not fit. */
uint32_t pqb_coap_write(const pqb_coap_message *message, uint8_t *datagram, uint32_t capacity);

/* False for a message format error. The message points into the datagram. */
bool pqb_coap_read(pqb_coap_message *message, const uint8_t *datagram, uint32_t size);

#endif
