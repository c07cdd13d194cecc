/* The budget of the emulated boards' bootloaders. */
#define BOOT_STAGE_SIZE 16K
#define BOOT_STACK_SIZE 4096

#include "arch/riscv/boot.ld"
