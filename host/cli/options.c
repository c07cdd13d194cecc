#include "host/cli/options.h"

#include <pwd.h>
#include <stdlib.h>
#include <unistd.h>

#include "host/base/file.h"
#include "host/base/number.h"
#include "host/cli/output.h"
#include "host/fleet/labels.h"
#include "host/fleet/tags.h"
#include "host/image/product_class.h"
#include "host/provision/json_file.h"

bool class_from_options(const cli_args *args, uint8_t uuid[PQB_CLASS_SIZE]) {
    const char *vendor = cli_value(args, "vendor");
    if (cli_flag(args, "class")) {
        return class_parse(cli_value(args, "class"), vendor, uuid);
    }
    return vendor == NULL || FAIL(ERROR_INPUT, "--vendor only qualifies the name of a --class");
}

bool fleet_from_options(const cli_args *args, db_use use, fleet *self) {
    const char *author = getenv("PQBOOT_AUTHOR");
    const struct passwd *user = use != DB_READ ? getpwuid(getuid()) : NULL;
    self->actor = author != NULL && *author != '\0' ? author : user != NULL ? user->pw_name : NULL;
    return (self->actor == NULL || text_check("$PQBOOT_AUTHOR", self->actor, NAME_SIZE, "")) &&
           fleet_open(self, cli_value(args, "db"), use);
}

void output_dry_run(int64_t touched) {
    output_text("That would touch %lld device%s. Nothing was changed.\n", (long long)touched,
                touched == 1 ? "" : "s");
    output_json(json_pack("{sI}", "touched", (json_int_t)touched));
}

char *tags_from_options(const cli_args *args, const char *name) {
    buffer list = {0};
    const cli_given *given = NULL;
    for (size_t i = 0; (given = cli_repeated(args, name, i)) != NULL; i++) {
        buffer_printf(&list, "%s,", given->values[0]);
    }
    return (char *)list.data;
}

bool seconds_from_option(const cli_args *args, const char *name, double least, double *seconds) {
    static const number_unit units[] = {{"s", 1},    {"m", 60},  {"min", 60},
                                        {"h", 3600}, {"d", DAY}, {NULL, 0}};
    const number_kind kind = {"a time of up to a year, such as 90s, 30min, 12h or 2d", least,
                              365.0 * DAY, true, units};
    const char *text = cli_value(args, name);
    AUTO_TEXT where = text_format("--%s", name);
    return text == NULL || number_read(where, strcmp(text, "0") == 0 ? "0s" : text, &kind, seconds);
}

/* A serial number may be one device's name and another's folder, and then neither is guessed. */
bool device_from_argument(fleet *in, const char *name, device_ref *device) {
    bool is_name = false;
    device->name = name;
    if (hex_parse(name, device->id, sizeof device->id)) {
        return true;
    }
    if (!device_named(in, name, device, &is_name)) {
        return false;
    }
    if (!file_exists(name)) {
        return is_name ||
               FAIL(ERROR_INPUT,
                    "%s: it is not a device's id of 32 hexadecimal digits, a device's name or "
                    "folder, or an identity file",
                    name);
    }
    device_identity identity;
    if (!identity_read(name, &identity)) {
        return false;
    }
    if (is_name && memcmp(device->id, identity.id, sizeof device->id) != 0) {
        return FAIL(ERROR_INPUT, "%s: it is one device's name and another's path, so give an id",
                    name);
    }
    memcpy(device->id, identity.id, sizeof device->id);
    return true;
}
