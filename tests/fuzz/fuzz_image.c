/* Admission and the re-checks, on an image that is staged or written over the running one. */
#include <string.h>

#include "host/image/verify.h"
#include "tests/fuzz/support/craft.h"
#include "tests/fuzz/support/device.h"

void fuzz_start(void) {
    devices_make(false, NULL);
}

/* The host accepts what the device did, and the application starts inside what was signed. */
static void expect_sound(span signed_part) {
    pqb_image image;
    const uint8_t *slot = sim.device.flash.bytes + SIM_LAYOUT->primary.offset;
    const span file = {slot, SIM_STATE->image.size};
    assert_in_range(file.size, 1, pqb_layout_capacity(SIM_LAYOUT));
    assert_int_equal(image_verify("slot", file, product_keys(0), &image), PQB_OK);
    assert_true(sim_holds(V1) || (image.prefix_size == signed_part.size && sim_holds(signed_part)));
    assert_true(image.counter >= STATUS.counter);
    assert_int_equal(sim.boot.entry, SIM_LAYOUT->primary.offset + image.header_size);
}

static void stage(span file, span signed_part) {
    if (sim_stage(file) != PQB_OK) {
        expect_firmware_untouched();
        return;
    }
    assert_int_equal(sim_boot(PQB_CAUSE_SOFTWARE), PQB_OK);
    expect_sound(signed_part);
    if (STATUS.update == PQB_UPDATE_INSTALLED) {
        assert_true(STATUS.admission && STATUS.trial);
        expect_revert(PQB_CAUSE_POWER_ON, V1, PQB_ERR_TRIAL_UNCONFIRMED);
    } else {
        expect_firmware_untouched();
        assert_true(STATUS.epoch == 1 && !STATUS.trial);
    }
}

static void overwrite(span file, span signed_part) {
    const size_t room = SIM_LAYOUT->primary.size;
    nor_replace(&sim.device.flash, SIM_LAYOUT->primary, file.data,
                file.size < room ? file.size : room);
    if (sim_boot(PQB_CAUSE_POWER_ON) == PQB_OK) {
        assert_true(STATUS.admission);
        expect_sound(signed_part);
        /* Only what lay past the admitted image's end may have been erased. */
        const pqb_region image = {SIM_LAYOUT->primary.offset, SIM_STATE->image.size};
        assert_true(untouched(image) && untouched(SIM_LAYOUT->bundles[0]) &&
                    untouched(SIM_LAYOUT->bundles[1]));
    } else {
        expect_firmware_untouched();
    }
}

void fuzz_one(span *input) {
    AUTO_BUFFER file = {0};
    AUTO_BUFFER signed_part = {0};
    take_device(input);
    const uint8_t options = take_byte(input);
    take_image(input, &file, &signed_part);
    sim.inputs.threat = (pqb_threat)(options / 4 % PQB_THREAT_COUNT);
    sim.inputs.battery = options % 4 == 3 ? 1 : 100;
    (options % 2 == 0 ? stage : overwrite)(span_of(&file), span_of(&signed_part));
}
