/* Applications in ESP-IDF's and MCUboot's formats start in C, on the stack that the mask ROM gave
 * their bootloader. The hand-off comes here once it has wiped, locked and cleared everything, so a
 * skipped instruction can only crash the application. */
    .section .text.pqb_esp_enter_on_rom_stack, "ax"
    .globl pqb_esp_enter_on_rom_stack
pqb_esp_enter_on_rom_stack:
    la sp, pqb_esp_rom_stack_top
    lw t0, pqb_esp_app_entry
    jr t0
    unimp

/* The constants are in SRAM too, and the wipe leaves them. */
    .section .rodata.pqb_esp_app_entry, "a"
    .globl pqb_esp_app_entry
    .balign 4
pqb_esp_app_entry:
    .word 0
