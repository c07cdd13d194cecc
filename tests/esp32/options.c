/* The command line's options, each of the form NAME=VALUE. main.c lists them. */
#include <stdlib.h>
#include <string.h>

#include "host/base/file.h"
#include "lib/crypto/bytes.h"
#include "tests/esp32/model.h"

enum {
    KEY4_UNREADABLE = 36,
    KEY4_PURPOSE = 104,
    SECURE_VERSION = 142
};

static const struct {
    const char *option;
    bool *flag;
} flags[] = {
    {"modes=m", &model.board.lacks_user_mode},
    {"pll=stuck", &model.board.pll_stuck},
    {"fast-reads=corrupt", &model.board.fast_reads_corrupt},
    {"quad-reads=corrupt", &model.board.quad_reads_corrupt},
    {"status=stuck", &model.board.status_stuck},
    {"burns=fail", &model.board.burns_fail},
    {"burns=weak", &model.board.burns_weak},
    {"console=usb", &model.board.usb_host},
    {"start=cpu-reset", &model.board.starts_after_application},
    {"rules=all", &model.board.goes_on},
    {"skips=wake-stage", &model.board.spares_loader},
    {"meter=on", &model.board.metered},
};

static const char *value_of(const char *option, const char *name) {
    const size_t length = strlen(name);
    return strncmp(option, name, length) == 0 && option[length] == '=' ? option + length + 1 : NULL;
}

static uint32_t number(const char *text, uint32_t most) {
    char *end = NULL;
    const unsigned long value = strtoul(text, &end, 0);
    require(end != text && *end == '\0' && value <= most, "%s is not a number up to %u", text,
            most);
    return (uint32_t)value;
}

static void set_key(const char *value) {
    const bool none = strcmp(value, "none") == 0;
    const bool absent = none || strcmp(value, "absent") == 0;
    const bool readable = none || strcmp(value, "readable") == 0;
    const bool blank = none || strcmp(value, "blank") == 0;
    require(absent || readable || blank, "unknown key %s", value);
    if (absent) {
        fuse_set(0, KEY4_PURPOSE, 4, 0);
    }
    if (readable) {
        fuse_set(0, KEY4_UNREADABLE, 1, 0);
    }
    if (blank) {
        memset(fuse_key(4), 0, 32);
    }
}

static void set_flash(const char *value) {
    model.board.flash_part = flash_part_find(value);
    require(model.board.flash_part != NULL, "unknown flash %s", value);
}

static void set_status(const char *value) {
    model.lasting.flash_status = number(value, 0xFFFF);
}

static void set_adc(const char *value) {
    model.board.adc_reading = strcmp(value, "stuck") == 0 ? -1 : (int)number(value, 4095);
}

static void set_high(const char *value) {
    model.board.pins_high |= BIT(number(value, 30));
}

static void set_low(const char *value) {
    model.board.pins_low |= BIT(number(value, 30));
}

static void set_fuse(const char *value) {
    fuse_set(0, number(value, 191), 1, 1);
}

static void set_secure_version(const char *value) {
    fuse_set(0, SECURE_VERSION, 16, number(value, 0xFFFF));
}

static void set_resets(const char *value) {
    model.board.resets = number(value, 10000);
}

static void set_glitch(const char *value) {
    model.board.glitch = number(value, 10000);
}

static uint8_t *bytes_at(uint32_t address, uint32_t size) {
    return address <= FLASH_SIZE - size ? model.flash + address : ram_at(address, size);
}

static void flip(const char *value) {
    *bytes_at(number(value, UINT32_MAX), 1) ^= 1;
}

static void store(const char *value) {
    const char *word = strchrnul(value, ':');
    require(*word == ':', "%s is not ADDRESS:WORD", value);
    AUTO_TEXT address = text_format("%.*s", (int)(word - value), value);
    pqb_store_le32(bytes_at(number(address, UINT32_MAX), 4), number(word + 1, UINT32_MAX));
}

static void set_input(const char *value) {
    static buffer input;
    require(file_read(value, FLASH_SIZE, &input), "cannot read %s", value);
    model.board.input = input.data;
    model.board.input_size = input.size;
}

static const struct {
    const char *name;
    void (*set)(const char *value);
} settings[] = {
    {"key", set_key},       {"flash", set_flash},   {"status", set_status},
    {"adc", set_adc},       {"high", set_high},     {"low", set_low},
    {"fuse", set_fuse},     {"input", set_input},   {"secure-version", set_secure_version},
    {"resets", set_resets}, {"glitch", set_glitch}, {"flip", flip},
    {"store", store},
};

char **apply_options(char **options, uint32_t boot) {
    for (; *options != NULL; options++) {
        const char *at = value_of(*options, "at");
        if (at == NULL) {
            apply_option(*options);
        } else if (number(at, 10000) > boot) {
            break;
        }
    }
    return options;
}

void apply_option(const char *option) {
    for (size_t i = 0; i < sizeof flags / sizeof *flags; i++) {
        if (strcmp(option, flags[i].option) == 0) {
            *flags[i].flag = true;
            return;
        }
    }
    for (size_t i = 0; i < sizeof settings / sizeof *settings; i++) {
        const char *value = value_of(option, settings[i].name);
        if (value != NULL) {
            settings[i].set(value);
            return;
        }
    }
    require(false, "unknown option %s", option);
}
