/* NuttX's start-up on this chip expects to have been loaded into RAM, by QEMU. */
    .section .pqb_nuttx_start, "ax"
    .globl pqb_nuttx_start
pqb_nuttx_start:
    la t0, _sdata
    la t1, _edata
    la t2, _eronly
1:  bgeu t0, t1, 2f
    lw a0, 0(t2)
    sw a0, 0(t0)
    addi t0, t0, 4
    addi t2, t2, 4
    j 1b
2:  fence.i /* the flash driver's code was copied too */
    li a0, 0 /* the core's number */
    li a1, 0 /* no device tree */
    tail __start
