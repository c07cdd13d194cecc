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
           challenger_init(&self->challenges, self->fleet.secret);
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

static fleet *take_turn(checkin_judge *self) {
    fleet *records = self->fleet.db != NULL ? &self->fleet : &self->first->fleet;
    fleet_take_turn(records);
    return records;
}

static checkin_outcome end_turn(const fleet *records, checkin_outcome outcome) {
    const bool is_locked = outcome == OUTCOME_FAILED && db_last_cause(records->db) == DB_LOCKED;
    fleet_end_turn(records);
    return is_locked ? OUTCOME_LOCKED : outcome;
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

static checkin_outcome judge_plaintext(checkin_judge *self,
                                       const uint8_t plain[PQB_CHECKIN_PLAIN_SIZE], int64_t now,
                                       const chain_start *start, pqb_response *answer) {
    span bytes;
    evidence token;
    int64_t made = 0;
    if (!request_token(plain, &bytes) || !evidence_parse(bytes, &token)) {
        return OUTCOME_UNREADABLE;
    }
    if (token.claims.nonce.size != PQB_CHECKIN_NONCE_SIZE ||
        !nonce_is_live(&self->challenges, now, token.claims.nonce.bytes, &made)) {
        return OUTCOME_EXPIRED;
    }
    fleet *records = take_turn(self);
    return end_turn(records, fleet_check_in(records, &token, made, now, start, answer));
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

/* `sealed` says whether `response` was written. */
static checkin_outcome judge_full(checkin_judge *self, const uint8_t request[PQB_CHECKIN_SIZE],
                                  int64_t now, checkin_attempt attempt,
                                  uint8_t response[PQB_RESPONSE_SIZE], bool *sealed) {
    uint8_t plain[PQB_CHECKIN_PLAIN_SIZE];
    struct {
        response_secret secret;
        response_keys keys;
        chain_start start;
    } held;
    checkin_outcome outcome = OUTCOME_UNREADABLE;
    if (decrypt_with_any_key(self, request, plain, &held.secret) &&
        response_keys_derive(self->suite, &held.secret, NULL, &held.keys)) {
        const pqb_response refusal = {.format_version = PQB_CHECKIN_VERSION,
                                      .threat = PQB_THREAT_UNCHANGED};
        pqb_response answer;
        held.start.keeper = keeper_of(self, self->last_key);
        memcpy(held.start.key, held.keys.chain, sizeof held.start.key);
        outcome = attempt == CHECKIN_TOO_LATE
                      ? OUTCOME_FAILED
                      : judge_plaintext(self, plain, now, &held.start, &answer);
        *sealed = response_encrypt(self->suite, &held.keys,
                                   outcome == OUTCOME_ACCEPTED ? &answer : &refusal, response);
    }
    OPENSSL_cleanse(&held, sizeof held);
    return outcome;
}

/* A chain is kept under the key that opened the full check-in which began it. */
static checkin_outcome judge_short(checkin_judge *self, const uint8_t request[PQB_SHORT_SIZE],
                                   int64_t now, uint8_t response[PQB_SHORT_SIZE]) {
    const size_t count = self->key_count;
    for (size_t tried = 0; tried < count; tried++) {
        const size_t next = (self->last_key + tried) % count;
        const chain_keeper keeper = keeper_of(self, next);
        fleet *records = take_turn(self);
        const checkin_outcome outcome =
            end_turn(records, fleet_short_check_in(records, &keeper, request, now, response));
        if (outcome != OUTCOME_UNREADABLE) {
            self->last_key = next;
            return outcome;
        }
    }
    return OUTCOME_UNREADABLE;
}

checkin_outcome judge_check_in(checkin_judge *self, span request, int64_t now,
                               checkin_attempt attempt, uint8_t response[PQB_RESPONSE_SIZE]) {
    checkin_outcome outcome = OUTCOME_FAILED;
    bool sealed = false;
    const bool has_keys = copy_new_keys(self);
    if (has_keys && request.size == PQB_CHECKIN_SIZE) {
        outcome = judge_full(self, request.data, now, attempt, response, &sealed);
    } else if (has_keys && attempt == CHECKIN_IN_TIME) {
        outcome = judge_short(self, request.data, now, response);
        sealed = outcome == OUTCOME_ACCEPTED;
    }
    if (outcome == OUTCOME_LOCKED) {
        return outcome;
    }
    self->first->outcomes[outcome]++;
    if (!sealed && RAND_bytes(response, PQB_RESPONSE_SIZE) != 1) {
        memset(response, 0, PQB_RESPONSE_SIZE);
    }
    return outcome;
}

void judge_tidy(checkin_judge *self, int64_t now) {
    if (self != self->first || !is_due(&self->next_tidy, now, TIDY_INTERVAL)) {
        return;
    }
    fleet *records = take_turn(self);
    const bool done =
        nonces_forget_before(records, now - NONCE_MEMORY) && events_forget_expired(records, now);
    if (end_turn(records, done ? OUTCOME_ACCEPTED : OUTCOME_FAILED) == OUTCOME_LOCKED) {
        error_clear();
    }
}
