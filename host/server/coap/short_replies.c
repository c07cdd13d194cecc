#include "host/server/coap/short_replies.h"

#include "lib/crypto/bytes.h"

short_reply *short_reply_claim(short_reply_table *table, uint32_t hash, const peer *from,
                               const uint8_t request[PQB_SHORT_SIZE], double now) {
    /* The pseudonym spreads the devices that share a proxy's address and port. */
    short_reply *set = table->sets[(hash ^ pqb_load_le32(request)) % SHORT_SETS];
    short_reply *oldest = set;
    for (short_reply *way = set; way < set + SHORT_WAYS; way++) {
        if (way->expires > now && memcmp(&way->from, from, sizeof *from) == 0 &&
            memcmp(way->request, request, sizeof way->request) == 0) {
            return way;
        }
        oldest = way->expires < oldest->expires ? way : oldest;
    }
    *oldest = (short_reply){.expires = now + SHORT_LIFETIME, .from = *from};
    memcpy(oldest->request, request, sizeof oldest->request);
    return oldest;
}

void short_reply_answer(void *context, uint64_t serial, const uint8_t response[PQB_RESPONSE_SIZE]) {
    short_reply *self = context;
    if (self->serial == serial) {
        memcpy(self->response, response, sizeof self->response);
        self->answered = true;
    }
}
