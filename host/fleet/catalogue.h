/* Looking things up among a fleet's releases, in memory. */
#ifndef PQB_HOST_FLEET_CATALOGUE_H
#define PQB_HOST_FLEET_CATALOGUE_H

#include "host/fleet/fleet.h"

bool release_has_image(const fleet_release *release);
bool release_has_bundle(const fleet_release *release);

/* What a device names when it reverts the release: the image's digest, or a lone bundle's. */
const uint8_t *release_digest(const fleet_release *release);

/* For qsort: images from the latest version down, then lone bundles from the highest rank down. */
int release_preference(const void *a, const void *b);

/* Call it whenever the releases have been loaded. */
void catalogue_index(fleet *self);

/* Each is NULL if there is none. */
const fleet_release *release_by_id(const fleet *self, int64_t id);
/* Also by the digest of another signing of the image. It never gives an extract. */
const fleet_release *release_by_digest(const fleet *self, const uint8_t digest[DIGEST_SIZE]);
const fleet_release *release_by_content(const fleet *self, const uint8_t content[DIGEST_SIZE],
                                        const image_keys *keys);
/* The bundle may be alone, or inside an image. */
const fleet_release *release_with_bundle(const fleet *self, const uint8_t bundle[DIGEST_SIZE]);

/* The release of the image that a device runs, or NULL. */
const fleet_release *release_running(const fleet *self, const fleet_device *device,
                                     const software *runs);

bool software_is_vulnerable(const fleet *self, const fleet_device *device, const software *runs);

/* Those of its last appraisal, with releases as vulnerable as they are now. */
unsigned device_failed_checks(const fleet *self, const fleet_device *device);

/* Whether the device has left the release behind, whatever else is released or withdrawn. */
bool report_is_beyond(const device_report *report, const fleet_release *release);

/* The keys of the bundle that a device uses, as far as the fleet can tell. */
key_names device_keys(const fleet *self, const fleet_device *device, const software *runs);

#endif
