/* A bundle that takes the place of an earlier one. */
#ifndef PQB_HOST_IMAGE_PREPARE_NEXT_BUNDLE_H
#define PQB_HOST_IMAGE_PREPARE_NEXT_BUNDLE_H

#include "host/image/bundle.h"

/* Reads what an earlier bundle was made from. The file is a bundle, an image with one inside, or
 * the copy in a device's folder. One of `roots` must have signed it. */
bool next_bundle_read_old(const char *path, const key_set *roots, bundle_request *old);

/* Refuses a successor that devices with the old bundle would not take, or that would strand them.
 */
bool next_bundle_check(const char *old_path, const bundle_request *old, const bundle_request *next);

#endif
