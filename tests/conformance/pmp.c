/* The board's memory map and the core's PMP, by real accesses with the application's privilege. */
#include "arch/riscv/csr.h"
#include "arch/riscv/pmp_registers.h"
#include "examples/console.h"
#include "lib/crypto/bytes.h"
#include "tests/conformance/conformance.h"

enum {
    MSTATUS_MPRV = 1 << 17,
    INSTRUCTION_ECALL = 0x73,
};

uintptr_t probe_load(uintptr_t address, uintptr_t mstatus);
uintptr_t probe_store(uintptr_t address, uintptr_t mstatus);
uintptr_t probe_fetch(uintptr_t address, uintptr_t mstatus);

extern const uint8_t __boot_ram_start[], __boot_ram_end[];

/* What gives an access the application's privilege. */
static uintptr_t privilege;

static bool may_read(uintptr_t address) {
    return probe_load(address & ~(uintptr_t)3, privilege | MSTATUS_MPRV) != PQB_MCAUSE_LOAD_FAULT;
}

static bool may_write(uintptr_t address) {
    return probe_store(address & ~(uintptr_t)3, privilege | MSTATUS_MPRV) != PQB_MCAUSE_STORE_FAULT;
}

static bool closed(const uint8_t *start, uintptr_t size) {
    const uintptr_t first = (uintptr_t)start;
    const uintptr_t last = first + size - 1;
    return !may_read(first) && !may_read(last) && !may_write(first) && !may_write(last);
}

static bool write_protected(const uint8_t *flash, pqb_region region) {
    const uintptr_t first = (uintptr_t)flash + region.offset;
    return region.size == 0 || (!may_write(first) && !may_write(first + region.size - 1));
}

static bool install(const pqb_pmp *plan) {
    pqb_pmp_registers wanted;
    pqb_pmp_registers seen;
    for (uint32_t i = 0; i < PQB_PMP_ENTRIES; i++) {
        wanted.address[i] = plan->address[i];
        wanted.config[i] = plan->config[i];
    }
    pqb_pmp_write(&wanted);
    pqb_pmp_read(&seen);
    return pqb_equal(&wanted, &seen, offsetof(pqb_pmp_registers, config) + PQB_PMP_ENTRIES) ==
           PQB_VALID;
}

/* An access that is allowed may upset a device or the flash, so only harmless ones are made. */
static bool is_enforced(pqb_area_kind kind, uint8_t access, uintptr_t address) {
    const bool readable = (access & PQB_ACCESS_READ) != 0;
    const bool writable = (access & PQB_ACCESS_WRITE) != 0;
    return kind == PQB_AREA_APP_DEVICES ||
           (may_read(address) == readable &&
            ((writable && kind != PQB_AREA_APP_RAM) || may_write(address) == writable));
}

static bool areas_are_enforced(const pqb_memory_map *map, pqb_handoff handoff, bool trial) {
    for (const pqb_area *area = map->areas; area < map->areas + map->count; area++) {
        const uint8_t access = pqb_area_access(area->kind, handoff, trial);
        if (!is_enforced(area->kind, access, area->start) ||
            !is_enforced(area->kind, access, area->end - 4)) {
            return false;
        }
    }
    return true;
}

/* These go by the port's own pointers, so they also show that the map leaves nothing out. */
static void check_ram(const pqb_port *port, bool locked) {
    const uintptr_t boot_ram = (uintptr_t)__boot_ram_start;
    const uintptr_t boot_ram_size = (uintptr_t)__boot_ram_end - boot_ram;
    const bool wiped = locked && (uintptr_t)port->secret - boot_ram < boot_ram_size;
    check("the secret is hidden or wiped", wiped || closed(port->secret, PQB_SECRET_SIZE));
    if (port->retention != NULL) {
        check("retention RAM is hidden", closed(port->retention, PQB_RETENTION_SIZE));
    }
    if (port->load != NULL) {
        check(
            "the image's copy cannot be written",
            write_protected(port->load, (pqb_region){0, pqb_layout_capacity(port->flash.layout)}));
    }
    volatile uint32_t *word = &pqb_this_port.shared->app_state.checkin;
    check("the shared pages are open", may_read((uintptr_t)word) && may_write((uintptr_t)word));
    if (!locked) {
        *word = INSTRUCTION_ECALL;
        check("no code runs from RAM",
              probe_fetch((uintptr_t)word, privilege) == PQB_MCAUSE_FETCH_FAULT);
        check("the monitor's RAM is hidden", closed(__boot_ram_start, boot_ram_size));
    }
}

static void check_mapped_flash(const uint8_t *flash, const pqb_layout *layout, bool trial) {
    const pqb_region image = {layout->primary.offset, pqb_layout_capacity(layout)};
    const pqb_region backup = {layout->secondary.offset - layout->spare_size,
                               layout->secondary.size + layout->spare_size};
    check("the journal is hidden", closed(flash + layout->journal.offset, layout->journal.size));
    check("the keys cannot be written", write_protected(flash, layout->bundles[0]) &&
                                            write_protected(flash, layout->bundles[1]) &&
                                            write_protected(flash, layout->tables));
    check("the image cannot be written", write_protected(flash, image));
    if (trial) {
        check("the image to revert to cannot be written", write_protected(flash, backup));
    }
}

void check_pmp(pqb_handoff handoff, bool trial) {
    static const pqb_pmp nothing = {0};
    const pqb_port *port = &pqb_this_port;
    const bool locked = handoff == PQB_HANDOFF_LOCKED;
    pqb_memory_map map;
    pqb_pmp plan;
    print(locked ? "under locked" : "under monitor");
    print(trial ? ", on trial:\n" : ":\n");
    privilege = locked ? PQB_MSTATUS_MPP : 0;
    pqb_this_memory_map(&map);
    if (!check("the map has a plan", pqb_pmp_plan(&plan, &map, handoff, trial)) ||
        !check("the PMP reads back as written", install(&plan))) {
        return;
    }
    check("each area ends where the map says", areas_are_enforced(&map, handoff, trial));
    check_ram(port, locked);
    check("the bootloader cannot be written", !may_write((uintptr_t)check_pmp));
    if (port->flash.mapped != NULL) {
        check_mapped_flash(port->flash.mapped, port->flash.layout, trial);
    }
    const bool cleared = install(&nothing);
    check(locked ? "locked entries cannot be cleared" : "the entries can be cleared",
          locked ? !cleared && areas_are_enforced(&map, handoff, trial) : cleared);
}
