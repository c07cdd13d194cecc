/* A short way to pass a failure on to the caller. */
#ifndef PQBOOT_TRY_H
#define PQBOOT_TRY_H

#include "pqboot/reason.h"

/* Returns from the calling function unless `call` gives PQB_OK. */
#define PQB_TRY(call)                                                                              \
    do {                                                                                           \
        const pqb_err pqb_try_result = (call);                                                     \
        if (pqb_try_result != PQB_OK) {                                                            \
            return pqb_try_result;                                                                 \
        }                                                                                          \
    } while (0)

#endif
