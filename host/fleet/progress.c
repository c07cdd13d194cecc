#include "host/fleet/progress.h"

#include <stdlib.h>

#include "host/fleet/columns.h"
#include "host/fleet/rules.h"

enum {
    LOTS_AT_A_TIME = 65536,
    /* A lot's last two bits come from an id's first byte, so a sample takes each of them equally.
     */
    SAMPLE_STEP = 4,
};

typedef struct {
    int64_t situation;
    device_id id;
} member;

typedef struct {
    fleet *fleet;
    release_progress *each;
    size_t count;
    const situation_visitor *also;
    bool has_shares;  /* some release chooses by lot */
    unsigned sampled; /* ids whose first byte is under this are looked at; 256 for all */
    buffer members;   /* those, by situation; it has no data until they are needed */
} counting;

int64_t progress_devices(const release_progress *progress) {
    int64_t sum = 0;
    for (size_t stage = 0; stage < STAGE_OUTSIDE; stage++) {
        sum += progress->devices[stage];
    }
    return sum;
}

static int by_situation(const void *a, const void *b) {
    const int64_t first = ((const member *)a)->situation;
    const int64_t second = ((const member *)b)->situation;
    return (first > second) - (first < second);
}

static bool load_members(counting *self) {
    uint8_t end[PQB_DEVICE_ID_SIZE + 1] = {(uint8_t)self->sampled};
    memset(end, UINT8_MAX, self->sampled > UINT8_MAX ? sizeof end : 0);
    member each = {0};
    buffer_extend(&self->members, 0, 0);
    for (int64_t rows = LOTS_AT_A_TIME; rows == LOTS_AT_A_TIME;) {
        const device_id after = each.id;
        if (!DB_RUN(self->fleet->db,
                    "SELECT situation, id FROM summaries WHERE id > $1 AND id < $2 ORDER BY id "
                    "LIMIT $3",
                    .once = true,
                    DB_IN(DB_BYTES(after.bytes), DB_BYTES(end), DB_NUMBER(LOTS_AT_A_TIME)),
                    DB_OUT(DB_TO_NUMBER(each.situation), DB_TO_BYTES(each.id.bytes)),
                    DB_COLLECT(each, &self->members), .rows = &rows)) {
            return false;
        }
    }
    qsort(self->members.data, self->members.size / sizeof each, sizeof each, by_situation);
    return true;
}

/* The index of the first member whose situation is above this one or, with `inclusive`, is it. */
static size_t bound(const counting *self, int64_t id, bool inclusive) {
    const member *all = (const member *)self->members.data;
    size_t first = 0;
    for (size_t end = self->members.size / sizeof *all; first < end;) {
        const size_t middle = first + (end - first) / 2;
        if (all[middle].situation < id || (all[middle].situation == id && !inclusive)) {
            first = middle + 1;
        } else {
            end = middle;
        }
    }
    return first;
}

static void add_blockage(release_progress *progress, obstacle why, int64_t devices) {
    for (size_t i = 0; why != PQB_NO_FAILURE && i < MAX_BLOCKAGES; i++) {
        blockage *each = &progress->blockages[i];
        if (each->why == why || each->why == PQB_NO_FAILURE) {
            *each = (blockage){why, each->devices + devices};
            return;
        }
    }
}

static void add(release_progress *progress, const planner *plan, standing at, int64_t devices) {
    const device_report *report = &plan->device->report;
    progress->devices[at.stage] += devices;
    if (at.stage == STAGE_WAITING && (report->seen == 0 || report->silent != 0)) {
        progress->absent += devices;
    }
    if (at.stage == STAGE_BLOCKED && !progress->foresees) {
        add_blockage(progress, at.why, devices);
    }
    if (at.stage != STAGE_OUTSIDE && planner_runs(plan, progress->release)) {
        progress->running += devices;
    }
}

static void foresee(release_progress *progress, const planner *plan, int64_t devices) {
    if (!progress->foresees) {
        return;
    }
    fleet_release widened = *progress->release;
    widened.share = WHOLE_SHARE;
    if (planner_includes(plan, &widened) && !planner_runs(plan, &widened)) {
        add_blockage(progress, planner_obstacle(plan, &widened), devices);
    }
}

