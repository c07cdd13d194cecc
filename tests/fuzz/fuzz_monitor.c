/* The monitor's traps, calls and emulated registers, on the host. The application's memory is
 * mapped under 4 GiB, and whatever it may not touch is mapped with no access. The instructions on
 * mstatus are done in assembly, and tests/isolation/status.S tries every one. */
#include <string.h>
#include <sys/mman.h>

#include "arch/riscv/handoff.h"
#include "arch/riscv/pmp_registers.h"
#include "arch/riscv/stop.h"
#include "firmware/monitor/virtual_core.h"
#include "pqboot/app_board.h"
#include "tests/fuzz/support/device.h"
#include "tests/fuzz/support/mock_csr.h"

enum {
    AREA_SIZE = 16 << 10,
    AREA_COUNT = 8,
    IMAGE_AREA = 1,
    MAX_TRAPS = 16,
    A0 = 10,
};

static const pqb_area_kind kinds[AREA_COUNT] = {
    PQB_AREA_BOOTLOADER, PQB_AREA_IMAGE,       PQB_AREA_HIDDEN,  PQB_AREA_APP_RAM,
    PQB_AREA_APP_RAM,    PQB_AREA_APP_DEVICES, PQB_AREA_APP_RAM, PQB_AREA_HIDDEN};
static uint8_t *memory;
static pqb_boot boot;
static pqb_service_work work;
static pqb_layout layout_in_use;

mock_registers mock_csr;
pqb_virtual_core pqb_monitor_core;

uintptr_t mock_csr_read(const char *name) {
    return strcmp(name, "mepc") == 0     ? mock_csr.mepc
           : strcmp(name, "mcause") == 0 ? mock_csr.mcause
                                         : 0x1234;
}

void mock_csr_write(const char *name, uintptr_t value) {
    assert_true(strcmp(name, "mepc") == 0 || strcmp(name, "mie") == 0);
    *(strcmp(name, "mepc") == 0 ? &mock_csr.mepc : &mock_csr.mie) = value;
}

void pqb_this_memory_map(pqb_memory_map *map) {
    pqb_area areas[AREA_COUNT];
    for (uint32_t i = 0; i < AREA_COUNT; i++) {
        const uint32_t start = (uint32_t)(uintptr_t)memory + i * AREA_SIZE;
        areas[i] = (pqb_area){start, start + AREA_SIZE, kinds[i]};
    }
    pqb_memory_map_set(map, areas, AREA_COUNT, PQB_PMP_ENTRIES);
}

static _Noreturn void leave(void) {
    pqb_board.reset();
    __builtin_trap();
}

static void watchdog(void) {
    assert_true(boot.status.trial);
}

void pqb_stop_fault(void) {
    leave();
}

void pqb_stop_power_off(void) {
    leave();
}

void pqb_handoff_monitor(uintptr_t entry, uint32_t *instructions) {
    (void)entry;
    (void)instructions;
    leave();
}

void pqb_pmp_read(pqb_pmp_registers *registers) {
    memset(registers, 0, sizeof *registers);
}

pqb_service pqb_services_behind(const pqb_pmp_registers *pmp) {
    pqb_service service = pqb_boot_services(&boot);
    service.work = &work;
    service.handoff = PQB_HANDOFF_MONITOR;
    service.pmp = pmp;
    return service;
}

/* An application may spoil its own flash by writing a unit twice, so that is not held against it.
 */
static bool write_flash(void *context, uint32_t offset, const void *data, uint32_t size) {
    nor_flash *flash = &sim.device.flash;
    (void)context;
    const uint32_t sector = offset / flash->layout.sector_size;
    const pqb_region journal = flash->layout.journal;
    assert_true(offset + size <= journal.offset && !flash->sectors[sector].gap);
    assert_true(offset >= flash->layout.primary.offset);
    assert_true((offset | size) % flash->layout.write_unit == 0);
    assert_int_equal((offset + size - 1) / flash->layout.sector_size, sector);
    flash->sectors[sector].writes++;
    memcpy(flash->bytes + offset, data, size);
    return true;
}

const pqb_port pqb_this_port = {
    .flash = {.write = write_flash, .layout = &layout_in_use, .block_size = 4096},
    .shared = &sim.device.shared,
    .watchdog_feed = watchdog,
    .watchdog_stop = watchdog,
    .reset = leave,
    .sleep = leave};

void fuzz_start(void) {
    memory = mmap((void *)0x20000000, AREA_COUNT * AREA_SIZE, PROT_NONE,
                  MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE, -1, 0);
    assert_ptr_not_equal(memory, MAP_FAILED);
    for (size_t i = 0; i < AREA_COUNT; i++) {
        if (kinds[i] == PQB_AREA_APP_RAM || kinds[i] == PQB_AREA_IMAGE) {
            assert_int_equal(mprotect(memory + i * AREA_SIZE, AREA_SIZE, PROT_READ | PROT_WRITE),
                             0);
        }
    }
    devices_make(true, NULL);
}

