#include "host/fleet/attempts.h"

#include <stdlib.h>

#include "host/fleet/catalogue.h"
#include "host/fleet/columns.h"
#include "host/fleet/halting.h"
#include "host/fleet/rejections.h"
#include "host/fleet/silence.h"

enum {
    PENDING = 0
};

typedef struct {
    int64_t release; /* it may be an extract */
    int64_t outcome; /* PENDING, or a count_kind from COUNT_SUCCEEDED */
    int64_t reason;  /* a pqb_err, or a fault's cause */
    int64_t resumes;
    int64_t since; /* when it was first seen to run the release; or 0 */
} attempt;

#define ATTEMPT_COLUMNS "release_id, outcome, reason, resumes, since"
#define ATTEMPT_FIELDS(number, bytes, a)                                                           \
    number((a).release), number((a).outcome), number((a).reason), number((a).resumes),             \
        number((a).since)

static bool is_failure(const attempt *self) {
    return self->outcome > COUNT_SUCCEEDED;
}

/* A device that took only the bundle says nothing for the image, and must not hide its failures. */
static bool count(fleet *self, const attempt *item, int64_t amount) {
    const count_key key = {item->outcome, llabs(item->release), item->reason, item->resumes};
    const bool took_extract = item->release < 0 && item->outcome == COUNT_SUCCEEDED;
    return item->outcome == PENDING || took_extract || count_add(self, key, amount);
}

static bool save(fleet *self, const uint8_t device[PQB_DEVICE_ID_SIZE], const attempt *before,
                 const attempt *after) {
    return DB_RUN(self->db,
                  "INSERT INTO attempts VALUES ($1, $2, $3, $4, $5, $6) ON CONFLICT (device, "
                  "release_id) DO UPDATE SET outcome = $3, reason = $4, resumes = $5, since = $6",
                  DB_IN({.bytes = device, .size = PQB_DEVICE_ID_SIZE},
                        AS_IN(ATTEMPT_FIELDS, *after))) &&
           count(self, before, -1) && count(self, after, 1);
}

/* One power cut says nothing of a release, but one in every trial does. */
bool attempt_reject(fleet *self, const rejection *item) {
    const fleet_release *release = release_by_id(self, item->release);
    if (release == NULL ||
        (item->reason == PQB_ERR_TRIAL_INTERRUPTED && item->strikes < MAX_STRIKES)) {
        return true;
    }
    attempt before = {0};
    const attempt after = {.release = item->release,
                           .outcome = item->reverted ? COUNT_REVERTED : COUNT_DROPPED,
                           .reason = item->reason,
                           .resumes = release->rules.resumes};
    return DB_RUN(self->db,
                  "SELECT " ATTEMPT_COLUMNS " FROM attempts WHERE device = $1 AND release_id = $2",
                  DB_IN(DB_BYTES(item->device), DB_NUMBER(item->release)),
                  DB_OUT(AS_OUT(ATTEMPT_FIELDS, before))) &&
           save(self, item->device, &before, &after);
}

static bool runs(const fleet *self, const fleet_device *device, const fleet_release *release) {
    const software *now = &device->report.runs;
    return release_has_image(release) ? release_running(self, device, now) == release
                                      : same_digest(now->bundle, release->holds.bundle);
}

/* Any device falls silent in the end, so that is held against a release only soon after it came. */
static bool fell_silent_on(const fleet *self, const device_report *report, const attempt *item) {
    const int64_t allowance = silence_allowance(&self->settings, report);
    return report->silent != 0 &&
           (item->since != 0 ? report->seen < item->since + (allowance > DAY ? allowance : DAY)
                             : report->offered == item->release && !is_failure(item));
}

