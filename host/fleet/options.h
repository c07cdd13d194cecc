/* The options that the fleet's commands share. */
#ifndef PQB_HOST_FLEET_OPTIONS_H
#define PQB_HOST_FLEET_OPTIONS_H

#include "host/base/error.h"
#include "host/cli/cli.h"
#include "host/image/product_class.h"

#define DB_OPTION                                                                                  \
    {                                                                                              \
        .name = "db", .values = "DB", .help = "a SQLite path or a postgresql:// URL",              \
        .use = CLI_REQUIRED                                                                        \
    }

/* Reads CLASS_OPTION and VENDOR_OPTION. Without them, `uuid` is left alone. */
static inline bool class_from_options(const cli_args *args, uint8_t uuid[PQB_CLASS_SIZE]) {
    const char *vendor = cli_value(args, "vendor");
    if (cli_flag(args, "class")) {
        return class_parse(cli_value(args, "class"), vendor, uuid);
    }
    return vendor == NULL || FAIL(ERROR_INPUT, "--vendor only qualifies the name of a --class");
}

#endif
