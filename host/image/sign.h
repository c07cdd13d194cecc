/* Signing a payload into an image. */
#ifndef PQB_HOST_IMAGE_SIGN_H
#define PQB_HOST_IMAGE_SIGN_H

#include "host/image/container.h"
#include "host/image/keys/key_set.h"

/* The first four fields are needed, and the rest may be left zero. */
typedef struct {
    span payload;
    pqb_version version;
    uint32_t counter;
    uint32_t header_size; /* a multiple of 4, from 32 */

    const uint8_t *header_space; /* `header_size` bytes to write the header over; NULL for 0xFF */
    uint32_t load_address; /* in the header. Devices ignore it, and an MCUboot may check it. */
    uint8_t product_class[PQB_CLASS_SIZE];
    span other_tlvs; /* further protected TLVs, encoded */
    span bundle;     /* without its container; it must admit the image */
} sign_request;

/* imgtool's `auto`: the security counter that follows from a version. */
uint32_t counter_of_version(pqb_version version);

/* How large the image will be. */
size_t image_signed_size(const key_set *keys, const sign_request *request);

/* Signs with the set's three image keys, Ed25519 last. `out` must be empty. `name` is for
 * messages. Nothing is signed unless the request is sound. */
bool image_sign(const char *name, const key_set *keys, const sign_request *request, buffer *out);

#endif
