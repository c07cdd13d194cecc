/* esp32_model CHIP FOLDER [OPTION...]
 *
 * Powers a chip on with the flash and the key that `pqboot provision` wrote, prints its console,
 * and follows its resets and sleeps until it halts or waits for input. Burnt fuses and the flash's
 * status stay in FOLDER/model.state. It ends with status 3 if the program breaks a rule of the
 * chip. */
/* clang-format off */
/*   key=absent|blank|readable|none  Key 4 lacks its purpose, its bits, its protection, or all three.
 *   fuse=BIT, secure-version=BITS   Fuses of block 0 that are burnt already.
 *   burns=fail|weak                 Burning changes nothing; or not all four copies of a fuse.
 *   flash=PART                      gd (the default), winbond, mxic, issi, xmc, xmc-unstarted, unknown.
 *   status=BITS, status=stuck       The flash's status registers; they take no write.
 *   fast-reads=corrupt              Reads above 40 MHz are wrong.
 *   quad-reads=corrupt              Reads on four lines are wrong.
 *   pll=stuck                       The PLL's calibration never ends.
 *   adc=READING|stuck, high=PIN, low=PIN
 *   console=usb                     A host is on the USB port, and none on the UART.
 *   input=FILE                      What the host sends.
 *   modes=m                         The core has no U-mode.
 *   start=cpu-reset                 An application has closed gates, left every bus master at work
 *                                   and reset only the core.
 *   resets=COUNT                    The run ends at that reset.
 *   at=BOOT                         The options after this wait for that boot. The first is 1.
 *   flip=PLACE, store=PLACE:WORD    Changes a bit or a word, at an offset of the flash or in RAM.
 *   glitch=N                        Skips instructions of that boot: see glitch.c. 1 is all of them.
 *   skips=wake-stage                Only from the wake stage's start onward.
 *   rules=all                       Goes on after a broken rule, to list each one.
 *   meter=on                        Prints what each boot took, at its hand-off. */
/* clang-format on */
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "host/base/file.h"
#include "host/provision/esp.h"
#include "tests/esp32/model.h"

enum {
    MOST_RESETS = 12,
    MOST_SECONDS = 600,
    MOST_RULES = 64,
    MESSAGE_SIZE = 160
};

machine model;

__attribute__((format(printf, 2, 0))) static void complain(bool goes_on, const char *format,
                                                           va_list arguments) {
    static char said[MOST_RULES][MESSAGE_SIZE];
    char *message = said[model.broken_rules];
    vsnprintf(message, MESSAGE_SIZE, format, arguments);
    for (unsigned i = 0; goes_on && i < model.broken_rules; i++) {
        if (strcmp(said[i], message) == 0) {
            return;
        }
    }
    fflush(stdout);
    fprintf(stderr, "model: %s\n", message);
    if (!goes_on || ++model.broken_rules == MOST_RULES) {
        _exit(3);
    }
}

void require(bool condition, const char *format, ...) {
    if (!condition) {
        va_list arguments;
        va_start(arguments, format);
        complain(false, format, arguments);
        va_end(arguments);
    }
}

void rule(bool condition, const char *format, ...) {
    if (!condition && !glitch_is_trial()) {
        va_list arguments;
        va_start(arguments, format);
        complain(model.board.goes_on, format, arguments);
        va_end(arguments);
    }
}

/* A chip that is calibrated for its ADC and its regulator, with key 4 burnt for HMAC and hidden. */
static void make_fuses(void) {
    fuse_set(0, 104, 4, 8);
    fuse_set(0, 36, 1, 1);
    if (model.chip == &esp32c6_model) {
        fuse_set(1, 114, 4, 1); /* revision 0.1 */
        fuse_set(1, 123, 3, 3);
        fuse_set(1, 64, 5, 25);
        fuse_set(1, 69, 5, 25);
    } else {
        fuse_set(1, 114, 3, 4); /* revision 0.4 */
        fuse_set(2, 128, 2, 1);
    }
    for (uint32_t attenuation = 0; attenuation < 4; attenuation++) {
        fuse_set(2, model.chip->adc_code_bit + 10 * attenuation, 10, 517 + attenuation);
    }
}

static void power_on(char **options) {
    static const char *const ends[] = {
        [RESET] = "stopped", [HALTED] = "halted", [WAITING] = "waiting", [ASLEEP] = "asleep"};
    model.reset_reason = RESET_POWER_ON;
    if (model.board.starts_after_application) {
        apply_reset();
        leave_as_an_application_might();
        model.reset_reason = RESET_CPU_SOFTWARE;
    }
    uint32_t resets = 0;
    do {
        require(model.board.resets != 0 || resets < MOST_RESETS, "it keeps resetting");
        apply_reset();
        options = apply_options(options, resets + 1);
        rom_boot();
        if (model.board.glitch != 0) {
            glitch_begin();
        }
        core_run();
        glitch_boot_ended();
        if (model.state == HALTED && model.watchdog_due != NEVER) {
            watchdog_bite();
        }
    } while (model.state == RESET && ++resets != model.board.resets);
    printf("model: %s\n", ends[model.state]);
}

/* A file of another size is an error, and one that is missing leaves the bytes as they are. */
static bool load(const char *path, void *to, size_t size) {
    AUTO_BUFFER file = {0};
    if (access(path, F_OK) != 0) {
        return false;
    }
    require(file_read(path, size, &file) && file.size == size, "%s is not of %zu bytes", path,
            size);
    memcpy(to, file.data, size);
    return true;
}

int main(int argc, char **argv) {
    static _Alignas(4096) uint8_t flash[FLASH_SIZE], sram[0x80000], kept_ram[0x4000];
    static uint8_t flash_as_found[FLASH_SIZE];
    if (argc < 3 || (strcmp(argv[1], "esp32c6") != 0 && strcmp(argv[1], "esp32c3") != 0)) {
        fputs("usage: esp32_model CHIP FOLDER [OPTION...]\n", stderr);
        return 2;
    }
    model.chip = strcmp(argv[1], "esp32c6") == 0 ? &esp32c6_model : &esp32c3_model;
    model.flash = flash;
    model.sram = sram;
    model.kept_ram = kept_ram;
    model.board.flash_part = flash_part_find("gd");
    AUTO_TEXT flash_path = text_format("%s/flash.img", argv[2]);
    AUTO_TEXT key_path = text_format("%s/" ESP_KEY_FILE, argv[2]);
    AUTO_TEXT state_path = text_format("%s/model.state", argv[2]);
    require(load(flash_path, flash, sizeof flash), "%s is not a provisioned folder", argv[2]);
    load(state_path, &model.lasting, sizeof model.lasting);
    make_fuses();
    if (!load(key_path, fuse_key(4), 32)) {
        apply_option("key=none");
    }
    memcpy(flash_as_found, flash, sizeof flash);
    model.flash_as_found = flash_as_found;
    alarm(MOST_SECONDS);
    power_on(apply_options(argv + 3, 1));
    if (!file_write(flash_path, flash, sizeof flash, 0666) ||
        !file_write(state_path, &model.lasting, sizeof model.lasting, 0666)) {
        return 2;
    }
    return model.broken_rules == 0 ? 0 : 3;
}
