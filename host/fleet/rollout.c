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
    standing result = {.release = release, .why = PQB_NO_FAILURE};
    if (!device->revoked && planner_runs(plan, release)) {
        result.stage = stage_of_running(&device->report);
        return result;
    }
    const bool included = rollout_includes(release, device);
    const fleet_release *part = included ? part_to_come(plan, release) : NULL;
    const fleet_release *file = part != NULL ? part : release;
    const obstacle blocked = part != NULL ? planner_obstacle(plan, part) : PQB_NO_FAILURE;
    const rejection *record = rejection_find(plan->rejected, file->id);
    result.is_kept_back = blocked != PQB_NO_FAILURE;
    result.why = record != NULL ? (obstacle)record->reason : PQB_NO_FAILURE;
    if (part != NULL && !result.is_kept_back) {
        result.stage = device->report.offered == part->id ? STAGE_OFFERED : STAGE_WAITING;
    } else if (record != NULL && rejection_withholds(record, file, &plan->now.runs)) {
        result.stage = record->reverted ? STAGE_REVERTED : STAGE_DROPPED;
    } else {
        result.stage = result.is_kept_back ? STAGE_BLOCKED : included ? STAGE_AHEAD : STAGE_OUTSIDE;
        result.why = blocked;
    }
    return result;
}

standing rollout_headline(const planner *plan) {
    const fleet_release *next = planner_next(plan);
    const fleet_release *coming = next != NULL ? release_by_id(plan->fleet, llabs(next->id)) : NULL;
    if (coming != NULL) {
        return rollout_standing(plan, coming);
    }
    standing best = {.stage = STAGE_OUTSIDE, .why = PQB_NO_FAILURE};
    for (size_t i = 0; i < plan->fleet->release_count; i++) {
        const fleet_release *release = &plan->fleet->releases[i];
        if (release_is_extract(release)) {
            continue;
        }
        const standing each = rollout_standing(plan, release);
        if (each.is_kept_back) {
            return each;
        }
        if (best.release == NULL && each.stage != STAGE_OUTSIDE && each.stage != STAGE_AHEAD) {
            best = each;
        }
    }
    return best;
}

int64_t rollout_failures(const planner *plan, const fleet_release *release) {
    int64_t failures = 0;
    for (size_t i = 0; i < plan->rejected.count; i++) {
        const rejection *item = &plan->rejected.items[i];
        failures += llabs(item->release) == release->id ? item->failures : 0;
    }
    return failures;
}
