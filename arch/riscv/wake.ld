/* A wake program's whole linker script, from the board's description. Its variables lie behind the
 * most that a program may take, so bytes that are appended to it overlap nothing. */
#include "arch/riscv/wake_ram.h"

MEMORY {
    FLASH (rx) : ORIGIN = PQB_WAKE_ADDRESS, LENGTH = PQB_WAKE_CAPACITY
#if PQB_WAKE_DATA_ADDRESS != PQB_WAKE_ADDRESS
    CONSTANTS (r) : ORIGIN = PQB_WAKE_DATA_ADDRESS, LENGTH = PQB_WAKE_CAPACITY
#endif
    RAM (rw) : ORIGIN = PQB_WAKE_DATA_ADDRESS + PQB_WAKE_CAPACITY,
               LENGTH = PQB_WAKE_RAM_SIZE - PQB_WAKE_CAPACITY
}
#if PQB_WAKE_DATA_ADDRESS == PQB_WAKE_ADDRESS
REGION_ALIAS("CONSTANTS", FLASH);
#endif
__wake_address = ORIGIN(FLASH);
__wake_capacity = LENGTH(FLASH);
__stack_size = DEFINED(__stack_size) ? __stack_size : 4096;

/* A wake program that returns from main asks for the application. */
EXTERN(pqb_app_restart)
pqb_program_end = pqb_app_restart;

#define APP_ENTRY pqb_wake_start
#include "arch/riscv/app_sections.ld"
