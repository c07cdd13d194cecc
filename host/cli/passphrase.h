/* The passphrase of private keys: from a file, else $PQBOOT_PASSPHRASE, else the terminal. */
#ifndef PQB_HOST_CLI_PASSPHRASE_H
#define PQB_HOST_CLI_PASSPHRASE_H

#include <stdbool.h>

#include "host/image/keys/key_folder.h"

/* Whether there is a passphrase to be had without asking. `file` may be NULL. */
bool passphrase_is_given(const char *file);

/* Gets the passphrase for `subject`, a key file or a folder. A new one is asked for twice. */
bool passphrase_get(const char *file, const char *subject, bool is_new, buffer *out);

/* The same, for a library that loads keys. `file` must outlive it. */
passphrase_source passphrase_from(const char *file);

#endif