/* A crash loop stays on record, since a power cut clears the device's count and mends nothing. */
static int64_t outcome_of(const fleet *self, const fleet_device *device,
                          const fleet_release *release, const attempt *item) {
    const device_report *report = &device->report;
    const bool is_running = item->since != 0;
    if (is_running && (item->outcome == COUNT_CRASHING ||
                       (report_is_crashing(report) && release_has_image(release)))) {
        return COUNT_CRASHING;
    }
    if (fell_silent_on(self, report, item) && !device->revoked) {
        return COUNT_SILENT;
    }
    if (is_running && !report->trial && report->failed == 0) {
        return COUNT_SUCCEEDED;
    }
    return item->outcome == COUNT_SILENT && report->silent == 0 ? PENDING : item->outcome;
}

static bool review(fleet *self, const fleet_device *device, const attempt *before, bool halts) {
    const fleet_release *release = release_by_id(self, before->release);
    /* A later release's trial may yet be reverted, and the device must not then count again. */
    if (release == NULL || (device->report.trial && report_is_beyond(&device->report, release))) {
        return true;
    }
    attempt after = *before;
    after.since = !runs(self, device, release) ? 0
                  : before->since != 0         ? before->since
                                               : device->report.seen;
    after.outcome = outcome_of(self, device, release, &after);
    const bool changes = after.outcome != before->outcome;
    if (changes) {
        after.reason = after.outcome == COUNT_CRASHING ? device->report.fault_cause : 0;
        after.resumes = is_failure(&after) ? release->rules.resumes : 0;
    }
    if ((changes || after.since != before->since) && !save(self, device->id, before, &after)) {
        return false;
    }
    if (report_is_beyond(&device->report, release)) {
        return DB_RUN(self->db, "DELETE FROM attempts WHERE device = $1 AND release_id = $2",
                      DB_IN(DB_BYTES(device->id), DB_NUMBER(release->id)));
    }
    return !halts || !is_failure(&after) || !(changes || device->has_rejected) ||
           release_halt_if_failing(self, llabs(release->id));
}

static bool begin(fleet *self, const fleet_device *device, int64_t release) {
    return release == 0 ||
           DB_RUN(self->db,
                  "INSERT INTO attempts VALUES ($1, $2, 0, 0, 0, 0) ON CONFLICT DO NOTHING",
                  DB_IN(DB_BYTES(device->id), DB_NUMBER(release)));
}

/* The release that it has just come to run, unless it left the factory with that; or 0. */
static int64_t newly_run(const fleet *self, const fleet_device *device) {
    const software *now = &device->report.runs;
    const fleet_release *release = release_running(self, device, now);
    return release == NULL || same_digest(now->image, device->stored.runs.image) ||
                   same_digest(now->image, device->first.image)
               ? 0
               : release->id;
}

static bool review_all(fleet *self, const fleet_device *device, bool halts) {
    const int64_t offered = device->report.offered;
    attempt each = {0};
    AUTO_BUFFER all = {0};
    bool done = begin(self, device, offered != device->stored.offered ? offered : 0) &&
                begin(self, device, newly_run(self, device)) &&
                DB_RUN(self->db, "SELECT " ATTEMPT_COLUMNS " FROM attempts WHERE device = $1",
                       DB_IN(DB_BYTES(device->id)), DB_OUT(AS_OUT(ATTEMPT_FIELDS, each)),
                       DB_COLLECT(each, &all));
    for (size_t i = 0; done && i < all.size / sizeof each; i++) {
        done = review(self, device, (const attempt *)all.data + i, halts);
    }
    return done;
}

bool attempts_review(fleet *self, const fleet_device *device) {
    return review_all(self, device, true);
}

/* Those that succeeded with a release and moved on left no trace, so nor may those that failed. */
bool attempts_adopt(fleet *self, const fleet_device *device, rejections rejected) {
    for (size_t i = 0; i < rejected.count; i++) {
        const rejection *item = &rejected.items[i];
        const fleet_release *release = release_by_id(self, item->release);
        if (release != NULL && item->strikes != 0 && !report_is_beyond(&device->report, release) &&
            !attempt_reject(self, item)) {
            return false;
        }
    }
    return device->report.seen == 0 || review_all(self, device, false);
}
