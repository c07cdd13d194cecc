/* One end of gdb's remote serial protocol, over a socket. It does the framing and the
 * acknowledgements, and leaves a packet's text as it travels, with any escapes. */
#ifndef PQB_HOST_EMULATOR_GDB_LINE_H
#define PQB_HOST_EMULATOR_GDB_LINE_H

#include <stdbool.h>

#include "host/base/buffer.h"

enum {
    GDB_LARGEST_PACKET = 16384
};

/* Start with {0}. The descriptor is 0 while it is not open. */
typedef struct {
    int socket;
    buffer unread;
} gdb_line;

typedef enum {
    GDB_NOTHING, /* for now */
    GDB_PACKET,
    GDB_INTERRUPT,
    GDB_CLOSED, /* by the other end, or here because what it sent is not this protocol */
} gdb_event;

/* The next thing that has come, or comes with at most this wait between its parts. */
gdb_event gdb_line_receive(gdb_line *self, int milliseconds, buffer *packet);

/* A failure shows at the next receive. */
void gdb_line_send(const gdb_line *self, const void *packet, size_t size);
void gdb_line_interrupt(const gdb_line *self);

void gdb_line_close(gdb_line *self);

#endif
