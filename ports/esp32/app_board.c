/* An ESP32 chip as the application's library sees it. */
#include "pqboot/app_board.h"
#include "lib/format/esp_image.h"
#include "lib/format/image_header.h"
#include "ports/esp32/drivers.h"
#include "ports/esp32/hardware.h"
#include "pqboot/app_flash.h"

void pqb_program_begin(void);

/* Under the monitor an application is in U-mode, and its traps are the monitor's. */
void pqb_program_begin(void) {
    if (pqb_esp_shared.status.handoff != PQB_HANDOFF_MONITOR) {
        pqb_esp_catch_traps();
    }
}

/* Only a plain application runs with the flash mapped as the bootloader left it. */
static const uint8_t *image(void) {
    uint8_t header[PQB_IMAGE_HEADER_SIZE];
    uint32_t first_word = 0;
    const bool is_plain =
        pqb_app_flash_read(ESP_PRIMARY, header, sizeof header) == PQB_OK &&
        pqb_app_flash_read(ESP_PRIMARY + pqb_image_header_decode(header).header_size, &first_word,
                           sizeof first_word) == PQB_OK &&
        pqb_esp_format_of(first_word) == ESP_FORMAT_PLAIN;
    return is_plain ? pqb_esp_data_window + ESP_PRIMARY : NULL;
}

static void note_fault(const void *caller) {
    (void)caller;
    if (pqb_esp_shared.status.handoff != PQB_HANDOFF_MONITOR) {
        pqb_note_last_trap(&pqb_esp_shared.fault);
    }
}

const pqb_app_board pqb_board = {
    PQB_APP_BOARD_DEFAULTS(&pqb_esp_shared),
    ESP_DRIVERS,
    .flash.read = pqb_esp_flash_read,
    .flash.write = pqb_esp_flash_write,
    .flash.erase = pqb_esp_flash_erase,
    .flash.erase_block = pqb_esp_flash_erase_block,
    .flash.block_size = ESP_BLOCK_SIZE,
    .console = pqb_esp_console_write,
    .note_fault = note_fault,
    .image = image,
};
