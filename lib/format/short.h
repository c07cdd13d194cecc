/* The short check-in, as bytes. docs/reference/protocol.md gives the rules. Numbers are
 * little-endian, and every "sealed" is ChaCha20-Poly1305 with no AAD.
 *
 * A full check-in leaves both sides a chain key: HKDF-Expand(prk, PQB_CHAIN_LABEL, 32), with the
 * prk of its response. A step is that key's ChaCha20 stream, from block 1 with a nonce of zeros.
 *
 * POST /short     pseudonym || the status, sealed under the request key with a nonce of zeros
 *
 * its response    nonce || the reply, sealed under the response key. The reply holds the order,
 *                 sealed under the order key. Both use that nonce, followed by zeros. A request
 * that is not accepted gets as many random bytes.
 */
#ifndef PQB_LIB_FORMAT_SHORT_H
#define PQB_LIB_FORMAT_SHORT_H

#include "lib/format/protocol.h"
#include "pqboot/mailbox.h"

#define PQB_CHAIN_LABEL "chain"

enum {
    PQB_CHAIN_KEY_SIZE = 32,
    PQB_PSEUDONYM_SIZE = 16,
    PQB_SHORT_NONCE_SIZE = 8,

    PQB_CHAIN_WINDOW = 8,       /* the steps ahead that a server knows */
    PQB_CHAIN_UNANSWERED = 3,   /* so many short check-ins in a row without an order end a chain */
    PQB_CHAIN_MOST_SHORT = 255, /* between two full check-ins */
    PQB_CHAIN_ODDS = 64,        /* one check-in in so many is full, at random */
};
/* A check-in takes a second step if its first request was outdated before it could be sent. */
_Static_assert(2 * PQB_CHAIN_UNANSWERED <= PQB_CHAIN_WINDOW, "a device must stay in the window");

typedef struct {
    uint8_t next[PQB_CHAIN_KEY_SIZE];
    uint8_t request_key[PQB_CHAIN_KEY_SIZE];
    uint8_t response_key[PQB_CHAIN_KEY_SIZE];
    uint8_t order_key[PQB_CHAIN_KEY_SIZE];
    uint8_t pseudonym[PQB_PSEUDONYM_SIZE];
    uint8_t coin; /* the check-in is full if this is a multiple of PQB_CHAIN_ODDS */
} pqb_chain_step;

/* The fields mean what they do in pqb_claims. */
typedef struct {
    uint8_t battery;
    uint8_t threat;
    uint8_t stored_threat;
    uint8_t raised;
    uint8_t last_failure[2];
    uint8_t faults;
    uint8_t reserved[4];
    uint8_t mode;
    uint8_t time[4]; /* the server's, from the last response or order that the device verified */
} pqb_short_status;

typedef struct {
    uint8_t pseudonym[PQB_PSEUDONYM_SIZE];
    pqb_short_status status;
    uint8_t tag[PQB_TAG_SIZE];
} pqb_short_request;

/* For the bootloader. */
typedef struct {
    uint8_t threat; /* replaces the stored level, unless it is PQB_THREAT_UNCHANGED */
    uint8_t come;   /* 1 if the next check-in is to be full */
    uint8_t time[4];
} pqb_short_order;

/* For the application, which cannot read the order. */
typedef struct {
    uint8_t come;
    uint8_t changes_threat;
    pqb_short_order order;
    uint8_t order_tag[PQB_TAG_SIZE];
} pqb_short_reply;

typedef struct {
    uint8_t nonce[PQB_SHORT_NONCE_SIZE];
    pqb_short_reply reply;
    uint8_t tag[PQB_TAG_SIZE];
} pqb_short_response;

_Static_assert(sizeof(pqb_short_request) == PQB_SHORT_SIZE &&
                   sizeof(pqb_short_response) == PQB_SHORT_SIZE,
               "an answer no larger than its request needs no Echo");

#endif
