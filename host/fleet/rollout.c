#include "host/fleet/rollout.h"

#include <stdlib.h>

#include "host/fleet/rejections.h"

const char *const trust_names[TRUST_COUNT] = {"trusted", "untrusted", "unseen", "revoked"};
const char *const trouble_names[TROUBLE_COUNT] = {"alarm", "untrusted", "crashing", "silent"};

const char *stage_name(rollout_stage stage) {
    static const char *const names[STAGE_OUTSIDE + 1] = {
#define STAGE_NAME(symbol, name) name,
        STAGES(STAGE_NAME)
#undef STAGE_NAME
    };
    return names[stage];
}

device_trust trust_of(const planner *plan) {
    const fleet_device *device = plan->device;
    if (device->revoked || device->report.seen == 0) {
        return device->revoked ? TRUST_REVOKED : TRUST_UNSEEN;
    }
    return device_failed_checks(plan->fleet, device) == 0 ? TRUST_TRUSTED : TRUST_UNTRUSTED;
}

unsigned troubles_of(const planner *plan) {
    const device_report *report = &plan->device->report;
    return plan->device->revoked
               ? 0
               : (unsigned)(report->alarm != 0) << TROUBLE_ALARM |
                     (unsigned)(trust_of(plan) == TRUST_UNTRUSTED) << TROUBLE_UNTRUSTED |
                     (unsigned)report_is_crashing(report) << TROUBLE_CRASHING |
                     (unsigned)(report->silent != 0) << TROUBLE_SILENT;
}

static rollout_stage stage_of_running(const planner *plan) {
    const device_report *report = &plan->device->report;
    if (report->seen == 0) {
        return STAGE_WAITING;
    }
    if (report_is_crashing(report)) {
        return STAGE_CRASHING;
    }
    if (report->silent != 0) {
        return STAGE_SILENT;
    }
    if (report->trial) {
        return STAGE_TRIAL;
    }
    return trust_of(plan) == TRUST_TRUSTED ? STAGE_UPDATED : STAGE_UNTRUSTED;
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
        result.stage = stage_of_running(plan);
        return result;
    }
    const bool included = planner_includes(plan, release);
    const fleet_release *part = included ? part_to_come(plan, release) : NULL;
    const fleet_release *file = part != NULL ? part : release;
    const obstacle blocked = part != NULL ? planner_obstacle(plan, part) : PQB_NO_FAILURE;
    const rejection *record = rejection_find(plan->rejected, file->id);
    record = record != NULL && report_is_beyond(&device->report, file) ? NULL : record;
    const bool was_offered = part != NULL && device->report.offered == part->id;
    result.is_kept_back = blocked != PQB_NO_FAILURE;
    result.why = record != NULL ? (obstacle)record->reason : PQB_NO_FAILURE;
    if (was_offered && device->report.silent != 0) {
        result.stage = STAGE_SILENT;
    } else if (part != NULL && !result.is_kept_back) {
        result.stage = was_offered ? STAGE_OFFERED : STAGE_WAITING;
    } else if (record != NULL && rejection_withholds(record, file, &plan->now.runs)) {
        result.stage = record->reverted ? STAGE_REVERTED : STAGE_DROPPED;
    } else {
        result.stage = result.is_kept_back ? STAGE_BLOCKED : included ? STAGE_AHEAD : STAGE_OUTSIDE;
        result.why = blocked;
    }
    return result;
}

/* This spares most of the work, since most releases are old. */
static bool holds_nothing_new(const planner *plan, const fleet_release *release) {
    return release->holds.rank <= plan->now.runs.rank &&
           report_is_beyond(&plan->device->report, release) && !planner_runs(plan, release);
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
        if (release_is_extract(release) || holds_nothing_new(plan, release)) {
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
