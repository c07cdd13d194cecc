/* The table of the releases' patches, which holds their indexes too. Nothing in it is needed: a
 * device that gets no patch takes the blob. */
#ifndef PQB_HOST_FLEET_PATCH_STORE_H
#define PQB_HOST_FLEET_PATCH_STORE_H

#include "host/fleet/fleet.h"
#include "host/fleet/patch_cipher.h"

/* In place of a base's number. They are stored. */
enum {
    PATCH_FROM_NOTHING = 0, /* the compressed image */
    PATCH_INDEX = -1,       /* whose entry is zeros */
};

typedef struct {
    int64_t release;
    int64_t base;
    patch_entry entry;
} stored_patch;

/* What devices fetch it by. */
void patch_name(const fleet_release *release, const stored_patch *patch,
                uint8_t name[PQB_PATCH_NAME_SIZE]);

/* Appends each stored_patch that a release's index lists, in that order: those that save anything,
 * from the smallest up. */
bool patches_on_offer(fleet *self, const fleet_release *release, buffer *patches);

/* Appends each stored_patch of a release, with its index first. */
bool patches_list(fleet *self, int64_t release, buffer *patches);

/* Reads what is served into an empty buffer, and checks it. Damage is no failure, and leaves the
 * buffer empty; so does a patch that has gone, which is not `damaged`. */
bool patch_load(fleet *self, const fleet_release *release, const stored_patch *patch,
                buffer *served, bool *damaged);

/* Each is for a transaction. Saving replaces any from the same base. */
bool patch_save(fleet *self, const stored_patch *patch, span served);
bool patch_delete(fleet *self, const stored_patch *patch);

#endif
