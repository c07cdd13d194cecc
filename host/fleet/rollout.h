/* Where a device stands with a release. Nothing here touches the database. */
#ifndef PQB_HOST_FLEET_ROLLOUT_H
#define PQB_HOST_FLEET_ROLLOUT_H

#include "host/fleet/fleet.h"

/* X(symbol, name). The names are stable. */
#define STAGES(X)                                                                                  \
    X(UPDATED, "updated")     /* it attested a confirmed boot of the release, and is trusted */    \
    X(TRIAL, "trial")         /* it runs the release, and has not confirmed it */                  \
    X(UNTRUSTED, "untrusted") /* it runs the release, and failed its appraisal */                  \
    X(OFFERED, "offered")                                                                          \
    X(WAITING, "waiting")                                                                          \
    X(REVERTED, "reverted")                                                                        \
    X(DROPPED, "dropped")                                                                          \
    X(BLOCKED, "blocked") /* it would refuse the release, which is therefore not offered */        \
    X(AHEAD, "ahead")     /* it runs something later */

typedef enum {
#define STAGE_ENUM(symbol, name) STAGE_##symbol,
    STAGES(STAGE_ENUM)
#undef STAGE_ENUM
    STAGE_OUTSIDE, /* the release is not for this device */
} rollout_stage;

typedef struct {
    rollout_stage stage;
    pqb_err reason; /* if it is reverted, dropped or blocked; else PQB_NO_FAILURE */
} standing;

standing rollout_standing(const fleet *self, const fleet_release *release,
                          const fleet_device *device, rejections rejected);

/* The release to offer, or NULL. */
const fleet_release *rollout_choose(const fleet *self, const fleet_device *device,
                                    rejections rejected);

/* Whether the release is on offer, and its class and percentage take the device in. */
bool rollout_includes(const fleet_release *release, const fleet_device *device);

/* Why the device's bootloader would refuse the release, or PQB_OK. */
pqb_err rollout_obstacle(const fleet *self, const fleet_release *release,
                         const fleet_device *device);

/* For qsort: images from the latest version down, then lone bundles from the highest rank down. */
int release_preference(const void *a, const void *b);

bool release_has_image(const fleet_release *release);
bool release_has_bundle(const fleet_release *release);

/* What a device names when it reverts the release: the image's digest, or a lone bundle's. */
const uint8_t *release_digest(const fleet_release *release);

/* Each is NULL if there is none. A label is that of a pqb_rejection. The last finds a bundle inside
 * an image too. */
const fleet_release *release_by_id(const fleet *self, int64_t id);
const fleet_release *release_by_digest(const fleet *self, const uint8_t digest[DIGEST_SIZE]);
const fleet_release *release_by_label(const fleet *self, const uint8_t label[PQB_LABEL_SIZE]);
const fleet_release *release_with_bundle(const fleet *self, const uint8_t bundle[DIGEST_SIZE]);

const rejection *rejection_find(rejections rejected, int64_t release);

/* The board that the device was enrolled with. Fails with NULL. */
const board *device_board_of(const fleet_device *device);

#endif
