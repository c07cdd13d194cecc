/* Every way of stopping. None uses the stack. */
#include "ports/esp32/reset_notes.h"

    .macro restart name, note
    .globl \name
\name:
    li t0, \note
    j reset
    unimp
    .endm

    .section .text.pqb_esp_endings, "ax"
    restart pqb_esp_fault, ESP_NOTE_FAULT
    restart pqb_esp_wake, ESP_NOTE_SLEEP
    restart pqb_esp_reset, 0
reset:
    sw t0, pqb_esp_reset_note, t1
    jal pqb_esp_uart_drain
    li t0, 1 << 31
    lw t2, pqb_esp_reset_control
    or t0, t0, t2
    sw t0, pqb_esp_reset_control, t1

/* The chip has no switch, so powering off is a halt. */
    .globl pqb_esp_halt
pqb_esp_halt:
    csrci mstatus, 8
1:  wfi
    j 1b
    unimp

/* Waits until UART0's FIFO is empty and its last byte has left, but not for ever. */
    .globl pqb_esp_uart_drain
pqb_esp_uart_drain:
    li t0, 500000
1:  lw t1, pqb_esp_uart + 0x1C
    srli t1, t1, 16
    andi t1, t1, 0x3FF
    lw t2, pqb_esp_uart_state
    andi t2, t2, 0xF0
    or t1, t1, t2
    beqz t1, 2f
    addi t0, t0, -1
    bnez t0, 1b
2:  ret
    unimp
