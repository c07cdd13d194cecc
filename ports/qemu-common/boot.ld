/* The budget of the emulated boards' bootloaders. */
#define BOOT_STAGE_SIZE 16K
#define BOOT_STACK_SIZE 4096

#include "arch/riscv/boot.ld"

#define SAME(a, b) ASSERT((a) == (b), "map.h and board.ini disagree")
