/* The mask ROM: loading the second stage, and the functions that the ports call. */
#include <openssl/hmac.h>
#include <openssl/sha.h>
#include <string.h>

#include "crypto/bytes.h"
#include "tests/esp32/model.h"

enum {
    RA = 1,
    A0 = 10,
    SECTOR_SIZE = 0x1000,
    SECURE_BOOT_LIMIT = 0x10000,
    FLASH_ID = 0xC84016,
};

uint8_t *ram_at(uint32_t address, uint32_t size) {
    const chip_model *chip = model.chip;
    if (address >= KEPT_RAM && (uint64_t)address + size <= KEPT_RAM + chip->kept_ram_size) {
        return model.kept_ram + (address - KEPT_RAM);
    }
    require(address >= chip->sram && (uint64_t)address + size <= chip->rom_ram,
            "the ROM is given %u bytes at 0x%08x, which are not free RAM", size, address);
    return model.sram + (address - chip->sram);
}

void rom_boot(void) {
    const chip_model *chip = model.chip;
    const uint8_t *image = model.flash;
    require(image[0] == 0xE9 && pqb_load_le16(image + 12) == chip->id, "no image for this chip");
    uint32_t at = 24;
    uint8_t checksum = 0xEF;
    for (uint32_t segment = 0; segment < image[1]; segment++) {
        const uint32_t address = pqb_load_le32(image + at);
        const uint32_t size = pqb_load_le32(image + at + 4);
        require(size % 4 == 0 && (uint64_t)at + size < SECURE_BOOT_LIMIT, "the image is too large");
        uint8_t *to = ram_at(
            address >= chip->sram_code ? address - chip->sram_code + chip->sram : address, size);
        at += 8;
        for (uint32_t i = 0; i < size; i++) {
            checksum ^= to[i] = image[at++];
        }
    }
    uint8_t digest[SHA256_DIGEST_LENGTH];
    at |= 15;
    SHA256(image, at + 1, digest);
    require(image[at] == checksum && memcmp(digest, image + at + 1, sizeof digest) == 0,
            "the image's checksum or hash is wrong");

    uint8_t *pointer = model.sram + (chip->rom_flash_chip - chip->sram);
    pqb_store_le32(pointer, chip->rom_flash_chip - 64);
    pqb_store_le32(pointer - 64, FLASH_ID);
    model.now.pc = pqb_load_le32(image + 4);
    model.now.flash_limit = FLASH_SIZE / 2;
    model.now.cache_enabled = true;
}

static uint32_t change_flash(rom_function function, uint32_t offset, uint32_t buffer,
                             uint32_t size) {
    require((offset | buffer | size) % 4 == 0, "a flash operation is not aligned");
    if ((uint64_t)offset + size > model.now.flash_limit) {
        return 1;
    }
    uint8_t *flash = model.flash + offset;
    if (function == ROM_FLASH_READ) {
        memcpy(ram_at(buffer, size), flash, size);
        return 0;
    }
    require(model.now.flash_unlocked, "the flash is changed before it is unlocked");
    for (uint32_t i = 0; i < size; i++) {
        flash[i] = function == ROM_FLASH_ERASE ? 0xFF : flash[i] & ram_at(buffer, size)[i];
    }
    return 0;
}

static uint32_t calculate_hmac(const uint32_t *a) {
    require(model.now.hmac_enabled && a[0] == 8, "HMAC is off, or is asked for another key");
    require(model.now.gdma_stopped, "the secret is derived while DMA may be running");
    if ((REGISTER(model.chip->efuse + 12) >> 8 & 15) != 8) {
        return UINT32_MAX;
    }
    HMAC(EVP_sha256(), model.key, sizeof model.key, ram_at(a[1], a[2]), a[2], model.secret, NULL);
    memcpy(ram_at(a[3], sizeof model.secret), model.secret, sizeof model.secret);
    return 0;
}

static uint32_t call(rom_function function, const uint32_t *a) {
    volatile_state *now = &model.now;
    switch (function) {
    case ROM_RESET_REASON:
        return model.reset_reason;
    case ROM_FLASH_ERASE:
        return change_flash(function, a[0] * SECTOR_SIZE, 0, SECTOR_SIZE);
    case ROM_FLASH_WRITE:
    case ROM_FLASH_READ:
        return change_flash(function, a[0], a[1], a[2]);
    case ROM_FLASH_UNLOCK:
        now->flash_unlocked = true;
        break;
    case ROM_FLASH_CONFIGURE:
        require(a[0] == FLASH_ID && a[1] <= FLASH_SIZE && a[3] == SECTOR_SIZE, "a wrong flash");
        now->flash_limit = a[1];
        break;
    case ROM_CACHE_INVALIDATE:
        now->cache_stale = false;
        break;
    case ROM_CACHE_DISABLE:
    case ROM_CACHE_ENABLE:
        now->cache_enabled = function == ROM_CACHE_ENABLE;
        model.state = REMAPPED;
        break;
    case ROM_SHA_ENABLE:
        now->sha_enabled = true;
        break;
    case ROM_HMAC_ENABLE:
    case ROM_HMAC_DISABLE:
        now->sha_enabled = now->hmac_enabled = function == ROM_HMAC_ENABLE;
        break;
    case ROM_HMAC_CALCULATE:
        return calculate_hmac(a);
    case ROM_ANALOGUE_WRITE:
        require(a[0] == 0x69 && a[2] < 3 && a[4] < 8, "that analogue register is not modelled");
        now->adc_trim[a[2]] = (uint8_t)(a[5] << a[4]);
        break;
    default:
        break;
    }
    return 0;
}

void rom_call(void) {
    volatile_state *now = &model.now;
    rom_function function = 0;
    while (function < ROM_FUNCTIONS &&
           (model.chip->rom[function] == 0 || ROM + model.chip->rom[function] != now->pc)) {
        function++;
    }
    require(function < ROM_FUNCTIONS, "the ROM function at 0x%08x is not modelled", now->pc);
    now->x[A0] = call(function, now->x + A0);
    now->pc = now->x[RA];
}
