#include "host/fleet/describe.h"

#include <inttypes.h>

#include "host/base/json.h"
#include "host/base/names.h"
#include "host/fleet/blob.h"
#include "host/fleet/halting.h"
#include "host/fleet/rules.h"
#include "host/fleet/tags.h"
#include "host/image/describe.h"

/* Sets a key to the value if it applies, and otherwise to null. It takes the reference. */
static void put(json_t *object, const char *key, bool applies, json_t *value) {
    json_object_set_nocheck(object, key, applies ? value : json_null());
    json_decref(value);
}

static void put_text(json_t *object, const char *key, const char *text) {
    put(object, key, *text != '\0', json_text(text));
}

static void put_time(json_t *object, const char *key, int64_t seconds) {
    put(object, key, seconds != 0, json_time(seconds));
}

json_t *json_version(int64_t packed) {
    return json_string(version_name(version_unpack(packed)).text);
}

static json_t *json_percent(int64_t share) {
    return share % ONE_PERCENT == 0 ? json_integer(share / ONE_PERCENT)
                                    : json_real(share_percent(share));
}

static void put_health(json_t *object, const device_report *report) {
    char address[sizeof "0x12345678"];
    snprintf(address, sizeof address, "0x%08x", (unsigned)report->fault_address);
    put(object, "faults", report->seen != 0, json_integer(report->faults));
    put(object, "fault_cause", report->faults != 0,
        json_text(fault_cause_name((unsigned)report->fault_cause)));
    put(object, "fault_address", report->faults != 0 && report->fault_cause != PQB_FAULT_UNKNOWN,
        json_string(address));
    put(object, "interval", report->interval != 0, json_integer(report->interval));
    put(object, "silent", report->seen != 0, json_boolean(report->silent != 0));
}

json_t *device_json(const planner *plan) {
    const fleet_device *device = plan->device;
    const device_report *report = &device->report;
    const bool seen = report->seen != 0;
    const char *distrust =
        device->revoked ? "revoked" : appraisal_reason(device_failed_checks(plan->fleet, device));
    const standing headline = rollout_headline(plan);
    const fleet_release *release = headline.release;
    json_t *object = json_object();
    put(object, "id", true, json_hex(device->id, sizeof device->id));
    put(object, "version", seen, json_version(report->runs.version));
    put(object, "trusted", seen || device->revoked, json_boolean(distrust == NULL));
    put(object, "reason", true, json_text(distrust));
    put_time(object, "seen", report->seen);
    put(object, "battery", seen, json_integer(report->battery));
    put(object, "mode", seen, json_text(mode_name((unsigned)report->mode)));
    put(object, "threat", seen, json_text(threat_name((unsigned)report->threat)));
    put(object, "alarm", seen, json_boolean(report->alarm != 0));
    put(object, "release", release != NULL, json_integer(release != NULL ? release->id : 0));
    put(object, "rollout", true, json_text(stage_name(headline.stage)));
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
        json_integer(release != NULL ? rollout_failures(plan, release) : 0));
    put(object, "development", true, json_boolean(device_is_for_development(device)));
    put_text(object, "name", device->name);
    put(object, "tags", true, tags_json(device->tags));
    put_health(object, report);
    put(object, "ratchet", seen, json_text(ratchet_name((unsigned)report->ratchet)));
    return object;
}

json_t *device_json_blank(void) {
    const fleet_device nobody = {.revoked = 1};
    return device_json(&(planner){&(fleet){0}, &nobody, .id = nobody.id});
}

const char *release_state_name(const fleet *self, const fleet_release *release) {
    const fleet_release *extract = release_by_id(self, -release->id);
    if (release->state != RELEASE_OFFERED) {
        return release->state == RELEASE_KNOWN ? "known" : "withdrawn";
    }
    if (release->rules.halted != 0) {
        return "halted";
    }
    return release->damaged || (extract != NULL && extract->damaged) ? "damaged" : "offered";
}

static json_t *targets_json(const fleet *self, const fleet_release *release) {
    json_t *array = json_array();
    AUTO_BUFFER ids = {0};
    if (release->rules.names_devices != 0) {
        targets_list(self, release->id, &ids);
    }
    for (size_t at = 0; at < ids.size; at += sizeof(device_id)) {
        json_array_append_new(array, json_hex(ids.data + at, sizeof(device_id)));
    }
    return array;
}

