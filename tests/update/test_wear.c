/* Reports the erases of each region's sectors over a device's life, with the sector, spare and
 * journal sizes of qemu-virt. Half of the updates are staged from the slot's second sector. An
 * argument is the images' payload in KiB, up to 512. */
#include <stdlib.h>

#include "ports/qemu-virt/map.h"
#include "tests/sim/steps.h"

enum {
    UPDATES = 1000,
    BOOTS = 100000,
    BOOTS_PER_POWER_ON = 50,
};

static uint32_t payload_size = 72 << 10; /* more than the spare holds */

/* Prints a row, and gives the erases of the region's most worn sector. */
static uint32_t report(const char *name, pqb_region region) {
    const uint32_t first = region.offset / VIRT_SECTOR_SIZE;
    uint32_t most = 0;
    uint32_t erased = 0;
    for (uint32_t i = first; i < first + region.size / VIRT_SECTOR_SIZE; i++) {
        const uint32_t erases = sim.device.flash.sectors[i].erases;
        most = erases > most ? erases : most;
        erased += erases != 0;
    }
    const uint32_t total = nor_total(&sim.device.flash, region).erases;
    print_message("%-18s %14u %11u %11u\n", name, erased, erased != 0 ? total / erased : 0, most);
    return most;
}

static pqb_region body_of(pqb_region slot) {
    return (pqb_region){slot.offset, pqb_layout_capacity(SIM_LAYOUT)};
}

static pqb_region trailer_of(pqb_region slot) {
    return (pqb_region){slot.offset + pqb_layout_capacity(SIM_LAYOUT), SIM_LAYOUT->trailer_size};
}

TEST(updates_wear_each_sector_at_most_twice_and_other_boots_not_at_all) {
    const sim_geometry geometry = {.sector_size = VIRT_SECTOR_SIZE,
                                   .write_unit = VIRT_WRITE_UNIT,
                                   .erased = 0xFF,
                                   .mapped = true,
                                   .tables = true,
                                   .capacity = payload_size + (16 << 10),
                                   .spare_sectors = VIRT_SPARE_SIZE / VIRT_SECTOR_SIZE,
                                   .journal_sectors = VIRT_JOURNAL_SIZE / VIRT_SECTOR_SIZE,
                                   .block_size = SIM_BLOCK_SIZE};
    const span images[] = {IMAGE(.version = 1, .payload_size = payload_size),
                           IMAGE(.version = 2, .payload_size = payload_size)};
    start_with(&geometry, FIRST_BUNDLE, images[0]);
    nor_clear_counts(&sim.device.flash);
    for (uint32_t i = 1; i <= UPDATES; i++) {
        assert_int_equal(sim_stage_in(i / 2 % 2, images[i % 2]), PQB_OK);
        expect_boot(PQB_CAUSE_SOFTWARE, images[i % 2]);
        assert_int_equal(sim_confirm(), PQB_OK);
        expect_boot(PQB_CAUSE_SOFTWARE, images[i % 2]);
        assert_int_equal(STATUS.update, PQB_UPDATE_CONFIRMED);
        for (uint32_t boot = 0; boot < BOOTS / UPDATES; boot++) {
            const bool cold = boot % BOOTS_PER_POWER_ON == 0;
            expect_quiet_boot(cold ? PQB_CAUSE_POWER_ON : PQB_CAUSE_WAKE, images[i % 2]);
        }
    }

    const pqb_layout *layout = SIM_LAYOUT;
    print_message("%u confirmed updates of %u KiB, and %u other boots\n", UPDATES,
                  payload_size >> 10, BOOTS);
    print_message("%-18s %14s %11s %11s\n", "region", "sectors erased", "mean erases",
                  "most erases");
    assert_int_equal(report("primary", body_of(layout->primary)), UPDATES);
    assert_int_equal(report("primary trailer", trailer_of(layout->primary)), UPDATES);
    assert_int_equal(report("spare", (pqb_region){backup_region().offset, layout->spare_size}),
                     UPDATES);
    /* Once by the application, and once by the swap. */
    assert_int_equal(report("secondary", body_of(layout->secondary)), 2 * UPDATES);
    assert_int_equal(report("secondary trailer", trailer_of(layout->secondary)), 2 * UPDATES);
    assert_in_range(report("journal", layout->journal), 1, UPDATES);
    assert_int_equal(report("first bundle", layout->bundles[0]), 0);
    assert_int_equal(report("second bundle", layout->bundles[1]), 0);
    assert_int_equal(report("prepared keys", layout->tables), 0);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(updates_wear_each_sector_at_most_twice_and_other_boots_not_at_all),
    };
    if (argc > 1) {
        payload_size = (uint32_t)strtoul(argv[1], NULL, 10) << 10;
    }
    return cmocka_run_group_tests(tests, NULL, NULL);
}
