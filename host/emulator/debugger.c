#include "host/emulator/debugger.h"

#include <errno.h>
#include <fcntl.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "host/base/error.h"
#include "host/base/process.h"

enum {
    QEMU_PATIENCE = 60000, /* milliseconds, for a reply */
    GDB_PATIENCE = 1000,   /* for it to hang up */
};

static const char *text_of(const buffer *packet) {
    return packet->size != 0 ? (const char *)packet->data : "";
}

static bool starts(const buffer *packet, const char *prefix) {
    return strncmp(text_of(packet), prefix, strlen(prefix)) == 0;
}

static void keep(buffer *kept, const void *packet, size_t size) {
    buffer_free(kept);
    buffer_append(kept, packet, size);
}

static void say(const gdb_line *line, const char *text) {
    gdb_line_send(line, text, strlen(text));
}

double debugger_clock(const debugger *self) {
    if (self == NULL) {
        return process_clock();
    }
    return (self->running ? process_clock() : self->stopped_at) - self->stopped_for;
}

static void set_running(debugger *self, bool running) {
    if (running && !self->running) {
        self->stopped_for += process_clock() - self->stopped_at;
    } else if (!running && self->running) {
        self->stopped_at = process_clock();
    }
    self->running = running;
    self->must_stop = false;
}

bool debugger_open(debugger *self, uint16_t port) {
    struct sockaddr_in address = {
        .sin_family = AF_INET, .sin_port = htons(port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof address;
    const int listener = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    *self = (debugger){.listener = listener > 0 ? listener : 0, .stopped_at = process_clock()};
    if (listener < 0 ||
        setsockopt(listener, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int)) != 0 ||
        setsockopt(listener, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int)) != 0 ||
        bind(listener, (struct sockaddr *)&address, size) != 0 || listen(listener, 1) != 0 ||
        getsockname(listener, (struct sockaddr *)&address, &size) != 0) {
        return FAIL(error_class_of_errno(errno), "cannot listen on 127.0.0.1:%u: %s", port,
                    strerror(errno));
    }
    self->port = ntohs(address.sin_port);
    return true;
}

static void close_qemu_end(debugger *self) {
    if (self->qemu_end != 0) {
        close(self->qemu_end);
    }
    self->qemu_end = 0;
}

bool debugger_begin_reset(debugger *self, double timeout) {
    int ends[2];
    close_qemu_end(self);
    gdb_line_close(&self->qemu);
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0 ||
        fcntl(ends[1], F_SETFD, 0) != 0) {
        return FAIL(ERROR_UNAVAILABLE, "cannot make a socket: %s", strerror(errno));
    }
    self->qemu.socket = ends[0];
    self->qemu_end = ends[1];
    self->deadline = timeout > 0 ? debugger_clock(self) + timeout : 0;
    return true;
}

/* A request of our own to a stopped QEMU, whose reply gdb does not see. */
static void ask(debugger *self, const char *packet) {
    AUTO_BUFFER reply = {0};
    say(&self->qemu, packet);
    gdb_line_receive(&self->qemu, QEMU_PATIENCE, &reply);
}

static void pass_on(debugger *self, const void *packet, size_t size) {
    keep(&self->request, packet, size);
    gdb_line_send(&self->qemu, packet, size);
}

/* Every hart, since one may be the watchdog and gdb would name only the other. */
static void resume(debugger *self) {
    pass_on(self, "c", 1);
    set_running(self, true);
}

/* Brings a new QEMU to where the session is. */
static void restore(debugger *self) {
    AUTO_BUFFER stop = {0};
    if (self->greeting.size != 0) {
        ask(self, text_of(&self->greeting));
        ask(self, "qXfer:features:read:target.xml:0,1"); /* or it would refuse to read a CSR */
    }
    say(&self->qemu, "?"); /* which also removes breakpoints */
    if (gdb_line_receive(&self->qemu, QEMU_PATIENCE, &stop) != GDB_PACKET) {
        return;
    }
    const char *points = text_of(&self->points);
    for (size_t at = 0; at < self->points.size; at += strlen(points + at) + 1) {
        ask(self, points + at);
    }
    if (self->must_stop) {
        gdb_line_send(&self->gdb, stop.data, stop.size);
        buffer_free(&self->request);
        set_running(self, false);
    } else if (self->request.size != 0) {
        gdb_line_send(&self->qemu, self->request.data, self->request.size);
    }
}

/* Stops the core for our own purposes. Had QEMU just ended, the next one stays stopped. */
static void halt(debugger *self) {
    AUTO_BUFFER reply = {0};
    if (self->running) {
        gdb_line_interrupt(&self->qemu);
    }
    if (self->request.size != 0) {
        gdb_line_receive(&self->qemu, QEMU_PATIENCE, &reply);
    }
    buffer_free(&self->request);
    set_running(self, false);
}

/* The device runs on as if it had no debugger, and another may come. */
static void detach(debugger *self) {
    if (self->attached) {
        halt(self);
        ask(self, "?");
        buffer_free(&self->points);
        resume(self);
    }
    self->attached = false;
}

/* QEMU's `monitor` commands can run programs, and any local user can connect. It would also decode
 * such a name from escapes. The other is a mode that gdb_line does not have. */
