/* Images, bundles and keys as JSON objects. */
#ifndef PQB_HOST_IMAGE_DESCRIBE_H
#define PQB_HOST_IMAGE_DESCRIBE_H

#include <jansson.h>

#include "host/image/bundle.h"

/* A UUID, or null for all zeros. */
json_t *describe_class(const uint8_t uuid[PQB_CLASS_SIZE]);

json_t *describe_bundle(const pqb_bundle *bundle);

/* Any MCUboot image. It fails with NULL if it has a bundle that cannot be read. */
json_t *describe_image(const char *name, const container *parts);

/* The algorithm and the hashes by which images and bundles name the key; nulls for NULL. */
json_t *describe_key(const EVP_PKEY *key);

#endif
