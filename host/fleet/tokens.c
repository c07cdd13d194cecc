#include "host/fleet/tokens.h"

#include <openssl/rand.h>

#include "host/base/json.h"
#include "host/fleet/audit.h"
#include "host/image/keys/key.h"

#define TOKEN_PREFIX "pqb_" /* by which a scanner finds one that has leaked */
#define NAME_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._@-"

enum {
    TOKEN_BYTES = 32 /* too many to guess, so a plain hash protects them */
};

static const char *const role_names[] = {[ROLE_VIEWER] = "viewer", [ROLE_OPERATOR] = "operator"};

bool role_parse(const char *name, token_role *role) {
    for (*role = ROLE_OPERATOR; *role != ROLE_NONE; (*role)--) {
        if (strcasecmp(name, role_names[*role]) == 0) {
            return true;
        }
    }
    return FAIL(ERROR_INPUT, "the role '%s' is not viewer or operator", name);
}

json_t *token_row(const token_record *token) {
    return json_pack("{so ss so}", "name", json_text(token->name), "role",
                     role_names[token->role == ROLE_OPERATOR ? ROLE_OPERATOR : ROLE_VIEWER],
                     "created", json_time(token->created));
}

static bool take_name(const char *name, token_record *token) {
    const size_t length = strlen(name);
    if (length == 0 || length > TOKEN_MAX_NAME || strspn(name, NAME_CHARACTERS) != length ||
        strchr("._@-", *name) != NULL) {
        return FAIL(ERROR_INPUT,
                    "a token's name is a letter or a digit, and then up to %d of those or of ._@-",
                    TOKEN_MAX_NAME - 1);
    }
    memcpy(token->name, name, length);
    return true;
}

static bool log_change(fleet *self, const token_record *token, const char *what) {
    AUTO_TEXT subject = text_format("token:%s", token->name);
    return audit_lock(self) &&
           audit_record(self,
                        &(audit_entry){.action = "token", .subject = subject, .detail = what});
}

static bool insert(fleet *self, const token_record *token, const uint8_t hash[DIGEST_SIZE]) {
    int64_t added = 0;
    return DB_RUN(self->db, "INSERT INTO tokens VALUES ($1, $2, $3, $4) ON CONFLICT DO NOTHING",
                  DB_IN({.bytes = hash, .size = DIGEST_SIZE}, DB_BYTES(token->name),
                        DB_NUMBER(token->role), DB_NUMBER(token->created)),
                  .rows = &added) &&
           (added == 1 || FAIL(ERROR_REFUSED, "there is already a token named %s", token->name)) &&
           log_change(self, token,
                      token->role == ROLE_OPERATOR ? "made, for an operator"
                                                   : "made, for a viewer");
}

json_t *token_create(fleet *self, const char *name, token_role role, int64_t now) {
    token_record token = {.role = role, .created = now};
    uint8_t random[TOKEN_BYTES];
    uint8_t hash[DIGEST_SIZE];
    if (!take_name(name, &token) ||
        !(RAND_priv_bytes(random, sizeof random) == 1 || openssl_fail("get random bytes"))) {
        return NULL;
    }
    AUTO_TEXT digits = text_hex(random, sizeof random);
    AUTO_TEXT text = text_format(TOKEN_PREFIX "%s", digits);
    if (!hash_bytes("SHA256", text, strlen(text), hash) || !db_begin(self->db, DB_EXCLUSIVE) ||
        !db_end(self->db, insert(self, &token, hash))) {
        return NULL;
    }
    json_t *row = token_row(&token);
    json_object_set_new(row, "token", json_string(text));
    return row;
}

bool token_revoke(fleet *self, const char *name) {
    token_record token = {0};
    int64_t removed = 0;
    return take_name(name, &token) && db_begin(self->db, DB_EXCLUSIVE) &&
           db_end(self->db,
                  DB_RUN(self->db, "DELETE FROM tokens WHERE name = $1",
                         DB_IN(DB_BYTES(token.name)), .rows = &removed) &&
                      (removed == 1 || FAIL(ERROR_INPUT, "there is no token named %s", name)) &&
                      log_change(self, &token, "revoked"));
}

#define TOKEN_COLUMNS(token)                                                                       \
    DB_OUT(DB_TO_BYTES((token).name), DB_TO_NUMBER((token).role), DB_TO_NUMBER((token).created))

bool token_find(fleet *self, const char *text, token_record *found) {
    uint8_t hash[DIGEST_SIZE];
    *found = (token_record){0};
    const bool done = hash_bytes("SHA256", text, strlen(text), hash) &&
                      DB_RUN(self->db, "SELECT name, role, created FROM tokens WHERE hash = $1",
                             DB_IN(DB_BYTES(hash)), TOKEN_COLUMNS(*found));
    found->name[TOKEN_MAX_NAME] = '\0';
    return done;
}

typedef struct {
    token_record token;
    json_t *rows;
} listing;

static void add_row(void *context) {
    listing *list = context;
    list->token.name[TOKEN_MAX_NAME] = '\0';
    json_array_append_new(list->rows, token_row(&list->token));
}

json_t *tokens_list(fleet *self) {
    listing list = {.rows = json_array()};
    if (!DB_RUN(self->db, "SELECT name, role, created FROM tokens ORDER BY name",
                TOKEN_COLUMNS(list.token), .visit = add_row, .context = &list)) {
        json_decrefp(&list.rows);
    }
    return list.rows;
}
