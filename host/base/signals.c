#include "host/base/signals.h"

#include <stddef.h>

static const int endings[] = {SIGHUP, SIGINT, SIGQUIT, SIGPIPE, SIGTERM, SIGXCPU, SIGXFSZ};
enum {
    ENDING_COUNT = sizeof endings / sizeof endings[0]
};

sigset_t signals_ending(void) {
    sigset_t set;
    sigemptyset(&set);
    for (size_t i = 0; i < ENDING_COUNT; i++) {
        struct sigaction action;
        if (sigaction(endings[i], NULL, &action) == 0 && action.sa_handler != SIG_IGN) {
            sigaddset(&set, endings[i]);
        }
    }
    return set;
}

sigset_t signals_hold(void) {
    const sigset_t set = signals_ending();
    sigset_t before;
    pthread_sigmask(SIG_BLOCK, &set, &before);
    return before;
}

void signals_release(const sigset_t *held) {
    pthread_sigmask(SIG_SETMASK, held, NULL);
}

bool signals_waiting(const sigset_t *held) {
    sigset_t pending;
    sigpending(&pending);
    for (size_t i = 0; i < ENDING_COUNT; i++) {
        if (sigismember(&pending, endings[i]) == 1 && sigismember(held, endings[i]) == 0) {
            return true;
        }
    }
    return false;
}
