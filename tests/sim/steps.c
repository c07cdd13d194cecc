#include "tests/sim/steps.h"

#include "lib/update/move.h"
#include "lib/update/update.h"

const sim_geometry sim_geometries[SIM_GEOMETRY_COUNT] = {
    /* sector, unit, erased, ecc, mapped, tables, capacity, spare and journal sectors, block */
    {512, 1, 0xFF, false, false, false, 24 << 10, 4, 3, 2048},
    {1024, 2, 0x00, false, true, false, 24 << 10, 3, 4, 2048},
    {4096, 4, 0xFF, false, true, true, 24 << 10, 2, 8, SIM_BLOCK_SIZE},
    {2048, 8, 0xFF, true, false, false, 24 << 10, 1, 3, 0},
    {8192, 16, 0x00, true, false, false, 24 << 10, 2, 3, 0},
    {512, 32, 0xFF, true, false, false, 24 << 10, 5, 4, 0},
    {1024, 64, 0x00, false, false, false, 24 << 10, 1, 3, 0},
    {4096, 128, 0xFF, false, true, false, 24 << 10, 1, 3, 0},
    {1024, 256, 0x00, true, false, false, 24 << 10, 2, 5, 2048},
    {2048, 512, 0xFF, true, false, false, 24 << 10, 1, 3, 0},
};

void start_with(const sim_geometry *geometry, span bundle, span image) {
    sim_provision(geometry, bundle, image);
    expect_boot(PQB_CAUSE_POWER_ON, image);
    assert_true(STATUS.admission);
}

void start(void) {
    start_with(&sim_usual, FIRST_BUNDLE, V1);
}

void expect_boot(pqb_cause cause, span image) {
    assert_int_equal(sim_boot(cause), PQB_OK);
    assert_true(sim_holds(image));
    assert_memory_equal(STATUS.image_digest, digest_of(image), 32);
}

void expect_quiet_boot(pqb_cause cause, span image) {
    const uint32_t before = sim.operations;
    expect_boot(cause, image);
    assert_int_equal(sim.operations, before);
}

void expect_refusal(pqb_err reason) {
    assert_int_equal(sim_boot(PQB_CAUSE_POWER_ON), reason);
    assert_int_equal(STATUS.failure, reason);
    const uint32_t before = sim.operations;
    assert_int_equal(sim_boot(PQB_CAUSE_POWER_ON), reason);
    assert_int_equal(sim.operations, before);
}

void install(span file) {
    assert_int_equal(sim_stage(file), PQB_OK);
    assert_int_equal(sim_boot(PQB_CAUSE_SOFTWARE), PQB_OK);
    assert_int_equal(STATUS.update, PQB_UPDATE_INSTALLED);
    assert_true(STATUS.trial);
}

void update(span file) {
    install(file);
    assert_int_equal(sim_confirm(), PQB_OK);
    assert_int_equal(sim_boot(PQB_CAUSE_SOFTWARE), PQB_OK);
    assert_int_equal(STATUS.update, PQB_UPDATE_CONFIRMED);
    assert_false(STATUS.trial);
}

void expect_drop(span file, pqb_err reason) {
    const pqb_status before = STATUS;
    assert_int_equal(sim_stage(file), PQB_OK);
    nor_clear_counts(&sim.device.flash);
    for (unsigned boots = 0; boots < 2; boots++) {
        assert_int_equal(sim_boot(PQB_CAUSE_SOFTWARE), PQB_OK);
        assert_int_equal(STATUS.last_failure, reason);
        assert_int_equal(STATUS.update, boots == 0 ? PQB_UPDATE_DROPPED : PQB_UPDATE_NONE);
    }
    const nor_sector primary = nor_total(&sim.device.flash, SIM_LAYOUT->primary);
    assert_int_equal(primary.erases + primary.writes, 0);
    assert_memory_equal(STATUS.image_digest, before.image_digest, sizeof before.image_digest);
    assert_int_equal(STATUS.epoch, before.epoch);
    assert_int_equal(STATUS.counter, before.counter);
}

void expect_revert(pqb_cause cause, span image, pqb_err reason) {
    expect_boot(cause, image);
    assert_int_equal(STATUS.update, PQB_UPDATE_REVERTED);
    assert_int_equal(STATUS.last_failure, reason);
    assert_true(STATUS.admission);
    assert_false(STATUS.trial);
}

void place_staged(uint32_t sector, span file) {
    const pqb_region slot = SIM_LAYOUT->secondary;
    const uint32_t skipped = sector * SIM_LAYOUT->sector_size;
    nor_replace(&sim.device.flash, slot, "", 0);
    nor_replace(&sim.device.flash, (pqb_region){slot.offset + skipped, slot.size - skipped},
                file.data, file.size);
}

pqb_err accept_upload(span file) {
    place_staged(0, file);
    return pqb_update_accept(&sim.boot.updater, SIM_LAYOUT->secondary.offset);
}

const uint8_t *digest_of(span image) {
    return image.data + image.size - PQB_IMAGE_TAIL_SIZE + 2 * PQB_TLV_HEADER_SIZE;
}

void damage(pqb_region region, size_t offset) {
    sim.device.flash.bytes[region.offset + offset] ^= (uint8_t)(1U << offset % 8);
}

pqb_region backup_region(void) {
    return (pqb_region){pqb_backup_offset(SIM_LAYOUT), pqb_layout_capacity(SIM_LAYOUT)};
}
