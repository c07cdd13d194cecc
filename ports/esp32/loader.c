/* What the mask ROM loads, and what its secure boot checks. With its services the bootloader is
 * larger than the ROM accepts, so this copies it to SRAM, and checks the copy. It does the same
 * first with the much smaller wake stage, if the application asked for its wake program. */
#include "lib/crypto/bytes.h"
#include "lib/crypto/sha256.h"
#include "ports/esp32/drivers.h"
#include "ports/esp32/hardware.h"

/* Each is one place, by the two buses. */
extern uint8_t pqb_esp_stage_bytes[], pqb_esp_wake_stage_bytes[];
_Noreturn void pqb_esp_stage_entry(void);
void pqb_esp_wake_stage_entry(void);

/* This is mostly waiting, which costs least before the clock is raised. */
static void sense(esp_settings *settings) {
    settings->battery = pqb_esp_battery_percent(&settings->options.battery);
    settings->tamper = pqb_esp_pin_is_active(settings->options.tamper);
    settings->recovery = pqb_esp_pin_is_active(settings->options.recovery);
}

static void open_shared_pages(void) {
    pqb_esp_chip_restore_shared(pqb_esp_has_slept());
    pqb_esp_shared.board = ESP_AFTER_BUILD_0;
    pqb_esp_shared.sleep_milliseconds = 0;
}

/* Not on the stack, where an application could have left the right one before a reset. */
static uint8_t digest[PQB_SHA256_SIZE];
static const uint8_t *copy_end;

/* The right bytes in another place would leave whatever RAM held to run. */
static pqb_verdict compare(const esp_stage *stage, const uint8_t *place) {
    return copy_end == place + stage->size ? pqb_equal(digest, stage->sha256, sizeof digest)
                                           : PQB_INVALID;
}

/* Each call makes its addresses afresh, so two share no register that a glitch could spoil. */
__attribute__((noipa)) static pqb_verdict compare_stage(void) {
    return compare(&pqb_esp_this_device.stage, pqb_esp_stage_bytes);
}

__attribute__((noipa)) static pqb_verdict compare_wake_stage(void) {
    return compare(&pqb_esp_this_device.wake_stage, pqb_esp_wake_stage_bytes);
}

/* The constant is made by hand, because gcc would otherwise take an earlier result for it, which a
 * skipped branch makes the same as this one. */
static inline __attribute__((always_inline)) bool is_valid(pqb_verdict verdict) {
    uint32_t valid = 0;
    __asm__ volatile("li %0, %1" : "=r"(valid) : "i"(PQB_VALID) : "memory");
    return (uint32_t)verdict == valid;
}

/* Compared twice, so that one skipped instruction does not pass it. */
static inline __attribute__((always_inline)) bool may_run(pqb_verdict (*comparison)(void)) {
    if (!is_valid(comparison())) {
        return false;
    }
    __asm__ volatile("fence.i" : : : "memory");
    return is_valid(comparison());
}

/* A glitch in a callee can leave a return address in `to`, or in any register that is kept. */
__attribute__((noipa)) static void copy(uint8_t *to, uint32_t offset, uint32_t size) {
    pqb_esp_cache_map_all();
    if ((uintptr_t)to < (uintptr_t)pqb_esp_wake_stage_bytes) {
        return;
    }
    const uint8_t *from = pqb_esp_data_window + offset;
    if (pqb_esp_this_device.options.speed == ESP_SPEED_ROM) {
        if (!pqb_esp_flash_read(NULL, offset, to, size)) {
            return;
        }
        from = to;
    }
    copy_end = pqb_esp_sha256_copy(digest, to, from, size);
}

/* The digest is also the test of each speed: one that misreads the flash gives way to the next. */
static void load(const esp_stage *stage, uint8_t *to, uint32_t offset, uint32_t flash_id) {
    for (uint32_t *speed = &pqb_esp_this_device.options.speed; *speed < ESP_SPEED_COUNT; ++*speed) {
        if (pqb_esp_chip_set_speed((esp_speed)*speed, flash_id)) {
            copy(to, offset, stage->size);
        }
        if (compare(stage, to) == PQB_VALID) {
            return;
        }
    }
}

/* Returns only if the boot must be full, and then as it found the clocks. */
static void try_wake_stage(esp_settings *settings, uint32_t flash_id) {
    const uint32_t fastest = settings->options.speed;
    load(&settings->wake_stage, pqb_esp_wake_stage_bytes, ESP_WAKE_STAGE, flash_id);
    if (may_run(compare_wake_stage)) {
        pqb_esp_wake_stage_entry();
    }
    pqb_esp_shared.app_state.wake = 0;
    settings->options.speed = fastest;
    (void)pqb_esp_chip_set_speed(ESP_SPEED_CACHED, flash_id);
}

static void load_stages(esp_settings *settings) {
    if (settings->format_version != ESP_SETTINGS_VERSION || settings->stage.size > ESP_STAGE_SIZE ||
        settings->wake_stage.size > ESP_WAKE_STAGE_SIZE) {
        return;
    }
    const uint32_t flash_id = pqb_esp_flash_open();
    pqb_rom_sha_enable();
    if (pqb_esp_shared.app_state.wake == PQB_WAKE_REQUEST) {
        try_wake_stage(settings, flash_id);
    }
    load(&settings->stage, pqb_esp_stage_bytes, ESP_STAGE, flash_id);
}

int main(void) {
    /* The core counts one event at a time. Until the hand-off it is instructions. */
    __asm__ volatile("csrwi 0x7E0, 2; csrwi 0x7E1, 1; csrwi 0x7E2, 0");
    pqb_esp_chip_begin();
    pqb_esp_watchdogs_disarm();
    sense(&pqb_esp_this_device);
    open_shared_pages();

    load_stages(&pqb_esp_this_device);

    if (may_run(compare_stage)) {
        pqb_esp_stage_entry();
    }
    pqb_esp_print("pqboot: the bootloader is damaged\n");
    return 0;
}
