#include "host/server/coap/listener.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <unistd.h>

#include "host/server/coap/filter.h"
#include "host/server/service/address.h"

enum {
    /* Nothing is kept in libcoap's sessions, and it walks all of them for each datagram. */
    MAX_IDLE_PEERS = 16,
};

/* libcoap's messages name peers. */
static void discard_log(coap_log_t level, const char *message) {
    (void)level;
    (void)message;
}

static bool resolve(const char *text, coap_address_t *address) {
    socket_address found;
    if (!address_resolve(text, &found)) {
        return false;
    }
    coap_address_init(address);
    address->size = found.size;
    memcpy(&address->addr, &found.six, found.size);
    return true;
}

/* libcoap sets SO_REUSEADDR, with which it would silently take another server's port. A trial
 * without that finds the clash, and also chooses the port for 0. Returns the descriptor that the
 * trial had, which is free again; or -1. */
static int try_address(const char *text, coap_address_t *address) {
    const int trial = socket(address->addr.sa.sa_family, SOCK_DGRAM | SOCK_CLOEXEC, 0);
    const bool is_free =
        (trial >= 0 && bind(trial, &address->addr.sa, address->size) == 0 &&
         getsockname(trial, &address->addr.sa, &address->size) == 0) ||
        FAIL(error_class_of_errno(errno), "cannot listen on %s: %s", text, strerror(errno));
    if (trial >= 0) {
        close(trial);
    }
    return is_free ? trial : -1;
}

static bool is_bound_to(int socket, const coap_address_t *address) {
    coap_address_t bound;
    coap_address_init(&bound);
    return getsockname(socket, &bound.addr.sa, &bound.size) == 0 &&
           coap_address_equals(&bound, address);
}

/* libcoap has no call that gives or takes an endpoint's socket. But POSIX gives a new socket the
 * lowest free descriptor, which is the one that the trial has just closed. */
static bool bind_endpoint(listener *self, const char *text, coap_address_t *local) {
    self->socket = try_address(text, local);
    if (self->socket < 0) {
        return false;
    }
    if (coap_new_endpoint(self->context, local, COAP_PROTO_UDP) == NULL) {
        return FAIL(ERROR_UNAVAILABLE, "cannot listen on %s", text);
    }
    if (!is_bound_to(self->socket, local)) {
        return FAIL(ERROR_INTERNAL, "cannot listen on %s: libcoap took another descriptor", text);
    }
    return filter_attach(self->socket) ||
           FAIL(ERROR_UNAVAILABLE, "cannot filter datagrams on %s: %s", text, strerror(errno));
}

bool listener_open(listener *self, const char *address) {
    coap_startup();
    coap_set_log_handler(discard_log);
    coap_set_log_level(0);
    self->state = calloc(1, sizeof *self->state);
    self->context = coap_new_context(NULL);
    if (self->state == NULL || self->context == NULL) {
        return FAIL(ERROR_UNAVAILABLE, "cannot set up libcoap: %s", strerror(errno));
    }
    coap_address_t local;
    if (!resolve(address, &local) || !bind_endpoint(self, address, &local)) {
        return false;
    }
    coap_context_set_max_idle_sessions(self->context, MAX_IDLE_PEERS);
    self->port = coap_address_get_port(&local);
    self->url = address_url("coap", address, self->port);
    return resources_add(self->context, self->state);
}

bool listener_connect(listener *self, const uint8_t secret[FLEET_SECRET_SIZE],
                      checkin_queue *checkins, upkeep *blobs, rate_limit *limit, server_log log) {
    self->state->limit = limit;
    self->state->checkins = checkins;
    self->state->upkeep = blobs;
    self->state->failures = (failure_log){.log = log, .activity = "requests"};
    return challenger_init(&self->state->challenges, secret);
}

/* coap_io_process would also walk the sessions and set a timer before it looks. */
bool listener_receive(listener *self) {
    struct epoll_event events[2]; /* its socket and its timer */
    const int count = epoll_wait(coap_context_get_coap_fd(self->context), events, 2, 0);
    if (count > 0) {
        coap_io_do_epoll(self->context, events, (size_t)count);
    }
    return count >= 0 || errno == EINTR ||
           FAIL(ERROR_UNAVAILABLE, "cannot receive datagrams: %s", strerror(errno));
}

void listener_resume(listener *self) {
    postponed_resume(&self->state->postponed);
}

void listener_log_failure(listener *self) {
    if (error_recorded() != ERROR_NONE) {
        failure_log_report(&self->state->failures);
    }
}

void listener_close(listener *self) {
    if (self->state != NULL) {
        postponed_free(&self->state->postponed);
        challenger_free(&self->state->challenges);
    }
    if (self->context != NULL) {
        coap_free_context(self->context);
    }
    free(self->state);
    free(self->url);
    *self = (listener){0};
}
