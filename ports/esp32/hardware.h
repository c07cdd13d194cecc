/* The registers and mask ROM functions that both chips have. Each chip's chip.ld places them. */
#ifndef PQB_ESP32_HARDWARE_H
#define PQB_ESP32_HARDWARE_H

#include <stdint.h>

/* A register, by its address, or by its offset in one of the blocks below. */
#define ESP_AT(address) (*(volatile uint32_t *)(address))
#define ESP_REGISTER(block, offset) ((block)[(offset) / 4])

extern volatile uint32_t pqb_esp_uart[], pqb_esp_sha[], pqb_esp_efuse[], pqb_esp_adc[],
    pqb_esp_io_mux[];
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
int pqb_rom_flash_unlock(void);
int pqb_rom_flash_configure(uint32_t device_id, uint32_t size, uint32_t block_size,
                            uint32_t sector_size, uint32_t page_size, uint32_t status_mask);
extern const uint32_t *const pqb_rom_flash_chip; /* its first word is the device id */
void pqb_rom_sha_enable(void);
void pqb_rom_hmac_enable(void);
void pqb_rom_hmac_disable(void);
int pqb_rom_hmac_calculate(uint32_t efuse_block, const void *message, uint32_t size,
                           uint8_t out[32]);
uint32_t pqb_rom_cache_disable(void);
void pqb_rom_cache_invalidate(void);
void pqb_rom_cache_enable(uint32_t autoload);

#endif
