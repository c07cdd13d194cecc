/* Checking an image as admission does: the device's parser, with OpenSSL's cryptography. Each
 * function takes the `name` of its input, for the message that it records with any result but
 * PQB_OK. A file may have erased padding and trailer marks after the image, and nothing else. */
#ifndef PQB_HOST_IMAGE_VERIFY_H
#define PQB_HOST_IMAGE_VERIFY_H

#include "host/image/bundle.h"

/* Reads what an image or a bundle's container says of itself. Nothing in it is authentic. */
pqb_err image_peek(const char *name, span file, pqb_image *image);

/* Checks the three signatures against the set's image keys. An embedded bundle is not looked at. */
pqb_err image_verify(const char *name, span file, const key_set *keys, pqb_image *image);

/* Checks the signatures, the class and the counter against a bundle that the caller trusts. */
pqb_err image_verify_by_bundle(const char *name, span file, const pqb_bundle *bundle,
                               pqb_image *image);

/* SHA-256 of an image without its signatures, or that of a bundle inside it. So it is the same each
 * time that one firmware is signed, even by a signer that randomises. */
bool image_content_digest(span file, const pqb_image *image, uint8_t digest[32]);

/* The bundle inside an image; empty if there is none. */
static inline span image_bundle(span file, const pqb_image *image) {
    return (span){file.data + image->bundle_offset, image->bundle_size};
}

#endif
