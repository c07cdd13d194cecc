#include "tests/sim/sim.h"

#include <string.h>

#include "firmware/bootloader/tickets.h"
#include "lib/store/factory.h"
#include "pqboot/app.h"
#include "pqboot/app_board.h"
#include "pqboot/try.h"

enum {
    BUNDLE_ROOM = 14 << 10, /* for a bundle under an SLH-DSA-128s root */
    TABLES_ROOM = 116 << 10,
};

sim_world sim;

const sim_geometry sim_usual = {.sector_size = 4096,
                                .write_unit = 4,
                                .erased = 0xFF,
                                .tables = true,
                                .capacity = 32 << 10,
                                .spare_sectors = 1,
                                .journal_sectors = 4};

static jmp_buf stop;

pqb_err sim_run(pqb_err (*code)(const void *argument), const void *argument) {
    switch (setjmp(stop)) {
    case 0:
        return code(argument);
    case SIM_POWER_CUT:
        return SIM_POWER_CUT;
    default:
        return SIM_RESET;
    }
}

void sim_cut_power(uint32_t nth, bool inside) {
    sim.cut_at = sim.operations + nth;
    sim.cut_inside = inside;
}

static _Noreturn void lose_power(void) {
    sim.cut_at = 0;
    longjmp(stop, SIM_POWER_CUT);
}

/* Counts an operation, and says whether the power fails inside it. */
static bool is_torn(void) {
    const bool cut = ++sim.operations == sim.cut_at;
    if (cut && !sim.cut_inside) {
        lose_power();
    }
    return cut;
}

static bool read_flash(void *flash, uint32_t offset, void *out, uint32_t size) {
    if (sim.before_read != NULL) {
        sim.before_read(offset, size);
    }
    return nor_read(flash, offset, out, size);
}

static bool write_flash(void *flash, uint32_t offset, const void *data, uint32_t size) {
    if (is_torn()) {
        nor_tear_write(flash, offset, data, size);
        lose_power();
    }
    return nor_write(flash, offset, data, size);
}

static bool erase_flash(void *flash, uint32_t offset) {
    if (is_torn()) {
        nor_tear_erase(flash, offset);
        lose_power();
    }
    return nor_erase(flash, offset);
}

static bool erase_block(void *flash, uint32_t offset) {
    const uint32_t size = sim.port.flash.block_size;
    if (is_torn()) {
        nor_tear_block(flash, offset, size);
        lose_power();
    }
    return nor_erase_block(flash, offset, size);
}

/* The application's board is constant, so its blocks have one size. It fails on any other flash. */
static bool erase_application_block(void *flash, uint32_t offset) {
    return sim.port.flash.block_size == SIM_BLOCK_SIZE && erase_block(flash, offset);
}

static uint32_t read_monotonic(void *device) {
    return ((const sim_device *)device)->monotonic;
}

static bool raise_monotonic(void *context, uint32_t value) {
    sim_device *device = context;
    assert_true(value > device->monotonic);
    const bool torn = is_torn();
    device->monotonic = value;
    if (torn) {
        lose_power();
    }
    return true;
}

static uint32_t read_counter(void *context, uint32_t rank) {
    const sim_device *device = context;
    for (size_t i = 0; i < COUNT_OF(device->counters); i++) {
        if (device->counters[i].rank == rank) {
            return device->counters[i].counter;
        }
    }
    return 0;
}

static bool raise_counter(void *context, uint32_t rank, uint32_t counter) {
    sim_device *device = context;
    assert_true(counter > read_counter(device, rank));
    const bool torn = is_torn();
    if (device->counters[0].rank != rank) {
        device->counters[1] = device->counters[0];
    }
    device->counters[0] = (sim_counter){rank, counter};
    if (torn) {
        lose_power();
    }
    return true;
}

static void reset(void) {
    longjmp(stop, SIM_RESET);
}

static void do_nothing(void) {
}

static void discard(const void *text, uint32_t size) {
    (void)text;
    (void)size;
}

