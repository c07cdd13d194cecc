#include "host/server/server.h"

#include <errno.h>
#include <poll.h>
#include <string.h>

enum {
    TURN_MILLISECONDS = 250
};

static bool load_keys(server *self, const server_config *config) {
    self->keys = (key_watch){.judge = &self->judge,
                             .main_folder = config->key_folder,
                             .passphrase = config->passphrase,
                             .log = config->log};
    bool loaded = key_watch_add(&self->keys, config->key_folder);
    for (size_t i = 0; loaded && i < config->old_key_count; i++) {
        loaded = key_watch_add(&self->keys, config->old_key_folders[i]);
    }
    if (loaded) {
        key_watch_scan(&self->keys, true);
    }
    return loaded;
}

/* The database comes last, so that a server that cannot start does not make one. */
bool server_open(server *self, const server_config *config) {
    return load_keys(self, config) && listener_open(&self->coap, config->address) &&
           wakeup_open(&self->wakeup) && judge_open(&self->judge, config->database) &&
           checkin_queue_open(&self->checkins, &self->judge, config->log, self->wakeup) &&
           upkeep_open(&self->upkeep, config->database, &self->keys, self->wakeup) &&
           listener_connect(&self->coap, self->judge.fleet.secret, &self->checkins, &self->upkeep,
                            config->log);
}

bool server_start(server *self) {
    return worker_start(&self->checkins.thread) && worker_start(&self->upkeep.thread);
}

static void send_ready_answers(server *self) {
    checkin_queue_collect(&self->checkins);
    listener_resume(&self->coap);
}

bool server_turn(server *self, int milliseconds) {
    struct pollfd sources[] = {{self->coap.socket, POLLIN, 0}, {self->wakeup, POLLIN, 0}};
    if (poll(sources, 2, milliseconds) < 0 && errno != EINTR) {
        return FAIL(ERROR_UNAVAILABLE, "cannot wait for datagrams: %s", strerror(errno));
    }
    if (sources[0].revents != 0 && !listener_receive(&self->coap)) {
        return false;
    }
    if (sources[1].revents != 0) {
        wakeup_await(self->wakeup, 0);
    }
    send_ready_answers(self);
    listener_log_failure(&self->coap);
    return true;
}

bool server_run(server *self, const volatile sig_atomic_t *stopping) {
    while (!*stopping) {
        if (!server_turn(self, TURN_MILLISECONDS)) {
            return false;
        }
    }
    return true;
}

bool server_stop(server *self) {
    const bool judged = worker_stop(&self->checkins.thread);
    send_ready_answers(self);
    return worker_stop(&self->upkeep.thread) && judged;
}

void server_close(server *self) {
    listener_close(&self->coap);
    checkin_queue_close(&self->checkins);
    upkeep_close(&self->upkeep);
    wakeup_close(&self->wakeup);
    key_watch_free(&self->keys);
    judge_close(&self->judge);
}
