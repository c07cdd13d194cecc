/* Whether a description's numbers fit together. Sums are 64 bits wide. */
#include <inttypes.h>
#include <string.h>

#include "host/image/board/keys.h"
#include "host/image/board/rows.h"
#include "lib/format/harness.h"
#include "lib/format/layout.h"

enum {
    PAGE = 0x1000,
    MOST_EMULATED_RAM = 64 * 1024 * 1024,
    ESP_FLASH = 4 * 1024 * 1024, /* which the loader's header names */
};

typedef struct {
    const char *origin;
    const ini_file *file;
    const board *board;
} checker;

static bool require(const checker *self, bool holds, const char *section, const char *key,
                    const char *rule) {
    const ini_entry *entry = holds ? NULL : ini_find(self->file, section, key);
    return holds ||
           (entry != NULL ? INI_FAIL(entry, "%s: %s", key, rule)
                          : FAIL(ERROR_INPUT, "%s: [%s] %s: %s", self->origin, section, key, rule));
}

static bool is_power_of_two(uint32_t value) {
    return value != 0 && (value & (value - 1)) == 0;
}

static bool within(uint64_t address, uint64_t size, uint64_t start, uint64_t end) {
    return address >= start && address + size <= end;
}

static bool is_addressable(uint32_t address, uint32_t size) {
    return within(address, size, 0, UINT32_MAX);
}

static bool check_flash(const checker *self) {
    const board *target = self->board;
    const board_regions *own = &target->regions;
    return require(self, target->xlen % 32 == 0, "board", "xlen", "it must be 32 or 64") &&
           require(self, is_addressable(target->flash_address, target->flash_size), "flash", "size",
                   "the flash must end below 4 GiB") &&
           require(self, target->flash_usable <= target->flash_size, "flash", "usable",
                   "it is more than the flash's size") &&
           require(self, is_power_of_two(own->write_unit), "flash", "write_unit",
                   "it must be a power of two") &&
           require(self,
                   is_power_of_two(own->sector_size) && own->sector_size / 4 >= own->write_unit,
                   "flash", "sector_size", "it must be a power of two, and hold 4 write units") &&
           require(self,
                   is_power_of_two(target->erase_block) && target->erase_block >= own->sector_size,
                   "flash", "erase_block", "it must be a power of two, and at least a sector") &&
           require(self, (target->flash_size | target->flash_usable) % target->erase_block == 0,
                   "flash", "size", "it, and what is usable of it, must be whole erase blocks") &&
           require(self, own->erased == 0 || own->erased == 0xFF, "flash", "erased",
                   "it must be 0 or 0xFF") &&
           require(self, is_addressable(target->boot_address, target->boot_size), "bootloader",
                   "size", "the bootloader must end below 4 GiB");
}

static bool check_layout(const checker *self) {
    const board_regions *own = &self->board->regions;
    layout_row row;
    AUTO_TEXT fault = layout_find_misplaced(self->board, &row);
    return require(self, fault == NULL, row.section, row.key, fault) &&
           require(self,
                   own->trailer_size % own->sector_size == 0 && own->trailer_size < own->slot_size,
                   "layout", "trailer_size", "it must be whole sectors, and less than a slot") &&
           require(self, is_addressable(self->board->load_address, own->slot_size), "board",
                   "load_address", "a slot's copy must end below 4 GiB") &&
           require(self, pqb_layout_valid(&self->board->layout), "layout", "journal_size",
                   "the journal needs three sectors, and each must hold a record");
}

static bool check_area(const ini_entry *entry, const board *target, const board_area *area,
                       uint64_t *reached) {
    const uint64_t start =
        (uint64_t)area->start + pqb_layout_point(&target->layout, area->start_point);
    const uint64_t end = (uint64_t)area->end + pqb_layout_point(&target->layout, area->end_point);
    if (start > end || end > UINT32_MAX || (start | end) % 4 != 0) {
        return INI_FAIL(entry,
                        "%s: 0x%" PRIx64 " to 0x%" PRIx64 " is not a range below 4 GiB whose ends "
                        "are multiples of 4",
                        entry->key, start, end);
    }
    if (start != end && start < *reached) {
        return INI_FAIL(entry,
                        "%s: it starts at 0x%" PRIx64 ", and the area before it ends at 0x%" PRIx64
                        "; list them in order of address",
                        entry->key, start, *reached);
    }
    *reached = start != end ? end : *reached;
    return area->since <= target->revision ||
           INI_FAIL(entry, "%s: build %" PRIu32 " is later than the board's revision", entry->key,
                    area->since);
}

