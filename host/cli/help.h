/* A command's options as argp takes them, and the help that argp prints from them. */
#ifndef PQB_HOST_CLI_HELP_H
#define PQB_HOST_CLI_HELP_H

#include <argp.h>

#include "host/base/buffer.h"
#include "host/cli/cli.h"

enum {
    /* A long spelling's key is this plus its entry's index. A short one's is its letter. */
    HELP_FIRST_KEY = 256
};

/* Fills `entries` with a list of struct argp_option, which has the common options too. */
void help_list_options(const cli_command *command, buffer *entries);

void help_print(const cli_command *command);

/* Lists those of `commands`, which ends with NULL, whose names start with `prefix`. */
void help_print_commands(const cli_command *const *commands, const char *prefix);

/* Newly allocated text, as in "pqboot sign [OPTION...] --keys KEYS IN OUT". */
char *help_synopsis(const cli_command *command);

#define HELP_PURPOSE "Hybrid classical and post-quantum secure boot for RISC-V microcontrollers"
#define HELP_EXIT_STATUS "0 done, 1 refused, 2 wrong usage or unreadable input, 3 timed out"

#endif
