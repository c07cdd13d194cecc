#include "tests/fuzz/support/device.h"

/* Indexes of sim_geometries. */
static const size_t geometries[] = {0, 1, 3, 7};

static struct {
    sim_device device;
    sim_world world;
} saved[COUNT_OF(geometries)];

void devices_make(bool services, void (*then)(void)) {
    (void)V2;
    for (size_t i = 0; i < COUNT_OF(geometries); i++) {
        sim_geometry geometry = sim_geometries[geometries[i]];
        geometry.tables = services;
        start_with(&geometry, FIRST_BUNDLE, V1);
        if (then != NULL) {
            then();
        }
        nor_clear_counts(&sim.device.flash);
        sim_save(&saved[i].device);
        /* Each world keeps its flash's memory, since its last boot points into that. */
        saved[i].world = sim;
        sim.device.flash = (nor_flash){0};
    }
    notary_rewind();
}

void take_device(span *input) {
    const size_t i = take_byte(input) % COUNT_OF(geometries);
    sim = saved[i].world;
    sim_restore(&saved[i].device);
    notary_rewind();
}

bool untouched(pqb_region region) {
    const nor_sector total = nor_total(&sim.device.flash, region);
    return total.erases == 0 && total.writes == 0;
}

void expect_firmware_untouched(void) {
    assert_true(untouched(SIM_LAYOUT->primary));
    assert_true(untouched(SIM_LAYOUT->bundles[0]));
    assert_true(untouched(SIM_LAYOUT->bundles[1]));
}
