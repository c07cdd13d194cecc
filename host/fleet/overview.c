#include "host/fleet/overview.h"

#include <inttypes.h>
#include <string.h>

#include "host/base/json.h"
#include "host/base/names.h"
#include "host/fleet/attest/evidence.h"
#include "host/fleet/blob.h"
#include "host/fleet/rejections.h"
#include "host/image/describe.h"

static const char *const stage_names[STAGE_OUTSIDE + 1] = {
#define STAGE_NAME(symbol, name) name,
    STAGES(STAGE_NAME)
#undef STAGE_NAME
};

static rejections rejections_by(const fleet_overview *self, const fleet_device *device) {
    const rejections all = rejections_in(&self->rejected);
    size_t first = 0;
    for (size_t end = all.count; first < end;) {
        const size_t middle = first + (end - first) / 2;
        if (memcmp(all.items[middle].device, device->id, sizeof device->id) < 0) {
            first = middle + 1;
        } else {
            end = middle;
        }
    }
    size_t count = 0;
    while (first + count < all.count &&
           memcmp(all.items[first + count].device, device->id, sizeof device->id) == 0) {
        count++;
    }
    return (rejections){count != 0 ? all.items + first : NULL, count};
}

static planner plan_for(const fleet_overview *self, const fleet_device *device) {
    return planner_for(self->fleet, device, rejections_by(self, device));
}

static void count_stages(fleet_overview *self) {
    for (size_t i = 0; i < self->fleet->release_count; i++) {
        const release_tally blank = {.release = &self->fleet->releases[i]};
        buffer_append(&self->tallies, &blank, release_is_extract(blank.release) ? 0 : sizeof blank);
    }
    release_tally *tallies = (release_tally *)self->tallies.data;
    self->releases = tallies;
    self->release_count = self->tallies.size / sizeof *tallies;
    for (size_t i = 0; i < self->count; i++) {
        const planner plan = plan_for(self, &self->devices[i]);
        for (size_t k = 0; k < self->release_count; k++) {
            tallies[k].devices[rollout_standing(&plan, tallies[k].release).stage]++;
            tallies[k].failures += rollout_failures(&plan, tallies[k].release);
        }
    }
}

bool overview_take(fleet_overview *self, fleet *from) {
    if (!devices_list(from, &self->memory) || !rejections_list(from, &self->rejected) ||
        !fleet_refresh(from)) {
        return false;
    }
    self->fleet = from;
    self->devices = (const fleet_device *)self->memory.data;
    self->count = self->memory.size / sizeof(fleet_device);
    count_stages(self);
    return true;
}

device_totals overview_totals(const fleet_overview *self) {
    device_totals totals = {0};
    for (size_t i = 0; i < self->count; i++) {
        const device_report *report = &self->devices[i].report;
        if (self->devices[i].revoked) {
            totals.revoked++;
            continue;
        }
        totals.unseen += report->seen == 0;
        totals.trusted += report->seen != 0 && report->failed == 0;
        totals.untrusted += report->seen != 0 && report->failed != 0;
        totals.alarms += report->alarm != 0;
        totals.development += device_is_for_development(&self->devices[i]);
    }
    return totals;
}

void overview_free(fleet_overview *self) {
    buffer_free(&self->memory);
    buffer_free(&self->rejected);
    buffer_free(&self->tallies);
}

const release_tally *overview_find(const fleet_overview *self, int64_t number) {
    for (size_t i = 0; i < self->release_count; i++) {
        if (self->releases[i].release->id == number) {
            return &self->releases[i];
        }
    }
    return NULL;
}

static void count_blockage(buffer *found, obstacle why) {
    blockage *all = (blockage *)found->data;
    for (size_t i = 0; i < found->size / sizeof *all; i++) {
        if (all[i].why == why) {
            all[i].devices++;
            return;
        }
    }
    buffer_append(found, &(blockage){why, 1}, sizeof *all);
}

void overview_blockages(const fleet_overview *self, const fleet_release *release, buffer *found) {
    fleet_release widened = *release;
    widened.percent = 100;
    for (size_t i = 0; i < self->count; i++) {
        const planner plan = plan_for(self, &self->devices[i]);
        if (rollout_includes(&widened, plan.device) && !planner_runs(&plan, release)) {
            const obstacle why = planner_obstacle(&plan, release);
            if (why != PQB_NO_FAILURE) {
                count_blockage(found, why);
            }
        }
    }
}

/* Sets a key to the value if it applies, and otherwise to null. It takes the reference. */
static void put(json_t *object, const char *key, bool applies, json_t *value) {
    json_object_set(object, key, applies ? value : json_null());
    json_decref(value);
}

