/* The mask ROM's functions. What they do beyond their headers' word is what the ESP32-C3's ROM
 * does. */
#include <string.h>

#include "lib/crypto/bytes.h"
#include "tests/esp32/esp32c3.h"
#include "tests/esp32/model.h"

enum {
    RA = 1,
    SP = 2,
    A0 = 10,
    FRAME_SIZE = 128,
    READ_SIZE = 16,
    /* Roughly as in that ROM: for a call, and for each transfer of a read. */
    CALL_INSTRUCTIONS = 45,
    CALL_CYCLES = 60,
    TRANSFER_INSTRUCTIONS = 47,
    TRANSFER_CYCLES = 60,
    TRANSFER_ACCESSES = 8,
};

static void change_bits(register_bits bits, bool set) {
    const uint32_t old = register_read(bits.address);
    require(pmp_allows(bits.address, MAY_WRITE), "the ROM faults at 0x%08x", bits.address);
    register_write(bits.address, set ? old | bits.mask : old & ~bits.mask);
}

static bool is_in_flash(uint32_t offset, uint32_t size) {
    require(pmp_allows(model.chip->spi[1], MAY_WRITE), "the ROM faults at SPI1");
    apm_check_core(model.chip->spi[1], MAY_WRITE);
    flash_wait();
    return (uint64_t)offset + size <= pqb_load_le32(rom_flash_chip() + 4);
}

static uint32_t read_flash(uint32_t offset, uint32_t to, uint32_t size) {
    require((offset | to | size) % 4 == 0, "a read of flash is not aligned");
    if (!is_in_flash(offset, size)) {
        return 1;
    }
    uint8_t *bytes = ram_at(to, size);
    for (uint32_t done = 0; done < size; done += READ_SIZE) {
        spi_read(1, offset + done, bytes + done, size - done < READ_SIZE ? size - done : READ_SIZE);
        spend_instructions(TRANSFER_INSTRUCTIONS, TRANSFER_CYCLES);
        spend(ON_BUS, (uint64_t)TRANSFER_ACCESSES * BUS_ACCESS_TICKS);
    }
    return 0;
}

static uint32_t change_flash(uint32_t offset, const uint8_t *bytes, uint32_t size) {
    if (!is_in_flash(offset, size)) {
        return 1;
    }
    flash_command(0x06, 0, 0, 0);
    flash_change(offset, bytes, size);
    flash_wait();
    return 0;
}

/* It always writes both bytes of the status, whatever the part is. */
static void unlock_flash(void) {
    flash_wait();
    const uint32_t quad_enable = flash_command(0x35, 0, 0, 0) << 8 & BIT(9);
    flash_command(0x06, 0, 0, 0);
    flash_command(0x01, 0, quad_enable, 16);
    flash_wait();
}

static uint32_t call_flash(rom_function function, const uint32_t *a) {
    switch (function) {
    case ROM_FLASH_ERASE:
        return change_flash(a[0] * SECTOR_SIZE, NULL, SECTOR_SIZE);
    case ROM_FLASH_ERASE_BLOCK:
        return change_flash(a[0] * PAGE_SIZE, NULL, PAGE_SIZE);
    case ROM_FLASH_WRITE:
        require((a[0] | a[1] | a[2]) % 4 == 0, "a write to flash is not aligned");
        return change_flash(a[0], ram_at(a[1], a[2]), a[2]);
    case ROM_FLASH_READ:
        return read_flash(a[0], a[1], a[2]);
    case ROM_FLASH_UNLOCK:
        unlock_flash();
        break;
    case ROM_FLASH_CONFIGURE:
        rule(a[1] <= FLASH_SIZE && a[2] == PAGE_SIZE && a[3] == SECTOR_SIZE && a[4] == 256,
             "the ROM is told of a wrong flash");
        memcpy(rom_flash_chip(), a, 6 * sizeof *a);
        break;
    case ROM_FLASH_COMMAND:
        pqb_store_le32(ram_at(a[0], 4), flash_command((uint8_t)a[1], 0, 0, 0) & 0xFF);
        break;
    case ROM_FLASH_QUAD_PADS:
        model.digital.quad_pads = true;
        break;
    case ROM_FLASH_CLOCK:
        spi_set_clock(a[1], a[0]);
        break;
    case ROM_FLASH_MODE:
        spi_set_mode(a[0]);
        break;
    case ROM_FLASH_FIX_DUMMY:
        model.digital.dummy_fixed[a[0] & 1] = a[1] == 1;
        break;
    default:
        flash_wait();
    }
    return 0;
}

