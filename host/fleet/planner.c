/* A device takes any newer bundle directly, and installing an image only raises its counter. So a
 * path to an image needs at most one step before it, which brings the bundle that admits it. A
 * bundle alone comes last, when no newer image can be reached. */
#include "host/fleet/planner.h"

#include "host/base/names.h"
#include "host/fleet/rejections.h"
#include "host/fleet/rules.h"
#include "host/fleet/server_keys.h"
#include "host/fleet/tags.h"
#include "lib/crypto/bytes.h"
#include "lib/verify/rules.h"

/* What a search may pass over. */
enum {
    PAST_GUESSES = 1, /* a step that may be refused, for all that the fleet knows */
    PAST_DELAYS = 2,  /* one that waits for a server's key, to be mended or to be resumed */
};

const char *obstacle_name(obstacle what) {
    return what == OBSTACLE_SERVER_KEY ? "server-key"
           : what == OBSTACLE_DAMAGED  ? "damaged"
           : what == OBSTACLE_HALTED   ? "halted"
                                       : reason_name(what);
}

const char *obstacle_explanation(obstacle what) {
    return what == OBSTACLE_SERVER_KEY ? "the bundle names a server key that the servers lack"
           : what == OBSTACLE_DAMAGED  ? "a release on the way is damaged in the database"
           : what == OBSTACLE_HALTED   ? "a release on the way is halted"
                                       : reason_explanation(what);
}

bool obstacle_is_delay(obstacle what) {
    return what >= OBSTACLE_SERVER_KEY && what <= OBSTACLE_HALTED;
}

/* An id is a hash, so this spreads devices evenly, and differently for each release. The remainder
 * by 100 is the lot's whole percent: it must stay so, or devices would leave their shares. */
bool release_draws(const fleet_release *release, const uint8_t id[PQB_DEVICE_ID_SIZE]) {
    const uint32_t random = pqb_load_le32(id) ^ pqb_load_le32(release_digest(release));
    return random % 100 * ONE_PERCENT + random / 100 % ONE_PERCENT < release->share;
}

static bool has_chosen(const planner *self, const fleet_release *release) {
    const rollout_rules *rules = &release->rules;
    if (self->choice == CHOSEN_TRULY && release_names(self->fleet, release, self->id)) {
        return true;
    }
    if (rules->tags[0] != '\0' ? !tags_meet(rules->tags, self->device->tags)
                               : rules->names_devices != 0) {
        return false;
    }
    return release->share == WHOLE_SHARE ||
           (self->choice == CHOSEN_IF_ANY   ? release->share != 0
            : self->choice == CHOSEN_IF_ALL ? false
                                            : release_draws(release, self->id));
}

bool planner_includes(const planner *self, const fleet_release *release) {
    const fleet_device *device = self->device;
    /* An offer holds the release's key, and anyone may have a development device's secret. */
    return release->state == RELEASE_OFFERED && !device->revoked &&
           (!device_is_for_development(device) || device->development == DEVELOPMENT_TRUSTED) &&
           pqb_rule_class_fits(release->product_class, device->product_class) &&
           has_chosen(self, release);
}

/* An extract goes where its image does, unless that bundle is a release too and was withdrawn. */
static bool is_meant(const planner *self, const fleet_release *release) {
    if (!release_is_extract(release)) {
        return planner_includes(self, release);
    }
    const fleet_release *image = release_by_id(self->fleet, -release->id);
    const fleet_release *alone = release_by_digest(self->fleet, release->holds.bundle);
    return image != NULL && planner_includes(self, image) &&
           (alone == NULL || alone->state != RELEASE_WITHDRAWN);
}

static bool runs(const device_state *at, const fleet_release *release) {
    return release_has_image(release) ? at->release != NULL && at->release->id == release->id
                                      : same_digest(at->runs.bundle, release->holds.bundle);
}

bool planner_runs(const planner *self, const fleet_release *release) {
    return runs(&self->now, release);
}

/* An unknown image may be a stranger's, whose version means nothing, or a release that a restored
 * backup lacks. So it counts as later unless the counters or the keys say otherwise. */
static bool has_later_version(const device_state *at, const fleet_release *release) {
    return (uint64_t)at->runs.version > (uint64_t)release->holds.version &&
           (at->image_is_known ||
            (release->holds.counter == at->floor &&
             image_keys_compare(&at->keys.image, &release->keys.image) != KEYS_DIFFERENT));
}

bool planner_is_past(const planner *self, const fleet_release *release) {
    const device_state *now = &self->now;
    if (!release_has_image(release)) {
        return now->runs.rank > release->holds.rank;
    }
    return has_later_version(now, release) ||
           (now->runs.version == release->holds.version && now->release != NULL &&
            now->release->state == RELEASE_OFFERED && now->release->id > release->id);
}

/* New keys let a device's counter fall. That is for leaving an image which the fleet disowns. */
static bool lowers_counter(const device_state *from, const fleet_release *release) {
    const bool disowned = !from->image_is_known ||
                          (from->release != NULL && from->release->state == RELEASE_WITHDRAWN);
    return release_has_image(release) && release->holds.counter < from->floor && !disowned;
}