const pqb_app_board pqb_board = {
    .flash = {NULL, read_flash, write_flash, erase_flash, &sim.device.flash, SIM_LAYOUT,
              erase_application_block, SIM_BLOCK_SIZE},
    .shared = &sim.device.shared,
    .watchdog_feed = do_nothing,
    .watchdog_stop = do_nothing,
    .reset = reset,
    .sleep = reset,
    .power_off = reset,
    .fault = reset,
    .console = discard,
};

static pqb_region place(uint32_t *end, uint32_t size, uint32_t sector_size) {
    const pqb_region region = {*end + sector_size, pqb_round_up(size, sector_size)};
    *end = region.offset + region.size;
    return region;
}

/* Makes the region that is placed next start on a block. */
static void align_next(uint32_t *end, const sim_geometry *geometry) {
    if (geometry->block_size != 0) {
        *end = pqb_round_up(*end + geometry->sector_size, geometry->block_size) -
               geometry->sector_size;
    }
}

static pqb_layout lay_out(const sim_geometry *geometry) {
    const uint32_t sector = geometry->sector_size;
    pqb_layout layout = {.sector_size = sector,
                         .write_unit = geometry->write_unit,
                         .erased = geometry->erased,
                         .trailer_size = sector,
                         .spare_size = geometry->spare_sectors * sector};
    uint32_t end = 0;
    layout.bundles[0] = place(&end, BUNDLE_ROOM, sector);
    layout.bundles[1] = place(&end, BUNDLE_ROOM, sector);
    layout.tables = place(&end, geometry->tables ? TABLES_ROOM : 0, sector);
    align_next(&end, geometry);
    layout.primary = place(&end, geometry->capacity + sector, sector);
    end += layout.spare_size;
    align_next(&end, geometry);
    layout.secondary = place(&end, geometry->capacity + sector, sector);
    layout.journal = place(&end, geometry->journal_sectors * sector, sector);
    return layout;
}

static void scramble(void *bytes, size_t size, uint64_t *random) {
    for (size_t i = 0; i < size; i += 4) {
        const uint32_t word = nor_random(random);
        memcpy((uint8_t *)bytes + i, &word, 4);
    }
}

static uint64_t secrets;

void sim_seed(uint64_t seed) {
    secrets = seed;
}

void sim_provision(const sim_geometry *geometry, span bundle, span image) {
    sim_device *device = &sim.device;
    const pqb_layout layout = lay_out(geometry);
    assert_false(geometry->mapped && geometry->ecc);
    nor_free(&device->flash);
    memset(&sim, 0, sizeof sim);
    nor_create(&device->flash, &layout, geometry->ecc);
    scramble(device->secret, sizeof device->secret, &secrets);
    assert_true(key_set_roots(product_keys(0), device->roots));

    sim.rules = PQB_RULES_CURRENT;
    sim.inputs = (pqb_inputs){.battery = 100, .energy = {800, 1000}};
    sim.port = (pqb_port){.flash = pqb_board.flash,
                          .secret = device->secret,
                          .roots = device->roots,
                          .retention = device->retention,
                          .shared = &device->shared,
                          .mailbox = &device->shared.mailbox,
                          .monotonic_read = read_monotonic,
                          .monotonic_raise = raise_monotonic,
                          .counter_read = read_counter,
                          .counter_raise = raise_counter,
                          .context = device};
    sim.port.flash.erase_block = geometry->block_size != 0 ? erase_block : NULL;
    sim.port.flash.block_size = geometry->block_size;
    sim.port.flash.mapped = geometry->mapped ? device->flash.bytes : NULL;
    const pqb_source bundle_bytes = pqb_source_memory(bundle.data, (uint32_t)bundle.size);
    const pqb_source image_bytes = pqb_source_memory(image.data, (uint32_t)image.size);
    assert_int_equal(pqb_factory_write(&sim.port, &bundle_bytes, &image_bytes), PQB_OK);
}

