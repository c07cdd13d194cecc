/* Reading devices' public files, and adding the devices to a fleet. */
#ifndef PQB_HOST_FLEET_ENROLMENT_H
#define PQB_HOST_FLEET_ENROLMENT_H

#include "host/fleet/fleet.h"

typedef struct {
    device_identity identity;
    software factory; /* zeros if the identity came without its folder's record */
    factory_details first;
    bool trust_development; /* if it is a development device */
} applicant;

/* Appends the applicants of an identity file, a device's folder, or a folder of either. */
bool applicants_read(const char *path, buffer *applicants);

/* Adds the device unless it is there, inside the caller's transaction. `product_class` is zeros, or
 * a class to put it in. */
bool fleet_enroll(fleet *self, const applicant *candidate,
                  const uint8_t product_class[PQB_CLASS_SIZE], bool *added);

#endif
