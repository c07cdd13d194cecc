#include "host/server/service/worker.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/eventfd.h>
#include <time.h>
#include <unistd.h>

#include "host/base/error.h"

bool wakeup_open(int *wakeup) {
    *wakeup = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    return *wakeup >= 0 ||
           FAIL(error_class_of_errno(errno), "cannot make an eventfd: %s", strerror(errno));
}

void wakeup_close(int *wakeup) {
    if (*wakeup > 0) {
        close(*wakeup);
    }
    *wakeup = 0;
}

void wakeup_send(int wakeup) {
    (void)eventfd_write(wakeup, 1);
}

void wakeup_await(int wakeup, int milliseconds) {
    eventfd_t count = 0;
    if (milliseconds == 0 || poll(&(struct pollfd){wakeup, POLLIN, 0}, 1, milliseconds) == 1) {
        (void)eventfd_read(wakeup, &count);
    }
}

static void *run(void *context) {
    worker *self = context;
    while (!self->stopping) {
        const int rest = self->step(self->context);
        if (rest != 0) {
            wakeup_await(self->wakeup, rest);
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
    return self->runs ||
           FAIL(error_class_of_errno(result), "cannot start a thread: %s", strerror(result));
}

bool worker_stop(worker *self) {
    if (!self->runs) {
        return true;
    }
    self->stopping = true;
    wakeup_send(self->wakeup);
    struct timespec limit;
    clock_gettime(CLOCK_REALTIME, &limit);
    limit.tv_sec++;
    self->runs = pthread_timedjoin_np(self->thread, NULL, &limit) != 0;
    return !self->runs;
}
