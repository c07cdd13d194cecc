/* The FU540's one-time programmable memory: words are read whole, and programmed bit by bit. */
#include "ports/qemu-common/port.h"
#include "ports/qemu-sifive-u/map.h"

#define OTP(offset) SIFIVE_WORD(SIFIVE_OTP + (offset))

enum {
    WORD_INDEX = 0x00,
    BIT_INDEX = 0x04,
    CHIP_ENABLE = 0x0C,
    DATA_IN = 0x14,
    DATA_OUT = 0x18,
    AWAKE = 0x1C,
    TRIM = 0x34,
    WRITE_ENABLE = 0x38,
};

static void select_word(uint32_t offset) {
    OTP(AWAKE) = 1;
    OTP(TRIM) = 1;
    OTP(CHIP_ENABLE) = 1;
    OTP(WORD_INDEX) = offset / 4;
}

uint32_t pqb_harness_fuse_read(uint32_t offset) {
    select_word(offset);
    return OTP(DATA_OUT);
}

bool pqb_harness_fuse_write(uint32_t offset, uint32_t word) {
    select_word(offset);
    OTP(DATA_IN) = 0;
    for (uint32_t bit = 0; bit < 32; bit++) {
        if ((word >> bit & 1) == 0) {
            OTP(BIT_INDEX) = bit;
            OTP(WRITE_ENABLE) = 1;
            OTP(WRITE_ENABLE) = 0;
        }
    }
    return pqb_harness_fuse_read(offset) == word;
}
