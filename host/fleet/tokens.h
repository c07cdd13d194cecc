/* The bearer tokens of the HTTP API. The database holds only their hashes. */
#ifndef PQB_HOST_FLEET_TOKENS_H
#define PQB_HOST_FLEET_TOKENS_H

#include <jansson.h>

#include "host/fleet/fleet.h"

/* The numbers are stored. A role may do all that the ones before it may. */
typedef enum {
    ROLE_NONE,
    ROLE_VIEWER,
    ROLE_OPERATOR,
} token_role;

enum {
    TOKEN_MAX_NAME = 48
};

typedef struct {
    char name[TOKEN_MAX_NAME + 1];
    int64_t role; /* token_role */
    int64_t created;
} token_record;

bool role_parse(const char *name, token_role *role);

/* Gives the new token's row with `token`, its text, which nothing can tell again. Or NULL. */
json_t *token_create(fleet *self, const char *name, token_role role, int64_t now);

bool token_revoke(fleet *self, const char *name);

/* Whose token this text is. The role is ROLE_NONE if it is nobody's. */
bool token_find(fleet *self, const char *text, token_record *found);

/* The name, the role and the date. */
json_t *token_row(const token_record *token);

/* An array of every token's row, by name; or NULL. */
json_t *tokens_list(fleet *self);

#endif
