/* Making a device. */
#ifndef PQB_HOST_PROVISION_PROVISION_H
#define PQB_HOST_PROVISION_PROVISION_H

#include "host/provision/contents.h"

/* Makes the folder, whole or not at all, with a fresh secret. It must not exist, or be empty. */
bool device_provision(const char *folder, const device_contents *contents);

/* Reads an image or a bundle, as a binary or Intel HEX, into an empty buffer. It must fit the
 * board's slot, and any padding after it is left out. */
bool device_read_image(const board *target, const char *path, buffer *image);

#endif
