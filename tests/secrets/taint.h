/* Shows that no branch or address depends on a secret. Secrets are marked as undefined memory, and
 * Valgrind reports any such use of them, or of what is computed from them.
 *
 * To add an algorithm, add taint_NAME.c to this folder, and define taint_run in it. The tests are
 * then called secrets.NAME.BUILD. Valgrind sees only the portable C: count.h covers RV32. */
#ifndef PQB_TESTS_SECRETS_TAINT_H
#define PQB_TESTS_SECRETS_TAINT_H

#include <stdbool.h>
#include <stddef.h>

void taint_run(void);

/* Fills the bytes with seeded values, and marks them as secret. */
void taint_secret(void *bytes, size_t size);

/* Fails the test unless every byte depends on a secret, which shows that they were traced. */
void taint_expect_secret(const void *bytes, size_t size);
/* Fails the test unless all the bytes are public or declassified. */
void taint_expect_public(const void *bytes, size_t size);
void taint_expect(bool condition, const char *what);

#endif
