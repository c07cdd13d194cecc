/* pqboot-server has only the fleet's commands, so it needs no emulator and draws no plots. */
#include "host/cli/commands.h"

const cli_command *const cli_commands[] = {FLEET_COMMANDS(LIST_COMMAND) NULL};
