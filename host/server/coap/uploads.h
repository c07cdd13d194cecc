/* Check-ins that are arriving block by block, in a table of fixed size. A finished one keeps its
 * response, since the last block comes again if the response is lost. */
#ifndef PQB_HOST_SERVER_COAP_UPLOADS_H
#define PQB_HOST_SERVER_COAP_UPLOADS_H

#include "host/server/service/challenge.h"

enum {
    UPLOAD_SETS = 1024,
    UPLOAD_WAYS = 8,
    UPLOAD_LIFETIME = 300, /* seconds after its latest block */
    UPLOAD_UNIT = 16,      /* CoAP's smallest block */
    UPLOAD_UNITS = (PQB_CHECKIN_SIZE + UPLOAD_UNIT - 1) / UPLOAD_UNIT,
    UPLOAD_TAGS_SIZE = 4 * (1 + 8), /* a proxy may add a tag of its own */
};

/* Blocks belong together if they have the same address and Request-Tags (RFC 9175). */
typedef struct {
    peer from;
    uint8_t tags[UPLOAD_TAGS_SIZE]; /* each after a byte of its length plus one; then zeros */
} upload_key;

typedef struct {
    uint64_t
        serial; /* from the queue of check-ins, once it is whole and has been handed on; or 0 */
    int64_t expires;
    int64_t format; /* its Content-Format, or -1 until a block gives one */
    upload_key key;
    bool answered;
    bool has[UPLOAD_UNITS];
    uint8_t body[PQB_CHECKIN_SIZE];
    uint8_t response[PQB_RESPONSE_SIZE];
} upload;

/* Start with zeros. */
typedef struct {
    upload sets[UPLOAD_SETS][UPLOAD_WAYS];
} upload_table;

/* The live upload with this key, or NULL. `hash` is that of the key's address and port, so that the
 * devices behind one NAT can use the whole table. */
upload *upload_find(upload_table *table, uint32_t hash, const upload_key *key, int64_t now);

/* The same, but starts one if need be, in place of the one that will be missed least. A host
 * displaces another's unfinished upload only if that host holds more of the set than it does. */
upload *upload_claim(upload_table *table, uint32_t hash, const upload_key *key, int64_t now);

/* Stores a block, which starts on a unit and ends on one or at the body's end. One that contradicts
 * what is stored, by its bytes or its format, begins a new upload. */
void upload_store(upload *self, size_t offset, const uint8_t *block, size_t size, int64_t format);

bool upload_is_whole(const upload *self);

/* A checkin_receiver for an upload. It does nothing if that has begun again since. */
void upload_answer(void *context, uint64_t serial, const uint8_t response[PQB_RESPONSE_SIZE]);

#endif
