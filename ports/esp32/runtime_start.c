/* From the first instructions to main. */
#include "lib/crypto/bytes.h"
#include "ports/esp32/drivers.h"

extern uint8_t __data_start[], __data_end[], __bss_end[];
extern const uint8_t __data_load[];

int main(void);
/* The linker script names both. */
void pqb_program_begin(void);
_Noreturn void pqb_program_end(void);

void pqb_esp_start(void) {
    pqb_copy(__data_start, __data_load, (uintptr_t)__data_end - (uintptr_t)__data_start);
    pqb_fill(__data_end, 0, (uintptr_t)__bss_end - (uintptr_t)__data_end);
    pqb_program_begin();
    main();
    pqb_program_end();
}
