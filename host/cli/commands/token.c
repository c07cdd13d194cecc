#include <time.h>

#include "host/cli/commands.h"
#include "host/cli/options.h"
#include "host/cli/output.h"
#include "host/fleet/tokens.h"
#include "host/provision/json_file.h"

static const char *text_of(const json_t *row, const char *key) {
    return json_string_value(json_object_get(row, key));
}

static bool create(const cli_args *args) {
    AUTO_FLEET self = {0};
    token_role role;
    if (!role_parse(cli_value(args, "role"), &role) ||
        !fleet_from_options(args, DB_CREATE, &self)) {
        return false;
    }
    json_t *row = token_create(&self, args->operands[0], role, time(NULL));
    if (row == NULL) {
        return false;
    }
    output_text("%s\n", text_of(row, "token"));
    output_json(row);
    return true;
}

static bool list(const cli_args *args) {
    AUTO_FLEET self = {0};
    AUTO_JSON rows = fleet_from_options(args, DB_READ, &self) ? tokens_list(&self) : NULL;
    if (rows == NULL) {
        return false;
    }
    AUTO_TABLE table = table_new(2, "name\trole\tcreated");
    for (size_t i = 0; i < json_array_size(rows); i++) {
        json_t *row = json_array_get(rows, i);
        table_cell(&table, "%s", text_of(row, "name"));
        table_cell(&table, "%s", text_of(row, "role"));
        table_cell(&table, "%s", text_of(row, "created"));
        output_json(json_incref(row));
    }
    if (json_array_size(rows) == 0) {
        output_text("There are no tokens; 'pqboot token create' makes one.\n");
    } else {
        output_table(&table);
    }
    return true;
}

static bool revoke_token(const cli_args *args) {
    AUTO_FLEET self = {0};
    if (!fleet_from_options(args, DB_EXISTING, &self) || !token_revoke(&self, args->operands[0])) {
        return false;
    }
    output_text("Revoked the token %s.\n", args->operands[0]);
    output_json(json_pack("{ss sb}", "name", args->operands[0], "revoked", true));
    return true;
}

static const cli_option create_options[] = {
    DB_OPTION,
    {.name = "role",
     .values = "viewer|operator",
     .help = "a viewer only reads; an operator also changes the fleet",
     .use = CLI_REQUIRED},
    {0},
};

static const cli_option db_only[] = {DB_OPTION, {0}};

const cli_command token_create_command = {
    .name = "token create",
    .operands = "NAME",
    .summary = "Make a token for the HTTP API and the console",
    .details = "It prints the token once: the database keeps only a hash. The audit log shows\n"
               "NAME beside each change that the token makes.",
    .options = create_options,
    .run = create,
};

const cli_command token_list_command = {
    .name = "token list",
    .operands = "",
    .summary = "List the tokens' names and roles",
    .options = db_only,
    .run = list,
};

const cli_command token_revoke_command = {
    .name = "token revoke",
    .operands = "NAME",
    .summary = "Make every server refuse a token from now on",
    .options = db_only,
    .run = revoke_token,
};
