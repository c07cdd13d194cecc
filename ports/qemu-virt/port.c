/* QEMU's `virt` machine as the bootloader sees it, with either register width. */
#include "ports/qemu-common/port.h"
#include "ports/qemu-virt/areas.h"
#include "ports/qemu-virt/buses.h"
#include "ports/qemu-virt/layout.h"
#include "pqboot/port/costs.h"

#define IDENTITY ((const harness_identity *)VIRT_FUSES)

extern const uint8_t __boot_ram_end[];
/* Only qemu-virt64 defines it, so on RV32 its address is NULL. */
extern const pqb_cost_model virt_costs __attribute__((weak));

static const pqb_layout_record record = {PQB_LAYOUT_MARK, VIRT_LAYOUT};

const harness_identity *const pqb_harness_own_identity = IDENTITY;

const pqb_port pqb_harness_port = {
    .flash.mapped = (const uint8_t *)VIRT_FLASH,
    .flash.layout = &record.layout,
    .secret = IDENTITY->secret,
    .roots = IDENTITY->roots,
    .costs = &virt_costs,
    HARNESS_PORT,
};

void pqb_harness_memory_map(const pqb_layout *flash, pqb_memory_map *map) {
    virt_memory_map(flash, (uint32_t)(uintptr_t)__boot_ram_end, map);
}

void pqb_harness_begin(void) {
    pqb_virt_stop_bus_masters();
}

uintptr_t pqb_harness_prepare_entry(const pqb_boot *boot) {
    pqb_virt_link_assign();
    return VIRT_FLASH + boot->entry;
}

uint32_t pqb_harness_fuse_read(uint32_t offset) {
    return *(const volatile uint32_t *)(uintptr_t)(VIRT_FUSES + offset);
}

/* The flash driver's offsets reach both banks. */
bool pqb_harness_fuse_write(uint32_t offset, uint32_t word) {
    return pqb_harness_flash_write(NULL, VIRT_FUSES - VIRT_FLASH + offset, &word, sizeof word);
}
