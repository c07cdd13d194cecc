/* Check-ins that arrive together share one transaction, and so its locks, round trips and commit.
 */
#ifndef PQB_HOST_FLEET_CHECKIN_BATCH_H
#define PQB_HOST_FLEET_CHECKIN_BATCH_H

#include "host/fleet/rejections.h"

enum {
    CHECKINS_TOGETHER = 16 /* at most */
};

typedef enum {
    OUTCOME_ACCEPTED,
    OUTCOME_UNREADABLE, /* it did not open, or held no token */
    OUTCOME_EXPIRED,    /* its nonce is too old, or not ours */
    OUTCOME_UNENROLLED,
    OUTCOME_REVOKED,
    OUTCOME_FORGED,
    OUTCOME_REPLAYED,
    OUTCOME_STALE,  /* the device has reported since it made this one */
    OUTCOME_FAILED, /* the server's own failure, which is recorded */
    OUTCOME_COUNT,
    /* None yet: it met a lock, or a failure that may have been another's, or its device was in the
     * batch already. Try it again, alone. If only the answer to a commit was lost, it is then
     * spent. */
    OUTCOME_POSTPONED = OUTCOME_COUNT,
} checkin_outcome;

/* What is stored of a device, whose report is locked. */
typedef struct {
    fleet_device device;
    rejection_list rejected;
} device_records;

/* A check-in that is known to be that device's. */
typedef struct {
    const uint8_t *device;
    bool is_alarm;
    void *checkin;
    checkin_outcome *outcome;
} batch_member;

typedef struct {
    batch_member members[CHECKINS_TOGETHER];
    size_t count;
    /* Optional: adds a check-in's own statements to the group that reads the records. */
    bool (*prepare)(fleet *self, void *checkin);
    /* Only for a device that is enrolled, and not revoked. */
    checkin_outcome (*judge)(fleet *self, void *checkin, device_records *records);
} checkin_batch;

/* Takes the fleet's turn, and gives each member its outcome. All are committed before any response
 * can leave, or none is. */
void checkin_batch_commit(fleet *self, const checkin_batch *batch);

/* The outcome of each of so many check-ins whose statements have just failed. */
checkin_outcome checkins_failure(const fleet *self, size_t count);

#endif
