/* Tables for people. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "host/base/table.h"

static void columns_are_as_wide_as_their_widest_cell(void **state) {
    (void)state;
    AUTO_TABLE table = table_new(2, "name\t>size\twhy");
    AUTO_BUFFER text = {0};
    table_cell(&table, "primary");
    table_cell(&table, "%d", 7);
    table_cell(&table, "-");
    table_append(&table, &text);
    assert_string_equal((const char *)text.data, "  name     size  why\n"
                                                 "  primary     7  -\n");
}

static void a_cell_neither_adds_a_row_nor_steers_the_terminal(void **state) {
    (void)state;
    AUTO_TABLE table = table_new(0, "\t");
    AUTO_BUFFER text = {0};
    table_cell(&table, "%s", "a\n\t\x1B[2J\x9B");
    table_cell(&table, "%s", "%s");
    table_append(&table, &text);
    assert_string_equal((const char *)text.data, "a\\x0a\\x09\\x1b[2J\\x9b  %s\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(columns_are_as_wide_as_their_widest_cell),
        cmocka_unit_test(a_cell_neither_adds_a_row_nor_steers_the_terminal),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
