/* The places where a value that was computed from secrets becomes public. */
#ifndef PQB_LIB_CRYPTO_DECLASSIFY_H
#define PQB_LIB_CRYPTO_DECLASSIFY_H

#include <stddef.h>

/* Declares that code may branch on these bytes, or index with them; the caller says why. It does
 * nothing. The checks in tests/secrets link their own, which tells Valgrind. */
void pqb_declassify(void *bytes, size_t size);

#endif
