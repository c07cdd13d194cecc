/* What the fleet holds against a release that a device dropped or reverted. */
#ifndef PQB_HOST_FLEET_REJECTIONS_H
#define PQB_HOST_FLEET_REJECTIONS_H

#include "host/fleet/fleet.h"

/* A release with this many strikes is withheld from the device. A failure that it caused gives them
 * all, one that it may have caused gives one, and one of another file gives none. */
enum {
    MAX_STRIKES = 4
};

/* Records the rejection that a device's evidence names. Its report has taken the other claims, and
 * still says what it was last offered. */
bool rejection_record(fleet *self, fleet_device *device, const pqb_claims *claims);

/* Whether it keeps the release from the device, if that runs this software. */
bool rejection_withholds(const rejection *item, const fleet_release *release, const software *runs);

/* NULL if there is none. */
const rejection *rejection_find(rejections rejected, int64_t release);

/* Start with {0}. */
typedef struct {
    buffer found;
    rejection row; /* the one being read */
} rejection_list;

/* Those of one device. They may be read in a group of statements. */
bool rejections_of(fleet *self, const uint8_t id[PQB_DEVICE_ID_SIZE], rejection_list *list);
void rejection_list_free(rejection_list *list);
#define AUTO_REJECTIONS __attribute__((cleanup(rejection_list_free))) rejection_list

/* Appends those of several devices, in the order of their ids. */
bool rejections_load(fleet *self, const device_id *ids, size_t count, buffer *found);

/* Clears the strikes of a release and its extract, in transactions of its own. The failures stay on
 * record. */
bool rejections_retry(fleet *self, int64_t release);

static inline rejections rejections_in(const buffer *found) {
    return (rejections){(const rejection *)found->data, found->size / sizeof(rejection)};
}

#endif
