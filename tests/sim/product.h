/* Keys, bundles and images for simulated devices. Each is made once, from seeded randomness, and
 * lasts until the program ends. A new bundle takes about a second, so use few. */
#ifndef PQB_TESTS_SIM_PRODUCT_H
#define PQB_TESTS_SIM_PRODUCT_H

#include "host/image/container.h"
#include "host/image/keys/key_set.h"

/* Generation 0 has ML-DSA-44 and generation 1 ML-DSA-65. They share their two root keys. */
const key_set *product_keys(uint32_t generation);

#define PRODUCT_WAKE_ADDRESS 0x80008000U /* where wake programs are linked, for RV32 */

/* Any field may be left zero. */
typedef struct {
    uint32_t epoch;
    uint32_t counter;
    uint32_t keys;          /* the generation */
    uint32_t product_class; /* the class's first byte; 0 for none */
    uint32_t spare;         /* the spare root key signs it */
    uint32_t paper;         /* it has the `paper` policy, and not `default` */
} bundle_spec;

typedef struct {
    uint32_t version; /* the major number */
    uint32_t build;
    uint32_t counter;
    uint32_t keys;
    uint32_t product_class;
    uint32_t payload_size; /* 0 for 256 bytes, which makes an image of about 7.5 KiB */
    uint32_t wake_size;    /* of a wake program, which is the same in every image; 0 for none */
    uint32_t reserved;     /* specs are compared as bytes, so there is no padding */
    span bundle;           /* to carry inside */
} image_spec;

/* A bundle as a device stores it, and in the container in which it is staged alone. */
span product_bundle(bundle_spec spec);
span product_bundle_file(bundle_spec spec);

span product_image(image_spec spec);

#endif
