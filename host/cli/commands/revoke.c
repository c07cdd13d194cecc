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
    bool read = fleet_open(&self, cli_value(args, "db"), DB_EXISTING);
    for (size_t i = 0; read && i < count; i++) {
        read = device_from_argument(args->operands[i], &devices[i]);
    }
    if (!read || !fleet_revoke(&self, &(revoke_request){devices, count, .undo = !revoked})) {
        return false;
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
    {0},
};

const cli_command revoke_command = {
    .name = "revoke",
    .operands = "DEVICE...",
    .summary = "Refuse devices' check-ins from now on",
    .details = "Name a device by its id, its folder or its identity file. Enrolling it again does\n"
               "not restore it.",
    .options = options,
    .run = run,
};
