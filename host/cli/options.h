/* The options that several commands share: entries for their tables, and how to read them. */
#ifndef PQB_HOST_CLI_OPTIONS_H
#define PQB_HOST_CLI_OPTIONS_H

#include "host/cli/cli.h"
#include "host/fleet/fleet.h"

/* clang-format off */
#define DB_OPTION \
    {.name = "db", .values = "DB", .help = "a SQLite path or a postgresql:// URL", \
     .use = CLI_REQUIRED}
#define CLASS_OPTION \
    {.name = "class", .alias = "cid", .values = "UUID|NAME", .help = "the product class"}
#define VENDOR_OPTION \
    {.name = "vendor", .alias = "vid", .values = "UUID|NAME", \
     .help = "the vendor, within which a class's name is looked up"}
#define PASSPHRASE_OPTION \
    {.name = "passphrase-file", .values = "FILE", \
     .help = "the private keys' passphrase (or set $PQBOOT_PASSPHRASE)"}
#define SIGNER_OPTION \
    {.name = "signer", .values = "CMD", \
     .help = "a shell command that makes each signature, as with an HSM"}
#define BOARD_VALUES "NAME|PATH"
#define LAYOUT_OPTION \
    {.name = "layout", .values = "FILE", .help = "the slot sizes and data partitions"}
/* clang-format on */

/* Reads CLASS_OPTION and VENDOR_OPTION. Without them, `uuid` is left alone. */
bool class_from_options(const cli_args *args, uint8_t uuid[PQB_CLASS_SIZE]);

/* Reads a device's id in hexadecimal, its folder or its identity file. */
bool device_from_argument(const char *name, device_ref *device);

#endif
