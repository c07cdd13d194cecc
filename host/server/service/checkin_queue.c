#include "host/server/service/checkin_queue.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "host/base/process.h"

enum {
    QUIET_SECONDS = 1, /* a shorter wait for a lock is no trouble */
    RETRY_MILLISECONDS = 1,
};

static void push(checkin_queue *self, struct checkin_list *list, queued_checkin *item) {
    pthread_mutex_lock(&self->mutex);
    STAILQ_INSERT_TAIL(list, item, link);
    pthread_mutex_unlock(&self->mutex);
}

static queued_checkin *pop(checkin_queue *self, struct checkin_list *list) {
    pthread_mutex_lock(&self->mutex);
    queued_checkin *item = STAILQ_FIRST(list);
    if (item != NULL) {
        STAILQ_REMOVE_HEAD(list, link);
    }
    pthread_mutex_unlock(&self->mutex);
    return item;
}

static bool is_in_time(const queued_checkin *item) {
    return process_clock() - item->arrived < CHECKIN_PATIENCE;
}

/* One whose time has run out goes first, since it is refused without any wait. */
static queued_checkin *take_next(checkin_queue *self) {
    pthread_mutex_lock(&self->mutex);
    queued_checkin *item = STAILQ_FIRST(&self->waiting);
    while (item != NULL && is_in_time(item)) {
        item = STAILQ_NEXT(item, link);
    }
    item = item != NULL ? item : STAILQ_FIRST(&self->waiting);
    if (item != NULL) {
        STAILQ_REMOVE(&self->waiting, item, queued_checkin, link);
    }
    pthread_mutex_unlock(&self->mutex);
    return item;
}

static void log_attempt(checkin_queue *self, checkin_outcome outcome, double waited) {
    if (outcome == OUTCOME_FAILED) {
        error_record(ERROR_UNAVAILABLE, "one was refused after waiting %d seconds for the database",
                     CHECKIN_PATIENCE);
    }
    if (outcome == OUTCOME_LOCKED && waited < QUIET_SECONDS) {
        error_clear();
    }
    if (error_recorded() != ERROR_NONE) {
        failure_log_report(&self->failures);
    } else if (outcome == OUTCOME_ACCEPTED) {
        failure_log_recovered(&self->failures);
    }
}

/* One that meets a lock goes to the back, so that those which do not need the lock pass it. */
static int judge_next(void *context) {
    checkin_queue *self = context;
    queued_checkin *next = take_next(self);
    if (next == NULL) {
        return -1;
    }
    const checkin_outcome outcome =
        judge_check_in(self->judge, (span){next->request, next->size}, time(NULL),
                       is_in_time(next) ? CHECKIN_IN_TIME : CHECKIN_TOO_LATE, next->response);
    log_attempt(self, outcome, process_clock() - next->arrived);
    if (outcome == OUTCOME_LOCKED) {
        push(self, &self->waiting, next);
        return RETRY_MILLISECONDS;
    }
    push(self, &self->finished, next);
    wakeup_send(self->loop_wakeup);
    if (outcome == OUTCOME_ACCEPTED) {
        judge_tidy(self->judge, time(NULL));
        log_attempt(
            self, db_last_cause(self->judge->fleet.db) == DB_LOCKED ? OUTCOME_LOCKED : outcome, 0);
    }
    return 0;
}

bool checkin_queue_open(checkin_queue *self, checkin_judge *judge, server_log log,
                        int loop_wakeup) {
    *self = (checkin_queue){.judge = judge,
                            .thread = {.step = judge_next, .context = self},
                            .failures = {.log = log, .activity = "check-ins"},
                            .loop_wakeup = loop_wakeup,
                            .mutex = PTHREAD_MUTEX_INITIALIZER};
    STAILQ_INIT(&self->waiting);
    STAILQ_INIT(&self->finished);
    return wakeup_open(&self->thread.wakeup);
}

void checkin_queue_close(checkin_queue *self) {
    wakeup_close(&self->thread.wakeup);
    for (queued_checkin *item;
         self->judge != NULL && ((item = pop(self, &self->waiting)) != NULL ||
                                 (item = pop(self, &self->finished)) != NULL);) {
        free(item);
    }
}

uint64_t checkin_queue_submit(checkin_queue *self, span request, checkin_receiver *receive,
                              void *context) {
    const uint64_t room =
        request.size == PQB_SHORT_SIZE ? QUEUE_MAX_CHECKINS / 2 : QUEUE_MAX_CHECKINS;
    queued_checkin *item = self->issued - self->collected < room ? malloc(sizeof *item) : NULL;
    if (item == NULL) {
        return 0;
    }
    item->receive = receive;
    item->context = context;
    item->serial = ++self->issued;
    item->arrived = process_clock();
    item->size = request.size;
    memcpy(item->request, request.data, request.size);
    push(self, &self->waiting, item);
    wakeup_send(self->thread.wakeup);
    return self->issued;
}

void checkin_queue_collect(checkin_queue *self) {
    for (queued_checkin *item; (item = pop(self, &self->finished)) != NULL; free(item)) {
        self->collected++;
        item->receive(item->context, item->serial, item->response);
    }
}
