/* The monitor's calls, which the application's library makes for it. The numbers are stable. */
#ifndef PQBOOT_MONITOR_H
#define PQBOOT_MONITOR_H

#include <stdint.h>

#include "pqboot/language.h"

PQB_BEGIN_DECLS

/* A call is an `ecall` followed by this instruction, `lui zero, 0x50514`, which does nothing. Any
 * other `ecall` is the application's own. A mark in a register could be left there by accident. */
#define PQB_CALL_MARK 0x50514037U

typedef enum {
    PQB_CALL_NOTHING,
    PQB_CALL_FLASH_READ,  /* offset, address, size */
    PQB_CALL_FLASH_WRITE, /* offset, address, size */
    PQB_CALL_FLASH_ERASE, /* offset */
    PQB_CALL_WATCHDOG_FEED,
    PQB_CALL_WATCHDOG_STOP,
    PQB_CALL_RESET,
    PQB_CALL_SLEEP,
    PQB_CALL_POWER_OFF,
    PQB_CALL_FAULT,   /* resets, with a fault as the cause */
    PQB_CALL_SERVICE, /* request, argument, buffer, size, capacity; gives the answer's size */
    PQB_CALL_FLASH_ERASE_BLOCK, /* offset, size */
} pqb_call_number;

typedef struct {
    uintptr_t status; /* a pqb_err */
    uintptr_t value;
} pqb_call_result;

/* The number is in a0 and the arguments in a1 to a5. Only a0 and a1 change. */
typedef pqb_call_result pqb_call_function(uintptr_t call, uintptr_t a1, uintptr_t a2, uintptr_t a3,
                                          uintptr_t a4, uintptr_t a5);

/* Makes a call to the monitor. */
pqb_call_function pqb_monitor_call;

PQB_END_DECLS

#endif
