#include "host/server/service/checkin_queue.h"

#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "host/base/process.h"

enum {
    QUIET_SECONDS = 1, /* a shorter wait for a lock is no trouble */
    RETRY_MILLISECONDS = 1,
    MOST_BY_DEFAULT = 16, /* threads; one loop cannot feed more */
};

/* Whether the list was empty. */
static bool push(checkin_queue *self, struct checkin_list *list, queued_checkin *item) {
    pthread_mutex_lock(&self->mutex);
    const bool was_empty = STAILQ_EMPTY(list);
    STAILQ_INSERT_TAIL(list, item, link);
    pthread_mutex_unlock(&self->mutex);
    return was_empty;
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
static queued_checkin *take_next(checkin_queue *self, judging_thread *taker) {
    pthread_mutex_lock(&self->mutex);
    queued_checkin *item = STAILQ_FIRST(&self->waiting);
    while (item != NULL && is_in_time(item)) {
        item = STAILQ_NEXT(item, link);
    }
    item = item != NULL ? item : STAILQ_FIRST(&self->waiting);
    if (item != NULL) {
        STAILQ_REMOVE(&self->waiting, item, queued_checkin, link);
    }
    taker->is_idle = item == NULL;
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
    pthread_mutex_lock(&self->log_mutex);
    if (error_recorded() != ERROR_NONE) {
        failure_log_report(&self->failures);
    } else if (outcome == OUTCOME_ACCEPTED) {
        failure_log_recovered(&self->failures);
    }
    pthread_mutex_unlock(&self->log_mutex);
}

/* One that meets a lock goes to the back, so that those which do not need the lock pass it. */
static int judge_next(void *context) {
    judging_thread *own = context;
    checkin_queue *self = own->queue;
    queued_checkin *next = take_next(self, own);
    if (next == NULL) {
        return -1;
    }
    const checkin_outcome outcome =
        judge_check_in(own->judge, (span){next->request, next->size}, time(NULL),
                       is_in_time(next) ? CHECKIN_IN_TIME : CHECKIN_TOO_LATE, next->response);
    log_attempt(self, outcome, process_clock() - next->arrived);
    if (outcome == OUTCOME_LOCKED) {
        push(self, &self->waiting, next);
        return RETRY_MILLISECONDS;
    }
    if (push(self, &self->finished, next)) {
        wakeup_send(self->loop_wakeup);
    }
    if (outcome == OUTCOME_ACCEPTED) {
        judge_tidy(own->judge, time(NULL));
        log_attempt(self, outcome, 0);
    }
    return 0;
}

static bool add_thread(checkin_queue *self, checkin_judge *judge) {
    judging_thread *added = &self->threads[self->thread_count++];
    added->queue = self;
    added->judge = judge;
    added->thread = (worker){.step = judge_next, .context = added};
    return wakeup_open(&added->thread.wakeup);
}

bool checkin_queue_open(checkin_queue *self, checkin_judge *judge, server_log log,
                        int loop_wakeup) {
    *self = (checkin_queue){.failures = {.log = log, .activity = "check-ins"},
                            .loop_wakeup = loop_wakeup,
                            .log_mutex = PTHREAD_MUTEX_INITIALIZER,
                            .mutex = PTHREAD_MUTEX_INITIALIZER};
    STAILQ_INIT(&self->waiting);
    STAILQ_INIT(&self->finished);
    return add_thread(self, judge);
}

/* A thread spends about half of its time waiting for PostgreSQL. */
static size_t usual_count(const checkin_judge *first) {
    cpu_set_t cores;
    const int usable = sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
    const size_t count = (size_t)usable * (db_has_one_writer(first->fleet.db) ? 1 : 2);
    return count < MOST_BY_DEFAULT ? count : MOST_BY_DEFAULT;
}

bool checkin_queue_add_threads(checkin_queue *self, size_t count, const char *location) {
    checkin_judge *first = self->threads[0].judge;
    const size_t wanted = count != 0 ? count : usual_count(first);
    while (self->thread_count < wanted && self->thread_count < QUEUE_MAX_THREADS) {
        checkin_judge *assistant = &self->threads[self->thread_count].assistant;
        if (!add_thread(self, assistant) || !judge_open_assistant(assistant, first, location)) {
            return false;
        }
    }
    return true;
}

bool checkin_queue_start(checkin_queue *self) {
    for (size_t i = 0; i < self->thread_count; i++) {
        if (!worker_start(&self->threads[i].thread)) {
            return false;
        }
    }
    return true;
}

bool checkin_queue_stop(checkin_queue *self) {
    for (size_t i = 0; i < self->thread_count; i++) {
        self->threads[i].thread.stopping = true;
    }
    for (size_t i = 0; i < self->thread_count; i++) {
        if (!worker_stop(&self->threads[i].thread)) {
            return false;
        }
    }
    return true;
}

void checkin_queue_close(checkin_queue *self) {
    for (size_t i = 0; i < self->thread_count; i++) {
        wakeup_close(&self->threads[i].thread.wakeup);
        judge_close(&self->threads[i].assistant);
    }
    for (queued_checkin *item;
         self->thread_count != 0 && ((item = pop(self, &self->waiting)) != NULL ||
                                     (item = pop(self, &self->finished)) != NULL);) {
        free(item);
    }
}

/* The first that is idle, so that a light load keeps to one thread and its caches. */
static void wake_one(checkin_queue *self) {
    size_t i = 0;
    pthread_mutex_lock(&self->mutex);
    while (i < self->thread_count && !self->threads[i].is_idle) {
        i++;
    }
    if (i < self->thread_count) {
        self->threads[i].is_idle = false;
    }
    pthread_mutex_unlock(&self->mutex);
    if (i < self->thread_count) {
        wakeup_send(self->threads[i].thread.wakeup);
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
    wake_one(self);
    return self->issued;
}

void checkin_queue_collect(checkin_queue *self) {
    for (queued_checkin *item; (item = pop(self, &self->finished)) != NULL; free(item)) {
        self->collected++;
        item->receive(item->context, item->serial, item->response);
    }
}
