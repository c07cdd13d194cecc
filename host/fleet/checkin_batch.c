#include "host/fleet/checkin_batch.h"

typedef struct {
    const batch_member *member;
    int64_t found;
    device_records records;
} seat;

checkin_outcome checkins_failure(const fleet *self, size_t count) {
    const db_cause cause = db_last_cause(self->db);
    return count > 1 || cause == DB_LOCKED || cause == DB_INTERRUPTED ? OUTCOME_POSTPONED
                                                                      : OUTCOME_FAILED;
}

/* A device's second check-in would be judged by records from before its first. */
static size_t take_seats(const checkin_batch *batch, seat seats[CHECKINS_TOGETHER]) {
    size_t count = 0;
    for (const batch_member *next = batch->members; next < batch->members + batch->count; next++) {
        size_t same = 0;
        while (same < count &&
               memcmp(seats[same].member->device, next->device, PQB_DEVICE_ID_SIZE) != 0) {
            same++;
        }
        *next->outcome = OUTCOME_POSTPONED;
        if (same == count) {
            seats[count++] = (seat){.member = next};
        }
    }
    return count;
}

/* The lock comes first, so that the rejections are not read before another server has added one. */
static bool read_records(fleet *self, const checkin_batch *batch, seat *own) {
    device_records *records = &own->records;
    memcpy(records->device.id, own->member->device, PQB_DEVICE_ID_SIZE);
    return (batch->prepare == NULL || batch->prepare(self, own->member->checkin)) &&
           device_lock(self, &records->device, &own->found) &&
           rejections_of(self, own->member->device, &records->rejected);
}

static bool read_all(fleet *self, const checkin_batch *batch, seat *seats, size_t count) {
    fleet_edition edition;
    bool done = db_begin_group(self->db);
    for (size_t i = 0; done && i < count; i++) {
        done = read_records(self, batch, &seats[i]);
    }
    return db_end_group(self->db, done && fleet_read_edition(self, &edition)) &&
           fleet_load_edition(self, &edition);
}

static checkin_outcome judge(fleet *self, const checkin_batch *batch, seat *own) {
    if (own->found == 0 || own->records.device.revoked) {
        return own->found != 0 ? OUTCOME_REVOKED : OUTCOME_UNENROLLED;
    }
    /* The check-in before may have halted a release. */
    if (self->has_raised && !fleet_refresh(self)) {
        return OUTCOME_FAILED;
    }
    report_open(self, &own->records.device);
    return batch->judge(self, own->member->checkin, &own->records);
}

/* A device stops repeating an alarm once it is answered, so that must reach the disk first. */
static bool transact(fleet *self, const checkin_batch *batch, seat *seats, size_t count) {
    bool has_alarm = false;
    for (size_t i = 0; i < count; i++) {
        has_alarm = has_alarm || seats[i].member->is_alarm;
    }
    if (!db_begin(self->db, has_alarm ? DB_DURABLE : DB_SHARED)) {
        return false;
    }
    bool done = read_all(self, batch, seats, count);
    for (size_t i = 0; done && i < count; i++) {
        *seats[i].member->outcome = judge(self, batch, &seats[i]);
        done = *seats[i].member->outcome != OUTCOME_FAILED;
    }
    return db_end(self->db, done);
}

void checkin_batch_commit(fleet *self, const checkin_batch *batch) {
    seat seats[CHECKINS_TOGETHER];
    const size_t count = take_seats(batch, seats);
    if (count == 0) {
        return;
    }
    fleet_take_turn(self);
    const bool committed = transact(self, batch, seats, count);
    for (size_t i = 0; i < count; i++) {
        if (!committed) {
            *seats[i].member->outcome = checkins_failure(self, count);
        }
        rejection_list_free(&seats[i].records.rejected);
    }
    fleet_end_turn(self);
}
