/* An application that knows nothing of pqboot. It prints a word from each kind of segment. */
#include <stdint.h>

#define UART_FIFO (*(volatile uint32_t *)0x60000000)

void _start(void);
_Noreturn void guest_main(void);

char guest_data[] = "data ";
char guest_kept[] __attribute__((section(".kept"))) = "kept\n";

__attribute__((noinline)) static void print(const char *text) {
    for (; *text != '\0'; text++) {
        UART_FIFO = (uint8_t)*text;
    }
}

void guest_main(void) {
    print("guest: constants ");
    print(guest_data);
    print(guest_kept);
    for (;;) {
        __asm__ volatile("wfi");
    }
}

__attribute__((section(".entry"), naked)) void _start(void) {
    __asm__("la sp, guest_stack; tail guest_main");
}
