#include "host/server/listener.h"

#include <errno.h>
#include <netdb.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "host/server/filter.h"

enum {
    /* Nothing is kept in libcoap's sessions, and it walks all of them for each datagram. */
    MAX_IDLE_PEERS = 16,
    WAKE_MILLISECONDS = 250,
};

static volatile sig_atomic_t stopping;

static void stop(int number) {
    (void)number;
    stopping = 1;
}

/* libcoap's messages name peers. */
static void discard_log(coap_log_t level, const char *message) {
    (void)level;
    (void)message;
}

static bool resolve(const char *text, coap_address_t *address) {
    const char *colon = strrchr(text, ':');
    const char *port = colon != NULL ? colon + 1 : "";
    const int length = colon != NULL ? (int)(colon - text) : 0;
    const int bracket = length >= 2 && text[0] == '[' && text[length - 1] == ']';
    AUTO_TEXT host = text_format("%.*s", length - 2 * bracket, text + bracket);
    if (*host == '\0' || (!bracket && strchr(host, ':') != NULL) || *port == '\0' ||
        strspn(port, "0123456789") != strlen(port) || strtoul(port, NULL, 10) > UINT16_MAX) {
        return FAIL(ERROR_INPUT,
                    "--listen: '%s' is not ADDR:PORT, as in 127.0.0.1:5683 or [::]:5683", text);
    }
    const struct addrinfo hints = {.ai_socktype = SOCK_DGRAM, .ai_flags = AI_NUMERICSERV};
    struct addrinfo *found = NULL;
    const int result = getaddrinfo(host, port, &hints, &found);
    if (result != 0) {
        return FAIL(ERROR_INPUT, "cannot listen on %s: %s", text, gai_strerror(result));
    }
    coap_address_init(address);
    address->size = found->ai_addrlen;
    memcpy(&address->addr, found->ai_addr, found->ai_addrlen);
    freeaddrinfo(found);
    return true;
}

/* libcoap sets SO_REUSEADDR, with which it would silently take another server's port. A trial
 * without that finds the clash, and also chooses the port for 0. */
static bool try_address(const char *text, coap_address_t *address) {
    const int trial = socket(address->addr.sa.sa_family, SOCK_DGRAM | SOCK_CLOEXEC, 0);
    const bool is_free = (trial >= 0 && bind(trial, &address->addr.sa, address->size) == 0 &&
                          getsockname(trial, &address->addr.sa, &address->size) == 0) ||
                         FAIL(ERROR_INPUT, "cannot listen on %s: %s", text, strerror(errno));
    if (trial >= 0) {
        close(trial);
    }
    return is_free;
}

bool listener_open(listener *self, const char *address) {
    coap_startup();
    coap_set_log_handler(discard_log);
    coap_set_log_level(0);
    coap_address_t local;
    if (!resolve(address, &local) || !try_address(address, &local)) {
        return false;
    }
    self->state = calloc(1, sizeof *self->state);
    self->context = coap_new_context(NULL);
    if (self->state == NULL || self->context == NULL ||
        coap_new_endpoint(self->context, &local, COAP_PROTO_UDP) == NULL) {
        return FAIL(ERROR_INPUT, "cannot listen on %s", address);
    }
    self->socket = filter_attach(&local);
    if (self->socket < 0) {
        return FAIL(ERROR_INPUT, "cannot filter datagrams on %s: %s", address, strerror(errno));
    }
    coap_context_set_max_idle_sessions(self->context, MAX_IDLE_PEERS);
    self->port = coap_address_get_port(&local);
    self->url =
        text_format("coap://%.*s:%u", (int)(strrchr(address, ':') - address), address, self->port);
    return resources_add(self->context, self->state) && bell_open(&self->bell);
}

bool listener_connect(listener *self, const char *location, key_watch *keys) {
    resource_state *state = self->state;
    state->log.activity = "requests";
    return server_open(keys->server, location) &&
           stamper_init(&state->stamps, keys->server->fleet.secret) &&
           checkin_queue_open(&state->checkins, keys->server, self->bell) &&
           upkeep_open(&state->upkeep, location, keys, self->bell);
}

bool listener_start(listener *self) {
    const struct sigaction action = {.sa_handler = stop};
    signal(SIGPIPE, SIG_IGN); /* whoever reads the log may go away */
    return ((sigaction(SIGTERM, &action, NULL) == 0 && sigaction(SIGINT, &action, NULL) == 0) ||
            FAIL(ERROR_INPUT, "cannot catch signals: %s", strerror(errno))) &&
           worker_start(&self->state->checkins.thread) && worker_start(&self->state->upkeep.thread);
}

static void send_ready_answers(listener *self) {
    checkin_queue_collect(&self->state->checkins);
    postponed_resume(&self->state->postponed);
}

bool listener_turn(listener *self, int milliseconds) {
    struct pollfd sources[] = {{self->socket, POLLIN, 0}, {self->bell, POLLIN, 0}};
    if ((poll(sources, 2, milliseconds) < 0 ||
         (sources[0].revents != 0 && coap_io_process(self->context, COAP_IO_NO_WAIT) < 0)) &&
        errno != EINTR) {
        return FAIL(ERROR_INPUT, "cannot wait for datagrams: %s", strerror(errno));
    }
    if (sources[1].revents != 0) {
        bell_await(self->bell, 0);
    }
    send_ready_answers(self);
    if (error_recorded() != ERROR_NONE) {
        trouble_report(&self->state->log);
    }
    return true;
}

bool listener_run(listener *self) {
    while (!stopping) {
        if (!listener_turn(self, WAKE_MILLISECONDS)) {
            return false;
        }
    }
    return true;
}

bool listener_stop(listener *self) {
    const bool judged = worker_stop(&self->state->checkins.thread);
    send_ready_answers(self);
    return worker_stop(&self->state->upkeep.thread) && judged;
}

void listener_close(listener *self) {
    if (self->state != NULL) {
        postponed_free(&self->state->postponed);
        checkin_queue_close(&self->state->checkins);
        upkeep_close(&self->state->upkeep);
        stamper_free(&self->state->stamps);
    }
    if (self->context != NULL) {
        coap_free_context(self->context);
    }
    bell_close(&self->bell);
    free(self->state);
    free(self->url);
    *self = (listener){0};
}
