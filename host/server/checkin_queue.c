#include "host/server/checkin_queue.h"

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
        error_record(ERROR_INPUT, "one was refused after waiting %d seconds for the database",
                     CHECKIN_PATIENCE);
    }
    if (outcome == OUTCOME_LOCKED && waited < QUIET_SECONDS) {
        error_clear();
    }
    if (error_recorded() != ERROR_NONE) {
        trouble_report(&self->log);
    } else if (outcome == OUTCOME_ACCEPTED) {
        trouble_end(&self->log);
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
        server_check_in(self->server, next->request, time(NULL),
                        is_in_time(next) ? CHECKIN_IN_TIME : CHECKIN_TOO_LATE, next->response);
    log_attempt(self, outcome, process_clock() - next->arrived);
    if (outcome == OUTCOME_LOCKED) {
        push(self, &self->waiting, next);
        return RETRY_MILLISECONDS;
    }
    push(self, &self->finished, next);
    bell_ring(self->loop_bell);
    if (outcome == OUTCOME_ACCEPTED) {
        server_tidy(self->server, time(NULL));
        log_attempt(
            self, db_last_cause(self->server->fleet.db) == DB_LOCKED ? OUTCOME_LOCKED : outcome, 0);
    }
    return 0;
}

bool checkin_queue_open(checkin_queue *self, server *judge, int loop_bell) {
    *self = (checkin_queue){.server = judge,
                            .thread = {.step = judge_next, .context = self},
                            .log = {.activity = "check-ins"},
                            .loop_bell = loop_bell,
                            .mutex = PTHREAD_MUTEX_INITIALIZER};
    STAILQ_INIT(&self->waiting);
    STAILQ_INIT(&self->finished);
    return bell_open(&self->thread.bell);
}

void checkin_queue_close(checkin_queue *self) {
    bell_close(&self->thread.bell);
    for (queued_checkin *item;
         self->server != NULL && ((item = pop(self, &self->waiting)) != NULL ||
                                  (item = pop(self, &self->finished)) != NULL);) {
        free(item);
    }
}

void checkin_queue_submit(checkin_queue *self, upload *whole) {
    queued_checkin *item =
        self->issued - self->collected < QUEUE_MAX_CHECKINS ? malloc(sizeof *item) : NULL;
    if (item != NULL) {
        item->source = whole;
        item->ticket = whole->ticket = ++self->issued;
        item->arrived = process_clock();
        memcpy(item->request, whole->body, sizeof item->request);
        push(self, &self->waiting, item);
        bell_ring(self->thread.bell);
    }
}

void checkin_queue_collect(checkin_queue *self) {
    for (queued_checkin *item; (item = pop(self, &self->finished)) != NULL; free(item)) {
        self->collected++;
        if (item->source->ticket == item->ticket) {
            memcpy(item->source->response, item->response, sizeof item->response);
            item->source->answered = true;
        }
    }
}
