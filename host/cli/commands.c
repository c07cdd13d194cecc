#include "host/cli/commands.h"

#define LIST_COMMAND(name) &name##_command,
const cli_command *const cli_commands[] = {COMMANDS(LIST_COMMAND) NULL};