/* A value near the edge of an area or a region, or near zero, or with high bits too. */
static uintptr_t take_register(span *input) {
    const pqb_layout *layout = SIM_LAYOUT;
    const uintptr_t edges[] = {0,
                               layout->primary.offset,
                               layout->primary.offset + pqb_layout_capacity(layout),
                               layout->primary.offset + layout->primary.size,
                               layout->secondary.offset,
                               layout->secondary.offset + layout->secondary.size,
                               layout->journal.offset,
                               PQB_MAILBOX_CAPACITY};
    const uint8_t kind = take_byte(input);
    const uintptr_t edge = kind & 8 ? (uintptr_t)memory + kind % 8U * AREA_SIZE : edges[kind % 8];
    const uintptr_t step = (uintptr_t)take_byte(input) << (kind & 16 ? 5 : 0);
    return (kind & 32 ? edge - step : edge + step) + (kind >= 0xE0 ? UINT64_C(1) << 32 : 0);
}

static uint32_t take_instruction(span *input) {
    static const uint32_t usual[] = {0x34200073, 0x30400073, 0x30500073, 0x34000073,
                                     0x34100073, 0x34400073, 0x3A000073, 0xB0000073,
                                     0xF1100073, 0x30200073, 0x10500073, 0};
    const uint32_t base = usual[take_byte(input) % COUNT_OF(usual)];
    return base ^ (base == 0 ? take_number(input, 4) : take_number(input, 2) << 7);
}

static pqb_err start_monitor(const void *entry) {
    pqb_monitor_start((uintptr_t)entry);
}

static pqb_err trap(const void *frame) {
    pqb_monitor_trap((pqb_frame *)frame);
    return PQB_OK;
}

/* False once the application has ended. */
static bool take_trap(span *input) {
    static const uintptr_t causes[] = {PQB_MCAUSE_ILLEGAL, PQB_MCAUSE_FETCH_FAULT,
                                       PQB_MCAUSE_STORE_FAULT, PQB_MCAUSE_USER_ECALL,
                                       PQB_MCAUSE_INTERRUPT | 7};
    static uint8_t expected[AREA_SIZE];
    uint8_t *image = memory + IMAGE_AREA * AREA_SIZE;
    const uint8_t choice = take_byte(input);
    const bool is_call = choice % 2 == 0;
    const uint32_t code[] = {is_call ? 0x73 : take_instruction(input), is_call ? PQB_CALL_MARK : 0};
    const size_t room = choice >= 0xF0 ? 2 + (choice & 6U) : sizeof code;
    memcpy(image + AREA_SIZE - room, code, room);
    memcpy(expected, image, AREA_SIZE);
    mock_csr.mepc = (uintptr_t)(image + AREA_SIZE - room);
    mock_csr.mcause = is_call ? PQB_MCAUSE_USER_ECALL : causes[choice / 2 % 8 % COUNT_OF(causes)];

    pqb_frame frame = {.x[A0] = take_byte(input) % (PQB_CALL_FLASH_ERASE_BLOCK + 2)};
    for (size_t i = 1; i <= (frame.x[A0] == PQB_CALL_SERVICE ? 5 : 3); i++) {
        frame.x[A0 + i] = take_register(input);
    }
    pqb_frame before = frame;
    const uint8_t threat = pqb_store_state(&boot.store)->threat;
    const bool goes_on = sim_run(trap, &frame) == PQB_OK;
    assert_true(pqb_store_state(&boot.store)->threat >= threat);
    assert_true(memcmp(image, expected, AREA_SIZE) == 0);
    if (is_call) {
        memcpy(&before.x[A0], &frame.x[A0], 2 * sizeof frame.x[0]);
        assert_memory_equal(&before, &frame, sizeof frame);
    }
    return goes_on;
}

void fuzz_one(span *input) {
    take_device(input);
    boot = sim.boot;
    boot.status.trial = take_byte(input) % 2;
    layout_in_use = *SIM_LAYOUT;
    assert_int_equal(sim_run(start_monitor, memory + IMAGE_AREA * AREA_SIZE), SIM_RESET);
    for (unsigned i = 0; i < MAX_TRAPS && input->size > 0 && take_trap(input); i++) {
    }
    const pqb_layout *layout = SIM_LAYOUT;
    assert_true(untouched((pqb_region){layout->primary.offset, pqb_layout_capacity(layout)}));
    assert_true(untouched(layout->bundles[0]) && untouched(layout->bundles[1]));
    assert_true(untouched(layout->secondary) || !boot.status.trial);
    assert_true(untouched((pqb_region){backup_region().offset, layout->spare_size}));
    assert_int_equal(nor_total(&sim.device.flash, layout->journal).bytes_read == 0 ||
                         !untouched(layout->journal),
                     true);
}
