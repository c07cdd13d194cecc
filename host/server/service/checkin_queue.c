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

/* Seconds. A thread that has been busy for longer may be stuck. */
static const double usual_turn = 0.01;

typedef struct {
    queued_checkin *items[CHECKINS_TOGETHER];
    size_t count;
    checkin_attempt attempt;
} taken_checkins;

static queued_checkin *pop(checkin_queue *self, struct checkin_list *list) {
    pthread_mutex_lock(&self->mutex);
    queued_checkin *item = STAILQ_FIRST(list);
    if (item != NULL) {
        STAILQ_REMOVE_HEAD(list, link);
    }
    pthread_mutex_unlock(&self->mutex);
    return item;
}

static bool is_in_time(const queued_checkin *item, double now) {
    return now - item->arrived < CHECKIN_PATIENCE;
}

/* One whose time has run out goes first, since it is refused without any wait. */
static queued_checkin *first_to_take(checkin_queue *self, double now) {
    queued_checkin *item = STAILQ_FIRST(&self->waiting);
    while (item != NULL && is_in_time(item, now)) {
        item = STAILQ_NEXT(item, link);
    }
    return item != NULL ? item : STAILQ_FIRST(&self->waiting);
}

/* Those of its kind that are waiting go with it. It waits for no more to come. */
static void take_next(checkin_queue *self, judging_thread *taker, taken_checkins *taken) {
    const double now = process_clock();
    pthread_mutex_lock(&self->mutex);
    queued_checkin *first = first_to_take(self, now);
    const bool in_time = first != NULL && is_in_time(first, now);
    const size_t most = in_time && !first->goes_alone ? CHECKINS_TOGETHER : 1;
    *taken = (taken_checkins){.attempt = in_time ? CHECKIN_IN_TIME : CHECKIN_TOO_LATE};
    for (queued_checkin *item = first; item != NULL && taken->count < most;
         item = STAILQ_NEXT(item, link)) {
        if (item == first || (item->size == first->size && !item->goes_alone)) {
            taken->items[taken->count++] = item;
        }
    }
    for (size_t i = 0; i < taken->count; i++) {
        STAILQ_REMOVE(&self->waiting, taken->items[i], queued_checkin, link);
    }
    self->waiting_count -= taken->count;
    taker->busy_with = first != NULL ? first->size : 0;
    taker->busy_since = now;
    pthread_mutex_unlock(&self->mutex);
}

/* One that is postponed goes to the back, so that those which do not need its lock pass it. */
static void hand_back(checkin_queue *self, const taken_checkins *taken,
                      const judged_checkin *judged) {
    pthread_mutex_lock(&self->mutex);
    const bool loop_knows = !STAILQ_EMPTY(&self->finished);
    for (size_t i = 0; i < taken->count; i++) {
        queued_checkin *item = taken->items[i];
        item->goes_alone = judged[i].outcome == OUTCOME_POSTPONED;
        self->waiting_count += item->goes_alone;
        struct checkin_list *list = item->goes_alone ? &self->waiting : &self->finished;
        STAILQ_INSERT_TAIL(list, item, link);
    }
    const bool wakes = !loop_knows && !STAILQ_EMPTY(&self->finished);
    pthread_mutex_unlock(&self->mutex);
    if (wakes) {
        wakeup_send(self->loop_wakeup);
    }
}

