/* Adding devices to a fleet. */
#ifndef PQB_HOST_FLEET_ENROLMENT_H
#define PQB_HOST_FLEET_ENROLMENT_H

#include "host/fleet/applicants.h"

typedef struct {
    const applicant *applicants;
    size_t count;
    uint8_t product_class[PQB_CLASS_SIZE]; /* zeros, or a class to put them in */
    bool trust_image;       /* each one's factory image, even if it is not released */
    bool trust_development; /* development devices, whose secrets are not protected */
    applicant_list *list;   /* more applicants; or NULL */
    bool dry_run;
} enroll_request;

typedef struct {
    size_t added;
    size_t already;
    size_t without_image; /* of those added: with no factory image that is trusted */
    size_t distrusted;    /* and development devices that are not trusted */
} enroll_result;

/* Checks every device before it adds any. Many take several transactions, so if the database then
 * fails, some are added, and enrolling again adds the rest. */
bool fleet_enroll(fleet *self, const enroll_request *request, enroll_result *result);

#endif
