/* The library's port on the ESP32-C3 and -C6, over NuttX's flash driver. */
#include <nuttx/config.h>

#include <assert.h>
#include <inttypes.h>
#include <nuttx/arch.h>
#include <nuttx/kmalloc.h>
#include <nuttx/mtd/mtd.h>
#include <syslog.h>

#ifdef CONFIG_ESPRESSIF_ESP32C3
#include "ports/esp32c3/map.h"
#else
#include "ports/esp32c6/map.h"
#endif
#include "ports/esp32/drivers.h"
#include "ports/esp32/reset_notes.h"
#include "pqboot/app_board.h"

/* NuttX declares these only to its own architecture's code. */
struct mtd_dev_s *esp_spiflash_mtd(void);
uint32_t rtc_clk_slow_freq_get_hz(void);
void up_shutdown_handler(void);

void __real_esp_board_initialize(void);
void __wrap_esp_board_initialize(void);
struct mtd_dev_s *__real_esp_spiflash_alloc_mtdpart(uint32_t offset, uint32_t size);
struct mtd_dev_s *__wrap_esp_spiflash_alloc_mtdpart(uint32_t offset, uint32_t size);
void __real_up_allocate_heap(void **start, size_t *size);
void __wrap_up_allocate_heap(void **start, size_t *size);
void __wrap_riscv_addregion(void);

uint32_t pqb_esp_chip_slow_clock_hz(void) {
    return rtc_clk_slow_freq_get_hz();
}

/* NuttX's start-up stops the RTC watchdog just before it calls this. */
void __wrap_esp_board_initialize(void) {
    if (pqb_esp_shared.status.watchdog_seconds != 0) {
        pqb_esp_watchdog_start(pqb_esp_shared.status.watchdog_seconds);
    }
    __real_esp_board_initialize();
}

/* Nothing guards the flash on these chips, and NuttX's storage lies over the slots by default. */
struct mtd_dev_s *__wrap_esp_spiflash_alloc_mtdpart(uint32_t offset, uint32_t size) {
    const pqb_region data = pqb_esp_shared.layout.data;
    if (offset < data.offset || size == 0 || size > data.size ||
        offset - data.offset > data.size - size) {
        syslog(LOG_ERR, "pqboot: the flash at 0x%" PRIx32 " is in no data partition\n", offset);
        return NULL;
    }
    return __real_esp_spiflash_alloc_mtdpart(offset, size);
}

#ifdef CONFIG_ESPRESSIF_ESP32C3
/* This chip's shared pages lie in the middle of what NuttX takes as its heap. */
static uintptr_t heap_end;

void __wrap_up_allocate_heap(void **start, size_t *size) {
    __real_up_allocate_heap(start, size);
    heap_end = (uintptr_t)*start + *size;
    *size = ESP_SHARED - (uintptr_t)*start;
}

#if CONFIG_MM_REGIONS > 1
void __wrap_riscv_addregion(void) {
    const uintptr_t start = ESP_SHARED + ESP_SHARED_SIZE;
    kumm_addregion((void *)start, heap_end - start);
}
#endif
#endif

static bool flash_read(void *context, uint32_t offset, void *out, uint32_t size) {
    return MTD_READ(esp_spiflash_mtd(), offset, size, out) == size;
}

static bool flash_write(void *context, uint32_t offset, const void *data, uint32_t size) {
    return MTD_WRITE(esp_spiflash_mtd(), offset, size, data) == size;
}

static bool flash_erase(void *context, uint32_t offset) {
    return MTD_ERASE(esp_spiflash_mtd(), offset / ESP_SECTOR_SIZE, 1) >= 0;
}

static void reset(void) {
    up_shutdown_handler();
    up_systemreset();
}

static void fault(void) {
    *(volatile uint32_t *)ESP_RESET_NOTE = ESP_NOTE_FAULT;
    up_systemreset();
}

static void note_fault(const void *caller) {
    pqb_note_last_trap(&pqb_esp_shared.fault);
}

static void console(const void *text, uint32_t size) {
    syslog(LOG_INFO, "%.*s", (int)size, (const char *)text);
}

/* NuttX's deep sleep writes registers that the bootloader has locked. */
static void refuse_to_sleep(void) {
    PANIC();
}

/* The chip has no switch. */
static void halt(void) {
    up_irq_save();
    for (;;) {
        __asm__ volatile("wfi");
    }
}

/* NuttX runs only under the `locked` hand-off here, so there is no monitor to call. */
const pqb_app_board pqb_board = {
    .flash = {.read = flash_read,
              .write = flash_write,
              .erase = flash_erase,
              .layout = &pqb_esp_shared.layout},
    .shared = &pqb_esp_shared,
    .watchdog_feed = pqb_esp_watchdog_feed,
    .watchdog_stop = pqb_esp_watchdog_stop,
    .reset = reset,
    .sleep = refuse_to_sleep,
    .console = console,
    .power_off = halt,
    .fault = fault,
    .note_fault = note_fault,
};
