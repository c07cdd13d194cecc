/* What `run --gdb` reads from its port, and from the QEMU of each reset. */
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "host/emulator/debugger.h"
#include "tests/fuzz/support/fuzz.h"

enum {
    MAX_STEPS = 24,
    REPLIES = 16,
};

void fuzz_start(void) {
}

static void connect_ends(gdb_line *one, gdb_line *other) {
    int ends[2];
    assert_int_equal(socketpair(AF_UNIX, SOCK_STREAM, 0, ends), 0);
    one->socket = ends[0];
    other->socket = ends[1];
}

/* A packet arrives whole, at its last byte, however it was split. */
static void cross_line(span *input) {
    gdb_line sender = {0};
    gdb_line tap = {0};
    gdb_line relay = {0};
    gdb_line receiver = {0};
    AUTO_BUFFER packet = {0};
    connect_ends(&sender, &tap);
    connect_ends(&relay, &receiver);
    const size_t piece = 1 + take_byte(input) % 8;
    gdb_line_send(&sender, input->data, input->size);
    gdb_event event = GDB_NOTHING;
    uint8_t bytes[8];
    for (ssize_t size;
         event == GDB_NOTHING && (size = recv(tap.socket, bytes, piece, MSG_DONTWAIT)) > 0;) {
        assert_int_equal(write(relay.socket, bytes, (size_t)size), size);
        event = gdb_line_receive(&receiver, 0, &packet);
    }
    if (memchr(input->data, '#', input->size) == NULL) {
        const bool framed = memchr(input->data, '$', input->size) == NULL;
        assert_int_equal(event, framed ? GDB_PACKET : GDB_CLOSED);
        assert_true(!framed || (packet.data != NULL && packet.size == input->size &&
                                memcmp(packet.data, input->data, packet.size) == 0));
    }
    gdb_line_close(&sender);
    gdb_line_close(&tap);
    gdb_line_close(&relay);
    gdb_line_close(&receiver);
}

/* Nothing that a QEMU was sent is for its monitor, even once decoded. */
static void end_qemu(gdb_line *qemu) {
    AUTO_BUFFER packet = {0};
    for (gdb_event event;
         qemu->socket != 0 && (event = gdb_line_receive(qemu, 0, &packet)) != GDB_NOTHING;) {
        if (event == GDB_PACKET) {
            const char *text = (const char *)packet.data;
            assert_true(strncmp(text, "qRcmd", 5) != 0 &&
                        strcspn(text, "}*") >= strcspn(text, ",:;"));
        }
    }
    gdb_line_close(qemu);
}

/* Its replies wait from the start, and then it ends, so that nothing blocks. */
static void start_qemu(debugger *self, gdb_line *qemu, span *input) {
    static const char *const replies[] = {"OK", "T05thread:01;", "E22", "W00"};
    end_qemu(qemu);
    assert_true(debugger_begin_reset(self, 0));
    qemu->socket = dup(self->qemu_end);
    uint32_t choices = take_number(input, 4);
    for (unsigned i = 0; i < REPLIES; i++, choices /= COUNT_OF(replies)) {
        const char *reply = replies[choices % COUNT_OF(replies)];
        gdb_line_send(qemu, reply, strlen(reply));
    }
    shutdown(qemu->socket, SHUT_WR);
}

static void send_request(const gdb_line *gdb, uint8_t how, span bytes) {
    static const char *const starts[] = {"",  "qSupported", "Z0,", "z0,",   "vCont;c", "vCont;s",
                                         "D", "vKill",      "m",   "qRcmd", "}QRcmd"};
    AUTO_BUFFER packet = {0};
    buffer_printf(&packet, "%s", starts[how % COUNT_OF(starts)]);
    buffer_append(&packet, bytes.data, bytes.size);
    gdb_line_send(gdb, packet.data, packet.size);
}

static void hold_session(span *input) {
    AUTO_DEBUGGER self = {0};
    gdb_line gdb = {0};
    gdb_line qemu = {0};
    connect_ends(&gdb, &self.gdb);
    start_qemu(&self, &qemu, input);
    for (unsigned step = 0; step < MAX_STEPS && input->size > 0; step++) {
        const uint8_t how = take_byte(input);
        if (how % 4 == 0) {
            start_qemu(&self, &qemu, input);
        } else if (how % 4 == 1) {
            const span bytes = take_bytes(input, how / 4);
            (void)send(gdb.socket, bytes.data, bytes.size, MSG_NOSIGNAL);
        } else {
            send_request(&gdb, how / 4, take_bytes(input, take_byte(input) % 16));
        }
        debugger_pump(&self, 0);
        assert_true(self.attached || self.points.size == 0);
    }
    end_qemu(&qemu);
    gdb_line_close(&gdb);
}

void fuzz_one(span *input) {
    (take_byte(input) % 4 == 0 ? cross_line : hold_session)(input);
}
