/* Shows that on RV32 a kernel retires the same number of instructions whatever its secrets are.
 *
 * To add an algorithm, add count_NAME.c to this folder, with a main that calls count_is_constant.
 * The test is then called secrets.NAME.rv32. */
#ifndef PQB_TESTS_SECRETS_COUNT_H
#define PQB_TESTS_SECRETS_COUNT_H

#include <stdbool.h>
#include <stddef.h>

/* Runs `kernel` many times, each after filling `secrets`: with all zeros, all ones, and then seeded
 * bytes. Unless it is NULL, `adjust` then brings them within the kernel's bounds, and is not
 * counted. Prints the name if the count varies. */
bool count_is_constant(const char *name, void (*kernel)(void), void *secrets, size_t size,
                       void (*adjust)(void));

#endif
