#include "host/fleet/halting.h"

#include <inttypes.h>
#include <stdlib.h>

#include "host/base/json.h"
#include "host/base/names.h"
#include "host/fleet/audit.h"
#include "host/fleet/columns.h"
#include "host/fleet/describe.h"
#include "host/fleet/events.h"

enum {
    REASONS_IN_TEXT = 3
};

static void add_reason(buffer *reasons, count_total total) {
    count_total *all = (count_total *)reasons->data;
    for (size_t i = 0; i < reasons->size / sizeof total; i++) {
        if (all[i].key.kind == total.key.kind && all[i].key.reason == total.key.reason) {
            all[i].amount += total.amount;
            return;
        }
    }
    buffer_append(reasons, &total, sizeof total);
}

static int commonest_first(const void *a, const void *b) {
    const int64_t first = ((const count_total *)a)->amount;
    const int64_t second = ((const count_total *)b)->amount;
    return (first < second) - (first > second);
}

bool outcomes_read(fleet *self, const fleet_release *release, release_outcomes *outcomes) {
    AUTO_BUFFER found = {0};
    if (!counts_of_release(self, release->id, &found)) {
        return false;
    }
    for (size_t i = 0; i < found.size / sizeof(count_total); i++) {
        const count_total total = ((const count_total *)found.data)[i];
        if (total.key.kind == COUNT_REJECTIONS) {
            outcomes->rejections += total.amount;
        } else if (total.key.kind == COUNT_SUCCEEDED) {
            outcomes->succeeded += total.amount;
        } else {
            outcomes->failed += total.amount;
            outcomes->new_failures +=
                total.key.resumes == release->rules.resumes ? total.amount : 0;
            add_reason(&outcomes->reasons, total);
        }
    }
    if (outcomes->reasons.size != 0) {
        qsort(outcomes->reasons.data, outcomes->reasons.size / sizeof(count_total),
              sizeof(count_total), commonest_first);
    }
    return true;
}

void outcomes_free(release_outcomes *self) {
    buffer_free(&self->reasons);
}

bool outcomes_pass_limits(const release_outcomes *self, const rollout_rules *rules) {
    return rules->halt_after != 0 && self->new_failures >= rules->halt_after &&
           self->new_failures * WHOLE_SHARE >
               (self->new_failures + self->succeeded) * rules->halt_share;
}

const char *failure_kind_name(const count_key *key) {
    return stage_name(key->kind == COUNT_REVERTED   ? STAGE_REVERTED
                      : key->kind == COUNT_DROPPED  ? STAGE_DROPPED
                      : key->kind == COUNT_CRASHING ? STAGE_CRASHING
                                                    : STAGE_SILENT);
}

const char *failure_reason_name(const count_key *key) {
    return key->kind == COUNT_SILENT     ? NULL
           : key->kind == COUNT_CRASHING ? fault_cause_name((unsigned)key->reason)
                                         : reason_name((unsigned)key->reason);
}

const char *failure_explanation(const count_key *key) {
    return key->kind == COUNT_SILENT     ? "the device stopped checking in"
           : key->kind == COUNT_CRASHING ? "the update was confirmed, and then faulted repeatedly"
                                         : reason_explanation((unsigned)key->reason);
}

char *outcomes_text(const release_outcomes *self) {
    const count_total *reasons = (const count_total *)self->reasons.data;
    const size_t count = self->reasons.size / sizeof *reasons;
    buffer text = {0};
    buffer_printf(&text, "%" PRId64 " of the %" PRId64 " devices that finished it failed",
                  self->failed, self->failed + self->succeeded);
    for (size_t i = 0; i < count && i < REASONS_IN_TEXT; i++) {
        const char *reason = failure_reason_name(&reasons[i].key);
        buffer_printf(&text, "%s%" PRId64 " %s", i == 0 ? ": " : ", ", reasons[i].amount,
                      failure_kind_name(&reasons[i].key));
        if (reason != NULL) {
            buffer_printf(&text, " (%s)", reason);
        }
    }
    buffer_printf(&text, "%s", count > REASONS_IN_TEXT ? ", and others" : "");
    return (char *)text.data;
}

bool halt_announce(fleet *self, const fleet_release *release, const char *actor, const char *why) {
    json_t *details =
        json_pack("{sI so so so}", "release", (json_int_t)release->id, "version",
                  release_has_image(release) ? json_version(release->holds.version) : json_null(),
                  "by", json_text(actor), "why", json_text(why));
    return event_post(self, EVENT_RELEASE_HALTED, details, fleet_now(self));
}

/* The revision comes first, as in an operator's change, who may have resumed it meanwhile. */
static bool halt(fleet *self, const fleet_release *release, const release_outcomes *outcomes) {
    AUTO_TEXT title = release_title(release);
    AUTO_TEXT why = outcomes_text(outcomes);
    int64_t rows = 0;
    return fleet_raise_revision(self) &&
           DB_RUN(self->db,
                  "UPDATE rollouts SET halted = $2, halted_by = $3 WHERE release_id = $1 AND "
                  "halted = 0 AND (resumes, halt_after, halt_share) = ($4, $5, $6)",
                  DB_IN(DB_NUMBER(release->id), DB_NUMBER(fleet_now(self)), DB_TEXT(ACTOR_FLEET),
                        DB_NUMBER(release->rules.resumes), DB_NUMBER(release->rules.halt_after),
                        DB_NUMBER(release->rules.halt_share)),
                  .rows = &rows) &&
           (rows == 0 || (audit_record(self, &(audit_entry){"halt", title, why, ACTOR_FLEET}) &&
                          halt_announce(self, release, ACTOR_FLEET, why)));
}

static bool is_failing(fleet *self, const fleet_release *release, release_outcomes *outcomes,
                       bool *failing) {
    const bool may_halt =
        release != NULL && release->state == RELEASE_OFFERED && release->rules.halted == 0;
    const bool done = !may_halt || outcomes_read(self, release, outcomes);
    *failing = done && may_halt && outcomes_pass_limits(outcomes, &release->rules);
    return done;
}

bool release_halt_if_failing(fleet *self, int64_t number) {
    const fleet_release *release = release_by_id(self, number);
    AUTO_OUTCOMES outcomes = {0};
    bool failing = false;
    return is_failing(self, release, &outcomes, &failing) &&
           (!failing || halt(self, release, &outcomes));
}

static bool halt_in_transaction(fleet *self, int64_t number) {
    AUTO_OUTCOMES outcomes = {0};
    bool failing = false;
    return is_failing(self, release_by_id(self, number), &outcomes, &failing) &&
           (!failing ||
            (db_begin(self->db, DB_EXCLUSIVE) &&
             db_end(self->db, fleet_refresh(self) && release_halt_if_failing(self, number))));
}

bool releases_halt_failing(fleet *self) {
    _Static_assert(COUNT_SUCCEEDED == 3, "as in the query");
    int64_t number = 0;
    AUTO_BUFFER numbers = {0};
    bool done = DB_RUN(self->db,
                       "SELECT subject FROM counts c JOIN rollouts r ON release_id = subject "
                       "WHERE kind > 3 AND c.resumes = r.resumes AND halted = 0 "
                       "GROUP BY subject, halt_after HAVING sum(amount) >= halt_after",
                       DB_OUT(DB_TO_NUMBER(number)), DB_COLLECT(number, &numbers));
    for (size_t i = 0; done && i < numbers.size / sizeof number; i++) {
        done = halt_in_transaction(self, ((const int64_t *)numbers.data)[i]);
    }
    return done && fleet_refresh(self);
}
