/* What the commands that measure and estimate share. */
#ifndef PQB_HOST_CLI_COMMANDS_LAB_OPTIONS_H
#define PQB_HOST_CLI_COMMANDS_LAB_OPTIONS_H

#include "host/lab/lab.h"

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
/* clang-format on */

/* The last lines of a command's text. It is a format, and takes the profile's name. */
#define LAB_DISCLAIMER                                                                             \
    "Instructions are exact, on emulated RV32IMAC. Times and energies are estimates\n"             \
    "from the profile %s.\n"

/* A lab's `progress`, on standard error. */
void show_lab_progress(void *context, const lab_plan *plan, size_t done);

#endif
