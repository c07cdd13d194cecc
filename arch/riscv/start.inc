/* Gives the variables their first values, and runs main. The stack is set. */
    .macro run_main
    la a0, __data_start
    la a1, __data_end
    la a2, __data_load
    sub a2, a2, a0
    j 2f
    /* Each word is compared after its copy, since a glitch would leave other code to run. */
1:  add a3, a0, a2
    lw a4, 0(a3)
    sw a4, 0(a0)
    add a3, a0, a2
    lw a3, 0(a3)
    lw a4, 0(a0)
    bne a3, a4, 1b
    addi a0, a0, 4
2:  bltu a0, a1, 1b

    la a1, __bss_end
    j 4f
3:  sw zero, 0(a0)
    addi a0, a0, 4
4:  bltu a0, a1, 3b

    fence.i /* .data holds the code that must run from RAM */
    call main
    tail pqb_program_end
    unimp
    .endm
