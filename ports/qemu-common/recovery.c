#include "lib/recovery/recovery.h"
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

void pqb_harness_recover(pqb_boot *boot) {
    static const pqb_serial uart = {
        .read = read_byte, .write = write_bytes, .prompt_size = 128 << 10};
    if (pqb_harness_hidden_page.sensors.serial == 0) {
        pqb_harness_refuse();
    }
    pqb_recovery_serve(&boot->updater, &uart);
    pqb_harness_reset();
}
