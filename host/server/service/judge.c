#include "host/server/service/judge.h"

#include <openssl/rand.h>
#include <string.h>

#include "host/fleet/events.h"
#include "host/fleet/short_checkin.h"
#include "host/server/service/checkin_cipher.h"
#include "host/server/service/log.h"

enum {
    TIDY_INTERVAL = 10,
    /* Long enough that a server whose clock is behind, or is set back, still finds the nonce. */
    NONCE_MEMORY = 2 * NONCE_LIFETIME,
};

const char *outcome_name(checkin_outcome outcome) {
    static const char *const names[OUTCOME_COUNT] = {
        [OUTCOME_ACCEPTED] = "accepted", [OUTCOME_UNREADABLE] = "unreadable",
        [OUTCOME_EXPIRED] = "expired",   [OUTCOME_UNENROLLED] = "unenrolled",
        [OUTCOME_REVOKED] = "revoked",   [OUTCOME_FORGED] = "forged",
        [OUTCOME_REPLAYED] = "replayed", [OUTCOME_STALE] = "stale",
        [OUTCOME_FAILED] = "failed",
    };
    return names[outcome];
}

static bool has_key(const checkin_judge *self, const xwing_key *key) {
    for (size_t i = 0; i < self->key_count; i++) {
        if (memcmp(xwing_public_bytes(self->keys[i]), xwing_public_bytes(key), XWING_PUBLIC_SIZE) ==
            0) {
            return true;
        }
    }
    return false;
}

bool judge_add_keys(checkin_judge *self, const char *folder, passphrase_source passphrase,
                    uint8_t digest[DIGEST_SIZE]) {
    AUTO_KEY_SET keys = {0};
    if (!key_folder_load_private(folder, KEYS_SERVER, passphrase, &keys)) {
        return false;
    }
    AUTO_XWING_KEY key = xwing_private_key(keys.key[KEY_SERVER_MLKEM], keys.key[KEY_SERVER_X25519]);
    if (key == NULL || !hash_bytes("SHA256", xwing_public_bytes(key), XWING_PUBLIC_SIZE, digest)) {
        return false;
    }
    if (has_key(self, key)) {
        return true;
    }
    if (self->key_count == SERVER_MAX_KEYS) {
        return FAIL(ERROR_INPUT, "%s: a server takes at most %d sets of keys", folder,
                    SERVER_MAX_KEYS);
    }
    /* The other thread sees the key only once the count includes it. */
    self->keys[self->key_count] = key;
    self->key_count++;
    key = NULL;
    return true;
}

bool judge_open(checkin_judge *self, const char *location) {
    self->first = self;
    self->suite = hpke_suite_new();
    return self->suite != NULL && fleet_open(&self->fleet, location, DB_SERVE) &&
           db_set_timeouts(self->fleet.db, SERVER_DB_TIMEOUTS) &&
           challenger_init(&self->challenges, self->fleet.secret) &&
           db_end_group(self->fleet.db,
                        db_begin_group(self->fleet.db) && pseudonyms_refresh(&self->fleet));
}

/* Connections to one SQLite file would sleep on each other's locks, and empty each other's caches.
 */
bool judge_open_assistant(checkin_judge *self, checkin_judge *first, const char *location) {
    if (!db_has_one_writer(first->fleet.db)) {
        const bool opened = judge_open(self, location);
        self->first = first;
        return opened;
    }
    first->turn = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    first->fleet.turn = &first->turn;
    self->first = first;
    self->suite = hpke_suite_new();
    return self->suite != NULL && challenger_init(&self->challenges, first->fleet.secret);
}

void judge_close(checkin_judge *self) {
    for (size_t i = 0; i < self->key_count; i++) {
        xwing_key_free(&self->keys[i]);
    }
    hpke_suite_free(&self->suite);
    challenger_free(&self->challenges);
    fleet_close(&self->fleet);
}

static fleet *fleet_of(checkin_judge *self) {
    return self->fleet.db != NULL ? &self->fleet : &self->first->fleet;
}

static bool copy_new_keys(checkin_judge *self) {
    while (self != self->first && self->key_count < self->first->key_count) {
        self->keys[self->key_count] = xwing_key_copy(self->first->keys[self->key_count]);
        if (self->keys[self->key_count] == NULL) {
            return false;
        }
        self->key_count++;
    }
    return true;
}

static bool decrypt_with_any_key(checkin_judge *self, const uint8_t request[PQB_CHECKIN_SIZE],
                                 uint8_t plain[PQB_CHECKIN_PLAIN_SIZE], response_secret *secret) {
    const size_t count = self->key_count;
    for (size_t tried = 0; tried < count; tried++) {
        const size_t next = (self->last_key + tried) % count;
        if (request_decrypt(self->suite, self->keys[next], request, plain, secret)) {
            self->last_key = next;
            return true;
        }
    }
    return false;
}

static chain_keeper keeper_of(const checkin_judge *self, size_t key) {
    return (chain_keeper){self->suite, xwing_storage_secret(self->keys[key])};
}

/* A full check-in, once it is decrypted. */
typedef struct {
    judged_checkin *judged;
    const full_checkin *taken; /* by the fleet; or NULL */
    uint8_t plain[PQB_CHECKIN_PLAIN_SIZE];
    evidence token;
    int64_t nonce_made;
    struct {
        response_secret secret;
        response_keys keys;
        chain_start start;
    } held;
} opened_checkin;

