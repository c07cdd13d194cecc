/* The machine has no exit device. So t0 is left in RAM for the host, and the reset pin ends QEMU. */
#include "ports/qemu-sifive-u/map.h"

    .equ OUTPUT_ENABLE, 0x08
    .equ OUTPUT_VALUE, 0x0C
    .equ RESET_PIN, 1 << 10

    .section .text.pqb_harness_end_qemu, "ax"
    .globl pqb_harness_end_qemu
pqb_harness_end_qemu:
    li t1, SIFIVE_ENDING
    sb t0, 0(t1)
    li t1, SIFIVE_GPIO
    li t0, RESET_PIN
    sw zero, OUTPUT_VALUE(t1)
    sw t0, OUTPUT_ENABLE(t1)
1:  j 1b
    unimp
