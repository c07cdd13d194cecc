#include "host/fleet/supervision.h"

#include <inttypes.h>
#include <stdlib.h>

#include "host/base/process.h"
#include "host/fleet/audit.h"
#include "host/fleet/describe.h"
#include "host/fleet/halting.h"
#include "host/fleet/rules.h"
#include "host/fleet/timeline.h"

enum {
    REVIEW_SECONDS = 2,
    IDLE_FOR_BUSY = 20, /* seconds of rest for each that counting takes */
};

/* Devices that cannot take the release, or are not there to be asked, hold up no stage. But unless
 * the stage has chosen none, one must have succeeded: what blocks them may end at any time. */
static bool has_succeeded(const release_progress *progress, const release_outcomes *outcomes) {
    const int64_t *at = progress->devices;
    const int64_t unfinished = at[STAGE_WAITING] - progress->absent + at[STAGE_OFFERED] +
                               at[STAGE_TRIAL] + at[STAGE_UNTRUSTED];
    const int64_t all = outcomes->succeeded + outcomes->new_failures + unfinished;
    const bool has_none = at[STAGE_WAITING] + at[STAGE_BLOCKED] + outcomes->failed + all == 0;
    const bool has_evidence =
        outcomes->succeeded != 0 || has_none || progress->release->rules.stage_success == 0;
    return has_evidence &&
           outcomes->succeeded * WHOLE_SHARE >= all * progress->release->rules.stage_success &&
           !outcomes_pass_limits(outcomes, &progress->release->rules);
}

/* A release that has changed since it was judged is left for the next time. */
static bool advance(fleet *self, const fleet_release *judged, int64_t succeeded) {
    const fleet_release *current = release_by_id(self, judged->id);
    if (current == NULL || memcmp(current, judged, sizeof *judged) != 0) {
        return true;
    }
    fleet_release release = *current;
    release.share = rules_next_stage(&release);
    release.rules.stage_began = fleet_now(self);
    AUTO_TEXT title = release_title(&release);
    AUTO_TEXT detail =
        text_format("from %g %% to %g %%, after %" PRId64 " devices succeeded",
                    share_percent(judged->share), share_percent(release.share), succeeded);
    return release_save(self, &release) &&
           audit_record(self, &(audit_entry){"advance", title, detail, ACTOR_FLEET});
}

static bool consider(fleet *self, const fleet_release *release) {
    release_progress progress;
    AUTO_OUTCOMES outcomes = {0};
    if (!progress_of(self, release, COUNT_EXACTLY, &progress) ||
        !outcomes_read(self, release, &outcomes)) {
        return false;
    }
    return !has_succeeded(&progress, &outcomes) ||
           (fleet_begin_change(self) &&
            fleet_end_change(self, advance(self, release, outcomes.succeeded)));
}

static bool advance_stages(fleet *self) {
    AUTO_BUFFER due = {0}; /* copies, since each change loads the releases again */
    for (size_t i = 0; i < self->release_count; i++) {
        const fleet_release *release = &self->releases[i];
        if (!release_is_extract(release) && release_is_served(release) &&
            release->rules.halted == 0 && rules_next_stage(release) != 0 &&
            fleet_now(self) >= release->rules.stage_began + release->rules.stage_wait) {
            buffer_append(&due, release, sizeof *release);
        }
    }
    bool done = true;
    for (size_t i = 0; done && i < due.size / sizeof(fleet_release); i++) {
        done = consider(self, (const fleet_release *)due.data + i);
    }
    return done;
}

static bool advance_when_due(fleet *self, supervisor *state) {
    if (llabs(fleet_now(self) - state->last_stages) <= state->stages_interval) {
        return true;
    }
    const double start = process_clock();
    const bool done = advance_stages(self);
    state->last_stages = fleet_now(self);
    state->stages_interval = (int64_t)((process_clock() - start) * IDLE_FOR_BUSY);
    return done;
}

static bool tidy(fleet *self) {
    bool scattered = false;
    return timeline_forget_before(self, fleet_now(self) - self->settings.history_days * DAY) &&
           counts_are_scattered(self, &scattered) &&
           (!scattered ||
            (db_begin(self->db, DB_EXCLUSIVE) && db_end(self->db, counts_gather(self))));
}

bool fleet_supervise(fleet *self, supervisor *state) {
    const bool reviews = llabs(fleet_now(self) - state->last_review) >= REVIEW_SECONDS;
    state->last_review = reviews ? fleet_now(self) : state->last_review;
    return fleet_refresh(self) &&
           ((state->sweep.has_ended && !reviews) || silence_sweep_step(self, &state->sweep)) &&
           (!reviews ||
            (releases_halt_failing(self) && advance_when_due(self, state) && tidy(self)));
}
