/* The application's link: frames over a serial line, which `pqboot run --server` carries by UDP. */
#include "pqboot/link.h"

#include "lib/crypto/bytes.h"
#include "lib/format/link_frames.h"
#include "ports/qemu-common/link_uart.h"

enum {
    MILLISECOND = 1000000
};

static virt_frame_reader reader;

static uint32_t milliseconds(void *context) {
    (void)context;
    return (uint32_t)(pqb_harness_link_nanoseconds() / MILLISECOND);
}

static void put(void *context, uint8_t byte) {
    (void)context;
    pqb_harness_link_put(byte);
}

static bool send(void *context, const uint8_t *datagram, uint32_t size) {
    virt_frame_write(VIRT_FRAME_DATAGRAM, datagram, size, put, context);
    return true;
}

static void renew(void *context) {
    virt_frame_write(VIRT_FRAME_RENEW, NULL, 0, put, context);
}

/* The size of the next whole frame, or 0 at the deadline. */
static uint32_t await_frame(uint64_t deadline) {
    uint32_t size = 0;
    while (size == 0) {
        uint8_t byte = 0;
        if (pqb_harness_link_get(&byte)) {
            size = virt_frame_read(&reader, byte);
        } else if (pqb_harness_link_nanoseconds() < deadline) {
            pqb_harness_link_idle(deadline);
        } else {
            break;
        }
    }
    return size;
}

static bool receive(void *context, uint8_t *datagram, uint32_t capacity, uint32_t timeout_ms,
                    uint32_t *size) {
    (void)context;
    const uint32_t frame =
        await_frame(pqb_harness_link_nanoseconds() + (uint64_t)timeout_ms * MILLISECOND);
    *size = frame != 0 && frame - 1 <= capacity ? frame - 1 : 0;
    pqb_copy(datagram, reader.bytes + 1, *size);
    return frame == 0 || reader.bytes[0] == VIRT_FRAME_DATAGRAM;
}

const pqb_link *pqb_board_link(void) {
    static const pqb_link link = {send, receive, milliseconds, renew, NULL};
    return pqb_harness_link_start() ? &link : NULL;
}
