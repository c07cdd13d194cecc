/* The two controllers of the flash's bus. */
#include "tests/esp32/model.h"

enum {
    COMMAND = 0x00,
    ADDRESS = 0x04,
    CONTROL = 0x08,
    CLOCK = 0x14,
    USER = 0x18,
    USER1 = 0x1C,
    USER2 = 0x20,
    BITS_OUT = 0x24,
    BITS_IN = 0x28,
    STATUS = 0x2C,
    DATA = 0x58,

    QUAD_IO = 1 << 24,
    DUAL_IO = 1 << 23,
    TWO_STATUS_BYTES = 1 << 22,
    QUAD_OUT = 1 << 20,
    DUAL_OUT = 1 << 14,
    FAST = 1 << 13,
    WIDE_MODES = QUAD_IO | DUAL_IO | QUAD_OUT | DUAL_OUT,
    FASTEST_TICKS = PLL_MHZ / 80,
};

/* In the order of the ROM's numbers. */
static const struct read_mode {
    uint32_t bits, lines;
    uint32_t lead; /* clocks for the command, the address and the dummy cycles */
} modes[] = {
    {QUAD_IO | FAST, 4, 8 + 6 + 6},  {QUAD_OUT | FAST, 4, 8 + 24 + 8},
    {DUAL_IO | FAST, 2, 8 + 12 + 4}, {DUAL_OUT | FAST, 2, 8 + 24 + 8},
    {FAST, 1, 8 + 24 + 8},           {0, 1, 8 + 24},
};

void spi_set_clock(unsigned controller, uint32_t divider) {
    require(controller < 2, "there is no flash controller %u", controller);
    REGISTER(model.chip->spi[controller] + CLOCK) =
        divider <= 1 ? BIT(31) : (divider - 1) << 16 | (divider / 2 - 1) << 8 | (divider - 1);
}

void spi_set_mode(uint32_t mode) {
    require(mode < sizeof modes / sizeof *modes, "the flash's mode %u is not modelled", mode);
    for (unsigned controller = 0; controller < 2; controller++) {
        uint32_t *control = &REGISTER(model.chip->spi[controller] + CONTROL);
        *control = (*control & ~(uint32_t)(WIDE_MODES | FAST)) | modes[mode].bits;
    }
}

static uint32_t clock_ticks(unsigned controller) {
    const uint32_t clock = REGISTER(model.chip->spi[controller] + CLOCK);
    const uint32_t ticks = flash_source_ticks() * (clock >> 31 != 0 ? 1 : field(clock, 23, 16) + 1);
    require_clocked(model.chip->spi[controller]);
    rule(flash_source_ticks() >= FASTEST_TICKS, "the flash controller's clock is above 80 MHz");
    rule(ticks > FASTEST_TICKS || model.digital.dummy_fixed[controller],
         "SPI%u runs at 80 MHz without the fix of its dummy cycles", controller);
    return ticks;
}

void spi_read(unsigned controller, uint32_t offset, uint8_t *to, uint32_t size) {
    const uint32_t control = REGISTER(model.chip->spi[controller] + CONTROL);
    const struct read_mode *mode = modes;
    while ((control & mode->bits) != mode->bits) {
        mode++;
    }
    const uint32_t ticks = clock_ticks(controller);
    rule(mode->lines != 4 || model.digital.quad_pads, "a quad read is made without its two pads");
    flash_fetch(offset, to, size, mode->lines, ticks);
    spend(ON_FLASH_READ, (uint64_t)ticks * (mode->lead + size * 8 / mode->lines));
}

static void run_user_command(uint32_t base) {
    const uint32_t phases = REGISTER(base + USER);
    const uint8_t command = (uint8_t)REGISTER(base + USER2);
    const uint32_t out = (phases & BIT(27)) != 0 ? REGISTER(base + BITS_OUT) + 1 : 0;
    const uint32_t in = (phases & BIT(28)) != 0 ? REGISTER(base + BITS_IN) + 1 : 0;
    const uint32_t address_bits = (phases & BIT(30)) != 0 ? (REGISTER(base + USER1) >> 26) + 1 : 0;
    const uint32_t dummy = (phases & BIT(29)) != 0 ? field(REGISTER(base + USER1), 5, 0) + 1 : 0;
    require(out < 32 && in <= 32, "so long a transfer is not modelled");
    rule(phases >> 31 != 0 && REGISTER(base + USER2) >> 28 == 7, "a command is not of 8 bits");
    rule(command == 0x5A ? address_bits == 24 && dummy == 8 : address_bits + dummy == 0,
         "the flash's %02Xh has the wrong address or dummy cycles", command);
    rule(in == 0 || (REGISTER(base + CONTROL) & WIDE_MODES) == 0,
         "the answer to %02Xh is read on more than one line", command);
    rule((out != 0) == (command == 0x01 || command == 0x31), "%02Xh has the wrong data", command);
    spend(ON_BUS, (uint64_t)clock_ticks(1) * (8 + address_bits + dummy + out + in));
    const uint32_t answer =
        flash_command(command, REGISTER(base + ADDRESS), REGISTER(base + DATA), out);
    if (in != 0) {
        REGISTER(base + DATA) = field(answer, in - 1, 0);
    }
}

static void run_command(uint32_t base, uint32_t order) {
    switch (order & ~BIT(17)) {
    case 0:
        break;
    case BIT(18):
        run_user_command(base);
        break;
    case BIT(26):
        flash_command(0x01, 0, REGISTER(base + STATUS),
                      (REGISTER(base + CONTROL) & TWO_STATUS_BYTES) != 0 ? 16 : 8);
        break;
    case BIT(27):
        REGISTER(base + STATUS) = flash_command(0x05, 0, 0, 0);
        break;
    case BIT(28):
        REGISTER(base + DATA) = flash_command(0x9F, 0, 0, 0);
        break;
    case BIT(29):
    case BIT(30):
        flash_command((order & BIT(30)) != 0 ? 0x06 : 0x04, 0, 0, 0);
        break;
    default:
        require(false, "SPI1's command 0x%08x is not modelled", order);
    }
}

static void spi_written(uint32_t base, uint32_t offset, uint32_t old) {
    (void)old;
    if (offset == COMMAND) {
        require(base == model.chip->spi[1], "SPI0 takes no commands");
        run_command(base, REGISTER(base));
        REGISTER(base) = 0;
    }
}

const block_rules spi_rules = {NULL, spi_written};
