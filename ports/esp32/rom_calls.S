/* The loader's and the wake stage's calls of the mask ROM. The compiler's far call is two
 * instructions, and with the first skipped it lands near its last return address: in the middle of
 * an instruction, or in RAM that an application wrote. One of these lands near 0, and so traps.
 * sources.cmake takes ROM_FUNCTIONS from the chip's chip.ld. */
    .irp name, ROM_FUNCTIONS
    .section .text.__wrap_\name, "ax"
    .globl __wrap_\name
__wrap_\name:
    li t1, 0
    lui t1, %hi(__real_\name)
    jalr zero, %lo(__real_\name)(t1)
    unimp
    .endr
