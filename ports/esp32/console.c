#include "ports/esp32/drivers.h"
#include "ports/esp32/hardware.h"

enum {
    UART_FIFO = 0x00,
    UART_STATUS = 0x1C, /* how many bytes were received, and from bit 16 how many wait to be sent */
    UART_COUNT_MASK = 0xFF,
    UART_ROOM = 126,

    USB_FIFO = 0x00,
    USB_STATUS = 0x04,
    USB_SEND = 1 << 0,
    USB_HAS_ROOM = 1 << 1,
    USB_HAS_DATA = 1 << 2,
    USB_EVENTS = 0x08,
    USB_SAW_HOST = 1 << 1,
    USB_PATIENCE = 500000, /* readings of the status: tens of milliseconds */
};

void pqb_esp_uart_write(const void *data, uint32_t size) {
    for (uint32_t i = 0; i < size; i++) {
        while ((ESP_REGISTER(pqb_esp_uart, UART_STATUS) >> 16 & UART_COUNT_MASK) >= UART_ROOM) {
        }
        ESP_REGISTER(pqb_esp_uart, UART_FIFO) = ((const uint8_t *)data)[i];
    }
}

bool pqb_esp_uart_read(uint8_t *byte) {
    const bool waits = (ESP_REGISTER(pqb_esp_uart, UART_STATUS) & UART_COUNT_MASK) != 0;
    if (waits) {
        *byte = (uint8_t)ESP_REGISTER(pqb_esp_uart, UART_FIFO);
    }
    return waits;
}

/* A host with no terminal open never takes a packet, so it is waited for only once. */
static bool usb_has_room(void) {
    static bool ignored;
    uint32_t patience = ignored ? 1 : USB_PATIENCE;
    while (patience > 0 && (ESP_REGISTER(pqb_esp_usb, USB_STATUS) & USB_HAS_ROOM) == 0) {
        patience--;
    }
    ignored = patience == 0;
    return !ignored;
}

void pqb_esp_usb_write(const void *data, uint32_t size) {
    if ((ESP_REGISTER(pqb_esp_usb, USB_EVENTS) & USB_SAW_HOST) == 0) {
        return;
    }
    for (uint32_t i = 0; i < size && usb_has_room(); i++) {
        ESP_REGISTER(pqb_esp_usb, USB_FIFO) = ((const uint8_t *)data)[i];
    }
    /* A full packet leaves by itself, but the host shows nothing until a shorter one follows. */
    if (usb_has_room()) {
        ESP_REGISTER(pqb_esp_usb, USB_STATUS) = USB_SEND;
    }
}

bool pqb_esp_usb_read(uint8_t *byte) {
    const bool waits = (ESP_REGISTER(pqb_esp_usb, USB_STATUS) & USB_HAS_DATA) != 0;
    if (waits) {
        *byte = (uint8_t)ESP_REGISTER(pqb_esp_usb, USB_FIFO);
    }
    return waits;
}

void pqb_esp_console_write(const void *data, uint32_t size) {
    pqb_esp_uart_write(data, size);
    if (pqb_esp_shared.board == ESP_AFTER_BUILD_0) {
        pqb_esp_usb_write(data, size);
    }
}

void pqb_esp_print(const char *text) {
    uint32_t size = 0;
    while (text[size] != '\0') {
        size++;
    }
    pqb_esp_console_write(text, size);
}
