#include "host/fleet/silence.h"

#include "host/fleet/columns.h"

enum {
    STEP_DEVICES = 1024,
    STEP_MARKS = 128,
    SERVING_NOTE = 60,  /* seconds between notes that a server runs */
    SERVING_GAP = 300,  /* with none for so long, none ran */
    GRACE_INTERVALS = 2 /* for a device to come back after that */
};

/* The interval rises at once and falls slowly, so bursts do not shorten it. An update brings its
 * own check-ins, which are left out. */
void silence_learn(const device_report *before, device_report *after) {
    const int64_t gap = after->seen - before->seen;
    if (gap <= 0) {
        return;
    }
    after->silent = 0;
    if (before->seen != 0 && before->offered == 0 && !before->trial) {
        const int64_t lowered = before->interval - (before->interval + 7) / 8;
        after->interval = gap > lowered ? gap : lowered;
        after->observed = before->observed + gap;
    }
}

/* A few check-ins on a test bench say little, so until there is more, a day is taken. */
static int64_t usual_interval(const fleet_settings *settings, const device_report *report) {
    return report->observed >= settings->silence_least || report->interval > DAY ? report->interval
                                                                                 : DAY;
}

int64_t silence_allowance(const fleet_settings *settings, const device_report *report) {
    const int64_t allowance = settings->silence_factor * usual_interval(settings, report);
    return allowance > settings->silence_least ? allowance : settings->silence_least;
}

static bool is_overdue(const fleet *self, const device_report *report, int64_t served_since) {
    const int64_t now = fleet_now(self);
    return report->seen != 0 && report->silent == 0 &&
           now > report->seen + silence_allowance(&self->settings, report) &&
           now > served_since + GRACE_INTERVALS * usual_interval(&self->settings, report);
}

static bool note_serving(fleet *self, int64_t *since) {
    const int64_t now = fleet_now(self);
    int64_t until = 0;
    if (!DB_RUN(self->db, "SELECT served_since, served_until FROM settings",
                DB_OUT(DB_TO_NUMBER(*since), DB_TO_NUMBER(until)))) {
        return false;
    }
    if (now < until + SERVING_NOTE && now > until - SERVING_GAP) {
        return true;
    }
    *since = now > until + SERVING_GAP || now < *since ? now : *since;
    return DB_RUN(self->db, "UPDATE settings SET served_since = $1, served_until = $2",
                  DB_IN(DB_NUMBER(*since), DB_NUMBER(now)));
}

typedef struct {
    const fleet *fleet;
    int64_t served_since;
    device_id id;
    device_report report;
    device_id last; /* that was looked at */
    device_id overdue[STEP_MARKS];
    size_t count;
} search;

static void look_at(void *context) {
    search *self = context;
    if (self->count < STEP_MARKS) {
        self->last = self->id;
        self->overdue[self->count] = self->id;
        self->count += is_overdue(self->fleet, &self->report, self->served_since);
    }
}

static bool mark(fleet *self, const search *found, size_t index) {
    device_ref which = {.name = db_name(self->db)};
    fleet_device device;
    memcpy(which.id, found->overdue[index].bytes, sizeof which.id);
    if (!device_get(self, &which, &device) || !report_lock(self, &device)) {
        return false;
    }
    if (!is_overdue(self, &device.report, found->served_since)) {
        return true;
    }
    device.report.silent = fleet_now(self);
    return report_save(self, &device);
}

static bool mark_all(fleet *self, const search *found) {
    bool done = fleet_refresh(self);
    for (size_t i = 0; done && i < found->count; i++) {
        done = mark(self, found, i);
    }
    return done;
}

bool silence_sweep_step(fleet *self, silence_sweep *sweep) {
    search found = {.fleet = self};
    device_report *report = &found.report;
    int64_t rows = 0;
    if (!note_serving(self, &found.served_since) ||
        !DB_RUN(self->db,
                "SELECT id, seen, usual_gap, observed, silent FROM reports WHERE id > $1 "
                "ORDER BY id LIMIT $2",
                DB_IN(DB_BYTES(sweep->after.bytes), DB_NUMBER(STEP_DEVICES)),
                DB_OUT(DB_TO_BYTES(found.id.bytes), DB_TO_NUMBER(report->seen),
                       DB_TO_NUMBER(report->interval), DB_TO_NUMBER(report->observed),
                       DB_TO_NUMBER(report->silent)),
                .visit = look_at, .context = &found, .rows = &rows)) {
        return false;
    }
    if (found.count != 0 &&
        !(db_begin(self->db, DB_EXCLUSIVE) && db_end(self->db, mark_all(self, &found)))) {
        return false;
    }
    sweep->has_ended = rows < STEP_DEVICES && found.count < STEP_MARKS;
    sweep->after = sweep->has_ended ? (device_id){0} : found.last;
    return true;
}
