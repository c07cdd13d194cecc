/* An application that knows nothing of pqboot. It prints a word from each kind of segment. */
#include "tests/esp32/guest.h"

void _start(void);
_Noreturn void guest_main(void);

char guest_data[] = "data ";
char guest_kept[] __attribute__((section(".kept"))) = "kept\n";

void guest_main(void) {
    print("guest: constants ");
    print(guest_data);
    print(guest_kept);
    halt();
}

__attribute__((section(".entry"), naked)) void _start(void) {
    __asm__("la sp, guest_stack; tail guest_main");
}
