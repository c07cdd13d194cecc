/* Devices with the first ESP32 bootloaders are still judged by the PMP registers that those set. */
#include "host/image/board/board.h"
#include "tests/sim/expect.h"
#include "tests/support/boards.h"

static const struct {
    const char *board;
    pqb_handoff handoff;
    pqb_pmp registers;
} released[] = {
    {"esp32c6",
     PQB_HANDOFF_LOCKED,
     {{0x10808000, 0x10873C00, 0x14000E7F, 0x180235FF, 0x180263FF, 0x1802C27F, 0x1802C405,
       0x1802C409, 0x1802CD00, 0x1802CF00},
      {0x80, 0x8D, 0x98, 0x98, 0x9D, 0x9D, 0x80, 0x8D, 0x80, 0x8D, 0x80, 0x80, 0x80, 0x80, 0x80,
       0x80}}},
    {"esp32c6",
     PQB_HANDOFF_MONITOR,
     {{0x10200000, 0x10213C00, 0x10808000, 0x10873C00, 0x14000000, 0x14000E00, 0x180001FF,
       0x180029FF, 0x18024407},
      {0x00, 0x0B, 0x00, 0x0D, 0x00, 0x0B, 0x1B, 0x1B, 0x1B}}},
    {"esp32c3",
     PQB_HANDOFF_LOCKED,
     {{0x0F008000, 0x0F073C00, 0x10808000, 0x10873C00, 0x1400067F, 0x18002030, 0x180022FF,
       0x1800F9FF},
      {0x80, 0x8D, 0x80, 0x8D, 0x98, 0x9D, 0x9D, 0x98, 0x80, 0x80, 0x80, 0x80, 0x80, 0x80, 0x80,
       0x80}}},
    {"esp32c3",
     PQB_HANDOFF_MONITOR,
     {{0x0F008000, 0x0F073C00, 0x0FF20000, 0x0FF2B000, 0x0FF2E400, 0x0FF2EE00, 0x10808000,
       0x10873C00, 0x14000000, 0x14000600, 0x180001FF, 0x18001007, 0x18008DFF},
      {0x00, 0x0D, 0x00, 0x0B, 0x00, 0x0B, 0x00, 0x0D, 0x00, 0x0B, 0x1B, 0x1B, 0x1B}}},
};

TEST(build_0_has_the_registers_that_it_was_released_with) {
    for (size_t i = 0; i < COUNT_OF(released); i++) {
        pqb_memory_map map;
        pqb_pmp planned;
        board_memory_map(board_named(released[i].board), 0, &map);
        assert_true(pqb_pmp_plan(&planned, &map, released[i].handoff, false));
        assert_memory_equal(&planned, &released[i].registers, sizeof planned);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(build_0_has_the_registers_that_it_was_released_with),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
