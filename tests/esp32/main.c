/* esp32_model CHIP FOLDER [key=absent|blank|readable] [adc=READING|stuck] [modes=m]
 *
 * Powers a chip on with the flash and the key that `pqboot provision` wrote, prints its UART, and
 * follows its resets until it halts or waits for input. A halt under the watchdog is a reset. */
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "host/esp/esp.h"
#include "host/util/file.h"
#include "tests/esp32/model.h"

enum {
    MOST_RESETS = 8,
    MOST_SECONDS = 120,
    /* Bits of the eFuses. */
    KEY4_UNREADABLE = 36,
    KEY4_FOR_HMAC = 107,
};

machine model;

void require(bool condition, const char *format, ...) {
    if (condition) {
        return;
    }
    va_list arguments;
    va_start(arguments, format);
    fflush(stdout);
    fputs("model: ", stderr);
    vfprintf(stderr, format, arguments);
    fputs("\n", stderr);
    va_end(arguments);
    _exit(3);
}

static void set_fuse(uint32_t bit, bool burnt) {
    uint32_t *word = &REGISTER(model.chip->efuse + bit / 32 * 4);
    *word = burnt ? *word | 1U << bit % 32 : *word & ~(1U << bit % 32);
}

static void apply(const char *option) {
    if (strcmp(option, "key=absent") == 0) {
        set_fuse(KEY4_FOR_HMAC, false);
    } else if (strcmp(option, "key=readable") == 0) {
        set_fuse(KEY4_UNREADABLE, false);
    } else if (strcmp(option, "key=blank") == 0) {
        memset(model.key, 0, sizeof model.key);
    } else if (strcmp(option, "modes=m") == 0) {
        model.lacks_user_mode = true;
    } else if (strcmp(option, "adc=stuck") == 0) {
        model.adc_reading = -1;
    } else {
        require(strncmp(option, "adc=", 4) == 0, "unknown option %s", option);
        model.adc_reading = (int)strtol(option + 4, NULL, 10);
    }
}

static void power_on(void) {
    model.reset_reason = RESET_POWER_ON;
    for (int resets = 0; resets < MOST_RESETS; resets++) {
        model.now = (volatile_state){0};
        registers_reset();
        rom_boot();
        core_run();
        if (model.state == HALTED && REGISTER(model.chip->rtc_watchdog) >> 28 == 0xB) {
            model.reset_reason = RESET_RTC_WATCHDOG;
        } else if (model.state != RESET) {
            puts(model.state == HALTED ? "model: halted" : "model: waiting");
            return;
        }
    }
    require(false, "it keeps resetting");
}

int main(int argc, char **argv) {
    static _Alignas(4096) uint8_t flash[FLASH_SIZE], sram[0x80000], kept_ram[0x4000];
    model.chip = argc >= 3 ? chip_find(argv[1]) : NULL;
    if (model.chip == NULL) {
        fputs("usage: esp32_model CHIP FOLDER [OPTION...]\n", stderr);
        return 2;
    }
    AUTO_TEXT flash_path = text_format("%s/flash.img", argv[2]);
    AUTO_TEXT key_path = text_format("%s/" ESP_KEY_FILE, argv[2]);
    AUTO_BUFFER image = {0};
    AUTO_BUFFER key = {0};
    if (!file_read(flash_path, FLASH_SIZE, &image) || image.size != FLASH_SIZE ||
        !file_read(key_path, sizeof model.key, &key) || key.size != sizeof model.key) {
        fprintf(stderr, "model: %s is not a provisioned folder\n", argv[2]);
        return 2;
    }
    model.flash = memcpy(flash, image.data, sizeof flash);
    model.sram = memset(sram, 0xA5, sizeof sram);
    model.kept_ram = memset(kept_ram, 0x5A, sizeof kept_ram);
    memcpy(model.key, key.data, sizeof model.key);
    set_fuse(KEY4_FOR_HMAC, true);
    set_fuse(KEY4_UNREADABLE, true);
    set_fuse(model.chip->calibration_bit, true);
    for (int i = 3; i < argc; i++) {
        apply(argv[i]);
    }
    alarm(MOST_SECONDS);
    power_on();
    return file_write(flash_path, flash, sizeof flash, 0666) ? 0 : 2;
}
