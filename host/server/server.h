/* The server's work, apart from CoAP. It runs on one thread. */
#ifndef PQB_HOST_SERVER_SERVER_H
#define PQB_HOST_SERVER_SERVER_H

#include "host/fleet/checkin.h"
#include "host/fleet/server_keys.h"
#include "host/hpke/xwing.h"
#include "host/server/stamp.h"

/* Start with {0}. */
typedef struct {
    fleet fleet;
    stamper stamps;
    hpke_suite *suite;
    xwing_key *keys[SERVER_MAX_KEYS]; /* in the order in which they are tried */
    size_t key_count;
    uint64_t outcomes[OUTCOME_COUNT];
    int64_t next_tidy;
    int64_t next_warning;
} server;

/* Loads the two private server keys of a folder, and no others. */
bool server_add_keys(server *self, const char *folder, const char *passphrase_file);

bool server_open(server *self, const char *location);
void server_close(server *self);
#define AUTO_SERVER __attribute__((cleanup(server_close))) server

/* Always gives a response, which only the device can tell from any other. */
checkin_outcome server_check_in(server *self, const uint8_t request[PQB_CHECKIN_SIZE], int64_t now,
                                uint8_t response[PQB_RESPONSE_SIZE]);

/* Call it between requests. It forgets expired nonces, and turns a recorded failure into a warning,
 * of which it prints at most one a second. */
void server_tidy(server *self, int64_t now);

#endif
