/* The command's exit statuses, which docs/reference/formats.md lists. */
#ifndef PQB_HOST_CLI_EXIT_STATUS_H
#define PQB_HOST_CLI_EXIT_STATUS_H

/* The status for what host/base/error.h has recorded, and 0 if nothing has failed. */
int exit_status(void);

#endif
