/* pqboot has every command. */
#include "host/cli/commands.h"

const cli_command *const cli_commands[] = {COMMANDS(LIST_COMMAND) NULL};
