#include "ports/esp32/drivers.h"
#include "ports/esp32/hardware.h"

enum {
    FIFO = 0x00,
    STATUS = 0x1C, /* how many bytes were received, and from bit 16 how many wait to be sent */
    COUNT_MASK = 0xFF,
    FIFO_ROOM = 126,
};

void pqb_esp_uart_write(const void *data, uint32_t size) {
    for (uint32_t i = 0; i < size; i++) {
        while ((ESP_REGISTER(pqb_esp_uart, STATUS) >> 16 & COUNT_MASK) >= FIFO_ROOM) {
        }
        ESP_REGISTER(pqb_esp_uart, FIFO) = ((const uint8_t *)data)[i];
    }
}

void pqb_esp_print(const char *text) {
    for (; *text != '\0'; text++) {
        pqb_esp_uart_write(text, 1);
    }
}

uint8_t pqb_esp_uart_read(void) {
    while ((ESP_REGISTER(pqb_esp_uart, STATUS) & COUNT_MASK) == 0) {
    }
    return (uint8_t)ESP_REGISTER(pqb_esp_uart, FIFO);
}
