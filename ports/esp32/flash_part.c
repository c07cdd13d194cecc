/* What each maker's flash needs before it can be trusted to read and write. A status register is
 * written only if it must change, since a power cut in that write can leave any bits set. */
#include "ports/esp32/drivers.h"
#include "ports/esp32/hardware.h"

enum {
    /* The controller. */
    SPI_COMMAND = 0x00,
    SPI_RUN = 1 << 18,
    SPI_ADDRESS = 0x04,
    SPI_CONTROL = 0x08,
    SPI_PROTECT_PIN_HIGH = 1 << 21,
    SPI_PHASES = 0x18,
    SPI_SENDS = 1 << 27,
    SPI_RECEIVES = 1 << 28,
    SPI_WAITS = 1 << 29,
    SPI_ADDRESSES = 1 << 30,
    SPI_SELECT_TIMING = 3 << 6,
    SPI_LENGTHS = 0x1C,
    SPI_OPCODE = 0x20,
    SPI_SENT_BITS = 0x24,
    SPI_RECEIVED_BITS = 0x28,
    SPI_DATA = 0x58,

    /* The flash's commands. */
    WRITE_STATUS = 0x01,
    WRITE_DISABLE = 0x04,
    READ_STATUS = 0x05,
    WRITE_ENABLE = 0x06,
    WRITE_STATUS_2 = 0x31,
    READ_STATUS_2 = 0x35,
    READ_PARAMETERS = 0x5A,
    ULTRA_POWER_DOWN = 0x79,
    RESUME = 0x7A,
    READ_ID = 0x9F,
    POWER_UP = 0xAB,
    POWER_DOWN = 0xB9,
    LEAVE_ULTRA_POWER_DOWN = 0xFF,

    PARAMETER_MAKER = 0x10,
    STATUS_BUSY = 0x01,
    STATUS_PASSING = 0x03, /* busy and write-enabled, which no write sets */
    SHORT_PROTECTION = 0xBC,
    SHORT_QUAD = 1 << 6,
    LONG_QUAD = 1 << 9,

    MAKER_XMC = 0x20,
    MAKER_ISSI = 0x9D,
    MAKER_MXIC = 0xC2,
    GIGADEVICE_Q = 0xC840,

    BLOCK_SIZE = 0x10000,
    PROGRAM_PAGE_SIZE = 0x100,
    STATUS_MASK = 0xFFFF,
};

typedef enum {
    STATUS_SHORT, /* one byte */
    STATUS_LONG,  /* two, written together */
    STATUS_SPLIT, /* two, with a command for each */
} status_kind;

#define SPI(offset) ESP_REGISTER(pqb_esp_spi1, offset)

/* On one line. It leaves the controller as the mask ROM's functions expect it. */
static uint32_t command(uint32_t opcode, uint32_t data, uint32_t sent, uint32_t received) {
    const uint32_t saved[] = {SPI(SPI_CONTROL), SPI(SPI_PHASES), SPI(SPI_LENGTHS), SPI(SPI_OPCODE)};
    const bool addressed = opcode == READ_PARAMETERS;
    const uint32_t wait =
        (addressed ? 8U : 0) + (received != 0 ? pqb_rom_flash_chip->dummy_cycles[1] : 0U);
    SPI(SPI_CONTROL) = SPI_PROTECT_PIN_HIGH;
    SPI(SPI_PHASES) = ESP_BIT(31) | (saved[1] & SPI_SELECT_TIMING) |
                      (addressed ? SPI_ADDRESSES : 0U) | (wait != 0 ? SPI_WAITS : 0U) |
                      (sent != 0 ? SPI_SENDS : 0U) | (received != 0 ? SPI_RECEIVES : 0U);
    /* Each length is given less one. */
    SPI(SPI_LENGTHS) = 23U << 26 | (wait != 0 ? wait - 1 : 0);
    SPI(SPI_OPCODE) = 7U << 28 | opcode;
    SPI(SPI_SENT_BITS) = sent != 0 ? 8 * sent - 1 : 0;
    SPI(SPI_RECEIVED_BITS) = received != 0 ? 8 * received - 1 : 0;
    SPI(addressed ? SPI_ADDRESS : SPI_DATA) = data;
    SPI(SPI_COMMAND) = SPI_RUN;
    while (SPI(SPI_COMMAND) != 0) {
    }
    SPI(SPI_CONTROL) = saved[0];
    SPI(SPI_PHASES) = saved[1];
    SPI(SPI_LENGTHS) = saved[2];
    SPI(SPI_OPCODE) = saved[3];
    return SPI(SPI_DATA) & (ESP_BIT(8 * received) - 1);
}

static void order(uint32_t opcode) {
    command(opcode, 0, 0, 0);
}

