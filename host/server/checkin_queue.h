/* Hands whole check-ins from the datagram loop to the thread that judges them, and back. */
#ifndef PQB_HOST_SERVER_CHECKIN_QUEUE_H
#define PQB_HOST_SERVER_CHECKIN_QUEUE_H

#include <sys/queue.h>

#include "host/server/server.h"
#include "host/server/trouble.h"
#include "host/server/uploads.h"
#include "host/server/worker.h"

enum {
    QUEUE_MAX_CHECKINS = 128
};

typedef struct queued_checkin {
    STAILQ_ENTRY(queued_checkin) link;
    upload *source;  /* only the loop looks into it */
    uint64_t ticket; /* which the upload keeps for as long as it holds this request */
    double arrived;  /* by process_clock */
    uint8_t request[PQB_CHECKIN_SIZE];
    uint8_t response[PQB_RESPONSE_SIZE];
} queued_checkin;

STAILQ_HEAD(checkin_list, queued_checkin);

/* Start with {0}. It must not move once it is open. */
typedef struct {
    server *server;
    worker thread;
    trouble log;
    int loop_bell;
    uint64_t issued; /* these two are the loop's */
    uint64_t collected;
    pthread_mutex_t mutex; /* over the lists */
    struct checkin_list waiting;
    struct checkin_list finished;
} checkin_queue;

/* Once the thread is started, `judge` is its own. It rings the loop's bell when a response is
 * ready. */
bool checkin_queue_open(checkin_queue *self, server *judge, int loop_bell);
/* Call it once the thread has stopped. */
void checkin_queue_close(checkin_queue *self);

/* Gives the upload a ticket, unless the queue is full. */
void checkin_queue_submit(checkin_queue *self, upload *whole);

/* Gives each response that is ready to its upload. */
void checkin_queue_collect(checkin_queue *self);

#endif
