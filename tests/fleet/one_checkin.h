/* For tests that have one check-in at a time. */
#ifndef PQB_TESTS_FLEET_ONE_CHECKIN_H
#define PQB_TESTS_FLEET_ONE_CHECKIN_H

#include "host/server/service/judge.h"

static inline checkin_outcome judge_check_in(checkin_judge *self, span request, int64_t now,
                                             uint8_t response[PQB_RESPONSE_SIZE]) {
    judged_checkin only = {.request = request};
    only.response = response;
    judge_check_ins(self, &only, 1, now, CHECKIN_IN_TIME);
    return only.outcome;
}

/* As if a full check-in had begun it. */
static inline bool plant_chain_for(fleet *self, const uint8_t device[PQB_DEVICE_ID_SIZE],
                                   const chain_start *start, const chain_basis *basis) {
    fleet_device locked = {0};
    memcpy(locked.id, device, sizeof locked.id);
    return db_get_life(self->db, &self->life) && report_lock(self, &locked) &&
           chain_begin(self, start, &locked, basis) && report_save(self, &locked);
}

#endif
