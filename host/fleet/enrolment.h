/* Reading devices' public files, and adding the devices to a fleet. */
#ifndef PQB_HOST_FLEET_ENROLMENT_H
#define PQB_HOST_FLEET_ENROLMENT_H

#include "host/fleet/fleet.h"

typedef struct {
    device_identity identity;
    software factory; /* zeros if the identity came without its folder's record */
    factory_details first;
} applicant;

/* Appends the applicants of an identity file, a device's folder, or a folder of either. */
bool applicants_read(const char *path, buffer *applicants);

typedef struct {
    const applicant *applicants;
    size_t count;
    uint8_t product_class[PQB_CLASS_SIZE]; /* zeros, or a class to put them in */
    bool trust_image;       /* each one's factory image, even if it is not released */
    bool trust_development; /* development devices, whose secrets are not protected */
} enroll_request;

typedef struct {
    size_t added;
    size_t already;
    size_t without_image; /* of those added: with no factory image that is trusted */
    size_t distrusted;    /* and development devices that are not trusted */
} enroll_result;

/* Adds all the devices that are not there yet, or none of them. */
bool fleet_enroll(fleet *self, const enroll_request *request, enroll_result *result);

#endif
