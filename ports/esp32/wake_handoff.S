/* The wake stage's way into the `locked` hand-off, whose wipe runs upward from s0. If a skip left
 * the caller's s0 there, the wipe could pass over the checked program. From 0 it traps. */
    .section .text.__wrap_pqb_handoff_locked, "ax"
    .globl __wrap_pqb_handoff_locked
__wrap_pqb_handoff_locked:
    li s0, 0
    j __real_pqb_handoff_locked
    unimp
