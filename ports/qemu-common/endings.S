/* Every way of stopping. Each puts its number in t0 for the board's pqb_rig_finish, which ends QEMU. */
#include "ports/qemu-common/endings.h"

    .macro ending name, number
    .globl \name
    .balign 4
\name:
    li t0, \number
    tail pqb_rig_finish
    unimp
    .endm

    .section .text.pqb_rig_endings, "ax"
    ending pqb_board_trap, RIG_EXIT_FAULT
    ending pqb_board_pmp_failed, RIG_EXIT_PMP
    ending pqb_board_power_off, RIG_EXIT_POWER_OFF
    ending pqb_rig_sleep, RIG_EXIT_SLEEP
    ending pqb_rig_reset, RIG_EXIT_RESET
    ending pqb_rig_refuse, RIG_EXIT_REFUSED
    ending pqb_rig_lose_power, RIG_EXIT_POWER_CUT
