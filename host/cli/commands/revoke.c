#include "host/cli/commands.h"
#include "host/cli/options.h"
#include "host/cli/output.h"
#include "host/fleet/revocation.h"

static bool run(const cli_args *args) {
    const bool revoked = !cli_flag(args, "undo");
    const size_t count = args->operand_count;
    AUTO_BUFFER memory = {0};
    device_ref *devices = (device_ref *)buffer_extend(&memory, 0, count * sizeof *devices);
    AUTO_FLEET self = {0};
    bool read = fleet_from_options(args, DB_EXISTING, &self);
    for (size_t i = 0; read && i < count; i++) {
        read = device_from_argument(&self, args->operands[i], &devices[i]);
    }
    int64_t touched = 0;
    const revoke_request request = {devices, count, !revoked, cli_flag(args, "dry-run"), &touched};
    if (!read || !fleet_revoke(&self, &request)) {
        return false;
    }
    if (request.dry_run) {
        output_dry_run(touched);
        return true;
    }
    for (size_t i = 0; i < count; i++) {
        AUTO_TEXT id = text_hex(devices[i].id, PQB_DEVICE_ID_SIZE);
        output_text("%s %s.\n", revoked ? "Revoked" : "Restored", id);
        output_json(json_pack("{ss sb}", "id", id, "revoked", revoked));
    }
    return true;
}

static const cli_option options[] = {
    DB_OPTION,
    {.name = "undo", .help = "accept the devices again, also any that were found to be cloned"},
    DRY_RUN_OPTION,
    {0},
};

const cli_command revoke_command = {
    .name = "revoke",
    .operands = "DEVICE...",
    .summary = "Refuse devices' check-ins from now on",
    .details = "Give a device by its id, its name, its folder or its identity file. Enrolling it\n"
               "again does not restore it.",
    .options = options,
    .run = run,
};
