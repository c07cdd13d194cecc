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

/* All that needs no database comes first, so that a server that cannot start does not make one. */
static bool prepare(server *self, const server_config *config) {
    self->limit.per_second = config->checkins_per_address;
    return (config->api.address == NULL || api_configure(&self->api, &config->api)) &&
           load_keys(self, config) && listener_open(&self->coap, config->address) &&
           (config->device_address == NULL ||
            device_listener_bind(&self->devices, config->device_address)) &&
           (config->api.address == NULL || api_bind(&self->api)) &&
           (config->webhook_url == NULL ||
            webhook_configure(&self->webhook, config->webhook_url, config->webhook_secret_file)) &&
           wakeup_open(&self->wakeup);
}

static bool connect_threads(server *self, const server_config *config) {
    return judge_open(&self->judge, config->database) &&
           checkin_queue_open(&self->checkins, &self->judge, config->log, self->wakeup) &&
           checkin_queue_add_threads(&self->checkins, config->threads, config->database) &&
           upkeep_open(&self->upkeep, config->database, &self->keys, self->wakeup) &&
           (config->webhook_url == NULL ||
            webhook_open(&self->webhook, config->database, config->log));
}

static bool connect_listeners(server *self, const server_config *config) {
    const api_surroundings parts = {&self->judge, &self->limit, &self->upkeep, &self->webhook};
    const uint8_t *secret = self->judge.fleet.secret;
    return listener_connect(&self->coap, secret, &self->checkins, &self->upkeep, &self->limit,
                            config->log) &&
           (config->device_address == NULL ||
            device_listener_start(&self->devices, secret, &self->checkins, &self->upkeep,
                                  &self->limit)) &&
           (config->api.address == NULL ||
            api_start(&self->api, config->database, parts, config->log));
}

bool server_open(server *self, const server_config *config) {
    return prepare(self, config) && connect_threads(self, config) &&
           connect_listeners(self, config);
}

bool server_start(server *self) {
    return checkin_queue_start(&self->checkins) && worker_start(&self->upkeep.thread) &&
           (self->webhook.url == NULL || worker_start(&self->webhook.thread));
}

static void send_ready_answers(server *self) {
    checkin_queue_collect(&self->checkins);
    listener_resume(&self->coap);
    device_listener_turn(&self->devices);
}

bool server_turn(server *self, int milliseconds) {
    const http_listener *http = &self->devices.listener;
    struct pollfd sources[] = {
        {self->coap.socket, POLLIN, 0}, {self->wakeup, POLLIN, 0}, {http->events, POLLIN, 0}};
    if (poll(sources, http->daemon != NULL ? 3 : 2, http_listener_patience(http, milliseconds)) <
            0 &&
        errno != EINTR) {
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
    self->webhook.thread.stopping = true;
    const bool judged = checkin_queue_stop(&self->checkins);
    send_ready_answers(self);
    return worker_stop(&self->upkeep.thread) && judged && worker_stop(&self->webhook.thread) &&
           api_stop(&self->api);
}

void server_close(server *self) {
    api_close(&self->api);
    device_listener_close(&self->devices);
    listener_close(&self->coap);
    webhook_close(&self->webhook);
    checkin_queue_close(&self->checkins);
    upkeep_close(&self->upkeep);
    wakeup_close(&self->wakeup);
    key_watch_free(&self->keys);
    judge_close(&self->judge);
}
