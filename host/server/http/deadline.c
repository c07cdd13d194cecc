#include "host/server/http/deadline.h"

#include <stdlib.h>
#include <sys/socket.h>

#include "host/base/buffer.h"
#include "host/base/process.h"

enum {
    REST_MILLISECONDS = 1000
};

static int end_overdue(void *context) {
    deadline_watch *self = context;
    const double now = process_clock();
    pthread_mutex_lock(&self->mutex);
    for (const deadline *each = LIST_FIRST(&self->all); each != NULL;
         each = LIST_NEXT(each, link)) {
        if (each->due < now) {
            (void)shutdown(each->socket, SHUT_RDWR);
        }
    }
    pthread_mutex_unlock(&self->mutex);
    return REST_MILLISECONDS;
}

bool deadline_watch_start(deadline_watch *self) {
    self->mutex = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    self->thread = (worker){.step = end_overdue, .context = self};
    return wakeup_open(&self->thread.wakeup) && worker_start(&self->thread);
}

void deadline_watch_stop(deadline_watch *self) {
    while (!worker_stop(&self->thread)) {
        /* Its step waits for nothing, so it is only late. */
    }
    wakeup_close(&self->thread.wakeup);
}

deadline *deadline_add(deadline_watch *self, int socket, double due) {
    buffer memory = {0};
    deadline *added = (deadline *)buffer_extend(&memory, 0, sizeof *added);
    added->socket = socket;
    added->due = due;
    pthread_mutex_lock(&self->mutex);
    LIST_INSERT_HEAD(&self->all, added, link);
    pthread_mutex_unlock(&self->mutex);
    return added;
}

void deadline_remove(deadline_watch *self, deadline *which) {
    pthread_mutex_lock(&self->mutex);
    LIST_REMOVE(which, link);
    pthread_mutex_unlock(&self->mutex);
    free(which);
}
