/* cmocka, after the headers that it needs. */
#ifndef PQB_TESTS_SIM_EXPECT_H
#define PQB_TESTS_SIM_EXPECT_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* Declares the two names that the linker's --wrap gives a function. */
#define WRAP(function) __typeof__(function) __real_##function, __wrap_##function

/* Defines a test that needs no state from cmocka. List it with cmocka_unit_test(name). */
#define TEST(name) static void name(__attribute__((unused)) void **cmocka_state)

#endif
