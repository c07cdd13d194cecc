/* The wake stage: the wake path as a program of its own, so that a wake program starts with the
 * bootloader neither copied nor checked. It is not part of the loader, since the mask ROM reads
 * flash ten times as slowly, and at every boot. */
#include "arch/riscv/csr.h"
#include "arch/riscv/wake_ram.h"
#include "lib/crypto/bytes.h"
#include "lib/crypto/source.h"
#include "lib/format/wake_program.h"
#include "ports/esp32/drivers.h"
#include "ports/esp32/hardware.h"
#include "pqboot/port/wake.h"

extern uint8_t __data_end[], __bss_end[];

static _Alignas(4) uint8_t secret[PQB_SECRET_SIZE];

/* This stage does not know the device's layout. This one holds all that a layout file can give,
 * and only bounds reads whose results the ticket's seal then covers. */
static const pqb_layout widest = {.primary = {ESP_PRIMARY, ESP_STAGE - ESP_PRIMARY},
                                  .journal = {0, ESP_FLASH_SIZE}};

/* In place of the library's, which calls through a pointer in the source. A glitch can leave an
 * address of the stack there, and these chips would run it. Each source here is in the flash. */
bool pqb_source_read(const pqb_source *source, uint32_t offset, void *out, uint32_t size) {
    return offset <= source->size && size <= source->size - offset &&
           pqb_esp_cached_read(NULL, source->base + offset, out, size);
}

/* Under `monitor` the program is read-only, also where loads have another address for it. */
static pqb_area *add_own_ram(pqb_area *next) {
    uint32_t start = PQB_WAKE_DATA_ADDRESS;
    if (PQB_WAKE_DATA_ADDRESS != PQB_WAKE_ADDRESS &&
        pqb_esp_this_device.handoff == PQB_HANDOFF_MONITOR) {
        start += PQB_WAKE_CAPACITY;
        *next++ = (pqb_area){PQB_WAKE_DATA_ADDRESS, start, PQB_AREA_IMAGE};
    }
    *next++ = (pqb_area){start, PQB_WAKE_DATA_ADDRESS + PQB_WAKE_RAM_SIZE, PQB_AREA_APP_RAM};
    return next;
}

/* The application's map, with the program's SRAM in place of its own, and with all of the MMU's
 * window hidden. Registers that are read-only stay so, since the way into sleep reads the eFuses.
 */
void pqb_this_memory_map(pqb_memory_map *map) {
    const pqb_layout *whole = &(pqb_layout){.primary = {0, PQB_BOARD_ESPRESSIF_WINDOW_SIZE}};
    const pqb_area areas[] = PQB_BOARD_AREAS(whole);
    enum {
        COUNT = sizeof areas / sizeof *areas
    };
    _Static_assert(COUNT + (PQB_WAKE_DATA_ADDRESS != PQB_WAKE_ADDRESS) <= PQB_MAX_AREAS,
                   "board.ini has too many areas");
    pqb_area *next = map->areas;
    for (const pqb_area *area = areas; area < areas + COUNT; area++) {
        if (area->start == PQB_BOARD_FLASH_ADDRESS) {
            next = add_own_ram(next);
        }
        if (area->start != PQB_BOARD_ESPRESSIF_RAM) {
            *next++ = (pqb_area){area->start, area->end,
                                 area->kind == PQB_AREA_IMAGE ? PQB_AREA_HIDDEN : area->kind};
        }
    }
    map->count = (uint32_t)(next - map->areas);
    map->pmp_entries = PQB_BOARD_PMP_ENTRIES;
    map->any_entry_permits = PQB_BOARD_PMP_ANY_ENTRY_PERMITS;
}

/* A skip can aim a store of the hashes at the program's first bytes, which it does not need. They
 * are cleared with no loop, which a skip could make run on into the code that was just checked. */
static void clear_header(void) {
    volatile uint32_t *header = (volatile uint32_t *)PQB_WAKE_DATA_ADDRESS;
#pragma GCC unroll 4
    for (size_t i = 0; i < PQB_WAKE_HEADER_SIZE / sizeof *header; i++) {
        header[i] = 0;
    }
}

static uintptr_t prepare_start(const pqb_boot_report *report) {
    pqb_esp_secret_forget();
    pqb_esp_reset_note[0] = 0;
    pqb_esp_hidden.last_program = ESP_WAKE_PROGRAM;
    /* With no layout, each of the library's calls on the flash is refused. */
    pqb_fill(&pqb_esp_shared.layout, 0, sizeof pqb_esp_shared.layout);
    pqb_esp_chip_confine_bus_masters((pqb_handoff)pqb_esp_this_device.handoff, true);
    pqb_esp_sha_forget();
    clear_header();
    PQB_CSR_WRITE(0x7E0, 1); /* delays in the ROM count cycles */
    return report->entry;
}

const pqb_port pqb_this_port = {
    ESP_DRIVERS,
    .flash.layout = &widest,
    .secret = secret,
    .handoff = &pqb_esp_this_device.handoff,
    .shared = &pqb_esp_shared,
    .retention = pqb_esp_hidden.retention,
    .monotonic_read = pqb_esp_rank_read,
    .prepare_start = prepare_start,
    .watchdog_start = pqb_esp_watchdog_start,
};

__attribute__((section(".text.start"))) void pqb_esp_wake_stage_main(void) {
    pqb_fill(__data_end, 0, (uintptr_t)__bss_end - (uintptr_t)__data_end);
    const pqb_inputs inputs = pqb_esp_inputs();
    pqb_esp_secret_derive(secret);
    if (!pqb_all(secret, 0, sizeof secret)) {
        pqb_wake_try(&inputs);
    }
    pqb_wipe(secret, sizeof secret);
}
