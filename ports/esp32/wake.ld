/* A wake program, in the place of the bootloader. A chip's chip.ld comes first. */
#if ESP_SRAM_CODE != ESP_SRAM
#define APP_RAM_CANNOT_RUN_CODE
#endif
#include "arch/riscv/wake.ld"
