/* What the RISC-V start-up and hand-off code needs of a board. None of these may use the stack. */
#ifndef PQB_ARCH_BOARD_H
#define PQB_ARCH_BOARD_H

/* The trap vector until an application sets its own: resets the board, with a fault as the cause.
 */
_Noreturn void pqb_board_trap(void);

/* Stops, because the PMP registers did not read back as they were written. */
_Noreturn void pqb_board_pmp_failed(void);

/* Where a program goes when main returns. */
_Noreturn void pqb_board_power_off(void);

#endif
