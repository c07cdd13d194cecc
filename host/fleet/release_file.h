/* From a signed file to a release. */
#ifndef PQB_HOST_FLEET_RELEASE_FILE_H
#define PQB_HOST_FLEET_RELEASE_FILE_H

#include "host/fleet/fleet.h"

/* Verifies an image, a bundle or an image with its bundle, and says what it holds. An image is
 * checked by the bundle inside it, if there is one, and otherwise by the folder's image keys. Any
 * padding is cut off `file`. */
bool release_describe(const char *name, const char *key_folder, span *file, fleet_release *release);

/* Of a file that was verified before, reads the content and the keys, as far as it shows them. */
bool release_read_names(const char *name, span file, fleet_release *release);

/* Makes the extract of a release that has both an image and a bundle, and its file. */
bool release_extract(const fleet_release *release, span file, fleet_release *extract,
                     buffer *wrapped);

/* The digest that release_digest would give. Nothing is verified. */
bool release_identify(const char *name, span file, uint8_t digest[DIGEST_SIZE]);

#endif