static void log_attempt(checkin_queue *self, checkin_outcome outcome, double waited) {
    if (outcome == OUTCOME_FAILED) {
        error_record(ERROR_UNAVAILABLE, "one was refused after waiting %d seconds for the database",
                     CHECKIN_PATIENCE);
    }
    if (outcome == OUTCOME_POSTPONED && waited < QUIET_SECONDS) {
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

/* What stands for them all in the log. */
static checkin_outcome gravest(const judged_checkin *judged, size_t count) {
    checkin_outcome found = OUTCOME_UNREADABLE;
    for (size_t i = 0; i < count && found != OUTCOME_FAILED; i++) {
        const checkin_outcome next = judged[i].outcome;
        if (next >= OUTCOME_FAILED || (next == OUTCOME_ACCEPTED && found != OUTCOME_POSTPONED)) {
            found = next;
        }
    }
    return found;
}

static int judge_next(void *context) {
    judging_thread *own = context;
    checkin_queue *self = own->queue;
    taken_checkins taken;
    judged_checkin judged[CHECKINS_TOGETHER];
    take_next(self, own, &taken);
    if (taken.count == 0) {
        return -1;
    }
    for (size_t i = 0; i < taken.count; i++) {
        queued_checkin *item = taken.items[i];
        judged[i] =
            (judged_checkin){.request = {item->request, item->size}, .response = item->response};
    }
    judge_check_ins(own->judge, judged, taken.count, time(NULL), taken.attempt);
    const checkin_outcome outcome = gravest(judged, taken.count);
    log_attempt(self, outcome, process_clock() - taken.items[0]->arrived);
    hand_back(self, &taken, judged);
    if (outcome == OUTCOME_ACCEPTED) {
        judge_tidy(own->judge, time(NULL));
        log_attempt(self, outcome, 0);
    }
    return outcome == OUTCOME_POSTPONED ? RETRY_MILLISECONDS : 0;
}

static bool add_thread(checkin_queue *self, checkin_judge *judge) {
    judging_thread *added = &self->threads[self->thread_count++];
    added->queue = self;
    added->judge = judge;
    added->thread = (worker){.step = judge_next, .context = added};
    return wakeup_open(&added->thread.wakeup);
}

static size_t usable_cores(void) {
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? (size_t)CPU_COUNT(&cores) : 1;
}

bool checkin_queue_open(checkin_queue *self, checkin_judge *judge, server_log log,
                        int loop_wakeup) {
    *self = (checkin_queue){.failures = {.log = log, .activity = "check-ins"},
                            .cores = usable_cores(),
                            .loop_wakeup = loop_wakeup,
                            .log_mutex = PTHREAD_MUTEX_INITIALIZER,
                            .mutex = PTHREAD_MUTEX_INITIALIZER};
    STAILQ_INIT(&self->waiting);
    STAILQ_INIT(&self->finished);
    return add_thread(self, judge);
}

/* A thread may spend half of its time waiting for PostgreSQL. */
static size_t usual_count(const checkin_queue *self, const checkin_judge *first) {
    const size_t count = self->cores * (db_has_one_writer(first->fleet.db) ? 1 : 2);
    return count < MOST_BY_DEFAULT ? count : MOST_BY_DEFAULT;
}

bool checkin_queue_add_threads(checkin_queue *self, size_t count, const char *location) {
    checkin_judge *first = self->threads[0].judge;
    const size_t wanted = count != 0 ? count : usual_count(self, first);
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

/* The first that is idle, so that a light load keeps to one thread and its caches. But unless many
 * are waiting, a check-in waits for a thread that will soon be back, and so shares a transaction: a
 * short one for any that has short ones, and a full one if there is such a thread for each core. */
static judging_thread *choose_thread(checkin_queue *self, const queued_checkin *item, double now) {
    judging_thread *idle = NULL;
    size_t soon_back = 0;
    for (judging_thread *next = self->threads; next < self->threads + self->thread_count; next++) {
        soon_back += next->busy_with == item->size && next->busy_since > now - usual_turn;
        idle = idle == NULL && next->busy_with == 0 ? next : idle;
    }
    const size_t enough = item->size == PQB_SHORT_SIZE ? 1 : self->cores;
    return soon_back < enough || self->waiting_count > CHECKINS_TOGETHER ? idle : NULL;
}

/* With no check-in to add, it sees to the oldest, whose thread may not have come back after all. */
static void add_and_wake(checkin_queue *self, queued_checkin *added) {
    const double now = process_clock();
    pthread_mutex_lock(&self->mutex);
    if (added != NULL) {
        STAILQ_INSERT_TAIL(&self->waiting, added, link);
        self->waiting_count++;
    }
    const queued_checkin *item = added != NULL ? added : STAILQ_FIRST(&self->waiting);
    const bool needs_one = item != NULL && (item == added || item->arrived < now - usual_turn);
    judging_thread *chosen = needs_one ? choose_thread(self, item, now) : NULL;
    if (chosen != NULL) {
        chosen->busy_with = item->size;
        chosen->busy_since = now;
    }
    pthread_mutex_unlock(&self->mutex);
    if (chosen != NULL) {
        wakeup_send(chosen->thread.wakeup);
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
    item->goes_alone = false;
    item->size = request.size;
    memcpy(item->request, request.data, request.size);
    add_and_wake(self, item);
    return self->issued;
}

void checkin_queue_collect(checkin_queue *self) {
    add_and_wake(self, NULL);
    for (queued_checkin *item; (item = pop(self, &self->finished)) != NULL; free(item)) {
        self->collected++;
        item->receive(item->context, item->serial, item->response);
    }
}
