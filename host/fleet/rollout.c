#include "host/fleet/rollout.h"

#include <stdlib.h>

#include "host/fleet/rejections.h"

static rollout_stage stage_of_running(const device_report *report) {
    if (report->seen == 0) {
        return STAGE_WAITING;
    }
    if (report->trial) {
        return STAGE_TRIAL;
    }
    return report->failed == 0 ? STAGE_UPDATED : STAGE_UNTRUSTED;
}

/* What a release still holds for the device: itself, only its bundle, or nothing. */
static const fleet_release *part_to_come(const planner *plan, const fleet_release *release) {
    if (!planner_is_past(plan, release)) {
        return planner_runs(plan, release) ? NULL : release;
    }
    return release_has_image(release) && release->holds.rank > plan->now.runs.rank
               ? release_by_id(plan->fleet, -release->id)
               : NULL;
}

standing rollout_standing(const planner *plan, const fleet_release *release) {
    const fleet_device *device = plan->device;
    if (!device->revoked && planner_runs(plan, release)) {
        return (standing){stage_of_running(&device->report), PQB_NO_FAILURE};
    }
    const bool included = rollout_includes(release, device);
    const fleet_release *part = included ? part_to_come(plan, release) : NULL;
    const fleet_release *file = part != NULL ? part : release;
    const obstacle blocked = part != NULL ? planner_obstacle(plan, part) : PQB_NO_FAILURE;
    const rejection *record = rejection_find(plan->rejected, file->id);
    const obstacle failure = record != NULL ? (obstacle)record->reason : PQB_NO_FAILURE;
    if (part != NULL && blocked == PQB_NO_FAILURE) {
        return (standing){device->report.offered == part->id ? STAGE_OFFERED : STAGE_WAITING,
                          failure};
    }
    if (record != NULL && rejection_withholds(record, file, &plan->now.runs)) {
        return (standing){record->reverted ? STAGE_REVERTED : STAGE_DROPPED, failure};
    }
    return (standing){!included      ? STAGE_OUTSIDE
                      : part == NULL ? STAGE_AHEAD
                                     : STAGE_BLOCKED,
                      blocked};
}

static bool is_kept_back(const planner *plan, const fleet_release *release) {
    const rollout_stage stage = rollout_standing(plan, release).stage;
    return (stage == STAGE_BLOCKED || stage == STAGE_REVERTED || stage == STAGE_DROPPED) &&
           rollout_includes(release, plan->device) && part_to_come(plan, release) != NULL;
}

static bool concerns(const planner *plan, const fleet_release *release) {
    const rollout_stage stage = rollout_standing(plan, release).stage;
    return stage != STAGE_OUTSIDE && stage != STAGE_AHEAD;
}

static const fleet_release *best(const planner *plan,
                                 bool (*suits)(const planner *, const fleet_release *)) {
    for (size_t i = 0; i < plan->fleet->release_count; i++) {
        const fleet_release *release = &plan->fleet->releases[i];
        if (!release_is_extract(release) && suits(plan, release)) {
            return release;
        }
    }
    return NULL;
}

const fleet_release *rollout_concern(const planner *plan) {
    const fleet_release *next = planner_next(plan);
    if (next != NULL) {
        return release_by_id(plan->fleet, llabs(next->id));
    }
    const fleet_release *kept = best(plan, is_kept_back);
    return kept != NULL ? kept : best(plan, concerns);
}

int64_t rollout_failures(const planner *plan, const fleet_release *release) {
    int64_t failures = 0;
    for (size_t i = 0; i < plan->rejected.count; i++) {
        const rejection *item = &plan->rejected.items[i];
        failures += llabs(item->release) == release->id ? item->failures : 0;
    }
    return failures;
}
