#include "core/recovery.h"
#include "ports/qemu-virt/port.h"

static bool read_byte(void *context, uint8_t *byte) {
    (void)context;
    *byte = virt_uart_read();
    return true;
}

static void write_bytes(void *context, const void *data, uint32_t size) {
    (void)context;
    virt_uart_write(data, size);
}

void virt_recover(pqb_boot *boot) {
    static const pqb_serial uart = {read_byte, write_bytes, NULL};
    if (VIRT_HIDDEN_PAGE->sensors.serial == 0) {
        virt_refuse();
    }
    pqb_recovery_serve(boot, &uart);
    virt_reset();
}