/* The linker sends every use of these two rules here. Only the bootloader's is changed. */
static bool booting;

WRAP(pqb_rule_counter_floor);
WRAP(pqb_rule_install_battery);

uint32_t __wrap_pqb_rule_counter_floor(pqb_rules rules, pqb_bundle_change change,
                                       uint32_t device_counter, uint32_t bundle_counter) {
    return __real_pqb_rule_counter_floor(booting ? sim.rules : rules, change, device_counter,
                                         bundle_counter);
}

uint32_t __wrap_pqb_rule_install_battery(pqb_rules rules, const pqb_policy *policy, bool alone) {
    return __real_pqb_rule_install_battery(booting ? sim.rules : rules, policy, alone);
}

static pqb_err run_bootloader(const void *inputs) {
    PQB_TRY(pqb_boot_run(&sim.boot, &sim.scratch, &sim.port, inputs));
    pqb_boot_forget_other_image(&sim.boot, &sim.device.shared);
    pqb_tickets_issue(&sim.boot);
    sim.device.shared.status = sim.boot.status;
    return PQB_OK;
}

pqb_err sim_boot(pqb_cause cause) {
    sim_device *device = &sim.device;
    if (cause == PQB_CAUSE_POWER_ON) {
        scramble(device->retention, sizeof device->retention, &device->flash.random);
        scramble(&device->shared, sizeof device->shared, &device->flash.random);
    }
    if (sim.port.flash.mapped != NULL) {
        nor_drift(&device->flash);
    }
    sim.inputs.cause = cause;
    booting = true;
    const pqb_err result = sim_run(run_bootloader, &sim.inputs);
    booting = false;
    return result;
}

typedef struct {
    uint32_t offset;
    span file;
} staging;

static pqb_err stage(const void *argument) {
    const staging *what = argument;
    PQB_TRY(pqb_app_stage_begin(what->offset));
    pqb_app_stage_expect(what->offset + (uint32_t)what->file.size);
    PQB_TRY(pqb_app_stage_write(what->file.data, (uint32_t)what->file.size));
    return pqb_app_request_install();
}

pqb_err sim_stage_in(uint32_t sector, span file) {
    return sim_run(stage, &(staging){sector * SIM_LAYOUT->sector_size, file});
}

pqb_err sim_stage(span file) {
    return sim_stage_in(0, file);
}

static pqb_err confirm(const void *nothing) {
    (void)nothing;
    return pqb_app_confirm();
}

pqb_err sim_confirm(void) {
    return sim_run(confirm, NULL);
}

static pqb_err report_threat(const void *level) {
    return pqb_app_report_threat(*(const pqb_threat *)level);
}

pqb_err sim_report_threat(pqb_threat level) {
    return sim_run(report_threat, &level);
}

bool sim_holds(span image) {
    return memcmp(sim.device.flash.bytes + SIM_LAYOUT->primary.offset, image.data, image.size) == 0;
}

bool sim_rest_is_erased(span image) {
    const nor_flash *flash = &sim.device.flash;
    const uint32_t start = SIM_LAYOUT->primary.offset;
    for (size_t at = start + image.size; at < start + pqb_layout_capacity(SIM_LAYOUT); at++) {
        if (((flash->bytes[at] ^ SIM_LAYOUT->erased) & ~flash->weak[at]) != 0) {
            return false;
        }
    }
    return true;
}

static void copy_device(sim_device *to, const sim_device *from) {
    const size_t rest = offsetof(sim_device, secret);
    nor_copy(&to->flash, &from->flash);
    memcpy((uint8_t *)to + rest, (const uint8_t *)from + rest, sizeof *to - rest);
}

void sim_save(sim_device *snapshot) {
    copy_device(snapshot, &sim.device);
}

void sim_restore(const sim_device *snapshot) {
    copy_device(&sim.device, snapshot);
    if (sim.port.flash.mapped != NULL) {
        sim.port.flash.mapped = sim.device.flash.bytes;
    }
}
