#include "host/server/worker.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/eventfd.h>
#include <time.h>
#include <unistd.h>

#include "host/base/error.h"

bool bell_open(int *bell) {
    *bell = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    return *bell >= 0 || FAIL(ERROR_INPUT, "cannot make an eventfd: %s", strerror(errno));
}

void bell_close(int *bell) {
    if (*bell > 0) {
        close(*bell);
    }
    *bell = 0;
}

void bell_ring(int bell) {
    (void)eventfd_write(bell, 1);
}

void bell_await(int bell, int milliseconds) {
    eventfd_t rings = 0;
    if (milliseconds == 0 || poll(&(struct pollfd){bell, POLLIN, 0}, 1, milliseconds) == 1) {
        (void)eventfd_read(bell, &rings);
    }
}

static void *run(void *context) {
    worker *self = context;
    while (!self->stopping) {
        const int rest = self->step(self->context);
        if (rest != 0) {
            bell_await(self->bell, rest);
        }
    }
    if (self->finish != NULL) {
        self->finish(self->context);
    }
    return NULL;
}

bool worker_start(worker *self) {
    sigset_t all;
    sigset_t former;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &former);
    const int result = pthread_create(&self->thread, NULL, run, self);
    pthread_sigmask(SIG_SETMASK, &former, NULL);
    self->runs = result == 0;
    return self->runs || FAIL(ERROR_INPUT, "cannot start a thread: %s", strerror(result));
}

bool worker_stop(worker *self) {
    if (!self->runs) {
        return true;
    }
    self->stopping = true;
    bell_ring(self->bell);
    struct timespec limit;
    clock_gettime(CLOCK_REALTIME, &limit);
    limit.tv_sec++;
    self->runs = pthread_timedjoin_np(self->thread, NULL, &limit) != 0;
    return !self->runs;
}
