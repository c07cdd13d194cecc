/* Hands whole check-ins from the server's loop to the threads that judge them, and back. */
#ifndef PQB_HOST_SERVER_SERVICE_CHECKIN_QUEUE_H
#define PQB_HOST_SERVER_SERVICE_CHECKIN_QUEUE_H

#include <sys/queue.h>

#include "host/server/service/judge.h"
#include "host/server/service/log.h"
#include "host/server/service/worker.h"

enum {
    QUEUE_MAX_CHECKINS = 128,
    QUEUE_MAX_THREADS = 32,
};

/* Takes the response to the check-in that was given this serial number. */
typedef void checkin_receiver(void *context, uint64_t serial,
                              const uint8_t response[PQB_RESPONSE_SIZE]);

typedef struct queued_checkin {
    STAILQ_ENTRY(queued_checkin) link;
    checkin_receiver *receive;
    void *context;
    uint64_t serial;
    double arrived;  /* by process_clock */
    bool goes_alone; /* since it was postponed */
    size_t size;     /* of the request */
    uint8_t request[PQB_CHECKIN_SIZE];
    uint8_t response[PQB_RESPONSE_SIZE];
} queued_checkin;

STAILQ_HEAD(checkin_list, queued_checkin);

typedef struct {
    struct checkin_queue *queue;
    checkin_judge *judge;
    checkin_judge assistant; /* the judge of each thread but the first */
    worker thread;
    size_t busy_with; /* the size of the requests that it took or was woken for; 0 if it is idle */
    double busy_since;
} judging_thread;

/* Start with {0}. It must not move once it is open. */
typedef struct checkin_queue {
    judging_thread threads[QUEUE_MAX_THREADS];
    size_t thread_count;
    size_t cores;
    int loop_wakeup;
    uint64_t issued; /* these two are the loop's */
    uint64_t collected;
    pthread_mutex_t log_mutex;
    failure_log failures;
    pthread_mutex_t mutex; /* over the lists, and what each thread is busy with */
    struct checkin_list waiting;
    size_t waiting_count;
    struct checkin_list finished;
} checkin_queue;

/* It has one thread. Once that is started, `judge` is its own. It wakes the loop when a response is
 * ready. */
bool checkin_queue_open(checkin_queue *self, checkin_judge *judge, server_log log, int loop_wakeup);
/* Brings the threads up to `count` or, for 0, to as many as keep every core busy. */
bool checkin_queue_add_threads(checkin_queue *self, size_t count, const char *location);

bool checkin_queue_start(checkin_queue *self);
/* As worker_stop. */
bool checkin_queue_stop(checkin_queue *self);
/* Call it once the threads have stopped. */
void checkin_queue_close(checkin_queue *self);

/* Copies a request that judge_check_ins would take, and returns its serial number; or 0 if the
 * queue is full. Short ones may come from forged addresses, so half of it is kept from them. */
uint64_t checkin_queue_submit(checkin_queue *self, span request, checkin_receiver *receive,
                              void *context);

/* Gives each response that is ready to its receiver, in the calling thread. Call it at least every
 * second. */
void checkin_queue_collect(checkin_queue *self);

#endif