static bool check_areas(const checker *self) {
    const board *target = self->board;
    const board_area *area = target->areas;
    uint64_t reached = 0;
    for (size_t i = 0; i < self->file->count; i++) {
        const ini_entry *entry = &self->file->entries[i];
        if (strcmp(entry->section, "areas") == 0 && !check_area(entry, target, area++, &reached)) {
            return false;
        }
    }
    return (reached != 0 || FAIL(ERROR_INPUT, "%s: it has no [areas]", self->origin)) &&
           require(self, board_pmp_entries(target, target->handoff) != 0, "pmp", "entries",
                   "the areas need more under the board's hand-off") &&
           require(self, board_hides_secret(target), "fuses", "address",
                   "no hidden area covers the secret, so an application could read it; if the "
                   "core cannot read it at that address, add 'mapped = no'");
}

/* The command writes at these places in a device's files. */
static bool check_emulated(const checker *self) {
    const board *target = self->board;
    const board_ram *ram = &target->ram;
    const qemu_machine *machine = &target->qemu;
    const uint64_t end = (uint64_t)ram->start + ram->size;
    return require(self, (ram->start | ram->size) % PAGE == 0 && ram->size <= MOST_EMULATED_RAM,
                   "ram", "size", "QEMU's RAM must be whole pages of 4 KiB, up to 64 MiB") &&
           require(self, within(ram->application, 0, ram->start, ram->shared), "ram", "application",
                   "it must lie between the RAM's start and the shared pages") &&
           require(self, ram->shared % 8 == 0 && within(ram->shared, PQB_SHARED_SIZE, 0, end),
                   "ram", "shared", "the shared pages must lie in the RAM, at a multiple of 8") &&
           require(self,
                   ram->hidden % 8 == 0 && within(ram->hidden, sizeof(harness_hidden),
                                                  (uint64_t)ram->shared + PQB_SHARED_SIZE, end),
                   "ram", "hidden",
                   "it must lie in the RAM after the shared pages, at a multiple of 8") &&
           require(self, machine->ending == 0 || within(machine->ending, 1, ram->start, end),
                   "qemu", "ending", "it must lie in the RAM") &&
           require(self, machine->flash != machine->fuses, "qemu", "fuses",
                   "the flash has that drive") &&
           require(self, machine->link != QEMU_LINK_PCI || machine->link_slot != 0, "qemu", "link",
                   "a link on PCI needs a link_slot") &&
           require(self, !board_has_fuses_in_flash(target), "fuses", "address",
                   "under QEMU they are a drive of their own, outside the flash");
}

static bool check_espressif(const checker *self) {
    const board *target = self->board;
    return require(self, target->flash_size == ESP_FLASH && target->regions.erased == 0xFF, "flash",
                   "size", "the loader is made for 4 MiB of flash that erases to 0xFF") &&
           require(self, board_boots_from_flash(target), "bootloader", "address",
                   "the loader reads it from the flash") &&
           require(self, target->esp.stage_size <= target->boot_size, "espressif", "stage_size",
                   "it is more than the bootloader's size");
}

bool board_check(const char *origin, const ini_file *file, const board *target) {
    const checker self = {origin, file, target};
    return check_flash(&self) && check_layout(&self) && check_areas(&self) &&
           require(&self, is_addressable(target->ram.start, target->ram.size), "ram", "size",
                   "the RAM must end below 4 GiB") &&
           (target->kind != BOARD_QEMU || check_emulated(&self)) &&
           (target->kind != BOARD_ESPRESSIF || check_espressif(&self));
}
