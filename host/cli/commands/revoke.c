#include "host/base/output.h"
#include "host/cli/commands.h"
#include "host/fleet/history.h"
#include "host/fleet/options.h"

static bool mark_all(fleet *self, const cli_args *args, bool revoked, buffer *ids) {
    for (size_t i = 0; i < args->operand_count; i++) {
        fleet_device device;
        if (!device_named(self, args->operands[i], &device)) {
            return false;
        }
        device.revoked = revoked;
        if (!device_update(self, &device) || (!revoked && !device_forget_clone(self, &device))) {
            return false;
        }
        buffer_append(ids, device.id, sizeof device.id);
    }
    return true;
}

static bool run(const cli_args *args) {
    const bool revoked = !cli_flag(args, "undo");
    AUTO_FLEET self = {0};
    AUTO_BUFFER ids = {0};
    if (!fleet_open(&self, cli_value(args, "db"), DB_EXISTING) || !fleet_begin_change(&self) ||
        !db_end(self.db, mark_all(&self, args, revoked, &ids))) {
        return false;
    }
    for (size_t at = 0; at < ids.size; at += PQB_DEVICE_ID_SIZE) {
        AUTO_TEXT id = text_hex(ids.data + at, PQB_DEVICE_ID_SIZE);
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
