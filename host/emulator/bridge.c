#include "host/emulator/bridge.h"

#include <errno.h>
#include <netdb.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "host/base/error.h"
#include "host/base/process.h"

#define SCHEME "coap://"
#define DEFAULT_PORT "5683"

/* Long enough for a server that was started just now to open its port. */
static const double grace_seconds = 1.0;

/* Reads what follows the host: nothing or ":PORT", and perhaps a slash. NULL if it is neither. */
static char *read_port(const char *rest) {
    const size_t digits = *rest == ':' ? strspn(rest + 1, "0123456789") : 0;
    const char *end = digits != 0 ? rest + 1 + digits : rest;
    const unsigned long number = strtoul(digits != 0 ? rest + 1 : DEFAULT_PORT, NULL, 10);
    const bool valid = (*end == '\0' || strcmp(end, "/") == 0) && number >= 1 && number <= 65535;
    return valid ? text_format("%lu", number) : NULL;
}

static bool split_url(const char *url, char **host, char **port) {
    if (strncasecmp(url, SCHEME, strlen(SCHEME)) != 0) {
        return false;
    }
    const char *start = url + strlen(SCHEME);
    const size_t bracket = *start == '[';
    const size_t length = strcspn(start + bracket, bracket ? "]" : ":/");
    const char *rest = start + bracket + length;
    if (length == 0 || (bracket && *rest != ']')) {
        return false;
    }
    *host = text_format("%.*s", (int)length, start + bracket);
    *port = read_port(rest + bracket);
    return *port != NULL;
}

/* A name such as localhost may have addresses of both kinds, and servers listen on IPv4 unless they
 * are told otherwise. */
static bool resolve(bridge *self, const char *url) {
    AUTO_TEXT host = NULL;
    AUTO_TEXT port = NULL;
    if (!split_url(url, &host, &port)) {
        return FAIL(ERROR_INPUT, "'%s' is not coap://HOST:PORT, as in coap://127.0.0.1:5683", url);
    }
    const struct addrinfo hints = {.ai_socktype = SOCK_DGRAM, .ai_flags = AI_NUMERICSERV};
    struct addrinfo *found = NULL;
    const int result = getaddrinfo(host, port, &hints, &found);
    if (result != 0 || found == NULL) {
        return FAIL(result == EAI_AGAIN ? ERROR_UNAVAILABLE : ERROR_INPUT, "%s: %s", host,
                    gai_strerror(result));
    }
    const struct addrinfo *chosen = found;
    for (const struct addrinfo *next = found; next != NULL; next = next->ai_next) {
        chosen = chosen->ai_family != AF_INET && next->ai_family == AF_INET ? next : chosen;
    }
    self->server_size = chosen->ai_addrlen;
    memcpy(&self->server, chosen->ai_addr, chosen->ai_addrlen);
    freeaddrinfo(found);
    return true;
}

static void close_file(int *file) {
    if (*file > 0) {
        close(*file);
    }
    *file = 0;
}

/* The old socket closes last, so the new one has another port. On failure the old one stays. */
static bool renew_port(bridge *self) {
    int fresh = socket(self->server.ss_family, SOCK_DGRAM | SOCK_CLOEXEC, 0);
    if (fresh < 0 || connect(fresh, (struct sockaddr *)&self->server, self->server_size) != 0) {
        close_file(&fresh);
        return false;
    }
    close_file(&self->udp);
    self->udp = fresh;
    return true;
}

bool bridge_open(bridge *self, const char *url) {
    int line[2];
    if (!resolve(self, url)) {
        return false;
    }
    if (!renew_port(self) || socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, line) != 0) {
        return FAIL(ERROR_UNAVAILABLE, "%s: %s", url, strerror(errno));
    }
    self->device_end = line[0];
    self->host_end = line[1];
    return true;
}

static void append_byte(void *frame, uint8_t byte) {
    buffer_append(frame, &byte, 1);
}

/* Like a radio, it drops what a device leaves unread for too long. */
static bool tell_device(const bridge *self, virt_frame_kind kind, const uint8_t *data,
                        uint32_t size) {
    AUTO_BUFFER frame = {0};
    virt_frame_write(kind, data, size, append_byte, &frame);
    return send(self->host_end, frame.data, frame.size, MSG_DONTWAIT | MSG_NOSIGNAL) > 0;
}

/* A server that has answered may be restarting, so then the device is left to its timeouts. */
static void note_refusal(bridge *self) {
    const double now = process_clock();
    self->refused_since = self->refused_since != 0 ? self->refused_since : now;
    if (!self->heard && now - self->refused_since >= grace_seconds) {
        (void)tell_device(self, VIRT_FRAME_UNREACHABLE, NULL, 0);
    }
}

static void from_server(bridge *self) {
    uint8_t datagram[VIRT_MAX_DATAGRAM];
    const ssize_t size = recv(self->udp, datagram, sizeof datagram, MSG_DONTWAIT | MSG_TRUNC);
    if (size < 0 && errno != EAGAIN && errno != EINTR) {
        note_refusal(self);
    } else if (size > 0 && (size_t)size <= sizeof datagram &&
               tell_device(self, VIRT_FRAME_DATAGRAM, datagram, (uint32_t)size)) {
        self->heard = true;
        self->traffic.received += (uint64_t)size;
    }
}

static void take_frame(bridge *self, const uint8_t *frame, uint32_t size) {
    if (frame[0] == VIRT_FRAME_RENEW) {
        (void)renew_port(self);
    } else if (frame[0] == VIRT_FRAME_DATAGRAM) {
        self->traffic.sent += size - 1;
        if (send(self->udp, frame + 1, size - 1, MSG_DONTWAIT) < 0 && errno != EAGAIN) {
            note_refusal(self);
        }
    }
}

/* False if nothing was waiting. */
static bool from_device(bridge *self) {
    uint8_t bytes[4096];
    const ssize_t count = recv(self->host_end, bytes, sizeof bytes, MSG_DONTWAIT);
    for (ssize_t i = 0; i < count; i++) {
        const uint32_t size = virt_frame_read(&self->reader, bytes[i]);
        if (size != 0) {
            take_frame(self, self->reader.bytes, size);
        }
    }
    return count > 0;
}

void bridge_pump(bridge *self, int milliseconds) {
    struct pollfd ends[] = {{.fd = self->host_end, .events = POLLIN},
                            {.fd = self->udp, .events = POLLIN}};
    if (poll(ends, 2, milliseconds) <= 0) {
        return;
    }
    if (ends[1].revents != 0) {
        from_server(self);
    }
    if (ends[0].revents != 0) {
        (void)from_device(self);
    }
}

radio_traffic bridge_end_reset(bridge *self) {
    uint8_t unread[4096];
    while (from_device(self)) {
    }
    while (recv(self->device_end, unread, sizeof unread, MSG_DONTWAIT) > 0) {
    }
    const radio_traffic traffic = self->traffic;
    self->traffic = (radio_traffic){0};
    self->reader = (virt_frame_reader){0};
    return traffic;
}

void bridge_close(bridge *self) {
    close_file(&self->udp);
    close_file(&self->device_end);
    close_file(&self->host_end);
}
