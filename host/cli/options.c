#include "host/cli/options.h"

#include "host/base/file.h"
#include "host/image/product_class.h"
#include "host/provision/json_file.h"

bool class_from_options(const cli_args *args, uint8_t uuid[PQB_CLASS_SIZE]) {
    const char *vendor = cli_value(args, "vendor");
    if (cli_flag(args, "class")) {
        return class_parse(cli_value(args, "class"), vendor, uuid);
    }
    return vendor == NULL || FAIL(ERROR_INPUT, "--vendor only qualifies the name of a --class");
}

bool device_from_argument(const char *name, device_ref *device) {
    device->name = name;
    if (hex_parse(name, device->id, sizeof device->id)) {
        return true;
    }
    if (!file_exists(name)) {
        return FAIL(ERROR_INPUT,
                    "%s: it is not a device's id of 32 hexadecimal digits, a device's folder or an "
                    "identity file",
                    name);
    }
    device_identity identity;
    if (!identity_read(name, &identity)) {
        return false;
    }
    memcpy(device->id, identity.id, sizeof device->id);
    return true;
}
