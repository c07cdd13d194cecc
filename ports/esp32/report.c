/* What the bootloader says on the console, and serial recovery there. */
#include "arch/riscv/csr.h"
#include "ports/esp32/drivers.h"

static void print_field(const char *name, uint32_t value, uint32_t base) {
    char digits[10];
    uint32_t first = sizeof digits;
    do {
        digits[--first] = "0123456789ABCDEF"[value % base];
        value /= base;
    } while (value != 0);
    pqb_esp_print(name);
    pqb_esp_console_write(digits + first, sizeof digits - first);
}

/* One line, which fits the UART's FIFO and so does not hold the boot up. */
void pqb_esp_report(const pqb_status *status) {
    const uint32_t instructions = PQB_CSR_READ(0x7E2);
    print_field("pqboot: cause=", status->cause, 10);
    print_field(" battery=", status->battery, 10);
    print_field(" threat=", status->threat, 10);
    print_field(" admission=", status->admission, 10);
    print_field(" mode=", status->mode, 10);
    print_field(" update=", status->update, 10);
    print_field(" failure=0x", status->failure, 16);
    print_field(" instructions=", instructions, 10);
    print_field(" speed=", pqb_esp_this_device.options.speed, 10);
    pqb_esp_print(pqb_esp_this_device.development == ESP_DEVELOPMENT ? " development\n" : "\n");
}

/* Recovery listens on both ports, and answers on the one that spoke last. */
static bool read_byte(void *by_usb, uint8_t *byte) {
    for (;;) {
        const bool usb = pqb_esp_usb_read(byte);
        if (usb || pqb_esp_uart_read(byte)) {
            *(bool *)by_usb = usb;
            return true;
        }
    }
}

static void write_bytes(void *by_usb, const void *data, uint32_t size) {
    if (*(const bool *)by_usb) {
        pqb_esp_usb_write(data, size);
    } else {
        pqb_esp_uart_write(data, size);
    }
}

static bool spoke_by_usb;
const pqb_serial pqb_esp_serial = {
    .read = read_byte, .write = write_bytes, .context = &spoke_by_usb};

void pqb_esp_refused(const pqb_boot_report *report, bool recovery_follows) {
    pqb_esp_report(report->status);
    if (recovery_follows) {
        pqb_esp_print("pqboot: serial recovery\n");
    }
}
