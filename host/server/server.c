#include "host/server/server.h"

#include <openssl/rand.h>
#include <string.h>

#include "host/keys/key_folder.h"
#include "host/server/envelope.h"
#include "host/util/output.h"

enum {
    TIDY_INTERVAL = 10,
    /* Long enough that a server whose clock is behind, or is set back, still finds the nonce. */
    NONCE_MEMORY = 2 * NONCE_LIFETIME,
};

bool server_add_keys(server *self, const char *folder, const char *passphrase_file) {
    if (self->key_count == SERVER_MAX_KEYS) {
        return FAIL(STATUS_USAGE, "%s: a server takes at most %d sets of keys", folder,
                    SERVER_MAX_KEYS);
    }
    AUTO_KEY_SET keys = {0};
    if (!key_folder_load_private(folder, KEYS_SERVER, passphrase_file, &keys)) {
        return false;
    }
    xwing_key *key = xwing_private_key(keys.key[KEY_SERVER_MLKEM], keys.key[KEY_SERVER_X25519]);
    if (key != NULL) {
        self->keys[self->key_count++] = key;
    }
    return key != NULL;
}

bool server_open(server *self, const char *location) {
    self->suite = hpke_suite_new();
    return self->suite != NULL && fleet_open(&self->fleet, location, DB_SERVE) &&
           stamper_init(&self->stamps, self->fleet.secret);
}

void server_close(server *self) {
    for (size_t i = 0; i < self->key_count; i++) {
        xwing_key_free(&self->keys[i]);
    }
    hpke_suite_free(&self->suite);
    stamper_free(&self->stamps);
    fleet_close(&self->fleet);
}

static checkin_outcome judge(server *self, const uint8_t plain[PQB_CHECKIN_PLAIN_SIZE], int64_t now,
                             pqb_response *answer) {
    span bytes;
    evidence token;
    int64_t made = 0;
    if (!request_token(plain, &bytes) || !evidence_parse(bytes, &token)) {
        return OUTCOME_UNREADABLE;
    }
    if (token.claims.nonce.size != PQB_CHECKIN_NONCE_SIZE ||
        !nonce_is_live(&self->stamps, now, token.claims.nonce.bytes, &made)) {
        return OUTCOME_EXPIRED;
    }
    return fleet_check_in(&self->fleet, &token, made, now, answer);
}

checkin_outcome server_check_in(server *self, const uint8_t request[PQB_CHECKIN_SIZE], int64_t now,
                                uint8_t response[PQB_RESPONSE_SIZE]) {
    uint8_t plain[PQB_CHECKIN_PLAIN_SIZE];
    response_secret secret;
    bool opened = false;
    for (size_t i = 0; i < self->key_count && !opened; i++) {
        opened = request_open(self->suite, self->keys[i], request, plain, &secret);
    }
    pqb_response answer = {0};
    const checkin_outcome outcome = opened ? judge(self, plain, now, &answer) : OUTCOME_UNREADABLE;
    if (outcome != OUTCOME_ACCEPTED) {
        answer =
            (pqb_response){.format_version = PQB_CHECKIN_VERSION, .threat = PQB_THREAT_UNCHANGED};
    }
    if (!(opened && response_seal(self->suite, &secret, &answer, response)) &&
        RAND_bytes(response, PQB_RESPONSE_SIZE) != 1) {
        memset(response, 0, PQB_RESPONSE_SIZE);
    }
    OPENSSL_cleanse(&secret, sizeof secret);
    self->outcomes[outcome]++;
    return outcome;
}

/* Whether a time has come, or the clock was set back. If so, it moves the time on. */
static bool is_due(int64_t *next, int64_t now, int64_t interval) {
    const bool due = now >= *next || now < *next - interval;
    *next = due ? now + interval : *next;
    return due;
}

void server_tidy(server *self, int64_t now) {
    /* An idle server takes no lock. */
    if (self->outcomes[OUTCOME_ACCEPTED] != 0 && is_due(&self->next_tidy, now, TIDY_INTERVAL)) {
        (void)nonces_forget_before(&self->fleet, now - NONCE_MEMORY);
    }
    if (error_status() != STATUS_DONE && is_due(&self->next_warning, now, 1)) {
        output_warning("%s", error_message());
    }
    error_clear();
}
