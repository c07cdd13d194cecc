/* The first instructions of a wake program. */
#include "arch/riscv/wake_header.inc"

    wake_header
    j _start
