/* What a device admits, apart from the signatures. These are pure functions: the bootloader decides
 * by them, and the host predicts its decisions with them. */
#ifndef PQB_LIB_VERIFY_RULES_H
#define PQB_LIB_VERIFY_RULES_H

#include "lib/format/bundle.h"

/* A bootloader cannot be updated, so each edition of the rules stays in the field. */
typedef enum {
    PQB_RULES_FIRST, /* bootloader 0.1 */
    PQB_RULES_CURRENT,
} pqb_rules;

/* By the version in a device's evidence. */
static inline pqb_rules pqb_rules_of(pqb_version bootloader) {
    return bootloader.major == 0 && bootloader.minor < 2 ? PQB_RULES_FIRST : PQB_RULES_CURRENT;
}

/* A bundle's class must fit the one that the device was provisioned with, and an image's class its
 * bundle's. No class requires none. */
bool pqb_rule_class_fits(const uint8_t required[PQB_CLASS_SIZE],
                         const uint8_t found[PQB_CLASS_SIZE]);

/* Whether a bundle may follow the one in use, which it is not. `least_rank` is that one's, plus 1.
 * One root key may serve several products, whose firmware must not cross over. */
static inline pqb_err pqb_rule_successor(uint64_t least_rank,
                                         const uint8_t device_class[PQB_CLASS_SIZE], uint32_t rank,
                                         const uint8_t bundle_class[PQB_CLASS_SIZE]) {
    if (rank < least_rank) {
        return PQB_ERR_BUNDLE_RETIRED;
    }
    return pqb_rule_class_fits(device_class, bundle_class) ? PQB_OK : PQB_ERR_BUNDLE_CLASS;
}

/* How a bundle stands to the one that the device last confirmed. */
typedef enum {
    PQB_BUNDLE_SAME,
    PQB_BUNDLE_NEWER,    /* with the same three image keys */
    PQB_BUNDLE_NEW_KEYS, /* newer, and pqb_bundle_digest_keys gives another digest */
} pqb_bundle_change;

/* The least security counter that an image may have under a bundle. Confirming the image makes its
 * counter the device's. Only new keys let that fall, since they retire every earlier image. */
uint32_t pqb_rule_counter_floor(pqb_rules rules, pqb_bundle_change change, uint32_t device_counter,
                                uint32_t bundle_counter);

/* Whether a bundle admits an image that its keys signed. For a bundle alone, that is the running
 * image. */
static inline pqb_err pqb_rule_image(const uint8_t bundle_class[PQB_CLASS_SIZE],
                                     uint32_t counter_floor,
                                     const uint8_t image_class[PQB_CLASS_SIZE],
                                     uint32_t image_counter) {
    if (!pqb_rule_class_fits(bundle_class, image_class)) {
        return PQB_ERR_IMAGE_CLASS;
    }
    return image_counter < counter_floor ? PQB_ERR_IMAGE_COUNTER : PQB_OK;
}

/* The least battery level at which an install begins, under the policy in use. A bundle alone
 * moves no image, and may be the cure for that policy, so it waits no longer than a check-in. */
uint32_t pqb_rule_install_battery(pqb_rules rules, const pqb_policy *policy, bool bundle_alone);

#endif
