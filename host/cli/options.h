/* The options that several commands share: entries for their tables, and how to read them. */
#ifndef PQB_HOST_CLI_OPTIONS_H
#define PQB_HOST_CLI_OPTIONS_H

#include "host/cli/cli.h"
#include "host/fleet/fleet.h"

/* clang-format off */
#define DB_OPTION \
    {.name = "db", .values = "DB", .help = "a SQLite path or a postgresql:// URL", \
     .use = CLI_REQUIRED}
#define DRY_RUN_OPTION \
    {.name = "dry-run", .help = "change nothing, and say how many devices it would touch"}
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

/* Opens the fleet of DB_OPTION. Its changes are logged under $PQBOOT_AUTHOR, or the user's name. */
bool fleet_from_options(const cli_args *args, db_use use, fleet *self);

/* Reads a device's id in hexadecimal, its folder, its identity file or its name. */
bool device_from_argument(fleet *in, const char *name, device_ref *device);

/* Says what DRY_RUN_OPTION found. */
void output_dry_run(int64_t touched);

/* Each use of a repeated option, with a comma after it; or NULL for none. The caller frees it. */
char *tags_from_options(const cli_args *args, const char *name);

/* Reads a time such as "90s", "30 min", "12h" or "2d". Without the option, `seconds` is left alone.
 */
bool seconds_from_option(const cli_args *args, const char *name, double least, double *seconds);

#endif
