/* What was rightly put in a device, recorded in its folder and outside its flash. */
#ifndef PQB_HOST_PROVISION_KNOWN_H
#define PQB_HOST_PROVISION_KNOWN_H

#include "host/image/container.h"
#include "lib/format/claims.h"

#define KNOWN_FILE "known.json"
#define KNOWN_BUNDLES "bundles" /* a folder with a copy of each, named by its digest */

/* Records a bundle if one of the roots signed it, and an image if a recorded bundle admits it.
 * `file` is an image or a bundle's container, and `bundle` may be empty. What does not verify is
 * left out, which is no failure. */
bool known_record(const char *folder, const pqb_root_key roots[PQB_ROOT_COUNT], span bundle,
                  span file);

/* An image that the verifier has released, or put in a device. */
typedef struct {
    uint8_t digest[32]; /* the value of its SHA256 TLV */
    pqb_version version;
    uint32_t counter;
} known_image;

typedef struct {
    bool has_bundle;
    bool has_image;
    known_image image;
} known_software;

/* Looks up the claimed image and bundle. */
bool known_look_up(const char *folder, const pqb_claims *claims, known_software *found);

#endif
