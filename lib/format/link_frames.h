/* What crosses the link's serial line, for the driver and the host's bridge: SLIP frames
 * (RFC 1055), each with an END on both sides. A frame's first byte is its kind. */
#ifndef PQB_LIB_FORMAT_LINK_FRAMES_H
#define PQB_LIB_FORMAT_LINK_FRAMES_H

#include <stdbool.h>
#include <stdint.h>

typedef enum {
    VIRT_FRAME_DATAGRAM,
    VIRT_FRAME_RENEW,       /* to the host: take a new source port */
    VIRT_FRAME_UNREACHABLE, /* to the device: nothing listens at the server's address */
} virt_frame_kind;

enum {
    VIRT_MAX_DATAGRAM = 1280,
    SLIP_END = 0xC0,
    SLIP_ESCAPE = 0xDB,
    SLIP_ESCAPED_END = 0xDC,
    SLIP_ESCAPED_ESCAPE = 0xDD,
};

static inline void virt_frame_write(virt_frame_kind kind, const uint8_t *data, uint32_t size,
                                    void (*put)(void *context, uint8_t byte), void *context) {
    put(context, SLIP_END);
    put(context, (uint8_t)kind);
    for (uint32_t i = 0; i < size; i++) {
        if (data[i] == SLIP_END || data[i] == SLIP_ESCAPE) {
            put(context, SLIP_ESCAPE);
            put(context, data[i] == SLIP_END ? SLIP_ESCAPED_END : SLIP_ESCAPED_ESCAPE);
        } else {
            put(context, data[i]);
        }
    }
    put(context, SLIP_END);
}

/* Start with zeros. */
typedef struct {
    uint32_t size; /* it counts on past the end of `bytes` */
    bool escaped;
    uint8_t bytes[1 + VIRT_MAX_DATAGRAM];
} virt_frame_reader;

/* Takes one byte. If that ends a frame which fits, returns its size, kind included; otherwise 0. */
static inline uint32_t virt_frame_read(virt_frame_reader *reader, uint8_t byte) {
    const uint32_t size = reader->size;
    const bool escaped = reader->escaped;
    reader->escaped = byte == SLIP_ESCAPE;
    if (byte == SLIP_END) {
        reader->size = 0;
        return size <= sizeof reader->bytes ? size : 0;
    }
    if (!reader->escaped && reader->size++ < sizeof reader->bytes) {
        reader->bytes[size] = !escaped ? byte : byte == SLIP_ESCAPED_END ? SLIP_END : SLIP_ESCAPE;
    }
    return 0;
}

#endif
