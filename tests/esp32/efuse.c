/* The eFuses, laid out as in ESP-IDF's esp_efuse_table.csv. Software may burn only block 0. */
#include <stdio.h>
#include <string.h>

#include "tests/esp32/model.h"

enum {
    READ_BACK = 0x2C,
    OPERATION = 0x1CC,
    REPEAT_ERR3 = 0x188,
    STATUS = 0x1D0,
    COMMAND = 0x1D4,
    DONE = 0x1D8,
    DONE_CLEAR = 0x1E4,
    OPERATION_WRITE = 0x5A5A,
    OPERATION_READ = 0x5AA5,
    BLOCK0_WORDS = 6,
    FIRST_KEY_BLOCK = 4,
    READ_DISABLE = 32,
    SECURE_VERSION_WORD = 4,
    SECURE_VERSION_BITS = 0xFFFF << 14,
    SECURE_VERSION_PROTECTED = 18,
};

static uint32_t *block_words(uint32_t block) {
    return &model.fuses[block < 2 ? BLOCK0_WORDS * block : 8 * block - 4];
}

void fuse_set(uint32_t block, uint32_t bit, uint32_t width, uint32_t value) {
    for (uint32_t i = 0; i < width; i++, bit++) {
        uint32_t *word = block_words(block) + bit / 32;
        *word = (*word & ~BIT(bit % 32)) | (value >> i & 1) << bit % 32;
    }
}

uint32_t fuse_get(uint32_t block, uint32_t bit, uint32_t width) {
    uint32_t value = 0;
    for (uint32_t i = 0; i < width; i++, bit++) {
        value |= (block_words(block)[bit / 32] >> bit % 32 & 1) << i;
    }
    return value;
}

uint8_t *fuse_key(uint32_t key) {
    return (uint8_t *)block_words(FIRST_KEY_BLOCK + key);
}

/* The registers show the fuses as they were at the last reset or read command. */
void efuse_load(void) {
    uint32_t *shown = &REGISTER(model.chip->efuse + READ_BACK);
    for (size_t i = 0; i < BLOCK0_WORDS; i++) {
        model.fuses[i] |= model.lasting.burnt[i];
    }
    memcpy(shown, model.fuses, sizeof model.fuses);
    for (uint32_t key = 0; key < 6; key++) {
        if (fuse_get(0, READ_DISABLE + key, 1) != 0) {
            memset(shown + (block_words(FIRST_KEY_BLOCK + key) - model.fuses), 0, 32);
        }
    }
    REGISTER(model.chip->efuse + REPEAT_ERR3) = model.lasting.weak_fuses;
    REGISTER(model.chip->efuse + STATUS) = 1;
}

/* efuse_hal_set_timing */
static bool has_burn_timing(uint32_t base) {
    return field(REGISTER(base + 0x1E8), 7, 0) == 0x28 &&
           field(REGISTER(base + 0x1E8), 16, 9) == 0xFF &&
           field(REGISTER(base + 0x1F0), 23, 8) == 0x3000 &&
           field(REGISTER(base + 0x1F4), 15, 0) == 0x190;
}

void efuse_program(uint32_t block) {
    const uint32_t *bits = &REGISTER(model.chip->efuse);
    require(block == 0, "burning block %u is not modelled", block);
    rule(has_burn_timing(model.chip->efuse), "fuses are burnt without ESP-IDF's timing");
    rule(brown_out_resets(), "fuses are burnt with the brown-out reset off");
    for (uint32_t i = 0; i < BLOCK0_WORDS; i++) {
        const uint32_t allowed = i == SECURE_VERSION_WORD ? SECURE_VERSION_BITS : 0;
        rule((bits[i] & ~allowed) == 0, "a fuse outside SECURE_VERSION is burnt");
        const uint32_t sound =
            (model.fuses[i] | model.lasting.burnt[i]) & ~model.lasting.weak_fuses;
        rule((bits[i] & sound) == 0, "a fuse is burnt twice");
    }
    if (!model.board.burns_fail && fuse_get(0, SECURE_VERSION_PROTECTED, 1) == 0) {
        model.lasting.burnt[SECURE_VERSION_WORD] |= bits[SECURE_VERSION_WORD];
        model.lasting.weak_fuses &= ~bits[SECURE_VERSION_WORD];
        model.lasting.weak_fuses |= model.board.burns_weak ? bits[SECURE_VERSION_WORD] : 0;
    }
    printf("model: burnt 0x%04x in SECURE_VERSION\n", bits[SECURE_VERSION_WORD] >> 14);
}

static void run_command(uint32_t base) {
    const uint32_t command = REGISTER(base + COMMAND);
    const uint32_t operation = REGISTER(base + OPERATION);
    if ((command & 2) != 0) {
        rule(operation == OPERATION_WRITE, "fuses are burnt without the operation's code");
        efuse_program(field(command, 5, 2));
    } else if ((command & 1) != 0) {
        rule(operation == OPERATION_READ, "fuses are read without the operation's code");
        efuse_load();
    }
    REGISTER(base + DONE) |= command & 3;
    REGISTER(base + COMMAND) &= ~3U;
}

static void efuse_written(uint32_t base, uint32_t offset, uint32_t old) {
    if (offset == COMMAND) {
        run_command(base);
    } else if (offset == DONE_CLEAR) {
        REGISTER(base + DONE) &= ~REGISTER(base + offset);
    } else if (offset >= READ_BACK && offset < 0x1C8) {
        REGISTER(base + offset) = old;
    }
}

const block_rules efuse_rules = {NULL, efuse_written};
