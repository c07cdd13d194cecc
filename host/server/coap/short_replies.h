/* The latest short check-ins, in a table of fixed size. Each is accepted only once, so its answer
 * is kept for a retransmission. Random answers are kept too, or a repeat would tell the two apart.
 */
#ifndef PQB_HOST_SERVER_COAP_SHORT_REPLIES_H
#define PQB_HOST_SERVER_COAP_SHORT_REPLIES_H

#include "host/server/service/challenge.h"

enum {
    SHORT_SETS = 8192,
    SHORT_WAYS = 4,
    SHORT_LIFETIME =
        64, /* seconds after its first arrival: a device's default patience, and more */
};

typedef struct {
    uint64_t serial; /* from the queue of check-ins; 0 until that has taken it */
    double expires;
    peer from;
    bool answered;
    uint8_t request[PQB_SHORT_SIZE];
    uint8_t response[PQB_SHORT_SIZE];
} short_reply;

/* Start with zeros. */
typedef struct {
    short_reply sets[SHORT_SETS][SHORT_WAYS];
} short_reply_table;

/* The live entry for this request from this address, whose hash is given. If there is none, a new
 * one takes the place of the oldest in its set. */
short_reply *short_reply_claim(short_reply_table *table, uint32_t hash, const peer *from,
                               const uint8_t request[PQB_SHORT_SIZE], double now);

/* A checkin_receiver for an entry. It does nothing if another has taken its place since. */
void short_reply_answer(void *context, uint64_t serial, const uint8_t response[PQB_RESPONSE_SIZE]);

#endif
