/* What the mask ROM loads, and what its secure boot checks. With its services the bootloader is
 * larger than the ROM accepts, so this copies it to SRAM, and checks the copy. */
#include "crypto/bytes.h"
#include "crypto/sha256.h"
#include "ports/esp32/drivers.h"
#include "ports/esp32/hardware.h"

/* One place, by the two buses. */
extern uint8_t pqb_esp_stage_bytes[];
_Noreturn void pqb_esp_stage_entry(void);

/* This is mostly waiting, which costs least before the clock is raised. */
static void sense(esp_settings *settings) {
    settings->battery = pqb_esp_battery_percent(&settings->options.battery);
    settings->tamper = pqb_esp_pin_is_active(settings->options.tamper);
    settings->recovery = pqb_esp_pin_is_active(settings->options.recovery);
}

static pqb_verdict copy_stage(const esp_settings *settings) {
    uint8_t digest[PQB_SHA256_SIZE];
    pqb_esp_cache_map_all();
    const uint8_t *from = pqb_esp_data_window + ESP_STAGE;
    if (settings->options.speed == ESP_SPEED_ROM) {
        if (!pqb_esp_flash_read(NULL, ESP_STAGE, pqb_esp_stage_bytes, settings->stage_size)) {
            return PQB_INVALID;
        }
        from = pqb_esp_stage_bytes;
    }
    pqb_esp_sha256_copy(digest, pqb_esp_stage_bytes, from, settings->stage_size);
    return pqb_equal(digest, settings->stage_sha256, sizeof digest);
}

/* The digest is also the test of each speed: one that misreads the flash gives way to the next. */
static pqb_verdict load_stage(esp_settings *settings) {
    if (settings->format_version != ESP_SETTINGS_VERSION || settings->stage_size > ESP_STAGE_SIZE) {
        return PQB_INVALID;
    }
    const uint32_t flash_id = pqb_esp_flash_open();
    pqb_rom_sha_enable();
    for (uint32_t *speed = &settings->options.speed; *speed < ESP_SPEED_COUNT; ++*speed) {
        const pqb_verdict verdict = pqb_esp_chip_set_speed((esp_speed)*speed, flash_id)
                                        ? copy_stage(settings)
                                        : PQB_INVALID;
        if (verdict == PQB_VALID) {
            return verdict;
        }
    }
    return PQB_INVALID;
}

int main(void) {
    /* The core counts one event at a time. Until the hand-off it is instructions. */
    __asm__ volatile("csrwi 0x7E0, 2; csrwi 0x7E1, 1; csrwi 0x7E2, 0");
    pqb_esp_chip_begin();
    pqb_esp_watchdogs_disarm();
    sense(&pqb_esp_this_device);

    /* Read twice, so that one skipped instruction does not pass it. */
    const volatile pqb_verdict verdict = load_stage(&pqb_esp_this_device);
    if (verdict == PQB_VALID) {
        __asm__ volatile("fence.i" : : : "memory");
        if (verdict == PQB_VALID) {
            pqb_esp_stage_entry();
        }
    }
    pqb_esp_shared.board = ESP_REVISED;
    pqb_esp_print("pqboot: the bootloader is damaged\n");
    return 0;
}
