/* What the commands that measure and estimate share. */
#ifndef PQB_HOST_CLI_COMMANDS_LAB_OPTIONS_H
#define PQB_HOST_CLI_COMMANDS_LAB_OPTIONS_H

#include "host/cli/cli.h"
#include "host/lab/lab.h"
#include "host/lab/projection.h"

/* clang-format off */
#define PROFILE_OPTION_WITH(usual, other) \
    {.name = "profile", .values = "NAME|FILE", \
     .help = "the energy profile: " usual " (default), " other " or a file"}
#define PROFILE_OPTION PROFILE_OPTION_WITH(PROFILE_SOFTWARE, PROFILE_PORT)
#define PROFILE_OPTION_FOR_PRODUCT PROFILE_OPTION_WITH(PROFILE_PORT, PROFILE_SOFTWARE)
#define LAB_POLICY_OPTION \
    {.name = "policy", .values = "NAME|FILE", \
     .help = "default (the default), paper, strict or a file"}
#define LAB_SIZE_OPTION \
    {.name = "image-size", .values = "BYTES", .help = "the application's size (default 256K)"}
#define LAB_WAKE_OPTION \
    {.name = "wake-size", .values = "BYTES", .help = "add a wake program of this size"}
#define LAB_FIRMWARE_OPTIONS \
    {.name = "image", .values = "FILE", \
     .help = "take the sizes, and any bundle's policy, from this signed image"}, \
    LAB_SIZE_OPTION, LAB_WAKE_OPTION, LAB_POLICY_OPTION
#define LAB_CELL_OPTIONS(needed, usual_capacity, usual_interval) \
    {.name = "capacity", .values = "AMOUNT", .use = (needed), \
     .help = "the cell's, as in 220mAh or 2.5Wh" usual_capacity}, \
    {.name = "interval", .values = "TIME", .use = (needed), \
     .help = "from one wake to the next" usual_interval}
#define LAB_USAGE_OPTIONS \
    {.name = "checkin-every", .values = "N", .help = "check in at every Nth wake"}, \
    {.name = "updates", .values = "N", .help = "the updates in a year"}, \
    {.name = "update-size", .values = "BYTES", \
     .help = "the new, compressed bytes in each (default 1536)"}, \
    {.name = "threat", .values = "LEVEL", .help = "low (default), elevated or high, all year"}, \
    {.name = "cold", .help = "every wake is cold, as when a timer cuts the power"}, \
    {.name = "awake", .values = "TIME", .help = "the application's running time at each wake"}, \
    {.name = "transmit", .values = "TIME", .help = "its own sending at each check-in"}, \
    {.name = "receive", .values = "TIME", .help = "its listening at each check-in"}, \
    {.name = "self-discharge", .values = "PCT", .help = "the capacity lost in a year"}, \
    {.name = "horizon", .values = "TIME", .help = "when to report the battery (default 1y)"}
/* clang-format on */

/* The last lines of a command's text. It is a format, and takes the profile's name. */
#define LAB_DISCLAIMER                                                                             \
    "Instructions are exact, on emulated RV32IMAC. Times and energies are estimates\n"             \
    "from the profile %s.\n"

/* LAB_FIRMWARE_OPTIONS. Each of the others overrides what --image gives. */
bool lab_read_firmware(const cli_args *args, lab_firmware *firmware, pqb_policy *policy);

/* lab_open, whose refusal then names the file or the option that gave the sizes. */
bool lab_open_as_asked(const cli_args *args, lab *site, const energy_profile *profile,
                       lab_firmware firmware);

/* LAB_CELL_OPTIONS and LAB_USAGE_OPTIONS: whether any was given, and what they say. */
bool lab_has_usage(const cli_args *args);
bool lab_read_usage(const cli_args *args, double supply, projection_usage *usage,
                    uint32_t *fix_size);

/* A lab's `progress`, on standard error. */
void show_lab_progress(void *context, const lab_plan *plan, size_t done);

#endif
