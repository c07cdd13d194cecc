/* Serial recovery's line. */
#include "ports/qemu-common/port.h"

static bool read_byte(void *context, uint8_t *byte) {
    (void)context;
    *byte = pqb_harness_uart_read();
    return true;
}

static void write_bytes(void *context, const void *data, uint32_t size) {
    (void)context;
    pqb_harness_uart_write(data, size);
}

const pqb_serial pqb_harness_serial = {
    .read = read_byte, .write = write_bytes, .prompt_size = 128 << 10};
