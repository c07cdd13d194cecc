/* Devices in the field set the PMP registers that their bootloader was built with, and fleets keep
 * descriptions by their digest. So neither may change. */
#include "host/image/keys/key.h"
#include "tests/sim/expect.h"
#include "tests/support/boards.h"

enum {
    LAYOUTS = 3
};

/* The board's own, and smaller slots with a partition after the one and after the other. */
static pqb_layout layout_number(const board *target, unsigned number) {
    pqb_layout layout = target->layout;
    if (number != 0) {
        layout.secondary.size = layout.primary.size -= target->erase_block;
        const pqb_region slot = number == 1 ? layout.primary : layout.secondary;
        layout.data = (pqb_region){slot.offset + slot.size, target->erase_block};
    }
    return layout;
}

static void append_plans(const board *own, buffer *plans) {
    for (unsigned i = 0; i < LAYOUTS * 8; i++) {
        board target = *own;
        pqb_memory_map map;
        pqb_pmp pmp;
        target.layout = layout_number(own, i / 8);
        board_memory_map(&target, i & 1, &map);
        const bool fits = pqb_pmp_plan(&pmp, &map, i >> 1 & 1, (i & 4) != 0);
        buffer_append(plans, &pmp, fits ? sizeof pmp : 1);
    }
}

static void expect_digest(const void *bytes, size_t size, const char *start) {
    uint8_t digest[EVP_MAX_MD_SIZE];
    assert_true(hash_bytes("SHA256", bytes, size, digest));
    AUTO_TEXT text = text_hex(digest, 8);
    assert_string_equal(text, start);
}

/* The digests were taken from the maps in C that the descriptions replaced. */
TEST(each_build_hand_off_and_layout_keeps_its_registers) {
    static const char *const expected[][2] = {
        {"qemu-virt", "5caa92a62e0dec57"},   {"qemu-virt-small", "5caa92a62e0dec57"},
        {"qemu-virt64", "e7422aec0ac549ba"}, {"qemu-sifive-u", "0d5c9aca5158f06b"},
        {"esp32c6", "b4946adb0e07a3d3"},     {"esp32c3", "afb09aeedf92c47b"},
    };
    for (size_t i = 0; i < COUNT_OF(expected); i++) {
        AUTO_BUFFER plans = {0};
        append_plans(board_named(expected[i][0]), &plans);
        expect_digest(plans.data, plans.size, expected[i][1]);
    }
}

TEST(the_text_that_a_device_carries_stays_the_same) {
    static const char *const expected[][2] = {
        {"qemu-virt", "d495493bdadfcf1e"},
        {"qemu-sifive-u", "d4ea1754baa299d6"},
        {"esp32c3", "49e5d39fbb6cd327"},
    };
    for (size_t i = 0; i < COUNT_OF(expected); i++) {
        AUTO_TEXT text = board_text(board_named(expected[i][0]));
        expect_digest(text, strlen(text), expected[i][1]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_build_hand_off_and_layout_keeps_its_registers),
        cmocka_unit_test(the_text_that_a_device_carries_stays_the_same),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
