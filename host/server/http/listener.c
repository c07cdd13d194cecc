#include "host/server/http/listener.h"

#include <errno.h>
#include <math.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include "host/base/decode.h"
#include "host/base/process.h"

#define TLS_PRIORITIES "NORMAL:-VERS-ALL:+VERS-TLS1.3:+VERS-TLS1.2"

enum {
    MAX_PEM = 1 << 16,
    MAX_HEADERS = 32 << 10,
};

bool http_listener_use_tls(http_listener *self, const char *certificate_file,
                           const char *key_file) {
    self->certificate_file = certificate_file;
    return text_read(certificate_file, MAX_PEM, &self->certificate) &&
           text_read(key_file, MAX_PEM, &self->key);
}

bool http_listener_bind(http_listener *self, const char *text, socket_address address) {
    const int yes = 1;
    self->socket = socket(address.any.sa_family, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    if (self->socket < 0 ||
        setsockopt(self->socket, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes) != 0 ||
        bind(self->socket, &address.any, address.size) != 0 ||
        listen(self->socket, SOMAXCONN) != 0 ||
        getsockname(self->socket, &address.any, &address.size) != 0) {
        return FAIL(error_class_of_errno(errno), "cannot listen on %s: %s", text, strerror(errno));
    }
    self->port =
        ntohs(address.any.sa_family == AF_INET6 ? address.six.sin6_port : address.four.sin_port);
    self->url = address_url(self->certificate_file != NULL ? "https" : "http", text, self->port);
    return true;
}

/* At its own limit libmicrohttpd stops accepting, and leaves the next clients to wait. */
static enum MHD_Result has_room(void *context, const struct sockaddr *address, socklen_t size) {
    (void)address;
    (void)size;
    const http_listener *self = context;
    return self->connections < self->service.max_connections ? MHD_YES : MHD_NO;
}

static double next_due(const http_listener *self) {
    return process_clock() +
           (self->request_seconds != 0 ? self->request_seconds : HTTP_REQUEST_SECONDS);
}

/* libmicrohttpd tells of a connection's end before it closes the socket. */
static void track(void *context, struct MHD_Connection *connection, void **kept,
                  enum MHD_ConnectionNotificationCode change) {
    http_listener *self = context;
    if (change == MHD_CONNECTION_NOTIFY_STARTED) {
        const int socket =
            MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd;
        *kept = deadline_add(&self->deadlines, socket, next_due(self));
        self->connections++;
    } else {
        deadline_remove(&self->deadlines, *kept);
        self->connections--;
    }
}

static deadline *deadline_of(struct MHD_Connection *connection) {
    return MHD_get_connection_info(connection, MHD_CONNECTION_INFO_SOCKET_CONTEXT)->socket_context;
}

static http_request *begin(const http_listener *self, struct MHD_Connection *connection,
                           const char *method, const char *path) {
    buffer memory = {0};
    buffer state = {0};
    http_request *request = (http_request *)buffer_extend(&memory, 0, sizeof *request);
    *request = (http_request){.connection = connection,
                              .method = strcmp(method, "HEAD") == 0 ? "GET" : method,
                              .path = path,
                              .state = buffer_extend(&state, 0, self->service.state_size)};
    const char *length = http_header(request, MHD_HTTP_HEADER_CONTENT_LENGTH);
    request->declared_size = length != NULL ? strtoull(length, NULL, 10) : 0;
    /* An answer at this point closes the connection, which a request with no body is spared. */
    if (request->declared_size != 0 ||
        http_header(request, MHD_HTTP_HEADER_TRANSFER_ENCODING) != NULL) {
        self->service.admit(self->service.context, request);
    }
    return request;
}

static enum MHD_Result handle(void *context, struct MHD_Connection *connection, const char *path,
                              const char *method, const char *version, const char *bytes,
                              size_t *size, void **kept) {
    (void)version;
    const http_listener *self = context;
    http_request *request = *kept;
    deadline *limit = deadline_of(connection);
    if (request == NULL) {
        *kept = request = begin(self, connection, method, path);
    } else if (*size == 0) {
        limit->due = INFINITY;
        self->service.answer(self->service.context, request);
    } else if (*size <= request->body_limit - request->body.size) {
        buffer_append(&request->body, bytes, *size);
        limit->due = limit->due + (double)*size / HTTP_BYTES_FOR_A_SECOND;
        *size = 0;
    } else {
        return MHD_NO; /* a body in chunks, in the middle of which no answer can be sent */
    }
    return request->is_broken ? MHD_NO : MHD_YES;
}

static void finish(void *context, struct MHD_Connection *connection, void **kept,
                   enum MHD_RequestTerminationCode how) {
    (void)how;
    deadline_of(connection)->due = next_due(context);
    http_request *request = *kept;
    if (request != NULL) {
        buffer_free(&request->body);
        free(request->state);
        free(request);
    }
    *kept = NULL;
}

static struct MHD_Daemon *start_daemon(http_listener *self) {
    const bool has_tls = self->certificate_file != NULL;
    const struct MHD_OptionItem tls[] = {
        {has_tls ? MHD_OPTION_HTTPS_MEM_CERT : MHD_OPTION_END, 0, self->certificate.data},
        {MHD_OPTION_HTTPS_MEM_KEY, 0, self->key.data},
        {MHD_OPTION_HTTPS_PRIORITIES, 0, (void *)TLS_PRIORITIES},
        {MHD_OPTION_END, 0, NULL},
    };
    const unsigned flags =
        self->service.has_threads
            ? MHD_USE_POLL_INTERNAL_THREAD | MHD_USE_THREAD_PER_CONNECTION | MHD_USE_ITC
            : MHD_USE_EPOLL | MHD_ALLOW_SUSPEND_RESUME;
    /* clang-format off */
    return MHD_start_daemon(flags | (has_tls ? MHD_USE_TLS : 0), 0, has_room, self, handle, self,
        MHD_OPTION_LISTEN_SOCKET, self->socket,
        MHD_OPTION_CONNECTION_LIMIT, self->service.max_connections + 1,
        MHD_OPTION_PER_IP_CONNECTION_LIMIT, self->service.max_from_one_address,
        MHD_OPTION_CONNECTION_TIMEOUT, (unsigned)HTTP_IDLE_SECONDS,
        MHD_OPTION_CONNECTION_MEMORY_LIMIT, (size_t)MAX_HEADERS,
        MHD_OPTION_NOTIFY_CONNECTION, track, self,
        MHD_OPTION_NOTIFY_COMPLETED, finish, self,
        MHD_OPTION_ARRAY, tls,
        MHD_OPTION_END);
    /* clang-format on */
}

bool http_listener_start(http_listener *self, http_service service) {
    sigset_t all;
    sigset_t former;
    self->service = service;
    if (!deadline_watch_start(&self->deadlines)) {
        return false;
    }
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &former);
    self->daemon = start_daemon(self);
    pthread_sigmask(SIG_SETMASK, &former, NULL);
    if (self->daemon == NULL) {
        return self->certificate_file != NULL
                   ? FAIL(ERROR_INPUT,
                          "%s: TLS needs a certificate in PEM, and its key with no passphrase",
                          self->certificate_file)
                   : FAIL(ERROR_UNAVAILABLE, "cannot start libmicrohttpd for %s", self->url);
    }
    self->socket = 0; /* it is the daemon's now */
    if (!service.has_threads) {
        self->events = MHD_get_daemon_info(self->daemon, MHD_DAEMON_INFO_EPOLL_FD)->epoll_fd;
    }
    return true;
}

void http_listener_run(http_listener *self) {
    (void)MHD_run(self->daemon);
}

int http_listener_patience(const http_listener *self, int milliseconds) {
    MHD_UNSIGNED_LONG_LONG limit = 0;
    return self->daemon != NULL && MHD_get_timeout(self->daemon, &limit) == MHD_YES &&
                   limit < (MHD_UNSIGNED_LONG_LONG)milliseconds
               ? (int)limit
               : milliseconds;
}

void http_listener_close(http_listener *self) {
    if (self->daemon != NULL) {
        MHD_stop_daemon(self->daemon);
    }
    deadline_watch_stop(&self->deadlines);
    if (self->socket > 0) {
        close(self->socket);
    }
    buffer_free(&self->certificate);
    buffer_free(&self->key);
    text_free(&self->url);
    *self = (http_listener){0};
}
