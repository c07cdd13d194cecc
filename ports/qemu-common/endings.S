/* Every way of stopping. Each puts its number in t0 for the board's rig_finish, which ends QEMU. */
#include "ports/qemu-common/endings.h"

    .macro ending name, number
    .globl \name
    .balign 4
\name:
    li t0, \number
    tail rig_finish
    unimp
    .endm

    .section .text.rig_endings, "ax"
    ending pqb_board_trap, RIG_EXIT_FAULT
    ending pqb_board_pmp_failed, RIG_EXIT_PMP
    ending pqb_board_power_off, RIG_EXIT_POWER_OFF
    ending rig_sleep, RIG_EXIT_SLEEP
    ending rig_reset, RIG_EXIT_RESET
    ending rig_refuse, RIG_EXIT_REFUSED
    ending rig_lose_power, RIG_EXIT_POWER_CUT
