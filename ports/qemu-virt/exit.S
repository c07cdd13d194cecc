/* Every way of stopping. Each ends QEMU, with a status that tells the host which it was. */
#include "ports/qemu-virt/map.h"

    .macro ending name, status
    .globl \name
    .balign 4
\name:
    li t0, \status << 16 | 0x3333
    j finish
    .endm

    .section .text.virt_exit, "ax"
    ending pqb_board_trap, VIRT_EXIT_FAULT
    ending pqb_board_pmp_failed, VIRT_EXIT_PMP
    ending pqb_board_power_off, VIRT_EXIT_POWER_OFF
    ending virt_sleep, VIRT_EXIT_SLEEP
    ending virt_reset, VIRT_EXIT_RESET
    ending virt_refuse, VIRT_EXIT_REFUSED
    ending virt_lose_power, VIRT_EXIT_POWER_CUT

finish:
    li t1, VIRT_FINISHER
    sw t0, 0(t1)
1:  j 1b
