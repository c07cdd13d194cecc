/* Decisions that one skipped instruction cannot change. See docs/reference/hardening.md. */
#ifndef PQB_LIB_CRYPTO_GUARD_H
#define PQB_LIB_CRYPTO_GUARD_H

#include "lib/crypto/bytes.h"
#include "pqboot/try.h"

/* PQB_TRY of a check that changes nothing, made two times over. */
#define PQB_TRY_TWICE(call)                                                                        \
    do {                                                                                           \
        PQB_TRY(call);                                                                             \
        pqb_barrier();                                                                             \
        PQB_TRY(call);                                                                             \
    } while (0)

/* Returns PQB_ERR_BOARD_GLITCH unless `condition` holds. It is for what earlier code has already
 * made sure of, so the condition reads memory again and only a fault makes it false. */
#define PQB_CONFIRM(condition)                                                                     \
    do {                                                                                           \
        pqb_barrier();                                                                             \
        if (!(condition)) {                                                                        \
            return PQB_ERR_BOARD_GLITCH;                                                           \
        }                                                                                          \
    } while (0)

/* For a copy in which a field that a glitch spoilt, such as a counter, would be a weaker one.
 * Copying twice would not do, since the glitch may hit the second copy. */
static inline __attribute__((always_inline)) void pqb_copy_checked(void *to, const void *from,
                                                                   size_t size) {
    do {
        pqb_copy(to, from, size);
    } while (pqb_equal(to, from, size) != PQB_VALID);
}

#endif
