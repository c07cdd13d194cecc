#include "pqboot_rtos.h"

const char *pqb_rtos_reason(pqb_err result) {
    switch (result) {
#define NAME(symbol, number, name, explanation)                                                    \
    case PQB_ERR_##symbol:                                                                         \
        return name;
        PQB_REASONS(NAME)
    default:
        return "unknown";
    }
}
