/* Getting evidence from an emulated device, with no help from its application. */
#ifndef PQB_HOST_EMULATOR_CHALLENGE_H
#define PQB_HOST_EMULATOR_CHALLENGE_H

#include "host/image/container.h"
#include "pqboot/mailbox.h"

/* Does what a debugger could: leaves a request in the mailbox, resets the device, and stops it
 * before the application starts. Retention RAM is kept, so an open trial goes on, and the sensors
 * read as at the last run. The token is appended; getting none is a refusal. */
bool device_challenge(const char *folder, span nonce, pqb_measure measure, buffer *token);

#endif
