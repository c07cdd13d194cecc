/* What a release costs a device to download. */
#ifndef PQB_HOST_SERVER_API_DOWNLOADS_H
#define PQB_HOST_SERVER_API_DOWNLOADS_H

#include <jansson.h>

#include "host/fleet/fleet.h"
#include "host/provision/energy/profile.h"

/* Adds "profile" and "downloads" to release_json's object: [{kind, from, version, size, radio_mj}],
 * in the order in which a device tries them. A release that is not stored has only the whole. */
bool downloads_add(fleet *from, const energy_profile *profile, json_t *release);

#endif
