/* The client's port, over ESP-IDF's own drivers. */
#include <stdio.h>

#include "chip.h"
#include "esp_flash.h"
#include "esp_sleep.h"
#include "esp_system.h"
#include "pqboot/app_board.h"
#include "spi_flash_mmap.h"
#include "watchdog.h"

static bool flash_read(void *context, uint32_t offset, void *out, uint32_t size) {
    (void)context;
    return esp_flash_read(NULL, out, offset, size) == ESP_OK;
}

static bool flash_write(void *context, uint32_t offset, const void *data, uint32_t size) {
    (void)context;
    return esp_flash_write(NULL, data, offset, size) == ESP_OK;
}

static bool flash_erase(void *context, uint32_t offset) {
    (void)context;
    return esp_flash_erase_region(NULL, offset, ESP_SECTOR_SIZE) == ESP_OK;
}

/* ESP-IDF's driver sends one command for an aligned block. */
static bool flash_erase_block(void *context, uint32_t offset) {
    (void)context;
    return esp_flash_erase_region(NULL, offset, ESP_BLOCK_SIZE) == ESP_OK;
}

static void console(const void *text, uint32_t size) {
    (void)fwrite(text, 1, size, stdout);
}

/* With no time given, the wake sources are those that the application has enabled. */
static void deep_sleep(void) {
    const uint64_t milliseconds = PQB_IDF_SHARED->sleep_milliseconds;
    if (milliseconds != 0) {
        ESP_ERROR_CHECK(esp_sleep_enable_timer_wakeup(milliseconds * 1000));
    }
    esp_deep_sleep_start();
}

/* The chip has no switch. */
static void power_off(void) {
    (void)esp_sleep_disable_wakeup_source(ESP_SLEEP_WAKEUP_ALL);
    esp_deep_sleep_start();
}

static void fault(void) {
    esp_system_abort("pqb_app_fault() was called");
}

/* The slot is mapped at the first need, and stays so. */
static const uint8_t *image(void) {
    static const void *mapped;
    const pqb_layout *layout = &PQB_IDF_SHARED->layout;
    spi_flash_mmap_handle_t handle = 0;
    if (mapped == NULL && spi_flash_mmap(layout->primary.offset, pqb_layout_capacity(layout),
                                         SPI_FLASH_MMAP_DATA, &mapped, &handle) != ESP_OK) {
        mapped = NULL;
    }
    return mapped;
}

/* ESP-IDF runs only under the `locked` hand-off, so there is no monitor to call. */
const pqb_app_board pqb_board = {
    .flash = {.read = flash_read,
              .write = flash_write,
              .erase = flash_erase,
              .erase_block = flash_erase_block,
              .block_size = ESP_BLOCK_SIZE,
              .layout = &PQB_IDF_SHARED->layout},
    .shared = PQB_IDF_SHARED,
    .watchdog_feed = pqb_idf_watchdog_feed,
    .watchdog_stop = pqb_idf_watchdog_stop,
    .reset = esp_restart,
    .sleep = deep_sleep,
    .console = console,
    .power_off = power_off,
    .fault = fault,
    .image = image,
};