static json_t *json_version(const software *what) {
    return json_string(version_name(version_unpack(what->version)).text);
}

static const char *distrust(const fleet_device *device) {
    const unsigned failed = (unsigned)device->report.failed & ((1U << CHECK_COUNT) - 1);
    return device->revoked ? "revoked" : appraisal_reason(failed);
}

json_t *overview_device(const fleet_overview *self, const fleet_device *device) {
    const device_report *report = &device->report;
    const bool seen = report->seen != 0;
    const planner plan = plan_for(self, device);
    const standing headline = rollout_headline(&plan);
    const fleet_release *release = headline.release;
    json_t *object = json_object();
    put(object, "id", true, json_hex(device->id, sizeof device->id));
    put(object, "version", seen, json_version(&report->runs));
    put(object, "trusted", seen || device->revoked, json_boolean(distrust(device) == NULL));
    put(object, "reason", true, json_text(distrust(device)));
    put(object, "seen", seen, json_time(report->seen));
    put(object, "battery", seen, json_integer(report->battery));
    put(object, "mode", seen, json_text(mode_name((unsigned)report->mode)));
    put(object, "threat", seen, json_text(threat_name((unsigned)report->threat)));
    put(object, "alarm", seen, json_boolean(report->alarm != 0));
    put(object, "release", release != NULL, json_integer(release != NULL ? release->id : 0));
    put(object, "rollout", true, json_text(stage_names[headline.stage]));
    put(object, "why", true, json_text(obstacle_name(headline.why)));
    put(object, "trial", seen, json_boolean(report->trial));
    put(object, "last_failure", seen, json_text(reason_name((unsigned)report->last_failure)));
    put(object, "counter", seen, json_integer(report->floor));
    put(object, "epoch", seen, json_integer(report->runs.rank & PQB_MAX_EPOCH));
    put(object, "image", seen, json_hex(report->runs.image, DIGEST_SIZE));
    put(object, "class", true, describe_class(device->product_class));
    put(object, "handoff", true, json_text(handoff_name((unsigned)device->handoff)));
    put(object, "revoked", true, json_boolean(device->revoked));
    put(object, "failures", release != NULL,
        json_integer(release != NULL ? rollout_failures(&plan, release) : 0));
    put(object, "development", true, json_boolean(device_is_for_development(device)));
    return object;
}

static const char *state_name(const fleet *self, const fleet_release *release) {
    const fleet_release *extract = release_by_id(self, -release->id);
    if (release->state != RELEASE_OFFERED) {
        return release->state == RELEASE_KNOWN ? "known" : "withdrawn";
    }
    return release->damaged || (extract != NULL && extract->damaged) ? "damaged" : "offered";
}

json_t *overview_release(const fleet_overview *self, const release_tally *tally) {
    const fleet_release *release = tally->release;
    const int64_t *counts = tally->devices;
    const bool offered = release->state == RELEASE_OFFERED;
    json_t *object = json_object();
    put(object, "release", true, json_integer(release->id));
    put(object, "version", release_has_image(release), json_version(&release->holds));
    put(object, "counter", release_has_image(release), json_integer(release->holds.counter));
    put(object, "epoch", release_has_bundle(release),
        json_integer(release->holds.rank & PQB_MAX_EPOCH));
    put(object, "state", true, json_string(state_name(self->fleet, release)));
    put(object, "percent", offered, json_integer(release->percent));
    put(object, "class", true, describe_class(release->product_class));
    put(object, "devices", true, json_integer((json_int_t)self->count - counts[STAGE_OUTSIDE]));
    for (size_t stage = 0; stage < STAGE_OUTSIDE; stage++) {
        put(object, stage_names[stage], true, json_integer(counts[stage]));
    }
    put(object, "digest", true, json_hex(release_digest(release), DIGEST_SIZE));
    put(object, "size", true, json_integer(release->size));
    put(object, "blob", true, json_hex(release->blob, DIGEST_SIZE));
    put(object, "blob_size", true, json_integer(blob_size((uint32_t)release->size)));
    put(object, "failures", true, json_integer(tally->failures));
    return object;
}

char *release_title(const fleet_release *release) {
    AUTO_BUFFER parts = {0};
    if (release_has_image(release)) {
        buffer_printf(&parts, "version %s%s",
                      version_name(version_unpack(release->holds.version)).text,
                      release_has_bundle(release) ? ", " : "");
    }
    if (release_has_bundle(release)) {
        buffer_printf(&parts, "bundle epoch %" PRId64, release->holds.rank & PQB_MAX_EPOCH);
    }
    return text_format("release %" PRId64 " (%s)", release->id, (const char *)parts.data);
}
