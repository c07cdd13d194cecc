/* The JSON of a device and of a release, for `fleet --json` and the API alike. An object's keys are
 * always the same, and in the same order. */
#ifndef PQB_HOST_FLEET_DESCRIBE_H
#define PQB_HOST_FLEET_DESCRIBE_H

#include <jansson.h>

#include "host/fleet/progress.h"
#include "host/fleet/threats.h"

/* id version trusted reason seen battery mode threat alarm release rollout why trial last_failure
 * counter epoch image class handoff revoked failures development name tags[] faults fault_cause
 * fault_address interval silent ratchet */
json_t *device_json(const planner *plan);
/* One that is only good for its keys. */
json_t *device_json_blank(void);

/* release version counter epoch state percent class devices, each of STAGES, digest size blob
 * blob_size failures created author notes vulnerable tags[] targets[] stages[] stage_wait
 * stage_success stage_began halt_after halt_percent halted halted_by succeeded failed new_failures
 * reasons[{kind, why, explanation, devices}] blockages[{why, explanation, devices}] estimated
 *
 * It fails with NULL. */
json_t *release_json(fleet *self, const release_progress *progress);

/* scope subject level */
json_t *threat_json(const threat_order *order);

json_t *json_version(int64_t packed);

/* "offered", "halted", "known", "withdrawn" or "damaged" */
const char *release_state_name(const fleet *self, const fleet_release *release);

/* "release 2 (version 1.1.0+0, bundle epoch 3)". The caller frees it. */
char *release_title(const fleet_release *release);

#endif
