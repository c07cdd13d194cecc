/* The stored blobs of releases: writing them, checking them and mending them. */
#ifndef PQB_HOST_FLEET_BLOB_STORE_H
#define PQB_HOST_FLEET_BLOB_STORE_H

#include "host/fleet/fleet.h"

/* Encrypts `file` under a new key, and stores its chunks in place of any that the release had. It
 * fills in the size, blob and key, but does not save the release. */
bool blob_store(fleet *self, fleet_release *release, span file);

/* Stores a blob's chunks in place of any that the release had. */
bool blob_write(fleet *self, int64_t release, span blob);

/* Whether the bytes have the release's digest and open under its key. */
bool blob_is_sound(const fleet_release *release, span blob);

/* Reads a blob into an empty buffer, and checks it. Damage is no failure. */
bool blob_load(fleet *self, const fleet_release *release, buffer *blob, bool *sound);

/* In a transaction: stores the file anew and sets `mended` if the release is damaged, and
 * otherwise does nothing. It leaves `self->releases` as it was. */
bool release_mend(fleet *self, fleet_release *release, span file, bool *mended);

/* Records that a release is damaged, in a transaction of its own, unless it has since been stored
 * anew. */
bool release_mark_damaged(fleet *self, const fleet_release *release);

/* What to tell an operator of a release that would be on offer if it were not damaged, and NULL
 * for any other. The caller frees it. */
char *release_damage_text(const fleet_release *release);

/* Checks each release that is on offer, and marks those that are damaged, but only in memory. */
bool releases_check(fleet *self);

#endif
