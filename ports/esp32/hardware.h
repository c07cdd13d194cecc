/* The registers and mask ROM functions that both chips have. Each chip's chip.ld places them. */
#ifndef PQB_ESP32_HARDWARE_H
#define PQB_ESP32_HARDWARE_H

#include <stdbool.h>
#include <stdint.h>

/* A register, by its address, or by its offset in one of the blocks below. */
#define ESP_AT(address) (*(volatile uint32_t *)(address))
#define ESP_REGISTER(block, offset) ((block)[(offset) / 4])

#define ESP_BIT(number) (1U << (number))

/* One change to a register. A sequence of them is smaller as a table than as code. */
typedef struct {
    uint32_t address;
    uint32_t clear;
    uint32_t set;
} esp_register_edit;

/* clang-format off */
#define ESP_WRITE(address, value) {address, UINT32_MAX, value}
#define ESP_SET(address, bits) {address, 0, bits}
#define ESP_CLEAR(address, bits) {address, bits, 0}
#define ESP_FIELD(address, top_bit, low_bit, value) \
    {address, UINT32_MAX >> (31 - (top_bit) + (low_bit)) << (low_bit), (uint32_t)(value) << (low_bit)}
#define ESP_PULSE(address, bits) ESP_SET(address, bits), ESP_CLEAR(address, bits)
/* clang-format on */

void pqb_esp_apply_edits(const esp_register_edit *edits, uint32_t count);
#define ESP_APPLY(edits) pqb_esp_apply_edits(edits, sizeof(edits) / sizeof((edits)[0]))

/* The same, for the analogue parts, which lie behind a bus of their own. */
typedef struct {
    uint8_t block;
    uint8_t number;
    uint8_t top_bit;
    uint8_t low_bit;
    uint8_t value;
} esp_trim;

/* Each chip has its own. False if the bus does not answer. */
bool pqb_esp_chip_trim(const esp_trim *trims, uint32_t count);
#define ESP_TRIM(trims) pqb_esp_chip_trim(trims, sizeof(trims) / sizeof((trims)[0]))

extern volatile uint32_t pqb_esp_uart[], pqb_esp_usb[], pqb_esp_sha[], pqb_esp_efuse[],
    pqb_esp_adc[], pqb_esp_io_mux[], pqb_esp_gpio[];
/* The flash's two controllers: the cache's, and the one that takes commands. */
extern volatile uint32_t pqb_esp_spi0[], pqb_esp_spi1[];
extern const uint8_t pqb_esp_data_window[];
extern volatile uint32_t pqb_esp_rtc_watchdog[], pqb_esp_timer_group[], pqb_esp_random[];
/* A register that outlives a reset, and that neither the ROM nor ESP-IDF uses. */
extern volatile uint32_t pqb_esp_reset_note[];

/* Those that return an int return 0 for success. Flash offsets, sizes and buffers are aligned to 4
 * bytes. */
uint32_t pqb_rom_reset_reason(uint32_t core);
void pqb_rom_delay_us(uint32_t microseconds);
int pqb_rom_flash_read(uint32_t offset, void *out, uint32_t size);
int pqb_rom_flash_write(uint32_t offset, const void *data, uint32_t size);
int pqb_rom_flash_erase_sector(uint32_t sector);
int pqb_rom_flash_erase_block(uint32_t block);
int pqb_rom_flash_configure(uint32_t device_id, uint32_t size, uint32_t block_size,
                            uint32_t sector_size, uint32_t page_size, uint32_t status_mask);
typedef struct {
    uint32_t geometry[6];
    uint8_t dummy_cycles[2]; /* that each controller adds to a read, at its present clock */
} esp_rom_flash;
extern const esp_rom_flash *const pqb_rom_flash_chip;
void pqb_rom_sha_enable(void);
void pqb_rom_hmac_enable(void);
void pqb_rom_hmac_disable(void);
int pqb_rom_hmac_calculate(uint32_t efuse_block, const void *message, uint32_t size,
                           uint8_t out[32]);
uint32_t pqb_rom_cache_disable(void);
void pqb_rom_cache_invalidate(void);
void pqb_rom_cache_enable(uint32_t autoload);

#endif
