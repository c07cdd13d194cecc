/* What must not outlast the command when a signal such as Ctrl-C's ends it. The command still ends
 * by that signal, and one that it was started to ignore stays ignored. */
#ifndef PQB_HOST_CLI_INTERRUPT_H
#define PQB_HOST_CLI_INTERRUPT_H

#include "host/cli/cli.h"

/* Names a link to remove. Hold the signals from making it until this. */
void interrupt_removes_link(const char *path);

/* Runs a command with a new folder as $TMPDIR, and removes that however the command ends. */
bool interrupt_run_in_scratch(const cli_command *command, const cli_args *args);

#endif