static bool is_withheld(const buffer *packet) {
    const char *text = text_of(packet);
    return packet->size == 0 || starts(packet, "qRcmd") || starts(packet, "QStartNoAckMode") ||
           strcspn(text, "}*") < strcspn(text, ",:;");
}

static void serve(debugger *self, const buffer *packet) {
    const char *text = text_of(packet);
    if (is_withheld(packet)) {
        say(&self->gdb, "");
    } else if (text[0] == 'D') {
        say(&self->gdb, "OK");
        detach(self);
    } else if (text[0] == 'k' || starts(packet, "vKill")) {
        say(&self->gdb, "OK");
        say(&self->qemu, "k");
        self->killed = true;
    } else if (text[0] == 's' || text[0] == 'S' || starts(packet, "vCont;s") ||
               starts(packet, "vCont;S")) {
        pass_on(self, packet->data, packet->size);
        set_running(self, true);
        self->must_stop = true;
    } else if (text[0] == 'c' || text[0] == 'C' || starts(packet, "vCont;")) {
        resume(self);
    } else {
        if (starts(packet, "qSupported")) {
            keep(&self->greeting, packet->data, packet->size);
        }
        pass_on(self, packet->data, packet->size);
    }
}

/* False if there was nothing to hear. */
static bool hear_gdb(debugger *self) {
    AUTO_BUFFER packet = {0};
    const gdb_event event = gdb_line_receive(&self->gdb, 0, &packet);
    if (event == GDB_CLOSED) {
        detach(self);
    } else if (event == GDB_INTERRUPT && self->attached && self->running) {
        gdb_line_interrupt(&self->qemu);
        self->must_stop = true;
    } else if (event == GDB_PACKET) {
        if (!self->attached) {
            halt(self);
        }
        self->attached = true;
        if (self->request.size == 0) { /* gdb makes one request at a time */
            serve(self, &packet);
        }
    }
    return event == GDB_PACKET || event == GDB_INTERRUPT;
}

/* Follows a Z packet, which sets a point, or the z packet that removes it. */
static void note_point(buffer *points, const char *request) {
    if (request[0] == 'Z') {
        buffer_append(points, request, strlen(request) + 1);
        return;
    }
    for (size_t at = 0, size = 0; request[0] == 'z' && at < points->size; at += size) {
        char *point = (char *)points->data + at;
        size = strlen(point) + 1;
        if (strcmp(point + 1, request + 1) == 0) {
            points->size -= size;
            memmove(point, point + size, points->size - at);
            return;
        }
    }
}

static void hear_qemu(debugger *self) {
    AUTO_BUFFER reply = {0};
    /* QEMU's end is a reset or the run's end, and it cannot tell which. */
    if (gdb_line_receive(&self->qemu, 0, &reply) != GDB_PACKET || self->request.size == 0 ||
        (self->running && starts(&reply, "W"))) {
        return;
    }
    if (strcmp(text_of(&reply), "OK") == 0) {
        note_point(&self->points, text_of(&self->request));
    }
    buffer_free(&self->request);
    set_running(self, false);
    if (self->attached) {
        gdb_line_send(&self->gdb, reply.data, reply.size);
    } else {
        resume(self);
    }
}

/* A connection that has said nothing, such as a probe of the port, gives way to the next. */
static void accept_gdb(debugger *self) {
    const int connection = accept4(self->listener, NULL, NULL, SOCK_CLOEXEC);
    if (connection > 0 && self->attached) {
        close(connection);
    } else if (connection > 0) {
        gdb_line_close(&self->gdb);
        self->gdb.socket = connection;
    }
}

void debugger_pump(debugger *self, int milliseconds) {
    if (self->qemu_end != 0) {
        close_qemu_end(self);
        restore(self);
    }
    if (self->qemu.socket == 0 || self->killed) {
        poll(NULL, 0, milliseconds); /* gdb waits for the next QEMU */
        return;
    }
    struct pollfd waits[] = {{self->listener, POLLIN, 0},
                             {self->qemu.socket, POLLIN, 0},
                             {self->gdb.socket != 0 ? self->gdb.socket : -1, POLLIN, 0}};
    poll(waits, sizeof waits / sizeof waits[0], milliseconds);
    hear_qemu(self);
    while (!self->killed && hear_gdb(self)) {
    }
    accept_gdb(self);
    if (self->running && self->deadline > 0 && debugger_clock(self) >= self->deadline) {
        gdb_line_interrupt(&self->qemu);
        say(&self->qemu, "k");
        self->killed = self->timed_out = true;
    }
}

void debugger_report_exit(debugger *self, int status) {
    if (self->attached && self->running) {
        AUTO_TEXT ended = text_format("W%02x", (unsigned)status);
        say(&self->gdb, ended);
    }
}

void debugger_close(debugger *self) {
    if (self->attached) {
        /* Closing with its acknowledgement unread would reset the connection. */
        AUTO_BUFFER ignored = {0};
        gdb_line_receive(&self->gdb, GDB_PATIENCE, &ignored);
    }
    if (self->listener != 0) {
        close(self->listener);
    }
    close_qemu_end(self);
    gdb_line_close(&self->gdb);
    gdb_line_close(&self->qemu);
    buffer_free(&self->greeting);
    buffer_free(&self->points);
    buffer_free(&self->request);
    *self = (debugger){0};
}
