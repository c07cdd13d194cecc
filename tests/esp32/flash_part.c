/* The flash chip. How vendors differ is from ESP-IDF's flash_qio_mode.c and bootloader_flash.c, and
 * the times are the typical ones of the ESP32-C6's datasheet. */
#include <stdio.h>
#include <string.h>

#include "tests/esp32/model.h"

enum {
    BUSY = 1 << 0,
    WRITE_ENABLED = 1 << 1,
    PROTECTED = 0x3C,
    STATUS_WRITE_MS = 10, /* an assumption */
    SECTOR_ERASE_MS = 70,
    BLOCK_ERASE_MS = 300,
    PAGE_PROGRAM_US = 800,
    XMC_START_STEPS = 4,
};

struct flash_part {
    const char *name;
    uint32_t id;
    uint32_t quad_enable; /* its bit of the status, or 0 if the part has no quad reads */
    bool takes_two_bytes; /* after 01h */
    bool takes_31h;       /* to write the second byte; a part that takes neither has only one */
    bool needs_xmc_start;
};

static const struct flash_part parts[] = {
    {"gd", 0xC84016, BIT(9), false, true, false},
    {"winbond", 0xEF4016, BIT(9), true, false, false},
    {"mxic", 0xC22016, BIT(6), false, false, false},
    {"issi", 0x9D7016, BIT(6), false, false, false},
    {"xmc", 0x204016, BIT(9), true, true, false},
    {"xmc-unstarted", 0x204016, BIT(9), true, true, true},
    {"unknown", 0x7A4016, 0, true, false, false},
};

static bool write_enabled;
static uint64_t busy_until;
static unsigned xmc_steps_taken;

const struct flash_part *flash_part_find(const char *name) {
    for (size_t i = 0; i < sizeof parts / sizeof *parts; i++) {
        if (strcmp(parts[i].name, name) == 0) {
            return &parts[i];
        }
    }
    return NULL;
}

static bool has_started(void) {
    return !model.board.flash_part->needs_xmc_start || xmc_steps_taken == XMC_START_STEPS;
}

uint32_t flash_id(void) {
    return has_started() ? model.board.flash_part->id : 0xFFFFFF;
}

void flash_wait(void) {
    if (model.time < busy_until) {
        spend(ON_FLASH_CHANGE, busy_until - model.time);
    }
}

static void begin_change(uint64_t ticks) {
    rule(write_enabled, "the flash is changed without a write enable");
    rule(has_started(), "an XMC flash is changed before its start-up sequence");
    rule(model.now.handed_off || brown_out_resets(),
         "the flash is changed with the brown-out reset off");
    write_enabled = false;
    busy_until = model.time + ticks;
    console_busy();
}

static void write_status(uint32_t value, uint32_t mask) {
    uint32_t *status = &model.lasting.flash_status;
    begin_change(MILLISECONDS(STATUS_WRITE_MS));
    if (!model.board.status_stuck) {
        *status = (*status & ~mask) | (value & mask & ~(uint32_t)(BUSY | WRITE_ENABLED));
    }
    printf("model: flash status written, now 0x%04x\n", *status);
}

/* A part whose 01h takes two bytes clears the second if it is given only one. */
static void write_first_status(uint32_t data, uint32_t bits) {
    const bool takes_two = model.board.flash_part->takes_two_bytes;
    rule(bits == 8 || (bits == 16 && takes_two), "this flash's 01h does not take %u bits", bits);
    write_status(data & (BIT(bits) - 1), takes_two ? 0xFFFF : 0xFF);
}

static void follow_xmc_start(uint8_t command) {
    static const uint8_t steps[XMC_START_STEPS] = {0xB9, 0x79, 0xFF, 0xAB};
    static uint64_t last_step_at;
    if (xmc_steps_taken < XMC_START_STEPS && command == steps[xmc_steps_taken]) {
        rule(command != 0xAB || model.time - last_step_at >= MILLISECONDS(2),
             "an XMC flash is not given 2 ms to leave its power-down");
        xmc_steps_taken++;
        last_step_at = model.time;
    }
}

uint32_t flash_command(uint8_t command, uint32_t address, uint32_t data, uint32_t data_bits) {
    const struct flash_part *part = model.board.flash_part;
    const bool busy = model.time < busy_until;
    rule(!busy || command == 0x05, "the flash is sent %02Xh while it is busy", command);
    switch (command) {
    case 0x05:
        return (model.lasting.flash_status & 0xFF) | (busy ? BUSY : 0) |
               (write_enabled ? WRITE_ENABLED : 0);
    case 0x35:
        rule(part->takes_two_bytes || part->takes_31h,
             "this flash has no second status byte for 35h");
        return model.lasting.flash_status >> 8;
    case 0x9F:
        return __builtin_bswap32(flash_id()) >> 8;
    case 0x5A: /* its parameters, of which only XMC's mark is here */
        return address == 0x10 && part->id >> 16 == 0x20 ? 0x20 : 0xFF;
    case 0x7A: /* resumes what was suspended, which here nothing is */
        break;
    case 0x04:
    case 0x06:
        write_enabled = command == 0x06;
        break;
    case 0x01:
        write_first_status(data, data_bits);
        break;
    case 0x31:
        rule(part->takes_31h && data_bits == 8, "this flash does not take that 31h");
        write_status(data << 8, 0xFF00);
        break;
    case 0xB9:
    case 0x79:
    case 0xFF:
    case 0xAB:
        follow_xmc_start(command);
        break;
    default:
        require(false, "the flash's command %02Xh is not modelled", command);
    }
    return 0;
}

void flash_change(uint32_t offset, const uint8_t *bytes, uint32_t size) {
    require((uint64_t)offset + size <= FLASH_SIZE, "the flash is changed past its end");
    rule((model.lasting.flash_status & PROTECTED) == 0,
         "the flash is changed while it is protected");
    if (bytes == NULL) {
        begin_change(MILLISECONDS(size == SECTOR_SIZE ? SECTOR_ERASE_MS : BLOCK_ERASE_MS));
        memset(model.flash + offset, 0xFF, size);
        meter.flash_erased += size;
        return;
    }
    begin_change(MICROSECONDS(PAGE_PROGRAM_US) * size / 256);
    for (uint32_t i = 0; i < size; i++) {
        model.flash[offset + i] &= bytes[i];
    }
    meter.flash_programmed += size;
}

void flash_fetch(uint32_t offset, uint8_t *to, uint32_t size, uint32_t lines,
                 uint32_t clock_ticks) {
    const uint32_t quad_enable = model.board.flash_part->quad_enable;
    const bool quad = lines == 4;
    const bool fast = clock_ticks < PLL_MHZ / CRYSTAL_MHZ;
    rule(model.time >= busy_until, "the flash is read while it is busy");
    const bool corrupt = (quad && ((model.lasting.flash_status & quad_enable) == 0 ||
                                   model.board.quad_reads_corrupt)) ||
                         (fast && model.board.fast_reads_corrupt);
    for (uint32_t i = 0; i < size; i++) {
        to[i] =
            model.flash[(offset + i) % FLASH_SIZE] ^ (corrupt && (offset + i) % 16 == 5 ? 4 : 0);
    }
    meter.flash_read += size;
}
