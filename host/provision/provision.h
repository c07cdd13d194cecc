/* Making a device. */
#ifndef PQB_HOST_PROVISION_PROVISION_H
#define PQB_HOST_PROVISION_PROVISION_H

#include "host/provision/contents.h"
#include "lib/format/bundle.h"

/* Makes the folder, whole or not at all, with a fresh secret. It must not exist, or be empty. */
bool device_provision(const char *folder, const device_contents *contents);

/* The same for a device of a batch, which has a serial number and an image that `bundle` admits.
 * One that an earlier run made of the same contents is left as it is, and `made` is then false. */
bool device_provision_once(const char *folder, const device_contents *contents,
                           const pqb_bundle *bundle, bool *made);

/* Reads an image or a bundle, as a binary or Intel HEX, into an empty buffer. It must fit the
 * board's slot, and any padding after it is left out. */
bool device_read_image(const board *target, const char *path, buffer *image);

#endif