static void call_cache(rom_function function, const uint32_t *a) {
    const uint32_t window_size = model.chip->mmu_entries * PAGE_SIZE;
    if (function == ROM_CACHE_INVALIDATE || function == ROM_CACHE_DISABLE) {
        cache_invalidate(0, window_size);
    }
    if (function == ROM_CACHE_INVALIDATE_RANGE) {
        require(a[0] % window_size + (uint64_t)a[1] <= window_size, "that is not in the window");
        cache_invalidate(a[0] % window_size, a[1]);
    } else if (function == ROM_MMU_INIT) {
        memset(model.digital.mmu, 0, sizeof model.digital.mmu);
    } else if (function != ROM_CACHE_INVALIDATE) {
        model.digital.cache_enabled = function == ROM_CACHE_ENABLE || function == ROM_CACHE_RESUME;
    }
}

static void switch_crypto(rom_function function) {
    const chip_model *chip = model.chip;
    if (function == ROM_HMAC_ENABLE || function == ROM_HMAC_DISABLE) {
        change_bits(chip->hmac_clock, function == ROM_HMAC_ENABLE);
    }
    if (function == ROM_SHA_DISABLE) {
        change_bits(chip->crypto_resets[0], true);
        change_bits(chip->sha_clock, false);
    } else if (function != ROM_HMAC_DISABLE) {
        change_bits(chip->sha_clock, true);
        for (size_t i = 0; i < 3; i++) {
            change_bits(chip->crypto_resets[i], false);
        }
    }
}

static void write_analogue(const uint32_t *a, uint32_t high, uint32_t low, uint32_t value) {
    uint8_t *to = analogue_register(a[0], a[2]);
    require(low <= high && high < 8, "an analogue register has only 8 bits");
    rule(a[0] != 0x69 || (REGISTER(ANALOGUE_CONFIG + 4) & BIT(18)) == 0,
         "the ADC's analogue registers are used while they are forced off");
    const uint32_t mask = (BIT(high - low + 1) - 1) << low;
    *to = (uint8_t)((*to & ~mask) | (value << low & mask));
}

static uint32_t call(rom_function function, const uint32_t *a) {
    if (function >= ROM_FLASH_WAIT && function <= ROM_FLASH_FIX_DUMMY) {
        return call_flash(function, a);
    }
    switch (function) {
    case ROM_RESET_REASON:
        return model.reset_reason;
    case ROM_DELAY:
        spend(ON_DELAY, (uint64_t)a[0] * model.now.rom_mhz * model.cycle_ticks);
        break;
    case ROM_GET_FREQUENCY:
        return model.now.rom_mhz;
    case ROM_SET_FREQUENCY:
        model.now.rom_mhz = a[0];
        break;
    case ROM_UART_DRAIN:
        uart_drain();
        break;
    case ROM_RESET:
    case ROM_RESET_CPU:
        change_bits(function == ROM_RESET ? model.chip->system_reset : model.chip->cpu_reset, true);
        break;
    case ROM_SHA_ENABLE:
    case ROM_SHA_DISABLE:
    case ROM_HMAC_ENABLE:
    case ROM_HMAC_DISABLE:
        switch_crypto(function);
        break;
    case ROM_HMAC_CALCULATE:
        require(pmp_allows(model.chip->hmac, MAY_WRITE), "the ROM faults at HMAC");
        return hmac_calculate(a[0], ram_at(a[1], a[2]), a[2], a[3]);
    case ROM_EFUSE_READ:
        efuse_load();
        break;
    case ROM_EFUSE_PROGRAM:
        efuse_program(a[0]);
        break;
    case ROM_EFUSE_CLEAR:
        memset(&REGISTER(model.chip->efuse), 0, 0x2C);
        break;
    case ROM_ANALOGUE_WRITE:
        write_analogue(a, 7, 0, a[3]);
        break;
    case ROM_ANALOGUE_WRITE_BITS:
        write_analogue(a, a[3], a[4], a[5]);
        break;
    default:
        call_cache(function, a);
    }
    return 0;
}

/* A function uses its caller's stack, and leaves nothing in the registers that it need not save. */
void rom_call(void) {
    static const uint8_t unsaved[] = {5, 6, 7, 11, 12, 13, 14, 15, 16, 17, 28, 29, 30, 31};
    core_state *now = &model.now;
    rom_function function = 0;
    while (function < ROM_FUNCTIONS &&
           (model.chip->rom[function] == 0 || ROM + model.chip->rom[function] != now->pc)) {
        function++;
    }
    require(function < ROM_FUNCTIONS, "the ROM function at 0x%08x is not modelled", now->pc);
    memset(ram_at(now->x[SP] - FRAME_SIZE, FRAME_SIZE), 0xE1, FRAME_SIZE);
    spend_instructions(CALL_INSTRUCTIONS, CALL_CYCLES);
    now->x[A0] = call(function, now->x + A0);
    for (size_t i = 0; i < sizeof unsaved; i++) {
        now->x[unsaved[i]] = 0xE1E1E1E1;
    }
    now->pc = now->x[RA];
}
