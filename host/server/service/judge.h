/* Decrypts, judges and answers a check-in, whatever carried it. One thread uses a judge. The
 * first has the keys and the counts, and any others assist it. */
#ifndef PQB_HOST_SERVER_SERVICE_JUDGE_H
#define PQB_HOST_SERVER_SERVICE_JUDGE_H

#include <stdatomic.h>

#include "host/fleet/checkin.h"
#include "host/fleet/hpke/xwing.h"
#include "host/fleet/server_keys.h"
#include "host/image/keys/key_folder.h"
#include "host/server/service/challenge.h"

enum {
    CHECKIN_PATIENCE = 5, /* seconds for which a check-in may wait for the database */
    /* A thread that is stuck beyond its own limits leaves the loop to answer. */
    CHECKIN_LIMIT = CHECKIN_PATIENCE + 3,
};

/* A thread waits only briefly for a lock, does other work, and tries again. */
#define SERVER_DB_TIMEOUTS ((db_timeouts){.lock = 100, .silence = 1000 * CHECKIN_PATIENCE})

/* Start with {0}. */
typedef struct checkin_judge {
    struct checkin_judge *first; /* which may be itself */
    fleet fleet;                 /* not open if it shares that of the first */
    pthread_mutex_t turn;
    challenger challenges;
    hpke_suite *suite;
    /* One other thread may append keys, and any may read them and the outcomes. */
    xwing_key *keys[SERVER_MAX_KEYS];
    atomic_size_t key_count;
    _Atomic uint64_t outcomes[OUTCOME_COUNT];
    size_t last_key; /* it decrypted the last check-in, and is tried first */
    int64_t next_tidy;
} checkin_judge;

/* Loads the two private server keys of a folder, and no others, unless it has that pair already.
 * `digest` names the pair, as in server_keys.h. */
bool judge_add_keys(checkin_judge *self, const char *folder, passphrase_source passphrase,
                    uint8_t digest[DIGEST_SIZE]);

bool judge_open(checkin_judge *self, const char *location);
/* It has a connection of its own, unless the database has one writer at a time. Close it first. */
bool judge_open_assistant(checkin_judge *self, checkin_judge *first, const char *location);
void judge_close(checkin_judge *self);
#define AUTO_JUDGE __attribute__((cleanup(judge_close))) checkin_judge

typedef enum {
    CHECKIN_IN_TIME,
    CHECKIN_TOO_LATE, /* it is refused without the database */
} checkin_attempt;

const char *outcome_name(checkin_outcome outcome);

typedef struct {
    span request;
    uint8_t *response; /* of PQB_RESPONSE_SIZE bytes */
    checkin_outcome outcome;
} judged_checkin;

/* Judges up to CHECKINS_TOGETHER requests of one size: PQB_CHECKIN_SIZE or, for short ones,
 * PQB_SHORT_SIZE. Each that is not postponed gets a response, which only the device can tell from
 * any other. A short one's has as many bytes as its request. */
void judge_check_ins(checkin_judge *self, judged_checkin *checkins, size_t count, int64_t now,
                     checkin_attempt attempt);

/* Call it after an accepted check-in. Now and then it forgets expired nonces and events. It records
 * a failure unless that is only a lock. */
void judge_tidy(checkin_judge *self, int64_t now);

#endif
