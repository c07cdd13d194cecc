/* What a device's bootloader will make of a release, by the rules of lib/verify/rules.h. */
#ifndef PQB_HOST_FLEET_ADMISSION_H
#define PQB_HOST_FLEET_ADMISSION_H

#include "host/fleet/catalogue.h"

/* All that admission depends on: a device as it is, or as it will be after some installs. */
typedef struct {
    software runs;
    int64_t floor;     /* its security counter */
    uint32_t capacity; /* of its slot */
    key_names keys;
    const uint8_t *bundle_class;
    const uint8_t *image_class;   /* NULL if it is not known */
    const fleet_release *release; /* of its image; NULL for the factory's, or an unknown one */
    bool image_is_known;
} device_state;

device_state device_state_of(const fleet *self, const fleet_device *device);

/* Where a device is once it has installed and confirmed the release. */
device_state device_state_after(const device_state *before, const fleet_release *release);

/* Whether the release holds a bundle, and not the one that is in use. */
bool device_state_changes_bundle(const device_state *from, const fleet_release *release);

typedef struct {
    pqb_err result;
    bool is_guess; /* it also depends on keys or a class that the fleet does not know */
} admission;

/* What the current bootloader admits, the first does too. */
admission admission_predict(const fleet_device *device, const device_state *from,
                            const fleet_release *release);

#endif
