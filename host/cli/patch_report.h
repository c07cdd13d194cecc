/* What `release` says of a release's patches. */
#ifndef PQB_HOST_CLI_PATCH_REPORT_H
#define PQB_HOST_CLI_PATCH_REPORT_H

#include <jansson.h>

#include "host/fleet/patch_plan.h"

patch_progress patch_show_progress;

/* If the release is on offer, prints its patches' sizes, and adds them to its object. */
bool patch_report(fleet *from, const fleet_release *release, json_t *object);

#endif
