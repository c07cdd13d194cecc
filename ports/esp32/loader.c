/* What the mask ROM loads, and what its secure boot checks. With its services the bootloader is
 * larger than the ROM accepts, so this copies it to SRAM, and checks the copy. */
#include "lib/crypto/bytes.h"
#include "lib/crypto/sha256.h"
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

/* Not on the stack, where an application could have left the right one before a reset. */
static uint8_t digest[PQB_SHA256_SIZE];

/* Each use is a comparison of its own. The constant is made by hand, because gcc would otherwise
 * take an earlier result for it, which a skipped branch makes the same as this one. */
static inline __attribute__((always_inline)) bool digest_matches(void) {
    const pqb_verdict verdict = pqb_equal(digest, pqb_esp_this_device.stage_sha256, sizeof digest);
    uint32_t valid = 0;
    __asm__ volatile("li %0, %1" : "=r"(valid) : "i"(PQB_VALID) : "memory");
    return (uint32_t)verdict == valid;
}

static void copy_stage(const esp_settings *settings) {
    pqb_esp_cache_map_all();
    const uint8_t *from = pqb_esp_data_window + ESP_STAGE;
    if (settings->options.speed == ESP_SPEED_ROM) {
        if (!pqb_esp_flash_read(NULL, ESP_STAGE, pqb_esp_stage_bytes, settings->stage_size)) {
            return;
        }
        from = pqb_esp_stage_bytes;
    }
    pqb_esp_sha256_copy(digest, pqb_esp_stage_bytes, from, settings->stage_size);
}

/* The digest is also the test of each speed: one that misreads the flash gives way to the next. */
static void load_stage(esp_settings *settings) {
    if (settings->format_version != ESP_SETTINGS_VERSION || settings->stage_size > ESP_STAGE_SIZE) {
        return;
    }
    const uint32_t flash_id = pqb_esp_flash_open();
    pqb_rom_sha_enable();
    for (uint32_t *speed = &settings->options.speed; *speed < ESP_SPEED_COUNT; ++*speed) {
        if (pqb_esp_chip_set_speed((esp_speed)*speed, flash_id)) {
            copy_stage(settings);
        }
        if (digest_matches()) {
            return;
        }
    }
}

int main(void) {
    /* The core counts one event at a time. Until the hand-off it is instructions. */
    __asm__ volatile("csrwi 0x7E0, 2; csrwi 0x7E1, 1; csrwi 0x7E2, 0");
    pqb_esp_chip_begin();
    pqb_esp_watchdogs_disarm();
    sense(&pqb_esp_this_device);

    load_stage(&pqb_esp_this_device);

    /* Compared twice, so that one skipped instruction does not pass it. */
    if (digest_matches()) {
        __asm__ volatile("fence.i" : : : "memory");
        if (digest_matches()) {
            pqb_esp_stage_entry();
        }
    }
    pqb_esp_shared.board = ESP_AFTER_BUILD_0;
    pqb_esp_print("pqboot: the bootloader is damaged\n");
    return 0;
}
