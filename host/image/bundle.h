/* Making and checking bundles. Each check takes the `name` of its input, for the message that it
 * records with any result but PQB_OK. */
#ifndef PQB_HOST_IMAGE_BUNDLE_H
#define PQB_HOST_IMAGE_BUNDLE_H

#include "host/image/container.h"
#include "host/image/keys/key_set.h"
#include "lib/format/bundle.h"

typedef struct {
    pqb_policy policy;
    uint32_t epoch;
    uint32_t counter;
    uint8_t product_class[PQB_CLASS_SIZE]; /* all zeros for none */
    bool spare;                            /* sign with the spare root key */
} bundle_request;

/* Appends a bundle of the set's image and server keys. Only the root key signs. */
bool bundle_make(const key_set *keys, const bundle_request *request, buffer *out);

/* Puts a bundle in the container in which it travels alone. `out` must be empty. */
bool bundle_wrap(span bundle, buffer *out);

/* Finds the bundle in such a container, whose form and hash it checks. */
pqb_err bundle_unwrap(const char *name, span file, span *bundle);

/* Checks a bundle's form, but not its signature. `opened` points into `bundle`. */
pqb_err bundle_open(const char *name, span bundle, pqb_bundle *opened);

/* The same, and checks that the set's root key or spare signed it. */
pqb_err bundle_verify(const char *name, span bundle, const key_set *roots, pqb_bundle *opened);

/* The short hash by which a bundle names its root key. */
bool bundle_root_id(const EVP_PKEY *root, uint8_t id[PQB_ROOT_ID_SIZE]);

/* Which of the set's root keys the bundle names; KEY_COUNT for neither. */
key_id bundle_signer(const pqb_bundle *bundle, const key_set *roots);

/* Puts the bundle's three image keys in an empty set. */
bool bundle_image_keys(const pqb_bundle *bundle, key_set *keys);

/* SHA-256 of the body, by which a device names the bundle. */
bool bundle_digest(const pqb_bundle *bundle, uint8_t digest[32]);

/* Checks that the bundle allows an image of this class (all zeros for none) and counter. */
pqb_err bundle_allows(const char *name, const pqb_bundle *bundle,
                      const uint8_t product_class[PQB_CLASS_SIZE], uint32_t counter);

#endif