static bool open_full(checkin_judge *self, judged_checkin *judged, opened_checkin *opened) {
    opened->judged = judged;
    opened->taken = NULL;
    if (!decrypt_with_any_key(self, judged->request.data, opened->plain, &opened->held.secret) ||
        !response_keys_derive(self->suite, &opened->held.secret, NULL, &opened->held.keys)) {
        OPENSSL_cleanse(&opened->held, sizeof opened->held);
        return false;
    }
    opened->held.start.keeper = keeper_of(self, self->last_key);
    memcpy(opened->held.start.key, opened->held.keys.chain, sizeof opened->held.start.key);
    return true;
}

static checkin_outcome read_token(const checkin_judge *self, opened_checkin *opened, int64_t now) {
    span bytes;
    if (!request_token(opened->plain, &bytes) || !evidence_parse(bytes, &opened->token)) {
        return OUTCOME_UNREADABLE;
    }
    const pqb_nonce *nonce = &opened->token.claims.nonce;
    return nonce->size == PQB_CHECKIN_NONCE_SIZE &&
                   nonce_is_live(&self->challenges, now, nonce->bytes, &opened->nonce_made)
               ? OUTCOME_POSTPONED
               : OUTCOME_EXPIRED;
}

static void answer_at_random(const judged_checkin *judged) {
    if (RAND_bytes(judged->response, PQB_RESPONSE_SIZE) != 1) {
        memset(judged->response, 0, PQB_RESPONSE_SIZE);
    }
}

static void answer_full(checkin_judge *self, opened_checkin *opened) {
    const pqb_response refusal = {.format_version = PQB_CHECKIN_VERSION,
                                  .threat = PQB_THREAT_UNCHANGED};
    const full_checkin *taken = opened->taken;
    const bool accepted = taken != NULL && taken->outcome == OUTCOME_ACCEPTED;
    opened->judged->outcome = taken != NULL ? taken->outcome : opened->judged->outcome;
    if (!response_encrypt(self->suite, &opened->held.keys, accepted ? &taken->response : &refusal,
                          opened->judged->response)) {
        answer_at_random(opened->judged);
    }
    OPENSSL_cleanse(&opened->held, sizeof opened->held);
}

static void judge_full(checkin_judge *self, judged_checkin *checkins, size_t count, int64_t now,
                       checkin_attempt attempt) {
    opened_checkin opened[CHECKINS_TOGETHER];
    full_checkin taken[CHECKINS_TOGETHER];
    size_t opened_count = 0;
    size_t taken_count = 0;
    for (judged_checkin *judged = checkins; judged < checkins + count; judged++) {
        opened_checkin *next = &opened[opened_count];
        if (!open_full(self, judged, next)) {
            judged->outcome = OUTCOME_UNREADABLE;
            answer_at_random(judged);
            continue;
        }
        opened_count++;
        judged->outcome = attempt == CHECKIN_IN_TIME ? read_token(self, next, now) : OUTCOME_FAILED;
        if (judged->outcome == OUTCOME_POSTPONED) {
            next->taken = &taken[taken_count];
            taken[taken_count++] = (full_checkin){
                .token = &next->token, .nonce_made = next->nonce_made, .start = &next->held.start};
        }
    }
    fleet_check_in(fleet_of(self), taken, taken_count, now);
    for (size_t i = 0; i < opened_count; i++) {
        answer_full(self, &opened[i]);
    }
}

/* A chain is kept under the key that opened the full check-in which began it. */
static void judge_short(checkin_judge *self, judged_checkin *checkins, size_t count, int64_t now) {
    for (size_t i = 0; i < count; i++) {
        checkins[i].outcome = OUTCOME_UNREADABLE;
    }
    const size_t keys = self->key_count;
    const size_t first = self->last_key;
    for (size_t tried = 0; tried < keys; tried++) {
        short_checkin unread[CHECKINS_TOGETHER];
        size_t left = 0;
        for (judged_checkin *next = checkins; next < checkins + count; next++) {
            if (next->outcome == OUTCOME_UNREADABLE) {
                unread[left++] =
                    (short_checkin){next->request.data, next->response, &next->outcome};
            }
        }
        const size_t key = (first + tried) % keys;
        const chain_keeper keeper = keeper_of(self, key);
        fleet_short_check_in(fleet_of(self), &keeper, unread, left, now);
        self->last_key =
            left != 0 && *unread[0].outcome != OUTCOME_UNREADABLE ? key : self->last_key;
    }
}

void judge_check_ins(checkin_judge *self, judged_checkin *checkins, size_t count, int64_t now,
                     checkin_attempt attempt) {
    const bool has_keys = copy_new_keys(self);
    const bool are_full = has_keys && checkins->request.size == PQB_CHECKIN_SIZE;
    for (size_t i = 0; i < count; i++) {
        checkins[i].outcome = OUTCOME_FAILED;
    }
    if (are_full) {
        judge_full(self, checkins, count, now, attempt);
    } else if (has_keys && attempt == CHECKIN_IN_TIME) {
        judge_short(self, checkins, count, now);
    }
    for (const judged_checkin *next = checkins; next < checkins + count; next++) {
        if (next->outcome != OUTCOME_POSTPONED) {
            self->first->outcomes[next->outcome]++;
        }
        if (!are_full && next->outcome != OUTCOME_ACCEPTED) {
            answer_at_random(next);
        }
    }
}

void judge_tidy(checkin_judge *self, int64_t now) {
    if (self != self->first || !is_due(&self->next_tidy, now, TIDY_INTERVAL)) {
        return;
    }
    fleet *records = &self->fleet;
    fleet_take_turn(records);
    if (!(nonces_forget_before(records, now - NONCE_MEMORY) &&
          events_forget_expired(records, now) && pseudonyms_tidy(records)) &&
        db_last_cause(records->db) == DB_LOCKED) {
        error_clear();
    }
    fleet_end_turn(records);
}
