/* What to tell someone who types one of imgtool's commands or options that pqboot lacks. */
#ifndef PQB_HOST_CLI_IMGTOOL_H
#define PQB_HOST_CLI_IMGTOOL_H

#include <stdbool.h>

/* Fails, with advice, if `name` is one of those commands. */
bool imgtool_check_command(const char *name);

/* The same if one of the arguments is such an option. For arguments that are wrong already. */
bool imgtool_check_options(const char *command, int count, char **arguments);

#endif
