/* Assembly that serves RV32 and RV64 alike. */
    .equ REGISTER_SIZE, __riscv_xlen / 8

    .macro load register, index, base
    .if REGISTER_SIZE == 4
    lw \register, 4 * (\index)(\base)
    .else
    ld \register, 8 * (\index)(\base)
    .endif
    .endm

    .macro store register, index, base
    .if REGISTER_SIZE == 4
    sw \register, 4 * (\index)(\base)
    .else
    sd \register, 8 * (\index)(\base)
    .endif
    .endm

/* Runs `operation csr, index` for each PMP register, with its index in a pqb_pmp_registers. */
    .macro each_pmp_address operation
    .irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
    \operation pmpaddr\n, \n
    .endr
    .endm

    .macro each_pmp_config operation
    \operation pmpcfg0, 16
    .if REGISTER_SIZE == 4
    \operation pmpcfg1, 17
    \operation pmpcfg2, 18
    \operation pmpcfg3, 19
    .else
    \operation pmpcfg2, 17
    .endif
    .endm
