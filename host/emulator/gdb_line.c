#include "host/emulator/gdb_line.h"

#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>
#include <sys/socket.h>
#include <unistd.h>

enum {
    INTERRUPT = 3,
    TRAILER_SIZE = 3, /* '#' and the checksum's two digits */
};

static void put(const gdb_line *self, const void *bytes, size_t size) {
    if (self->socket != 0) {
        (void)send(self->socket, bytes, size, MSG_NOSIGNAL);
    }
}

static void make_trailer(const uint8_t *packet, size_t size, char out[TRAILER_SIZE + 1]) {
    uint8_t sum = 0;
    for (size_t i = 0; i < size; i++) {
        sum += packet[i];
    }
    snprintf(out, TRAILER_SIZE + 1, "#%02x", sum);
}

void gdb_line_send(const gdb_line *self, const void *packet, size_t size) {
    char trailer[TRAILER_SIZE + 1];
    AUTO_BUFFER frame = {0};
    make_trailer(packet, size, trailer);
    buffer_append(&frame, "$", 1);
    buffer_append(&frame, packet, size);
    buffer_append(&frame, trailer, TRAILER_SIZE);
    put(self, frame.data, frame.size);
}

void gdb_line_interrupt(const gdb_line *self) {
    put(self, &(uint8_t){INTERRUPT}, 1);
}

static void drop(buffer *unread, size_t size) {
    unread->size -= size;
    memmove(unread->data, unread->data + size, unread->size);
}

/* A socket loses no bytes, so a wrong checksum is another protocol too. */
static gdb_event take_packet(gdb_line *self, buffer *packet) {
    const uint8_t *text = self->unread.data + 1;
    const size_t available = self->unread.size - 1;
    const uint8_t *end = memchr(text, '#', available);
    const size_t size = end != NULL ? (size_t)(end - text) : available;
    if (size > GDB_LARGEST_PACKET || memchr(text, '$', size) != NULL) {
        return GDB_CLOSED;
    }
    if (available < size + TRAILER_SIZE) {
        return GDB_NOTHING;
    }
    char trailer[TRAILER_SIZE + 1];
    make_trailer(text, size, trailer);
    if (strncasecmp(trailer, (const char *)text + size, TRAILER_SIZE) != 0) {
        return GDB_CLOSED;
    }
    buffer_free(packet);
    buffer_append(packet, text, size);
    drop(&self->unread, 1 + size + TRAILER_SIZE);
    put(self, "+", 1);
    return GDB_PACKET;
}

static gdb_event take(gdb_line *self, buffer *packet) {
    while (self->unread.size > 0) {
        const uint8_t first = self->unread.data[0];
        if (first == '$') {
            return take_packet(self, packet);
        }
        drop(&self->unread, 1);
        if (first != '+' && first != '-') {
            return first == INTERRUPT ? GDB_INTERRUPT : GDB_CLOSED;
        }
    }
    return GDB_NOTHING;
}

gdb_event gdb_line_receive(gdb_line *self, int milliseconds, buffer *packet) {
    gdb_event event = self->socket != 0 ? take(self, packet) : GDB_CLOSED;
    struct pollfd wanted = {.fd = self->socket, .events = POLLIN};
    while (event == GDB_NOTHING && poll(&wanted, 1, milliseconds) > 0) {
        uint8_t bytes[4096];
        const ssize_t size = recv(self->socket, bytes, sizeof bytes, 0);
        buffer_append(&self->unread, bytes, size > 0 ? (size_t)size : 0);
        event = size > 0 ? take(self, packet) : GDB_CLOSED;
    }
    if (event == GDB_CLOSED) {
        gdb_line_close(self);
    }
    return event;
}

void gdb_line_close(gdb_line *self) {
    if (self->socket != 0) {
        close(self->socket);
    }
    buffer_free(&self->unread);
    self->socket = 0;
}
