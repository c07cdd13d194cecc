/* A forgotten option turns its value into a command's output. That must cost nobody a file. */
#ifndef PQB_HOST_GUARD_H
#define PQB_HOST_GUARD_H

#include "host/cli/cli.h"

/* Refuses an output that would replace a key, a settings file, a file that an option reads, part of
 * a device, or anything else that is plainly not an earlier output. `path` is one of `args`. */
bool guard_output(const cli_args *args, const char *path);

#endif
