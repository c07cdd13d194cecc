/* A small CoAP client (RFC 7252), with block-wise transfer (RFC 7959), Echo and Request-Tag
 * (RFC 9175). It has one confirmable request under way at a time. */
#ifndef PQBOOT_COAP_H
#define PQBOOT_COAP_H

#include "pqboot/language.h"
#include "pqboot/link.h"
#include "pqboot/reason.h"

PQB_BEGIN_DECLS

enum {
    PQB_COAP_MIN_BLOCK = 32,
    PQB_COAP_MAX_BLOCK = 1024,
    PQB_COAP_MAX_DATAGRAM = 1152, /* RFC 7252, section 4.6 */
    PQB_COAP_MAX_ECHO = 40,
    PQB_COAP_SEED_SIZE = 32,
};

/* A request is sent again after a timeout, stretched at random by up to a half, that doubles each
 * time. It begins at `first_ms`, then follows the round-trip time, and stays within the limits. */
typedef struct {
    /* The largest. Smaller blocks are used while large ones do not arrive. */
    uint32_t block_size; /* a power of two, from PQB_COAP_MIN_BLOCK to PQB_COAP_MAX_BLOCK */
    uint32_t least_ms;   /* at least 1 */
    uint32_t first_ms;
    uint32_t longest_ms;
    uint32_t patience_ms; /* how long one request may go unanswered; at most a day */
} pqb_coap_settings;

/* The standard's timing: the first timeout is 2 to 3 s, and there are four retransmissions. */
#define PQB_COAP_DEFAULTS                                                                          \
    { 1024, 1000, 2000, 32000, 62000 }

/* Set the first three fields, and zero the rest, which are private. */
typedef struct {
    const pqb_link *link;
    pqb_coap_settings settings;
    /* PQB_COAP_SEED_SIZE secret random bytes that were never used. Each use replaces them. */
    uint8_t *seed;

    uint32_t timeout_ms;
    struct {
        uint32_t block_size; /* 0 until a transfer begins */
        uint32_t largest;    /* that the settings and the server allow */
        uint32_t hold;       /* blocks to go before a larger size is tried */
        uint16_t delivered;  /* the largest payload that has reached the server */
        uint16_t received;   /* and that has come from it */
        uint8_t lowerings;
        bool needs_whole_paths;
        uint8_t id_key[32];
        uint16_t messages;
        bool has_acknowledged;
        uint16_t acknowledged; /* the id of the latest separate response */
        uint8_t echo_size;
        uint8_t echo[PQB_COAP_MAX_ECHO];
    } transfer;
    uint8_t sent[PQB_COAP_MAX_DATAGRAM];
    uint8_t received[PQB_COAP_MAX_DATAGRAM];
} pqb_coap;

typedef struct {
    const char *path;    /* such as "blob/00ff" */
    const uint8_t *body; /* to POST; NULL for a GET */
    uint32_t body_size;
    uint32_t offset; /* of the first byte wanted, a multiple of the block size; 0 for a POST */
    uint8_t *reply;
    uint32_t reply_size;
    bool partial;    /* the resource may go on after the bytes wanted */
    bool abbreviate; /* the path is a blob's, which the server may know by a shorter one */
} pqb_coap_request;

/* Begins a transfer: requests that share no identifier with any before them. */
pqb_err pqb_coap_begin(pqb_coap *coap);

/* Makes a request within the transfer, and fills all of its `reply` or fails. */
pqb_err pqb_coap_fetch(pqb_coap *coap, const pqb_coap_request *request);

PQB_END_DECLS

#endif