/* Shares the situation's devices out among its members that were loaded. */
static bool add_by_lots(counting *self, release_progress *progress, planner *plan,
                        const situation *which) {
    if (self->members.data == NULL && !load_members(self)) {
        return false;
    }
    const size_t first = bound(self, which->id, true);
    const int64_t found = (int64_t)(bound(self, which->id, false) - first);
    const int64_t taken = found != 0 ? found : 1;
    plan->choice = CHOSEN_BY_LOT;
    for (int64_t i = 0; i < taken; i++) {
        plan->id = found != 0 ? ((const member *)self->members.data)[first + (size_t)i].id.bytes
                              : which->example.bytes;
        add(progress, plan, rollout_standing(plan, progress->release),
            which->devices * (i + 1) / taken - which->devices * i / taken);
    }
    progress->is_estimate |= taken != which->devices;
    return true;
}

static standing standing_if(planner *plan, choice_rule choice, const fleet_release *release) {
    plan->choice = choice;
    return rollout_standing(plan, release);
}

/* Lots matter only if a device fares otherwise with the best of luck than with the worst. */
static bool count_situation(void *context, planner *plan, const situation *which) {
    counting *self = context;
    if (self->also != NULL && !self->also->visit(self->also->context, plan, which)) {
        return false;
    }
    for (size_t i = 0; i < self->count; i++) {
        release_progress *progress = &self->each[i];
        const standing best = standing_if(plan, CHOSEN_IF_ANY, progress->release);
        foresee(progress, plan, which->devices);
        if (!self->has_shares ||
            standing_if(plan, CHOSEN_IF_ALL, progress->release).stage == best.stage) {
            add(progress, plan, best, which->devices);
        } else if (!add_by_lots(self, progress, plan, which)) {
            return false;
        }
    }
    return true;
}

/* It has been counted with its situation, as if no release named it. */
static bool count_named_device(void *context, planner *plan) {
    counting *self = context;
    for (size_t i = 0; i < self->count; i++) {
        release_progress *progress = &self->each[i];
        add(progress, plan, standing_if(plan, CHOSEN_BY_LOT, progress->release), -1);
        plan->choice = CHOSEN_IF_ANY;
        foresee(progress, plan, -1);
        add(progress, plan, standing_if(plan, CHOSEN_TRULY, progress->release), 1);
        foresee(progress, plan, 1);
    }
    return true;
}

static unsigned sample_for(const buffer *situations, count_effort effort) {
    int64_t devices = 0;
    for (size_t i = 0; i < situations->size / sizeof(situation); i++) {
        devices += ((const situation *)situations->data)[i].devices;
    }
    return effort == COUNT_EXACTLY || devices <= QUICK_SAMPLE
               ? 256
               : (unsigned)(256LL * QUICK_SAMPLE / devices / SAMPLE_STEP + 1) * SAMPLE_STEP;
}

bool progress_count(fleet *self, release_progress *each, size_t count, count_effort effort,
                    const situation_visitor *also) {
    counting work = {.fleet = self, .each = each, .count = count, .also = also};
    for (size_t i = 0; i < self->release_count; i++) {
        const fleet_release *release = &self->releases[i];
        work.has_shares |= release->state == RELEASE_OFFERED && release->share % WHOLE_SHARE != 0;
    }
    AUTO_BUFFER situations = {0};
    AUTO_BUFFER named = {0};
    targets_list(self, 0, &named);
    if (!situations_list(self, &situations)) {
        return false;
    }
    work.sampled = sample_for(&situations, effort);
    const bool done =
        situations_visit_listed(self, &situations, (situation_visitor){count_situation, &work}) &&
        devices_visit(self, (const device_id *)named.data, named.size / sizeof(device_id),
                      count_named_device, &work);
    buffer_free(&work.members);
    for (size_t i = 0; i < count; i++) { /* an estimate may have lacked a named device */
        for (size_t stage = 0; stage <= STAGE_OUTSIDE; stage++) {
            each[i].devices[stage] = each[i].devices[stage] < 0 ? 0 : each[i].devices[stage];
        }
    }
    return done;
}

bool progress_of(fleet *self, const fleet_release *release, count_effort effort,
                 release_progress *progress) {
    *progress = (release_progress){.release = release};
    return db_begin(self->db, DB_SNAPSHOT) &&
           db_end(self->db, progress_count(self, progress, 1, effort, NULL));
}
