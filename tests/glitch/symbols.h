/* The bootloader's symbols. */
#ifndef PQB_GLITCH_SYMBOLS_H
#define PQB_GLITCH_SYMBOLS_H

#include <stdbool.h>
#include <stdint.h>

#include "ports/qemu-virt/map.h"

/* Each address that code may lie at has a place, for tables. All others share the last. */
enum {
    CODE_PLACES = (VIRT_BOOT_SIZE + VIRT_BOOT_RAM_SIZE) / 2 + 1
};

static inline uint32_t code_place(uint32_t address) {
    if (address - VIRT_FLASH < VIRT_BOOT_SIZE) {
        return (address - VIRT_FLASH) / 2;
    }
    const uint32_t in_ram = address - VIRT_BOOT_RAM;
    return in_ram < VIRT_BOOT_RAM_SIZE ? (VIRT_BOOT_SIZE + in_ram) / 2 : CODE_PLACES - 1;
}

bool symbols_load(const char *path);

/* 0, at which no code lies, for a function that this build leaves out. */
uint32_t optional_symbol_address(const char *name);

/* It ends the program if there is no such symbol. */
uint32_t symbol_address(const char *name);

bool starts_function(uint32_t address);

/* The last symbol at or before an address. */
const char *symbol_before(uint32_t address);

#endif
