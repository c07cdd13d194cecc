/* What the mask ROM loads, and what its secure boot checks. With its services the bootloader is
 * larger than the ROM accepts, so this copies it to SRAM, and checks the copy. */
#include "crypto/bytes.h"
#include "crypto/sha256.h"
#include "ports/esp32/drivers.h"
#include "ports/esp32/hardware.h"

/* One place, by the two buses. */
extern uint8_t pqb_esp_stage_bytes[];
_Noreturn void pqb_esp_stage_entry(void);

static pqb_verdict load_stage(const esp_settings *settings) {
    uint8_t digest[PQB_SHA256_SIZE];
    if (settings->format_version != ESP_SETTINGS_VERSION || settings->stage_size > ESP_STAGE_SIZE ||
        !pqb_esp_flash_open() ||
        !pqb_esp_flash_read(NULL, ESP_STAGE, pqb_esp_stage_bytes, settings->stage_size)) {
        return PQB_INVALID;
    }
    pqb_rom_sha_enable();
    pqb_sha256(digest, pqb_esp_stage_bytes, settings->stage_size);
    return pqb_equal(digest, settings->stage_sha256, sizeof digest);
}

int main(void) {
    /* The core counts one event at a time. Until the hand-off it is instructions. */
    __asm__ volatile("csrwi 0x7E0, 2; csrwi 0x7E1, 1; csrwi 0x7E2, 0");
    pqb_esp_watchdogs_disarm();
    pqb_esp_chip_stop_bus_masters();

    /* Read twice, so that one skipped instruction does not pass it. */
    const volatile pqb_verdict verdict = load_stage(&pqb_esp_this_device);
    if (verdict == PQB_VALID) {
        __asm__ volatile("fence.i" : : : "memory");
        if (verdict == PQB_VALID) {
            pqb_esp_stage_entry();
        }
    }
    pqb_esp_print("pqboot: the bootloader is damaged\n");
    return 0;
}
