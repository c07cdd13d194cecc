/* Changes each byte of a small image in turn. The sanitized build takes a sample. */
#include "lib/update/update.h"
#include "lib/verify/admit.h"
#include "tests/boot/forge.h"

enum {
    STRIDE = SIM_EXHAUSTIVE ? 1 : 37,
    FORGED_STRIDE = SIM_EXHAUSTIVE ? 13 : 251,
};

static pqb_err admit(void) {
    pqb_image_record record;
    pqb_image image;
    return pqb_admit(&sim.boot.verifier, &SIM_STATE->bundle, SIM_LAYOUT->primary.offset, &record,
                     &image);
}

TEST(changing_any_one_byte_fails_admission) {
    start();
    for (size_t at = 0; at < V1.size; at += STRIDE) {
        damage(SIM_LAYOUT->primary, at);
        if (admit() == PQB_OK) {
            fail_msg("an image with byte %zu changed was admitted", at);
        }
        damage(SIM_LAYOUT->primary, at);
    }
    assert_int_equal(admit(), PQB_OK);
}

TEST(forging_ed25519_hides_no_changed_byte) {
    start();
    for (size_t at = 0; at < V1.size - PQB_IMAGE_TAIL_SIZE; at += FORGED_STRIDE) {
        AUTO_BUFFER image = {0};
        buffer_append(&image, V1.data, V1.size);
        image.data[at] ^= 0x10;
        forge_classical(&image);
        nor_replace(&sim.device.flash, SIM_LAYOUT->primary, image.data, image.size);
        assert_int_not_equal(admit(), PQB_OK);
    }
}

TEST(a_changed_byte_of_the_prefix_is_caught_in_every_mode) {
    pqb_image image;
    sim_geometry geometry = sim_usual;
    for (unsigned mapped = 0; mapped < 2; mapped++) {
        geometry.mapped = mapped;
        start_with(&geometry, FIRST_BUNDLE, V1);
        for (pqb_mode mode = 0; mode < PQB_MODE_COUNT; mode++) {
            for (size_t at = 0; at < SIM_STATE->image.prefix_size; at += STRIDE) {
                damage(SIM_LAYOUT->primary, at);
                assert_int_not_equal(pqb_update_recheck_primary(&sim.boot.updater, mode, &image),
                                     PQB_OK);
                damage(SIM_LAYOUT->primary, at);
            }
            assert_int_equal(pqb_update_recheck_primary(&sim.boot.updater, mode, &image), PQB_OK);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(changing_any_one_byte_fails_admission),
        cmocka_unit_test(forging_ed25519_hides_no_changed_byte),
        cmocka_unit_test(a_changed_byte_of_the_prefix_is_caught_in_every_mode),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