/* For up to a second, which is twice a sector's worst erase. */
static void wait_until_idle(void) {
    for (uint32_t i = 0; i < 10000 && (command(READ_STATUS, 0, 0, 1) & STATUS_BUSY) != 0; i++) {
        pqb_rom_delay_us(100);
    }
}

static uint32_t read_id(void) {
    const uint32_t bytes = command(READ_ID, 0, 0, 3);
    return (bytes & 0xFF) << 16 | (bytes & 0xFF00) | bytes >> 16;
}

static uint32_t read_status(status_kind kind) {
    const uint32_t first = command(READ_STATUS, 0, 0, 1) & ~(uint32_t)STATUS_PASSING;
    return kind == STATUS_SHORT ? first : first | command(READ_STATUS_2, 0, 0, 1) << 8;
}

static void write_register(uint32_t opcode, uint32_t value, uint32_t size) {
    order(WRITE_ENABLE);
    command(opcode, value, size, 0);
    wait_until_idle();
    order(WRITE_DISABLE);
}

static void change_status(status_kind kind, uint32_t keep, uint32_t set) {
    const uint32_t old = read_status(kind);
    const uint32_t wanted = (old & keep) | set;
    const uint32_t second = kind == STATUS_SPLIT ? 0xFF00 : 0;
    if (((old ^ wanted) & ~second) != 0) {
        write_register(WRITE_STATUS, wanted, kind == STATUS_LONG ? 2 : 1);
    }
    if (((old ^ wanted) & second) != 0) {
        write_register(WRITE_STATUS_2, wanted >> 8, 1);
    }
}

static bool is_awake_xmc(uint32_t id) {
    return (id >= 0x204013 && id <= 0x204020) || (id >= 0x204117 && id <= 0x204120) ||
           id == 0x205015 || id == 0x205016;
}

/* An XMC part that powered up badly gives a wrong id, and loses data when it is written. Its
 * deepest power-down starts it afresh. */
static uint32_t restart_xmc(uint32_t id) {
    if (is_awake_xmc(id) || command(READ_PARAMETERS, PARAMETER_MAKER, 0, 1) != MAKER_XMC) {
        return id;
    }
    order(POWER_DOWN);
    order(ULTRA_POWER_DOWN);
    order(LEAVE_ULTRA_POWER_DOWN);
    pqb_rom_delay_us(2000);
    order(POWER_UP);
    pqb_rom_delay_us(20);
    return read_id();
}

static void unprotect(uint32_t id) {
    if (id >> 16 == MAKER_ISSI || id >> 16 == MAKER_MXIC) {
        change_status(STATUS_SHORT, ~(uint32_t)SHORT_PROTECTION, 0);
    } else {
        const bool split = id >> 8 == GIGADEVICE_Q && (id & 0xFF) >= 0x16;
        change_status(split ? STATUS_SPLIT : STATUS_LONG, LONG_QUAD, 0);
    }
}

uint32_t pqb_esp_flash_open(void) {
    const uint32_t id = restart_xmc(read_id());
    order(RESUME); /* a reset may have come while an erase was suspended */
    wait_until_idle();
    unprotect(id);
    /* The ROM assumes a smaller chip, and refuses what lies beyond it. */
    (void)pqb_rom_flash_configure(id, ESP_FLASH_SIZE, BLOCK_SIZE, ESP_SECTOR_SIZE,
                                  PROGRAM_PAGE_SIZE, STATUS_MASK);
    return id;
}

bool pqb_esp_flash_allow_quad(uint32_t id) {
    /* By maker and type. */
    static const struct {
        uint16_t family;
        uint8_t kind;
    } parts[] = {
        {0xC220, STATUS_SHORT}, /* Macronix */
        {0x9D40, STATUS_SHORT}, /* ISSI */
        {0x9D60, STATUS_SHORT}, /* ISSI */
        {0x9D70, STATUS_SHORT}, /* ISSI */
        {0xEF40, STATUS_LONG},  /* Winbond */
        {0xC860, STATUS_LONG},  /* GigaDevice */
        {0xCD60, STATUS_LONG},  /* Tsingteng */
        {0xC840, STATUS_SPLIT}, /* GigaDevice */
        {0x6840, STATUS_SPLIT}, /* Boya */
        {0x2040, STATUS_SPLIT}, /* XMC */
        {0x4640, STATUS_SPLIT}, /* XMC */
    };
    for (uint32_t i = 0; i < sizeof parts / sizeof parts[0]; i++) {
        if (parts[i].family == id >> 8) {
            const status_kind kind = (status_kind)parts[i].kind;
            const uint32_t bit = kind == STATUS_SHORT ? SHORT_QUAD : LONG_QUAD;
            change_status(kind, UINT32_MAX, bit);
            return (read_status(kind) & bit) != 0;
        }
    }
    return false;
}
