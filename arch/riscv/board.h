/* What the RISC-V bootloader needs of a board. */
#ifndef PQB_ARCH_BOARD_H
#define PQB_ARCH_BOARD_H

#include "firmware/bootloader/boot.h"
#include "lib/format/memory_map.h"

typedef struct {
    const pqb_port *port;
    pqb_map_function *memory_map;
    pqb_shared *shared;
    /* Takes the count of instructions from reset to hand-off. Not in the bootloader's RAM. */
    uint32_t *instructions;

    /* The first call of a boot: a transfer that outlived a reset could copy out the secret. */
    void (*stop_bus_masters)(void);
    pqb_inputs (*read_inputs)(void);
    /* From storage that the application cannot change. An unknown value stops the boot. */
    pqb_handoff (*read_handoff)(void);
    /* Optional: see pqb_service. */
    void (*entropy)(void *context, uint8_t out[PQB_ENTROPY_SIZE]);

    /* Readies the application's devices, and gives the address of its first instruction; or 0, to
     * power off instead. It comes after the mailbox is answered. */
    uintptr_t (*prepare_start)(const pqb_boot *boot);
    /* What the board does after a boot that starts no application. It does not return. */
    void (*recover)(pqb_boot *boot);

    void (*watchdog_start)(uint32_t seconds);
    void (*watchdog_feed)(void);
    void (*watchdog_stop)(void);
    void (*reset)(void); /* does not return */
    void (*sleep)(void); /* deep sleep, from which the board wakes through the bootloader */
} pqb_boot_board;

extern const pqb_boot_board pqb_platform;

/* None of these three may use the stack. */

/* Resets the board, with a fault as the cause. It is also a trap vector. */
_Noreturn void pqb_board_trap(void);

/* Stops, because the PMP registers did not read back as they were written. */
_Noreturn void pqb_board_pmp_failed(void);

_Noreturn void pqb_board_power_off(void);

#endif
