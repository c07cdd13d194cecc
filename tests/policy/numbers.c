/* Numbers as people type them. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <string.h>

#include <cmocka.h>

#include "host/base/error.h"
#include "host/base/number.h"

static const number_unit joules[] = {{"uJ", 1}, {"mJ", 1000}, {NULL, 0}};
static const number_kind percent = {"a percentage", 0, 100, false, number_percent};
static const number_kind energy = {"an energy", 0, 4e9, true, joules};
static const number_kind real = {"a number", -1e9, 1e9, false, NULL};

static void each_spelling_gives_its_value(void **state) {
    (void)state;
    static const struct {
        const number_kind *kind;
        const char *text;
        double value;
    } cases[] = {
        {&percent, "85", 85},         {&percent, "85%", 85},
        {&percent, " 85 % ", 85},     {&percent, "+085", 85},
        {&percent, "12,5 %", 12.5},   {&percent, ",5", 0.5},
        {&percent, "85,125", 85.125}, {&percent, "8.5E+01", 85},
        {&energy, "1,5 mJ", 1500},    {&energy, "800uj", 800},
        {&energy, "8 \u00B5J", 8},    {&energy, "8 \u03BCJ", 8},
        {&energy, "1.0010 mJ", 1001}, {&energy, "0,125 mJ", 125},
        {&real, "1.500", 1.5},        {&real, "-1234,125", -1234.125},
    };
    for (size_t i = 0; i < sizeof cases / sizeof cases[0]; i++) {
        double value = 0;
        assert_true(number_read("here", cases[i].text, cases[i].kind, &value));
        assert_true(value == cases[i].value);
    }
}

static void anything_else_is_refused_with_its_cause(void **state) {
    (void)state;
    static const struct {
        const number_kind *kind;
        const char *text;
        const char *cause;
    } cases[] = {
        {&percent, "140", "here: '140' is not a percentage"},
        {&percent, "-1", "is not"},
        {&percent, "", "is not"},
        {&percent, "%", "is not"},
        {&percent, "85%%", "is not"},
        {&percent, "8 5", "is not"},
        {&percent, "nan", "is not"},
        {&percent, "0x10", "is not"},
        {&real, "1e999", "is not"},
        {&real, "1.234,5", "is not"},
        {&real, "1,234.5", "is not"},
        {&real, "1,234,567", "is not"},
        {&real, "5%", "is not"},
        {&real, "1,500", "is ambiguous; write 1500 or 1.5"},
        {&energy, "1.000 uJ", "is ambiguous; write 1000 or 1"},
        {&energy, "1.5 uJ", "is not"},
        {&energy, "800", "is not"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof cases[0]; i++) {
        double value = 0;
        error_clear();
        assert_false(number_read("here", cases[i].text, cases[i].kind, &value));
        assert_non_null(strstr(error_message(), cases[i].cause));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_spelling_gives_its_value),
        cmocka_unit_test(anything_else_is_refused_with_its_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
