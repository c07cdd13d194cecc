/* Which keys the fleet's servers hold. A key is named by the SHA-256 of its public half, as a
 * bundle carries it. */
#ifndef PQB_HOST_FLEET_SERVER_KEYS_H
#define PQB_HOST_FLEET_SERVER_KEYS_H

#include "host/fleet/fleet.h"

enum {
    SERVER_MAX_KEYS = 16,
    SERVER_RECORD_INTERVAL = 20, /* seconds between a running server's records */
    /* A server that has been silent for this long is taken to be gone. */
    SERVER_RECORD_LIFETIME = 3 * SERVER_RECORD_INTERVAL + CLOCK_TOLERANCE,
};

typedef struct {
    uint8_t server[16]; /* random, for each run of a server */
    uint8_t digests[SERVER_MAX_KEYS][DIGEST_SIZE];
    size_t count;
} held_keys;

/* Whether every running server holds the key or, if none runs, those that ran last did. A device
 * may reach any of them. False if no server has run yet. */
bool fleet_holds_server_key(const fleet *self, const uint8_t digest[DIGEST_SIZE]);

/* Records what a server holds, and forgets servers that are gone. It is a transaction of its own.
 */
bool server_keys_record(fleet *self, const held_keys *held, int64_t now);

/* Says that a server has stopped. Its keys count until another server records its own. */
bool server_keys_retire(fleet *self, const held_keys *held);

/* For fleet_refresh. */
bool server_keys_load(fleet *self);

#endif
