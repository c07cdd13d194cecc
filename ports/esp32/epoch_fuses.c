/* The rank of the oldest bundle that may be used, in the 16 eFuses of SECURE_VERSION.
 *
 * The root key's epochs burn upward from the lowest: n fuses stand for epoch n + 1. The spare root
 * key's burn downward from the highest: n stand for its epoch n - 1. One fuse between the two runs
 * is never burnt, and the highest is kept for the spare key. So that key can always take over, and
 * its epochs are counted for as long as there is room. Fuses are burnt singly and in order, so a
 * power cut leaves a lower rank and never a higher one. */
#include "lib/format/bundle.h"
#include "ports/esp32/drivers.h"
#include "ports/esp32/hardware.h"

#define SPARE_RANK (PQB_MAX_EPOCH + 1)

enum {
    /* In block 0. */
    WRITE_PROTECTED = 18,
    FIRST_FUSE = 142,
    FUSES = 16,

    PROGRAM_WORDS = 11, /* the data, and the check values that block 0 does not use */
    VALUES = 0x3C,
    DOUBTS = 0x188, /* the fuses whose four copies disagree */
    OPERATION = 0x1CC,
    OPERATION_WRITE = 0x5A5A,
    OPERATION_READ = 0x5AA5,
    COMMAND = 0x1D4,
    COMMAND_READ = 1 << 0,
    COMMAND_WRITE_BLOCK_0 = 1 << 1,
    SUPPLY = 0x1E8,
    POWER_ON_TIME = 0x1F0,
    POWER_OFF_TIME = 0x1F4,
};
_Static_assert(ESP_MOST_FUSED_EPOCH == FUSES - 1, "all but two fuses count the root key's epochs");

#define EFUSE(offset) ESP_REGISTER(pqb_esp_efuse, offset)

__attribute__((noinline)) static bool may_burn(void) {
    return *(const volatile uint32_t *)&pqb_esp_this_device.options.epoch_fuses == ESP_BURNS_EPOCHS;
}

static uint32_t burnt_fuses(void) {
    return EFUSE(VALUES) >> FIRST_FUSE % 32;
}

/* One that a power cut left weak does not count yet, so it is burnt again. ESP-IDF on a C3 would
 * otherwise restart for ever. */
__attribute__((noinline)) static uint32_t sound_fuses(void) {
    return burnt_fuses() & ~(EFUSE(DOUBTS) >> FIRST_FUSE % 32);
}

/* How many of them there are in a row, from the highest or from the lowest. */
static uint32_t run_of(uint32_t fuses, bool spare) {
    uint32_t count = 0;
    while (count < FUSES && (fuses >> (spare ? FUSES - 1 - count : count) & 1) != 0) {
        count++;
    }
    return count;
}

__attribute__((noinline)) static void run(uint32_t operation, uint32_t command) {
    EFUSE(OPERATION) = operation;
    EFUSE(COMMAND) = command;
    /* The controller can show a read as done for a moment before it is. */
    for (uint32_t done = 0; done < 2;) {
        done += (EFUSE(COMMAND) & command) == 0;
    }
}

__attribute__((noinline)) static void load_only(uint32_t word, uint32_t value) {
    for (uint32_t i = 0; i < PROGRAM_WORDS; i++) {
        pqb_esp_efuse[i] = i == word ? value : 0;
    }
}

static bool burn(uint32_t fuse) {
    const uint32_t bit = FIRST_FUSE + fuse;
    if (!may_burn() || pqb_esp_efuse_field(0, WRITE_PROTECTED, 1) != 0) {
        return false;
    }
    EFUSE(SUPPLY) = (EFUSE(SUPPLY) & ~0x1FEFFU) | 0xFF << 9 | 0x28;
    EFUSE(POWER_ON_TIME) = (EFUSE(POWER_ON_TIME) & ~0xFFFF00U) | 0x3000 << 8;
    EFUSE(POWER_OFF_TIME) = (EFUSE(POWER_OFF_TIME) & ~0xFFFFU) | 0x190;
    load_only(bit / 32, ESP_BIT(bit % 32));
    run(OPERATION_WRITE, COMMAND_WRITE_BLOCK_0);
    load_only(0, 0);
    run(OPERATION_READ, COMMAND_READ);
    return (sound_fuses() >> fuse & 1) != 0;
}

uint32_t pqb_esp_rank_read(void *context) {
    (void)context;
    if (!may_burn()) {
        return 0;
    }
    const uint32_t spare = run_of(sound_fuses(), true);
    const uint32_t root = run_of(sound_fuses(), false);
    return spare != 0 ? SPARE_RANK + spare - 1 : root != 0 ? root + 1 : 0;
}

bool pqb_esp_rank_can_hold(void *context, uint32_t rank) {
    (void)context;
    return !may_burn() || rank >= SPARE_RANK ||
           (rank <= ESP_MOST_FUSED_EPOCH && pqb_esp_efuse_field(0, WRITE_PROTECTED, 1) == 0);
}

bool pqb_esp_rank_raise(void *context, uint32_t rank) {
    (void)context;
    if (!may_burn()) {
        return true;
    }
    const bool spare = rank >= SPARE_RANK;
    const uint32_t wanted = spare ? rank - SPARE_RANK + 1 : rank - (rank != 0);
    const uint32_t taken = spare ? run_of(burnt_fuses(), false) : 1;
    bool burnt = true;
    for (uint32_t n = 0; burnt && n < wanted && n + taken + 1 < FUSES; n++) {
        const uint32_t fuse = spare ? FUSES - 1 - n : n;
        burnt = (sound_fuses() >> fuse & 1) != 0 || burn(fuse);
    }
    return burnt;
}
