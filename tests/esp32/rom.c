/* The mask ROM's start-up, as far as the second stage's first instruction. */
#include <openssl/sha.h>
#include <string.h>

#include "lib/crypto/bytes.h"
#include "tests/esp32/esp32c3.h"
#include "tests/esp32/model.h"

enum {
    SP = 2,
    SECURE_BOOT_LIMIT = 0x10000,
    ROM_DATA_FILL = 0xD7,
    FLASH_CHIP_BELOW_POINTER = 64,
};

uint8_t *ram_at(uint32_t address, uint32_t size) {
    const chip_model *chip = model.chip;
    if (address >= KEPT_RAM && (uint64_t)address + size <= KEPT_RAM + chip->kept_ram_size) {
        return model.kept_ram + (address - KEPT_RAM);
    }
    const uint32_t offset = address - (address >= chip->sram_code ? chip->sram_code : chip->sram);
    require((uint64_t)offset + size <= chip->sram_size,
            "the ROM is given %u bytes at 0x%08x, which are not RAM", size, address);
    return model.sram + offset;
}

uint8_t *rom_flash_chip(void) {
    return ram_at(model.chip->rom_flash_chip - FLASH_CHIP_BELOW_POINTER, 28);
}

bool rom_data_is_intact(void) {
    const chip_model *chip = model.chip;
    const uint8_t *at = ram_at(chip->rom_stack_top, 1);
    while (at < rom_flash_chip() && *at == ROM_DATA_FILL) {
        at++;
    }
    return at == rom_flash_chip() && pqb_load_le32(ram_at(chip->rom_flash_chip, 4)) ==
                                         chip->rom_flash_chip - FLASH_CHIP_BELOW_POINTER;
}

/* The size is the ROM's default, until it is told the real one. */
static void set_up_data(void) {
    const chip_model *chip = model.chip;
    const uint32_t start = chip->rom_stack_top - ROM_STACK_SIZE;
    const uint32_t size = chip->sram + chip->sram_size - start;
    const uint32_t flash_chip[] = {flash_id(), FLASH_SIZE / 2, PAGE_SIZE, SECTOR_SIZE,
                                   256,        0xFFFF,         0};
    memset(ram_at(start, size), ROM_DATA_FILL, size);
    memcpy(rom_flash_chip(), flash_chip, sizeof flash_chip);
    pqb_store_le32(ram_at(chip->rom_flash_chip, 4),
                   chip->rom_flash_chip - FLASH_CHIP_BELOW_POINTER);
}

static void set_up_flash(const uint8_t *header) {
    const uint32_t speed = header[3] & 15;
    flash_wait();
    spi_set_mode(header[2]);
    for (unsigned controller = 0; controller < 2; controller++) {
        spi_set_clock(controller, speed == 15 ? 1 : speed + 2);
        model.digital.dummy_fixed[controller] = false;
    }
    model.digital.cache_enabled = true;
}

static uint32_t load_segments(const uint8_t *image, uint8_t *checksum) {
    const uint8_t *rom_stack = ram_at(model.chip->rom_stack_top - ROM_STACK_SIZE, 1);
    uint32_t at = 24;
    for (uint32_t segment = 0; segment < image[1]; segment++) {
        const uint32_t address = pqb_load_le32(image + at);
        const uint32_t size = pqb_load_le32(image + at + 4);
        require(size % 4 == 0 && (uint64_t)at + size < SECURE_BOOT_LIMIT, "the image is too large");
        uint8_t *to = ram_at(address, size);
        require(address >= KEPT_RAM || to + size <= rom_stack, "the image covers the ROM's stack");
        at += 8;
        for (uint32_t i = 0; i < size; i++) {
            *checksum ^= to[i] = image[at++];
        }
    }
    return at | 15;
}

/* A stub is checked only by a CRC, which whoever set it can also set. */
static void require_no_wake_stub(void) {
    for (size_t i = 0; i < 2 && model.chip->wake_stubs[i] != 0; i++) {
        rule(model.reset_reason != RESET_DEEP_SLEEP || REGISTER(model.chip->wake_stubs[i]) == 0,
             "the ROM runs a wake stub before the bootloader");
    }
}

void rom_boot(void) {
    const chip_model *chip = model.chip;
    const uint8_t *image = model.flash;
    uint8_t checksum = 0xEF;
    uint8_t digest[SHA256_DIGEST_LENGTH];
    require_no_wake_stub();
    require(image[0] == 0xE9 && pqb_load_le16(image + 12) == chip->id, "no image for this chip");
    set_up_data();
    set_up_flash(image);
    const uint32_t end = load_segments(image, &checksum);
    SHA256(image, end + 1, digest);
    require(image[end] == checksum && memcmp(digest, image + end + 1, sizeof digest) == 0,
            "the image's checksum or hash is wrong");
    if (chip->has_fast_wake) { /* as it does under secure boot */
        memcpy(model.kept_ram + chip->kept_ram_size - sizeof digest, digest, sizeof digest);
    }
    if (chip == &esp32c3_model) {
        REGISTER(SYSTEM + 0x58) = 0; /* the whole of the crystal's rate */
        clock_changed();
    }
    meter = (meter_readings){.rom_loaded = end + 1 + sizeof digest};
    model.now.rom_mhz = CRYSTAL_MHZ;
    model.now.x[SP] = chip->rom_stack_top - 0x100;
    model.now.pc = pqb_load_le32(image + 4);
}