/* Until a server has run, the fleet knows of no key, not even the one that devices use. */
static bool cuts_off(const fleet *self, const device_state *from, const fleet_release *release) {
    const uint8_t *key = release->keys.server;
    const key_match match = key_name_compare(from->keys.server, key, sizeof release->keys.server);
    return device_state_changes_bundle(from, release) && !fleet_holds_server_key(self, key) &&
           (match == KEYS_DIFFERENT || (match == KEYS_UNKNOWN && self->server_keys.size != 0));
}

static obstacle check_step(const planner *self, const device_state *from,
                           const fleet_release *release, unsigned past) {
    const admission expected = admission_predict(self->device, from, release);
    const rejection *record = rejection_find(self->rejected, release->id);
    if (expected.result != PQB_OK) {
        return expected.result;
    }
    if (expected.is_guess && !(past & PAST_GUESSES)) {
        return PQB_ERR_IMAGE_KEY;
    }
    if (lowers_counter(from, release)) {
        return PQB_ERR_IMAGE_COUNTER;
    }
    if (rejection_withholds(record, release, &from->runs)) {
        return record->reason != PQB_NO_FAILURE ? (obstacle)record->reason
                                                : PQB_ERR_TRIAL_UNCONFIRMED;
    }
    if (past & PAST_DELAYS) {
        return PQB_NO_FAILURE;
    }
    return release->damaged                       ? OBSTACLE_DAMAGED
           : release->rules.halted != 0           ? OBSTACLE_HALTED
           : cuts_off(self->fleet, from, release) ? OBSTACLE_SERVER_KEY
                                                  : PQB_NO_FAILURE;
}

static bool can_take(const planner *self, const device_state *from, const fleet_release *release,
                     unsigned past) {
    return !(release_has_image(release) && has_later_version(from, release)) &&
           check_step(self, from, release, past) == PQB_NO_FAILURE;
}

static bool brings_bundle(const planner *self, const device_state *from, const fleet_release *step,
                          unsigned past) {
    return step->holds.rank > from->runs.rank && can_take(self, from, step, past);
}

planner planner_for(const fleet *self, const fleet_device *device, rejections rejected) {
    planner plan = {self, device, rejected, device_state_of(self, device), .id = device->id};
    while (plan.first_step < self->release_count &&
           !brings_bundle(&plan, &plan.now, &self->releases[plan.first_step],
                          PAST_GUESSES | PAST_DELAYS)) {
        plan.first_step++;
    }
    return plan;
}

static bool leads_to(const planner *self, const device_state *from, const fleet_release *step,
                     const fleet_release *goal, unsigned past) {
    if (!brings_bundle(self, from, step, past)) {
        return false;
    }
    const device_state after = device_state_after(from, step);
    return can_take(self, &after, goal, past) && is_meant(self, step);
}

/* The goal itself, or the step before it. */
static const fleet_release *search(const planner *self, const device_state *from,
                                   const fleet_release *goal, unsigned past) {
    if (can_take(self, from, goal, past)) {
        return goal;
    }
    const bool is_delayed = !(past & PAST_DELAYS) && (goal->damaged || goal->rules.halted != 0);
    if (is_delayed || !release_has_image(goal) || goal->size > from->capacity) {
        return NULL; /* no step would help */
    }
    for (size_t i = from == &self->now ? self->first_step : 0; i < self->fleet->release_count;
         i++) {
        if (leads_to(self, from, &self->fleet->releases[i], goal, past)) {
            return &self->fleet->releases[i];
        }
    }
    return NULL;
}

/* A longer path that is sure is better than a guess. */
static const fleet_release *first_step(const planner *self, const device_state *from,
                                       const fleet_release *goal, unsigned past) {
    const fleet_release *sure = search(self, from, goal, past);
    return sure != NULL ? sure : search(self, from, goal, past | PAST_GUESSES);
}

obstacle planner_obstacle(const planner *self, const fleet_release *release) {
    const device_state *now = &self->now;
    if (first_step(self, now, release, 0) != NULL) {
        return PQB_NO_FAILURE;
    }
    const fleet_release *step = first_step(self, now, release, PAST_DELAYS);
    const obstacle first = check_step(self, now, step != NULL ? step : release, PAST_GUESSES);
    if (first != PQB_NO_FAILURE || step == NULL) {
        return first;
    }
    const device_state after = device_state_after(now, step);
    return check_step(self, &after, release, PAST_GUESSES);
}

static bool keeps_in_reach(const planner *self, const fleet_release *step,
                           const fleet_release *goal) {
    const device_state after = device_state_after(&self->now, step);
    return first_step(self, &after, goal, PAST_DELAYS) != NULL;
}

const fleet_release *planner_next(const planner *self) {
    const fleet_release *delayed = NULL; /* a better goal, to which no step may close the way */
    /* During a trial the slot that would take a download holds the backup. */
    for (size_t i = 0; i < self->fleet->release_count && !self->device->report.trial; i++) {
        const fleet_release *goal = &self->fleet->releases[i];
        if (planner_runs(self, goal) || planner_is_past(self, goal) || !is_meant(self, goal)) {
            continue;
        }
        const fleet_release *step = first_step(self, &self->now, goal, 0);
        if (step != NULL && (delayed == NULL || keeps_in_reach(self, step, delayed))) {
            return step;
        }
        if (delayed == NULL && first_step(self, &self->now, goal, PAST_DELAYS) != NULL) {
            delayed = goal;
        }
    }
    return NULL;
}
