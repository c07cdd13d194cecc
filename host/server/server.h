/* Opening, judging and answering a check-in, apart from CoAP. One thread does all of it. */
#ifndef PQB_HOST_SERVER_SERVER_H
#define PQB_HOST_SERVER_SERVER_H

#include <stdatomic.h>

#include "host/fleet/checkin.h"
#include "host/fleet/hpke/xwing.h"
#include "host/fleet/server_keys.h"
#include "host/server/stamp.h"

enum {
    CHECKIN_PATIENCE = 5, /* seconds for which a check-in may wait for the database */
};

/* A thread waits only briefly for a lock, does other work, and tries again. */
#define SERVER_PATIENCE ((db_patience){.lock = 100, .silence = 1000 * CHECKIN_PATIENCE})

/* Start with {0}. */
typedef struct {
    fleet fleet;
    stamper stamps;
    hpke_suite *suite;
    /* One other thread may append keys, and another read the outcomes. */
    xwing_key *keys[SERVER_MAX_KEYS];
    atomic_size_t key_count;
    _Atomic uint64_t outcomes[OUTCOME_COUNT];
    size_t last_key; /* it opened the last check-in, and is tried first */
    int64_t next_tidy;
} server;

/* Loads the two private server keys of a folder, and no others, unless it has that pair already.
 * `digest` names the pair, as in server_keys.h. */
bool server_add_keys(server *self, const char *folder, const char *passphrase_file,
                     uint8_t digest[DIGEST_SIZE]);

bool server_open(server *self, const char *location);
void server_close(server *self);
#define AUTO_SERVER __attribute__((cleanup(server_close))) server

typedef enum {
    CHECKIN_IN_TIME,
    CHECKIN_TOO_LATE, /* it is refused without the database */
} checkin_attempt;

/* No outcome yet: the check-in met a lock and changed nothing. It has no response. */
#define OUTCOME_LOCKED OUTCOME_COUNT

/* Gives a response, which only the device can tell from any other. */
checkin_outcome server_check_in(server *self, const uint8_t request[PQB_CHECKIN_SIZE], int64_t now,
                                checkin_attempt attempt, uint8_t response[PQB_RESPONSE_SIZE]);

/* Call it after an accepted check-in. Now and then it forgets expired nonces. */
void server_tidy(server *self, int64_t now);

#endif
