/* The simulator itself: the other tests are only as strict as it is. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tests/sim/sim.h"

static const uint8_t zeros[16];
static nor_flash *const flash = &sim.device.flash;

/* Provisions a device, and gives the offset of an erased sector. */
static uint32_t blank_sector(bool ecc) {
    sim_geometry geometry = sim_usual;
    geometry.ecc = ecc;
    sim_provision(&geometry, product_bundle((bundle_spec){0}), product_image((image_spec){0}));
    return SIM_LAYOUT->secondary.offset;
}

static void misuse(unsigned way, uint32_t at) {
    uint8_t bytes[8];
    memset(bytes, 0xFF, sizeof bytes);
    switch (way) {
    case 0:
        nor_write(flash, at, bytes, 4); /* it still reads as erased */
        break;
    case 1:
        nor_tear_erase(flash, at);
        break;
    case 2:
        at += 2;
        break;
    case 3:
        at += SIM_LAYOUT->sector_size - 4;
        break;
    case 4:
        nor_erase(flash, at + 4);
        break;
    default:
        nor_read(flash, at + SIM_LAYOUT->secondary.size - 4, bytes, sizeof bytes);
    }
    nor_write(flash, at, zeros, 8);
}

TEST(each_misuse_of_the_flash_fails_the_test) {
    const uint32_t at = blank_sector(false);
    for (unsigned way = 0; way < 6; way++) {
        fflush(NULL);
        const pid_t child = fork();
        if (child == 0) {
            setenv("CMOCKA_TEST_ABORT", "1", 1);
            close(STDOUT_FILENO);
            close(STDERR_FILENO);
            misuse(way, at);
            _exit(0);
        }
        int status = 0;
        assert_int_equal(waitpid(child, &status, 0), child);
        assert_true(WIFSIGNALED(status));
    }
}

TEST(a_torn_write_may_look_undone_done_partial_unsteady_or_unreadable) {
    const uint32_t at = blank_sector(true);
    unsigned seen[5] = {0};
    for (unsigned round = 0; round < 200; round++) {
        uint8_t first[sizeof zeros];
        uint8_t second[sizeof zeros];
        assert_true(nor_erase(flash, at));
        nor_tear_write(flash, at, zeros, sizeof zeros);
        if (!nor_read(flash, at, first, sizeof first) ||
            !nor_read(flash, at, second, sizeof second)) {
            seen[0]++;
        } else if (memcmp(first, second, sizeof first) != 0) {
            seen[1]++;
        } else {
            seen[2 + (first[0] == 0) + (first[sizeof first - 1] == 0)]++;
        }
    }
    for (size_t i = 0; i < COUNT_OF(seen); i++) {
        assert_true(seen[i] > 0);
    }
}

TEST(a_cut_ends_a_boot_and_a_snapshot_undoes_it) {
    static sim_device snapshot;
    blank_sector(false);
    sim_save(&snapshot);
    sim_cut_power(2, true);
    assert_int_equal(sim_boot(PQB_CAUSE_POWER_ON), SIM_POWER_CUT);
    sim_restore(&snapshot);
    assert_memory_equal(flash->bytes, snapshot.flash.bytes, flash->size);
    assert_int_equal(sim_boot(PQB_CAUSE_POWER_ON), PQB_OK);
    assert_int_equal(sim_stage(product_image((image_spec){.version = 2})), PQB_OK);
    assert_int_equal(sim_boot(PQB_CAUSE_SOFTWARE), PQB_OK);
    assert_true(sim.boot.status.trial);
    assert_int_not_equal(SIM_STATE->tables, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_misuse_of_the_flash_fails_the_test),
        cmocka_unit_test(a_torn_write_may_look_undone_done_partial_unsteady_or_unreadable),
        cmocka_unit_test(a_cut_ends_a_boot_and_a_snapshot_undoes_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