static void put_rules(json_t *object, const fleet *self, const fleet_release *release,
                      const release_texts *texts) {
    const rollout_rules *rules = &release->rules;
    json_t *stages = json_array();
    for (size_t i = 0; i < MAX_STAGES && rules->stages[i] != 0; i++) {
        json_array_append_new(stages, json_percent(rules->stages[i]));
    }
    put_time(object, "created", rules->created);
    put_text(object, "author", texts->author);
    put_text(object, "notes", texts->notes);
    put(object, "vulnerable", true, json_boolean(rules->vulnerable));
    put(object, "tags", true, tags_json(rules->tags));
    put(object, "targets", true, targets_json(self, release));
    put(object, "stages", true, stages);
    put(object, "stage_wait", true, json_integer(rules->stage_wait));
    put(object, "stage_success", true, json_percent(rules->stage_success));
    put_time(object, "stage_began", rules->stages[0] != 0 ? rules->stage_began : 0);
    put(object, "halt_after", true, json_integer(rules->halt_after));
    put(object, "halt_percent", true, json_percent(rules->halt_share));
    put_time(object, "halted", rules->halted);
    put_text(object, "halted_by", rules->halted != 0 ? texts->halted_by : "");
}

static void put_outcomes(json_t *object, const release_outcomes *outcomes) {
    json_t *reasons = json_array();
    for (size_t i = 0; i < outcomes->reasons.size / sizeof(count_total); i++) {
        const count_total *each = (const count_total *)outcomes->reasons.data + i;
        json_array_append_new(reasons,
                              json_pack("{ss ss? ss? sI}", "kind", failure_kind_name(&each->key),
                                        "why", failure_reason_name(&each->key), "explanation",
                                        failure_explanation(&each->key), "devices",
                                        (json_int_t)each->amount));
    }
    put(object, "succeeded", true, json_integer(outcomes->succeeded));
    put(object, "failed", true, json_integer(outcomes->failed));
    put(object, "new_failures", true, json_integer(outcomes->new_failures));
    put(object, "reasons", true, reasons);
}

static json_t *blockages_json(const release_progress *progress) {
    json_t *array = json_array();
    for (const blockage *each = progress->blockages; each < progress->blockages + MAX_BLOCKAGES;
         each++) {
        if (each->devices > 0) {
            json_array_append_new(array, json_pack("{ss? ss? sI}", "why", obstacle_name(each->why),
                                                   "explanation", obstacle_explanation(each->why),
                                                   "devices", (json_int_t)each->devices));
        }
    }
    return array;
}

static void put_stages(json_t *object, const release_progress *progress, size_t from, size_t end) {
    for (size_t stage = from; stage < end; stage++) {
        put(object, stage_name((rollout_stage)stage), true, json_integer(progress->devices[stage]));
    }
}

json_t *release_json(fleet *self, const release_progress *progress) {
    const fleet_release *release = progress->release;
    AUTO_OUTCOMES outcomes = {0};
    release_texts texts;
    if (!outcomes_read(self, release, &outcomes) ||
        !release_texts_read(self, release->id, &texts)) {
        return NULL;
    }
    json_t *object = json_object();
    put(object, "release", true, json_integer(release->id));
    put(object, "version", release_has_image(release), json_version(release->holds.version));
    put(object, "counter", release_has_image(release), json_integer(release->holds.counter));
    put(object, "epoch", release_has_bundle(release),
        json_integer(release->holds.rank & PQB_MAX_EPOCH));
    put(object, "state", true, json_string(release_state_name(self, release)));
    put(object, "percent", release->state == RELEASE_OFFERED, json_percent(release->share));
    put(object, "class", true, describe_class(release->product_class));
    put(object, "devices", true, json_integer(progress_devices(progress)));
    put_stages(object, progress, 0, STAGE_CRASHING);
    put(object, "digest", true, json_hex(release_digest(release), DIGEST_SIZE));
    put(object, "size", true, json_integer(release->size));
    put(object, "blob", true, json_hex(release->blob, DIGEST_SIZE));
    put(object, "blob_size", true, json_integer(blob_size((uint32_t)release->size)));
    put(object, "failures", true, json_integer(outcomes.rejections));
    put_stages(object, progress, STAGE_CRASHING, STAGE_OUTSIDE); /* CSV's older columns stay put */
    put_rules(object, self, release, &texts);
    put_outcomes(object, &outcomes);
    put(object, "blockages", true, blockages_json(progress));
    put(object, "estimated", true, json_boolean(progress->is_estimate));
    return object;
}

json_t *threat_json(const threat_order *order) {
    const bool of_class = order->scope == SCOPE_CLASS;
    const bool of_device = order->scope == SCOPE_DEVICE;
    return json_pack("{ss so ss?}", "scope",
                     of_device  ? "device"
                     : of_class ? "class"
                                : "fleet",
                     "subject",
                     of_device ? json_hex(order->subject, sizeof order->subject)
                               : describe_class(order->subject),
                     "level", threat_name((unsigned)order->level));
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
