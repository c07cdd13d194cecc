/* From a signed file to a release. */
#ifndef PQB_HOST_FLEET_RELEASE_FILE_H
#define PQB_HOST_FLEET_RELEASE_FILE_H

#include "host/fleet/fleet.h"

/* Verifies an image, a bundle or an image with its bundle, and says what it holds. An image is
 * checked by the bundle inside it, if there is one, and otherwise by the folder's image keys. Any
 * padding is cut off `file`. */
bool release_describe(const char *name, const char *key_folder, span *file, fleet_release *release);

/* The digest that release_digest would give. Nothing is verified. */
bool release_identify(const char *name, span file, uint8_t digest[DIGEST_SIZE]);

#endif
